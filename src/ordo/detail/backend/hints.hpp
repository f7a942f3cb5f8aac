// Steers a GPU's compiler and caches. Nothing here changes a result.
#pragma once

#include <ordo/detail/util/compiler.hpp>

namespace ordo::ORDO_DETAIL {

// HIP's compiler gives up unrolling some loops that have a second exit.
#if defined(__HIP_DEVICE_COMPILE__)
inline constexpr bool unrolls_early_exits = false;
#else
inline constexpr bool unrolls_early_exits = true;
#endif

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

// Returns the flag, but on CUDA only if the lanes that run in step with this one have it too. A
// warp then takes one side of a branch whose other side serves any lane, and not both in turn.
ORDO_FUNCTION bool for_whole_warp(bool flag) {
#if defined(__CUDA_ARCH__)
  return __all_sync(__activemask(), flag) != 0;
#else
  return flag;
#endif
}

// On CUDA, idles the thread for about this long.
ORDO_FUNCTION void idle_for([[maybe_unused]] unsigned nanoseconds) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  __nanosleep(nanoseconds);
#endif
}

// On CUDA, prefetches into the level-2 cache. Unlike an early load, it occupies no register.
ORDO_FUNCTION void prefetch([[maybe_unused]] const char* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace ordo::ORDO_DETAIL
