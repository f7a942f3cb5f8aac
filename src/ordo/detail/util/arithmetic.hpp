// Integer helpers for host and device code. The standard library's cannot be called in a kernel,
// and Kokkos 3.4 has no replacements.
#pragma once

#include <ordo/detail/util/compiler.hpp>

namespace ordo::ORDO_DETAIL {

template <class Word>
inline constexpr Word top_bit = static_cast<Word>(Word{1} << (8 * sizeof(Word) - 1));

template <class Word>
inline constexpr Word all_ones = static_cast<Word>(~uint64_t{0});

template <class T>
ORDO_FUNCTION constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
ORDO_FUNCTION constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
ORDO_FUNCTION constexpr T clamped(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

template <class T>
ORDO_FUNCTION constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
ORDO_FUNCTION constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

// The least e with 2^e >= value.
ORDO_FUNCTION int log2_up(int value) {
  return value <= 1 ? 0 : highest_bit(static_cast<uint32_t>(value - 1)) + 1;
}

// Binary search: the first index from `low` to before `high` for which is_before(index) is false,
// or `high` if there is none. It must be true for all indices below that one, and for no other.
template <class IsBefore>
ORDO_FUNCTION int64_t partition_point(int64_t low, int64_t high, const IsBefore& is_before) {
  while (low < high) {
    const int64_t probe = low + (high - low) / 2;
    if (is_before(probe)) {
      low = probe + 1;
    } else {
      high = probe;
    }
  }
  return low;
}

// The same from 0 to `count`. Its steps depend on `count` alone, so it has no branch to mispredict,
// and a warp's lanes stay together.
template <class Index, class IsBefore>
ORDO_FUNCTION Index partition_point_by_halves(Index count, const IsBefore& is_before) {
  Index low = 0;
  for (Index left = count; left > 0; left /= 2)
    low += (left - left / 2) & (0 - Index{is_before(low + (left - 1) / 2)});
  return low;
}

// Multiplies by a fixed-point fraction: floor(value * fraction / 2^32).
ORDO_FUNCTION uint32_t scaled(uint32_t value, uint32_t fraction) {
  return static_cast<uint32_t>((uint64_t{value} * fraction) >> 32);
}

// The number of bits up to the highest that is set.
ORDO_FUNCTION int bit_length(uint64_t word) {
  const auto high = static_cast<uint32_t>(word >> 32);
  return high != 0   ? highest_bit(high) + 33
         : word != 0 ? highest_bit(static_cast<uint32_t>(word)) + 1
                     : 0;
}

}  // namespace ordo::ORDO_DETAIL
