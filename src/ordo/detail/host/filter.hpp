// The threshold filter of the host's top-k: one thread's candidates for the first k of one row.
//
// The row is read as words (sort.hpp), a block at a time. Vector comparisons find the words that do
// not exceed a bound, and those are appended with their positions. When there are about 2k, a
// quickselect finds the k-th, the rest are dropped, and the bound falls below the k-th. Candidates
// stay in the order of the row, so of equal words the earliest are kept.
//
// For a small k, a block first gives a bound of its own. Seen as a matrix of at least k columns, it
// has k words that do not exceed the k-th least of the columns' minima. So even a row in rising
// order of merit passes only about k words of each block.
//
// Later in a long row few keys pass. Stretches without any are skipped as they lie, with no
// encoding.
#pragma once

#include <ordo/detail/host/order.hpp>
#include <ordo/detail/host/quicksort.hpp>
#include <ordo/detail/plan/host_top_k.hpp>

namespace ordo::ORDO_DETAIL {

// Returns the word that sorting would put at `place`, and leaves the words in any order.
template <class V, class Word = typename V::Word>
ORDO_OUT_OF_LINE Word select_word(Word* words, int64_t count, int64_t place, Rng& rng) {
  for (WordRange<Word> range;;) {
    if (range.least == range.greatest) return range.least;
    if (count <= block_vectors * V::lanes) {
      sort_block<V>(words, words, static_cast<int>(count));
      return word_at(words, place);
    }
    const Word pivot = larger<Word>(choose_pivot<V>(words, count, rng), range.least + 1);
    const int64_t below = partition_words<V>(words, count, pivot);
    if (place < below) {
      count = below;
      range.greatest = pivot - 1;
    } else {
      words += below;
      count -= below;
      place -= below;
      range.least = pivot;
    }
  }
}

template <class Word>
class ThresholdFilter {
  using V = NativeVector<Word>;
  static constexpr int group = HostTopShape::group;
  static constexpr int most_columns = 256;

 public:
  static constexpr int block_keys = 1024;
  static constexpr int stretch_keys = 64;

  Word* words;
  int64_t* positions;
  int64_t count = 0;

  // All three arrays have room for shape.limit words and a group.
  ThresholdFilter(const HostTopShape& shape, Word* first_word, int64_t* first_position, Word* spare,
                  Rng& rng)
      : words(first_word),
        positions(first_position),
        spare_(spare),
        rng_(rng),
        k_(shape.k),
        limit_(shape.limit),
        columns_(2 * k_ > most_columns ? 0 : larger(16, 1 << log2_up(2 * static_cast<int>(k_)))) {}

  // Whether no later word can be among the first k.
  bool is_closed() const { return is_closed_; }

  // How many of `length` keys, in whole stretches from the first, cannot pass. Among keys of the
  // bound's sign, encoding is an exclusive or with one mask. That mask also leaves keys of the
  // other sign on their side of the bound, and can only make a zero or a NaN pass that should not.
  template <class Codec>
  int64_t failing(const Codec& codec, const Word* keys, int64_t length) const {
    const Word bound = bound_;
    const V mask = V::splat(static_cast<Word>(codec.decode(unsigned_code(bound))) ^ bound);
    int64_t at = 0;
    for (; at + stretch_keys <= length; at += stretch_keys) {
      V least{V::load(keys + at).all ^ mask.all};
      ORDO_UNROLL
      for (int i = V::lanes; i < stretch_keys; i += V::lanes) {
        V next{V::load(keys + at + i).all ^ mask.all};
        V::order(least, next);
      }
      if (V::splat(bound).lanes_below(least) != low_bits(V::lanes)) break;
    }
    return at;
  }

  // `block` has `length` words of the row from `first` on, and room for block_keys.
  ORDO_OUT_OF_LINE void filter(Word* block, int length, int64_t first) {
    const bool tightens = columns_ > 0 && length > larger(columns_, stretch_keys);
    const int unit = tightens ? larger(columns_, group) : group;
    const int padded = (length + unit - 1) & -unit;
    std::fill(block + length, block + padded, greatest_word<Word>);
    if (tightens && !tighten(block, padded)) return;
    for (int at = 0; at < length && !is_closed_; at += group) {
      uint32_t passing = passing_of(block + at, bound_);
      if (passing == 0) continue;
      passing &= low_bits(length - at);
      int64_t next = count;
      for (Word* const to = words; passing != 0; passing &= passing - 1, ++next) {
        const int i = at + __builtin_ctz(passing);
        put_word(to, next, word_at(block, i));
        put_word(positions, next, first + i);
      }
      count = next;
      if (count >= limit_) keep_best();
    }
  }

  // Appends candidates from later in the row, which need not pass the bound.
  void append(const ThresholdFilter& later) {
    memcpy(words + count, later.words, later.count * sizeof(Word));
    memcpy(positions + count, later.positions, later.count * sizeof(int64_t));
    count += later.count;
  }

  // Drops all but the best k.
  ORDO_OUT_OF_LINE void keep_best() {
    if (count <= k_) return;
    const ThresholdFilter self = *this;
    memcpy(spare_, words, count * sizeof(Word));
    const Word last = select_word<V>(spare_, count, k_ - 1, rng_);
    int better = 0;
    for (int64_t i = 0; i < self.count; ++i) better += word_at(self.words, i) < last ? 1 : 0;
    // Words equal to the k-th are kept up to the place where there are enough of them.
    int64_t ties_end = 0;
    for (int64_t ties = k_ - better; ties > 0; ++ties_end)
      ties -= word_at(self.words, ties_end) == last ? 1 : 0;
    int64_t next = 0;
    const auto keep = [&](int64_t i, bool is_kept) ORDO_LAMBDA_INLINE {
      put_word(self.words, next, word_at(self.words, i));
      put_word(self.positions, next, word_at(self.positions, i));
      next += is_kept ? 1 : 0;
    };
    for (int64_t i = 0; i < ties_end; ++i) keep(i, word_at(self.words, i) <= last);
    for (int64_t i = ties_end; i < self.count; ++i) keep(i, word_at(self.words, i) < last);
    count = k_;
    is_closed_ = last == least_word<Word>;
    if (!is_closed_) bound_ = smaller<Word>(bound_, last - 1);
  }

 private:
  // A bit for each of Count words that does not exceed the bound.
  template <int Count = group>
  ORDO_HOST_INLINE static uint32_t passing_of(const Word* from, Word bound) {
    uint32_t above = 0;
    ORDO_UNROLL
    for (int i = 0; i < Count; i += V::lanes)
      above |= V::splat(bound).lanes_below(V::load(from + i)) << i;
    return ~above & low_bits(Count);
  }

  // Lowers the bound by the minima of the block's columns. Returns false if no word passes.
  ORDO_HOST_INLINE bool tighten(const Word* block, int padded) {
    constexpr int together = 16;
    constexpr int vectors = together / V::lanes;
    const int columns = columns_;
    int passing = 0;
    for (int column = 0; column < columns; column += together) {
      V minima[vectors];
      ORDO_UNROLL
      for (int i = 0; i < vectors; ++i) minima[i] = V::splat(greatest_word<Word>);
      ORDO_UNROLL_BY_4
      for (int at = column; at < padded; at += columns) {
        ORDO_UNROLL
        for (int i = 0; i < vectors; ++i) {
          V next = V::load(block + at + i * V::lanes);
          V::order(minima[i], next);
        }
      }
      ORDO_UNROLL
      for (int i = 0; i < vectors; ++i) minima[i].store(spare_ + column + i * V::lanes);
      passing += count_ones(passing_of<together>(spare_ + column, bound_));
    }
    if (passing > k_) bound_ = select_word<V>(spare_, columns, k_ - 1, rng_);
    return passing > 0;
  }

  Word* spare_;
  Rng& rng_;
  int64_t k_;
  int64_t limit_;
  int columns_;  // 0 if k is too large
  Word bound_ = greatest_word<Word>;
  bool is_closed_ = false;
};

}  // namespace ordo::ORDO_DETAIL
