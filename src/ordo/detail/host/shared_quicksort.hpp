// A quicksort of words by several threads, in place. Splitters from a sample cut the words into one
// piece for each thread, by halving, and each thread then sorts its own piece (quicksort.hpp).
//
// A group of threads halves a range in two steps. Each partitions a slice of it. Then they share
// the exchanges of the words that lie on the wrong side of the whole range's boundary:
//
//   slices       | low  high | low  high | low  high |
//   boundary                       ^
//   exchanged          ....    ->         ...
//
// Each halving is a pass over all the words. So with many threads, memory may be the limit.
#pragma once

#include <ordo/detail/backend/threads.hpp>
#include <ordo/detail/host/quicksort.hpp>
#include <ordo/detail/layout/array.hpp>

namespace ordo::ORDO_DETAIL {

template <class Word>
class SharedQuicksort {
  using V = NativeVector<Word>;
  template <class Item>
  using List = std::vector<Item, OwnAllocator<Item>>;

 public:
  // There are at least as many words as `parts`.
  SharedQuicksort(const HostThreads& threads, int parts, Word* words, int64_t count)
      : threads_(threads), parts_(parts), words_(words), count_(count) {}

  // Calls finish(first, count) for each stretch of the words as soon as that is sorted.
  template <class Finish>
  void run(const Finish& finish) {
    const uint64_t seed = fresh_seed();
    const auto sort = [&](int part, int64_t first, int64_t end) {
      Rng rng(seed + part);
      Lookahead none;
      sort_words_in_pieces<V>(words_ + first, end - first, rng, none, finish);
    };
    if (parts_ == 1) return sort(0, 0, count_);
    draw_splitters(Rng(seed));
    cuts_.resize(parts_ + 1, count_);
    cuts_[0] = 0;
    lows_.resize(parts_);
    for (int size = 1 << log2_up(parts_); size > 1; size /= 2) {
      for_parts([&](int part) { partition_slice(group_of(part, size), part); });
      for_parts([&](int part) { exchange_share(group_of(part, size), part); });
    }
    for_parts([&](int part) { sort(part, cuts_[part], cuts_[part + 1]); });
  }

 private:
  // The parts from `first` to before `end`, whose range is to be cut before part `middle`.
  struct Group {
    int first;
    int middle;
    int end;

    bool is_halved() const { return middle < end; }
  };

  struct Stretch {
    int64_t first;
    int64_t end;

    int64_t size() const { return larger<int64_t>(end - first, 0); }
  };

  template <class F>
  void for_parts(const F& f) const {
    threads_.share_range(parts_, parts_,
                         [&](int part, int64_t /*first*/, int64_t /*end*/) { f(part); });
  }

  Group group_of(int part, int size) const {
    const int first = part & -size;
    return {first, first + size / 2, smaller(first + size, parts_)};
  }

  // The slowest thread decides the time, so long pieces repay a large sample.
  ORDO_OUT_OF_LINE void draw_splitters(Rng rng) {
    oversampling_ = clamped<int64_t>(count_ / parts_ / 256, 1, 2048);
    const int64_t samples = oversampling_ * parts_;
    const int64_t gap = count_ / samples;
    sample_.resize(samples);
    for (int64_t i = 0; i < samples; ++i) sample_[i] = word_at(words_, i * gap + rng.below(gap));
    Lookahead none;
    sort_words<V>(sample_.data(), samples, rng, none);
  }

  // A part's even share of `all`.
  static Stretch share_of(const Group& group, int part, Stretch all) {
    const auto start = [&](int of) {
      return all.first + all.size() * (of - group.first) / (group.end - group.first);
    };
    return {start(part), start(part + 1)};
  }

  Stretch slice_of(const Group& group, int part) const {
    return share_of(group, part, {cuts_[group.first], cuts_[group.end]});
  }

  void partition_slice(const Group& group, int part) {
    if (!group.is_halved()) return;
    const Stretch slice = slice_of(group, part);
    lows_[part] = partition_words<V>(words_ + slice.first, slice.size(),
                                     sample_[group.middle * oversampling_]);
  }

  // The i-th high word before the boundary changes places with the i-th low word after it.
  ORDO_OUT_OF_LINE void exchange_share(const Group& group, int part) {
    if (!group.is_halved()) return;
    int64_t boundary = cuts_[group.first];
    for (int each = group.first; each < group.end; ++each) boundary += lows_[each];
    if (part == group.middle) cuts_[part] = boundary;
    const auto highs_of = [&](int each) {
      const Stretch slice = slice_of(group, each);
      return Stretch{slice.first + lows_[each], smaller(slice.end, boundary)};
    };
    const auto lows_of = [&](int each) {
      const int64_t first = slice_of(group, each).first;
      return Stretch{larger(first, boundary), first + lows_[each]};
    };
    int64_t pairs = 0;
    for (int each = group.first; each < group.end; ++each) pairs += highs_of(each).size();

    const Stretch mine = share_of(group, part, {0, pairs});
    Stretch highs{};
    Stretch lows{};
    int next_high = group.first;
    int next_low = group.first;
    for (int64_t pair = 0; pair < mine.end;) {
      while (highs.size() == 0) highs = highs_of(next_high++);
      while (lows.size() == 0) lows = lows_of(next_low++);
      const bool is_mine = pair >= mine.first;
      const int64_t count =
          smaller(smaller(highs.size(), lows.size()), (is_mine ? mine.end : mine.first) - pair);
      if (is_mine) exchange(words_ + highs.first, words_ + lows.first, count);
      pair += count;
      highs.first += count;
      lows.first += count;
    }
  }

  static void exchange(Word* a, Word* b, int64_t count) {
    ORDO_VECTOR_LOOP
    for (int64_t i = 0; i < count; ++i) {
      const Word word = word_at(a, i);
      put_word(a, i, word_at(b, i));
      put_word(b, i, word);
    }
  }

  const HostThreads& threads_;
  int parts_;
  Word* words_;
  int64_t count_;
  int64_t oversampling_ = 0;
  List<Word> sample_;   // sorted
  List<int64_t> cuts_;  // where each part's piece starts, once that is known
  List<int64_t> lows_;  // each part's words below the splitter
};

}  // namespace ordo::ORDO_DETAIL
