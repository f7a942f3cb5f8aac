// Splits words round a pivot, in place, a vector at a time.
#pragma once

#include <ordo/host/networks.hpp>

namespace ordo::detail {

template <class Word>
int64_t partition_one_by_one(Word* words, int64_t count, Word pivot) {
  int64_t below = 0;
  for (int64_t i = 0; i < count; ++i) {
    const Word word = word_at(words, i);
    put_word(words, i, word_at(words, below));
    put_word(words, below, word);
    below += word < pivot ? 1 : 0;
  }
  return below;
}

// Moves the words below the pivot to the front, and returns their number.
//
// A stride of words at each end is set aside. That leaves room to write at both ends, as long as
// the next stride is always read from the end that has less.
template <class V>
ORDO_OUT_OF_LINE int64_t partition_words(typename V::Word* words, int64_t count,
                                         typename V::Word pivot) {
  using Word = typename V::Word;
  constexpr int lanes = V::lanes;
  constexpr int vectors = 4;  // so many that the choice of an end is rare
  constexpr int stride = vectors * lanes;
  if (pivot == least_word<Word>) return 0;
  if (lanes == 1 || count < 2 * stride) return partition_one_by_one(words, count, pivot);

  Word* left = words;
  Word* right = words + count;
  const Word* unread = left + stride;
  const Word* unread_end = right - stride;
  V aside[2 * vectors];
  ORDO_UNROLL
  for (int i = 0; i < vectors; ++i) {
    aside[i] = V::load(left + i * lanes);
    aside[vectors + i] = V::load(unread_end + i * lanes);
  }
  const V pivots = V::splat(pivot);
  const auto write = [&](V vector) __attribute__((always_inline)) {
    const int64_t below = vector.part(pivots, left, right);
    left += below;
    right += below - lanes;
  };

  // The padding goes left, after the real words, and is taken back.
  const auto odd = static_cast<int>(count & (lanes - 1));
  write(V::load_first(unread, odd, V::splat(least_word<Word>)));
  left -= lanes - odd;
  for (unread += odd; ((unread_end - unread) & (stride - 1)) != 0; unread += lanes)
    write(V::load(unread));

  while (unread != unread_end) {
    const Word* from = unread;
    if (unread - left <= stride) {
      unread += stride;
    } else {
      from = unread_end -= stride;
    }
    V next[vectors];
    ORDO_UNROLL
    for (int i = 0; i < vectors; ++i) next[i] = V::load(from + i * lanes);
    ORDO_UNROLL
    for (int i = 0; i < vectors; ++i) write(next[i]);
  }
  ORDO_UNROLL
  for (int i = 0; i < 2 * vectors; ++i) write(aside[i]);
  return left - words;
}

}  // namespace ordo::detail
