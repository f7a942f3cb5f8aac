// Compiler differences, and the few instructions that portable C++ cannot ask for.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>

#define ORDO_FUNCTION KOKKOS_FORCEINLINE_FUNCTION

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ORDO_ON_GPU 1
#else
#define ORDO_ON_GPU 0
#endif

// An array stays in registers only if every loop over it is unrolled.
#if ORDO_ON_GPU
#define ORDO_UNROLL _Pragma("unroll")
#define ORDO_NO_UNROLL _Pragma("unroll 1")
#elif defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
#define ORDO_UNROLL _Pragma("GCC unroll 16")
#define ORDO_NO_UNROLL
#else
#define ORDO_UNROLL
#define ORDO_NO_UNROLL
#endif

namespace ordo::detail {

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
  memcpy(&to, &from, sizeof(To));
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

// Starts to bring memory closer without holding a register for it.
ORDO_FUNCTION void prefetch([[maybe_unused]] const char* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

ORDO_FUNCTION int count_ones(uint64_t bits) {
#if ORDO_ON_GPU
  return static_cast<int>(__popcll(bits));
#else
  return __builtin_popcountll(bits);
#endif
}

// `bits` must not be 0.
ORDO_FUNCTION int highest_bit(uint32_t bits) {
#if ORDO_ON_GPU
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

// a < b, for words below 2^62. Such words order as the doubles with the same bits do. A sorting
// network saturates the integer unit, so GPUs with a full double-precision unit compare there.
ORDO_FUNCTION bool less_below_2_62(uint64_t a, uint64_t b) {
#if !defined(ORDO_X_NODSETP) && defined(__CUDA_ARCH__) && \
    (__CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900)
  return bit_cast<double>(a) < bit_cast<double>(b);
#else
  return a < b;
#endif
}

}  // namespace ordo::detail
