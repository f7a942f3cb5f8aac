// Compiler differences: which pass this is, unrolling, reading bytes as words, and counting bits.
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

}  // namespace ordo::ORDO_DETAIL
