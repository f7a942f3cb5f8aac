// Compiler differences, and the few instructions that portable C++ cannot ask for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ordo/detail/util/isa.hpp>

// The precompiled library defines this as 1 where it builds the host's vector kernels.
#if defined(ORDO_WITHOUT_KOKKOS)
#define ORDO_FUNCTION ORDO_HOST_INLINE
#else
#include <Kokkos_Core.hpp>
#define ORDO_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#endif

// Whether this is the compiler's pass for the device. A GPU build compiles each file for the host
// too.
#if ORDO_DEVICE_PASS && !defined(ORDO_WITHOUT_KOKKOS)
#define ORDO_ON_GPU 1
#else
#define ORDO_ON_GPU 0
#endif

#if defined(SYCL_LANGUAGE_VERSION) && !defined(ORDO_WITHOUT_KOKKOS)
#define ORDO_HAS_SYCL 1
#else
#define ORDO_HAS_SYCL 0
#endif

// An array stays in registers only if every loop over it is unrolled.
#if ORDO_ON_GPU
#define ORDO_UNROLL _Pragma("unroll")
#define ORDO_NO_UNROLL _Pragma("unroll 1")
#elif defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
#define ORDO_UNROLL _Pragma("GCC unroll 32")
#define ORDO_NO_UNROLL
#else
#define ORDO_UNROLL
#define ORDO_NO_UNROLL
#endif

namespace ordo::ORDO_DETAIL {

using std::int64_t;
using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

// HIP's compiler gives up unrolling some loops that have a second exit.
#if defined(__HIP_DEVICE_COMPILE__)
inline constexpr bool unrolls_early_exits = false;
#else
inline constexpr bool unrolls_early_exits = true;
#endif

template <class To, class From>
ORDO_FUNCTION To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// Reads a caller's item as an unsigned word. A GPU compiler needs the typed pointer to know the
// alignment; a host compiler needs memcpy to allow the change of type.
template <class Word>
ORDO_FUNCTION Word load(const char* address) {
#if ORDO_ON_GPU
  return *reinterpret_cast<const Word*>(address);
#else
  Word word;
  memcpy(&word, address, sizeof(Word));
  return word;
#endif
}

template <class Word>
ORDO_FUNCTION void store(char* address, Word word) {
#if ORDO_ON_GPU
  *reinterpret_cast<Word*>(address) = word;
#else
  memcpy(address, &word, sizeof(Word));
#endif
}

// Hides from a GPU compiler how an address was computed. Otherwise it turns a chain of additions
// to the address into a 64-bit multiplication for each, and keeps the products in registers.
ORDO_FUNCTION void forget_origin([[maybe_unused]] char*& address) {
#if defined(__CUDA_ARCH__)
  asm volatile("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
#elif defined(__HIP_DEVICE_COMPILE__)
  auto* global = (__attribute__((address_space(1))) char*)address;
  asm volatile("" : "+v"(global));
  address = (char*)global;
#endif
}

// Makes a value opaque to a GPU compiler, so that it cannot compute what depends on the value
// early and hold the results in registers.
template <class Word>
ORDO_FUNCTION void forget_value([[maybe_unused]] Word& word) {
  static_assert(sizeof(Word) == 4);
#if defined(__CUDA_ARCH__)
  asm volatile("" : "+r"(word));
#elif defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" : "+v"(word));
#endif
}

// Hides a flag from the SYCL compiler, which would otherwise jump on it into the middle of a loop.
// SYCL's CPU device cannot run sub-groups in a loop that has two entries.
ORDO_FUNCTION bool without_jump(bool flag) {
#if defined(__SYCL_DEVICE_ONLY__)
  const volatile bool hidden = flag;
  return hidden;
#else
  return flag;
#endif
}

// On CUDA, prefetches into the level-2 cache. Unlike an early load, it occupies no register.
ORDO_FUNCTION void prefetch([[maybe_unused]] const char* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

ORDO_FUNCTION int count_ones(uint64_t bits) {
#if ORDO_ON_GPU && !ORDO_HAS_SYCL
  return static_cast<int>(__popcll(bits));
#else
  return __builtin_popcountll(bits);
#endif
}

ORDO_FUNCTION int count_ones(uint32_t bits) {
#if ORDO_ON_GPU && !ORDO_HAS_SYCL
  return static_cast<int>(__popc(bits));
#else
  return __builtin_popcount(bits);
#endif
}

// The index of the highest bit that is set. `bits` must not be 0.
ORDO_FUNCTION int highest_bit(uint32_t bits) {
#if ORDO_ON_GPU && !ORDO_HAS_SYCL
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

// The index of the lowest bit that is set. `bits` must not be 0.
ORDO_FUNCTION int lowest_bit(uint32_t bits) {
#if ORDO_ON_GPU
  return highest_bit(bits & (0 - bits));
#else
  return __builtin_ctz(bits);
#endif
}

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

// Descends one level of an implicit search tree: returns 2 * offset, plus Step if `goes_right`.
template <int Step>
ORDO_FUNCTION uint32_t child_offset(uint32_t offset, bool goes_right) {
  uint32_t step = goes_right ? Step : 0;
#if defined(__CUDA_ARCH__)
  // As one multiply-add, which leaves the integer unit to the comparisons.
  asm("mad.lo.u32 %0, %1, 2, %0;" : "+r"(step) : "r"(offset));
  return step;
#else
  return 2 * offset + step;
#endif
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
