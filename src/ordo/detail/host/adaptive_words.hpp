// Sorts words that may be nearly sorted already, with one thread or several.
#pragma once

#include <ordo/detail/host/merge_rounds.hpp>
#include <ordo/detail/host/shared_quicksort.hpp>

namespace ordo::ORDO_DETAIL {

// Leaves a rising sequence at the front of `words`, and moves the words that break it to `strays`.
// Returns their number. If they come to a third of those seen, it puts them back and returns -1.
inline int64_t drop_strays(int64_t* words, int64_t count, int64_t* strays) {
  int64_t kept = 1;
  int64_t last = word_at(words, 0);
  int64_t dropped = 0;
  for (int64_t i = 1, last_miss = -1; i < count; ++i) {
    const int64_t word = word_at(words, i);
    if (last < word) {
      put_word(words, kept++, last = word);
      continue;
    }
    // If the word would fit in place of the last one, then that is the stray.
    const bool replaces = kept == 1 || word_at(words, kept - 2) < word;
    put_word(strays, dropped++, replaces ? last : word);
    put_word(words, kept - 1, last = replaces ? word : last);
    // Two misses in a row suggest that the last words kept were too great.
    if (!replaces && last_miss == i - 1) {
      put_word(strays, dropped++, last);
      last = word_at(words, --kept - 1);
    }
    last_miss = replaces ? last_miss : i;
    if (3 * dropped > i + 32) {
      memcpy(words + kept, strays, dropped * sizeof(int64_t));
      return -1;
    }
  }
  return dropped;
}

// If few words are out of place, only those are sorted, and then merged with the rest from the
// back. `buffer` has room for `count` words.
template <class V>
ORDO_OUT_OF_LINE void sort_adaptively(int64_t* words, int64_t count, int64_t* buffer) {
  constexpr int64_t least_worth_a_look = 256;
  Rng rng(count >= least_worth_a_look ? fresh_seed() : 0);
  Lookahead none;
  int64_t strays = count >= least_worth_a_look ? drop_strays(words, count, buffer) : -1;
  if (strays < 0) return sort_words<V>(words, count, rng, none);
  sort_words<V>(buffer, strays, rng, none);
  for (int64_t kept = count - strays; strays > 0; --strays) {
    const int64_t stray = word_at(buffer, strays - 1);
    for (; kept > 0 && stray < word_at(words, kept - 1); --kept)
      put_word(words, kept + strays - 1, word_at(words, kept - 1));
    put_word(words, kept + strays - 1, stray);
  }
}

struct WordLess {
  ORDO_HOST_INLINE bool operator()(const char* a, const char* b) const {
    return load<int64_t>(a) < load<int64_t>(b);
  }
};

// Whether a sample of the words falls about as often as shuffled ones would.
inline bool looks_shuffled(const int64_t* words, int64_t count) {
  constexpr int64_t samples = 128;
  const int64_t gap = count / samples;
  int64_t falls = 0;
  for (int64_t i = 0; i + 1 < samples; ++i)
    falls += word_at(words, (i + 1) * gap) < word_at(words, i * gap) ? 1 : 0;
  return 4 * falls > samples;
}

// Parts that are nearly sorted are quick to merge. Others are better partitioned first.
template <class Word>
void sort_words_in_parts(const HostThreads& threads, Word* words, int64_t count, char* buffer) {
  const int parts = merged_parts(threads.count, count);
  if (parts > 1 && looks_shuffled(words, count)) {
    return SharedQuicksort<Word>(threads, parts, words, count)
        .run([](const Word* /*piece*/, int64_t /*count*/) {});
  }
  using Merge = MergeSort<sizeof(Word), WordLess>;
  sort_in_parts(threads, Merge{}, {reinterpret_cast<char*>(words)}, count, buffer,
                [](typename Merge::Line part, int64_t length, char* own) {
                  sort_adaptively<NativeVector<Word>>(reinterpret_cast<Word*>(part.first), length,
                                                      reinterpret_cast<Word*>(own));
                });
}

}  // namespace ordo::ORDO_DETAIL
