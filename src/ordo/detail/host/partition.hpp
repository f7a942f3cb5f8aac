// Partitions words around a pivot, in place and a vector at a time. It is the inner step of the
// host's quicksort, and of its sample sort of keys alone. It is not stable.
#pragma once

#include <ordo/detail/host/networks.hpp>

namespace ordo::ORDO_DETAIL {

// Lomuto's partition without branches, for builds with no vectors.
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

// Partitions fewer than Most words through a buffer. The last vector is padded with the least word,
// which lands on the left just after the real words, where it is dropped.
template <class V, int Most, class Word = typename V::Word>
int64_t partition_few(Word* words, int count, Word pivot) {
  constexpr int lanes = V::lanes;
  Word buffer[Most + 2 * lanes];
  Word* left = buffer;
  Word* right = buffer + count + 2 * lanes;
  for (int at = 0; at < count; at += lanes) {
    const V vector = V::load_first(words + at, low_bits(count - at), V::splat(least_word<Word>));
    const int below = vector.part(V::splat(pivot), left, right);
    left += below - larger(at + lanes - count, 0);
    right += below - lanes;
  }
  const auto below = static_cast<int>(left - buffer);
  for (int at = 0; at < count; at += lanes) {
    const V high = V::load_first(buffer + at + 2 * lanes, low_bits(count - at), V::splat(0));
    V::load_first(buffer + at, low_bits(below - at), high)
        .store_first(words + at, low_bits(count - at));
  }
  return below;
}

// Moves the words below the pivot to the front, and returns their number.
//
//   | below pivot |  free  |      unread      |     free     | not below pivot |
//                 ^left    ^unread            ^unread_end    ^right
//
// A stride is a few vectors. One stride from each end is held in registers until the finish. That
// leaves room to write at both ends, as long as the next stride is always read from the end with
// less room. A branch would often mispredict that choice, so it is made with masks, and reading one
// stride ahead of the writing hides its latency.
template <class V>
ORDO_OUT_OF_LINE int64_t partition_words(typename V::Word* words, int64_t count,
                                         typename V::Word pivot) {
  using Word = typename V::Word;
  constexpr int lanes = V::lanes;
  constexpr int vectors = sizeof(V) == 64 ? 8 : 4;  // two strides take half the registers
  constexpr int stride = vectors * lanes;
  // The hardware's prefetcher falls behind the two ends, so words are requested `lead` places ahead
  // while so many are unread that they are unlikely to be in a near cache.
  constexpr int64_t lead = 4096 / sizeof(Word);
  constexpr int64_t least_prefetched = 32 * lead;
  if (pivot == least_word<Word>) return 0;
  if (lanes == 1) return partition_one_by_one(words, count, pivot);
  if (count < 3 * stride)
    return partition_few<V, 3 * stride>(words, static_cast<int>(count), pivot);

  struct Stride {
    V at[vectors];
  };
  const auto read = [](const Word* from) ORDO_LAMBDA_INLINE {
    Stride loaded;
    ORDO_UNROLL
    for (int i = 0; i < vectors; ++i) loaded.at[i] = V::load(from + i * lanes);
    return loaded;
  };
  Word* left = words;
  Word* right = words + count;
  const V pivots = V::splat(pivot);
  const auto write = [&](V vector) ORDO_LAMBDA_INLINE {
    const int64_t below = vector.part(pivots, left, right);
    left += below;
    right += below - lanes;
  };
  const auto write_all = [&](const Stride& loaded) ORDO_LAMBDA_INLINE {
    ORDO_UNROLL
    for (int i = 0; i < vectors; ++i) write(loaded.at[i]);
  };

  const Stride first = read(left);
  const Stride last = read(right - stride);
  Stride current = read(left + stride);
  const Word* unread = left + 2 * stride;
  const Word* unread_end = right - stride;

  // First partition the remainder, so that the unread words are a whole number of strides.
  const auto odd = static_cast<int>(count & (stride - 1));
  ORDO_UNROLL
  for (int at = 0; at < stride; at += lanes) {
    const int real = clamped(odd - at, 0, lanes);
    write(V::load_first(unread + at, low_bits(real), V::splat(least_word<Word>)));
    left -= lanes - real;
  }
  unread += odd;

  while (unread != unread_end) {
    const int64_t from_left = -int64_t{unread - left < right - unread_end};
    unread_end -= stride & ~from_left;
    const Word* const source = unread_end + ((unread - unread_end) & from_left);
    const Stride next = read(source);
    if (unread_end - unread > least_prefetched) {
      const Word* const later = source - lead + (2 * lead & from_left);
      ORDO_UNROLL
      for (int i = 0; i < stride; i += cache_line_bytes / sizeof(Word)) prefetch_closely(later + i);
    }
    unread += stride & from_left;
    write_all(current);
    current = next;
  }
  write_all(current);
  write_all(first);
  write_all(last);
  return left - words;
}

}  // namespace ordo::ORDO_DETAIL
