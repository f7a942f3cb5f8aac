// Typed loops over an array of integers whose type is erased: indices, offsets or ids. Dense arrays
// of 32 or 64 bits that count from 0 are read where they lie, and all others through a small
// buffer. So a loop is compiled twice, and neither copy asks for the width of each item.
#pragma once

#include <limits>
#include <ordo/detail/backend/vector.hpp>
#include <ordo/detail/layout/segments.hpp>

namespace ordo::ORDO_DETAIL {

// with_word for host lambdas, which nvcc does not let a device function call.
template <class F>
ORDO_HOST_INLINE void with_host_word(int64_t width, const F& f) {
  if (width == 4) return f(uint32_t{});
  if (width == 8) return f(uint64_t{});
  if (width == 2) return f(uint16_t{});
  f(uint8_t{});
}

// Whether the array is one that is read where it lies.
inline bool has_dense_words(const Strided& array) {
  return array.column_stride == array.width && array.width >= 4;
}

ORDO_OUT_OF_LINE inline void widen(Integers integers, int64_t first, int64_t count, uint64_t* to) {
  with_host_word(integers.array.width, [=](auto zero) {
    using Word = decltype(zero);
    // Flipping the sign bit and subtracting it extends the sign.
    const uint64_t sign = integers.is_signed ? uint64_t{1} << (8 * sizeof(Word) - 1) : 0;
    for (int64_t i = 0; i < count; ++i)
      to[i] = (load<Word>(integers.array.at(0, first + i)) ^ sign) - sign - integers.array.base;
  });
}

// Cuts the numbers from `first` to before `end` into blocks, and calls f(first, words, count) for
// each. `words` points to the block's integers, and to Overlap more, as uint32_t or uint64_t. Read
// them with word_at.
template <int Overlap = 0, class F>
void for_integer_blocks(const Integers& integers, int64_t first, int64_t end, const F& f) {
  constexpr int64_t block = 256;
  const Strided& array = integers.array;
  const bool is_dense = has_dense_words(array) && array.base == 0;
  if (is_dense && array.width == 4)
    return f(first, reinterpret_cast<const uint32_t*>(array.at(0, first)), end - first);
  uint64_t widened[block + Overlap];
  for (int64_t count = 0; first < end; first += count) {
    count = is_dense ? end - first : smaller(block, end - first);
    if (!is_dense) widen(integers, first, count + Overlap, widened);
    f(first, is_dense ? reinterpret_cast<const uint64_t*>(array.at(0, first)) : widened, count);
  }
}

// Writes integers `first` to `end` - 1 to the same places of `to`, which may have another width.
ORDO_OUT_OF_LINE inline void copy_integers(const Integers& from, const Strided& to, int64_t first,
                                           int64_t end) {
  for_integer_blocks(from, first, end, [&](int64_t start, const auto* words, int64_t count) {
    with_host_word(
        to.width, [=, out = to.at(0, start), stride = to.column_stride, base = to.base](auto zero) {
          using Word = decltype(zero);
          if (stride == sizeof(Word)) {
            ORDO_VECTOR_LOOP
            for (int64_t i = 0; i < count; ++i)
              store(out + i * sizeof(Word), from_base<Word>(base, word_at(words, i)));
          } else {
            for (int64_t i = 0; i < count; ++i)
              store(out + i * stride, from_base<Word>(base, word_at(words, i)));
          }
        });
  });
}

// The two filters below find out fast whether a range needs a closer look. They gather the sign
// bits of numbers that must not be negative, in a loop that has no branch and so is vectorized.
// They never miss a fault, but may suspect a good unsigned integer whose top bit is set.

template <class Word>
Word limit_as(const Word* /*words*/, int64_t limit) {
  return static_cast<Word>(
      smaller<int64_t>(limit, (std::numeric_limits<std::make_signed_t<Word>>::max)()));
}

template <class Word>
bool has_sign_bit(Word word) {
  return static_cast<std::make_signed_t<Word>>(word) < 0;
}

// Whether an index from `first` to before `end` may be negative, or not below `limit`.
ORDO_OUT_OF_LINE inline bool may_have_bad_index(const Integers& indices, int64_t first, int64_t end,
                                                int64_t limit) {
  bool is_suspect = false;
  for_integer_blocks(indices, first, end, [&](int64_t /*start*/, const auto* words, int64_t count) {
    const auto last = limit_as(words, limit - 1);
    auto signs = limit_as(words, 0);
    for (int64_t i = 0; i < count; ++i) signs |= word_at(words, i) | (last - word_at(words, i));
    is_suspect = is_suspect || has_sign_bit(signs);
  });
  return is_suspect;
}

// Whether Segmented::allows may refuse a segment from `first` to before `end`.
ORDO_OUT_OF_LINE inline bool may_have_bad_segment(const Segmented& segmented, int64_t first,
                                                  int64_t end) {
  if (first == end) return false;
  bool is_suspect = segmented.offsets[first] < 0 || segmented.offsets[end] > segmented.keys;
  const auto look = [&](int64_t /*start*/, const auto* words, int64_t count) {
    const auto longest = limit_as(words, segmented.longest);
    auto signs = word_at(words, 0);
    for (int64_t i = 0; i < count; ++i) {
      const auto length = word_at(words, i + 1) - word_at(words, i);
      signs |= word_at(words, i + 1) | length | (longest - length);
    }
    is_suspect = is_suspect || has_sign_bit(signs);
  };
  for_integer_blocks<1>(segmented.offsets, first, end, look);
  return is_suspect;
}

}  // namespace ordo::ORDO_DETAIL
