// A vectorized quicksort of words, with which one thread of the host sort sorts one sequence. It
// partitions around random pivots (partition.hpp) until the parts fit a sorting network
// (networks.hpp). It is not stable, but equal words are indistinguishable.
#pragma once

#include <ordo/detail/host/partition.hpp>
#include <ordo/detail/util/rng.hpp>

namespace ordo::ORDO_DETAIL {

// Inclusive bounds on the words of a sequence.
template <class Word>
struct WordRange {
  Word least = least_word<Word>;
  Word greatest = greatest_word<Word>;
};

// A descent is a word less than the one before it.
template <class Word>
int count_descents(const Word* words, int count) {
  int descents = 0;
  for (int i = 1; i < count; ++i) descents += word_at(words, i) < word_at(words, i - 1) ? 1 : 0;
  return descents;
}

// Counts a piece at a time, so as to stop early.
template <class Word>
bool is_rising(const Word* words, int64_t count) {
  int64_t piece = 8;
  for (int64_t first = 0; first + 1 < count; first += piece - 1, piece = 1024) {
    if (count_descents(words + first, static_cast<int>(smaller(count - first, piece))) > 0)
      return false;
  }
  return true;
}

template <class Word>
ORDO_HOST_INLINE Word median_of_three(Word a, Word b, Word c) {
  return larger(smaller(a, b), smaller(larger(a, b), c));
}

// Returns the median of a random sample for a long sequence, where an uneven partition costs more
// than sorting the sample. A shorter one takes the median of three medians of three.
template <class V, class Word = typename V::Word>
Word choose_pivot(const Word* words, int64_t count, Rng& rng) {
  constexpr int samples = smaller(32, block_vectors * V::lanes);
  if (count >= 128 * samples) {
    Word sample[samples];
    const int64_t gap = count / samples;
    for (int i = 0; i < samples; ++i) sample[i] = word_at(words, i * gap + rng.below(gap));
    sort_block<V>(sample, sample, samples);
    return sample[samples / 2];
  }
  const int64_t gap = count / 9;
  const Word* const first = words + rng.below(count - 8 * gap);
  const auto median_from = [&](int i) {
    return median_of_three(word_at(first, i * gap), word_at(first, (i + 3) * gap),
                           word_at(first, (i + 6) * gap));
  };
  return median_of_three(median_from(0), median_from(1), median_from(2));
}

// Sorts `count` words that lie within `range`. Tracking the range makes repeated words cheap. The
// pivot always exceeds range.least, so the copies of the least word end up in a part whose range is
// that one word, and such a part is finished.
template <class V, class Word = typename V::Word>
void sort_words(Word* words, int64_t count, Rng& rng, Lookahead& lookahead,
                WordRange<Word> range = {}) {
  while (range.least != range.greatest) {
    if (count <= longest_network_sequence<V> &&
        (count < 2 || sort_short_sequence<V>(words, static_cast<int>(count), lookahead)))
      return;
    const Word pivot = larger<Word>(choose_pivot<V>(words, count, rng), range.least + 1);
    const int64_t below = partition_words<V>(words, count, pivot);
    // Recurse only into a side with at most three quarters of the words, which bounds the stack.
    if (2 * below <= count + count / 2) {
      sort_words<V, Word>(words, below, rng, lookahead,
                          {range.least, static_cast<Word>(pivot - 1)});
      words += below;
      count -= below;
      range.least = pivot;
    } else {
      sort_words<V, Word>(words + below, count - below, rng, lookahead, {pivot, range.greatest});
      count = below;
      range.greatest = pivot - 1;
    }
  }
}

// The same for words that may not fit a cache. It calls finish(first, count) for each piece as soon
// as that is sorted, and so while it is still near.
template <class V, class Finish, class Word = typename V::Word>
void sort_words_in_pieces(Word* words, int64_t count, Rng& rng, Lookahead& lookahead,
                          const Finish& finish, WordRange<Word> range = {}) {
  constexpr int64_t piece = (128 << 10) / sizeof(Word);
  while (count > piece && range.least != range.greatest) {
    const Word pivot = larger<Word>(choose_pivot<V>(words, count, rng), range.least + 1);
    const int64_t below = partition_words<V>(words, count, pivot);
    // Each level of recursion lowers the greatest word, and nearly always halves the count.
    sort_words_in_pieces<V>(words, below, rng, lookahead, finish,
                            WordRange<Word>{range.least, static_cast<Word>(pivot - 1)});
    words += below;
    count -= below;
    range.least = pivot;
  }
  sort_words<V>(words, count, rng, lookahead, range);
  finish(words, count);
}

}  // namespace ordo::ORDO_DETAIL
