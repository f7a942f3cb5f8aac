// Steps of the hot loops for which CUDA has faster instructions than its compiler chooses. Each has
// a portable form that gives the same result.
#pragma once

#include <ordo/detail/util/compiler.hpp>

namespace ordo::ORDO_DETAIL {

// For the bits of a float or double: negates it if `negation` is the sign bit, turns -0 into +0,
// and turns every NaN into the one whose bits are all ones but the sign.
template <class Bits>
ORDO_FUNCTION Bits canonical_float(Bits bits, Bits negation, Bits infinity) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(Bits) == 4) {
    // x * +-1 + 0 does the negation and fixes the zero, and inline PTX is immune to fast-math
    // flags. PTX does not say which NaN an fma gives, so NaNs skip it.
    float result = 0;
    asm("{ .reg .pred is_number;\n"
        "  setp.num.f32 is_number, %1, %1;\n"
        "  mov.b32 %0, 0x7fffffff;\n"
        "  @is_number fma.rn.f32 %0, %1, %2, 0f00000000; }"
        : "=&f"(result)
        : "f"(bit_cast<float>(bits)), "f"(bit_cast<float>(0x3f800000U | negation)));
    return bit_cast<Bits>(result);
  }
#endif
  constexpr Bits nan = ~Bits{0} >> 1;
  const Bits magnitude = bits & nan;
  const Bits number = magnitude == 0 ? 0 : bits ^ negation;
  return magnitude > infinity ? nan : number;
}

// Returns 2 * offset + step, as in the descent of an implicit search tree.
ORDO_FUNCTION uint32_t doubled_plus(uint32_t offset, uint32_t step) {
#if defined(__CUDA_ARCH__)
  // As one multiply-add, which leaves the integer unit to the comparisons.
  asm("mad.lo.u32 %0, %0, 2, %1;" : "+r"(offset) : "r"(step));
  return offset;
#else
  return 2 * offset + step;
#endif
}

// Returns count - 1 if a < b, and else count.
template <class Word>
ORDO_FUNCTION uint32_t minus_if_less(uint32_t count, Word a, Word b) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(Word) == 4) {
    // The borrow of a - b takes two instructions, where a comparison would take three.
    asm("{ .reg .u32 rest; sub.cc.u32 rest, %1, %2; subc.u32 %0, %0, 0; }"
        : "+r"(count)
        : "r"(a), "r"(b));
    return count;
  }
#endif
  return count - (a < b ? 1 : 0);
}

// Comparison and compare-exchange of words below 2^52. A sorting network saturates the integer
// unit, so GPUs with a full double-precision unit run these there. Such words are, bit for bit,
// subnormal doubles, on which addition is exact.
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900)

// The cast is opaque, or the compiler would keep each word in a loop twice, once as each type.
ORDO_FUNCTION double as_double(uint64_t word) {
  double number = 0;
  asm("mov.b64 %0, %1;" : "=d"(number) : "l"(word));
  return number;
}

ORDO_FUNCTION bool less_52_bits(uint64_t a, uint64_t b) { return as_double(a) < as_double(b); }

ORDO_FUNCTION void order_52_bits(uint64_t& low, uint64_t& high) {
  const double first = as_double(low);
  const double second = as_double(high);
  // Without a branch, min = a - e and max = b + e, where e = (a - b + abs(a - b)) / 2.
  const double difference = __dsub_rn(first, second);
  const double twice_excess = __dadd_rn(difference, fabs(difference));
  low = bit_cast<uint64_t>(__fma_rn(twice_excess, -0.5, first));
  high = bit_cast<uint64_t>(__fma_rn(twice_excess, 0.5, second));
}

#else

ORDO_FUNCTION bool less_52_bits(uint64_t a, uint64_t b) { return a < b; }

ORDO_FUNCTION void order_52_bits(uint64_t& low, uint64_t& high) {
  const uint64_t first = low;
  const bool swap = high < first;
  low = swap ? high : first;
  high = swap ? first : high;
}

#endif

}  // namespace ordo::ORDO_DETAIL
