// The team of CUDA and HIP: a Kokkos team whose threads are warps and whose vector lanes are the
// warps' lanes. host_team.hpp lists what a team type offers.
#pragma once

#include <ordo/detail/util/arithmetic.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

namespace ordo::ORDO_DETAIL {

// Kernels are host-and-device functions, so the members must exist on the host too, where no one
// calls them.
#if ORDO_ON_GPU
#define ORDO_GPU_ONLY(...) __VA_ARGS__
#else
#define ORDO_GPU_ONLY(...) __builtin_unreachable()
#endif

#if defined(KOKKOS_ENABLE_CUDA)
#define ORDO_WARP_CALL(name, ...) name##_sync(0xffffffffU, __VA_ARGS__)
#else
#define ORDO_WARP_CALL(name, ...) name(__VA_ARGS__)
#endif

template <int Lanes>
class GpuTeam {
 public:
  static constexpr int lanes = Lanes;
#if defined(KOKKOS_ENABLE_CUDA)
  static constexpr bool fences_for_team = true;  // PTX's causality order passes through a barrier
  static constexpr bool warps_may_leave = true;  // a barrier does not wait for exited threads
#else
  static constexpr bool fences_for_team =
      false;  // HIP defines a fence for the calling thread alone
  static constexpr bool warps_may_leave = false;
#endif
  static constexpr bool compiles_at_launch = false;

  ORDO_FUNCTION explicit GpuTeam(int64_t index) : index_(index) {}

  ORDO_FUNCTION int64_t index() const { return index_; }
  ORDO_FUNCTION static int rank() { return warp() * lanes + lane(); }
  ORDO_FUNCTION static int size() { ORDO_GPU_ONLY(return static_cast<int>(blockDim.y) * lanes); }
  ORDO_FUNCTION static int lane() { ORDO_GPU_ONLY(return static_cast<int>(threadIdx.x)); }
  ORDO_FUNCTION static int warp() { ORDO_GPU_ONLY(return static_cast<int>(threadIdx.y)); }

  // The start of the launch's scratch, named directly so that addresses are constants in the
  // shared address space. Kokkos keeps its first bytes for team reductions, which no kernel uses.
  ORDO_FUNCTION static char* scratch() {
    ORDO_GPU_ONLY(extern __shared__ uint4 ordo_scratch[];
                  return reinterpret_cast<char*>(ordo_scratch));
  }

  ORDO_FUNCTION static void barrier() { ORDO_GPU_ONLY(__syncthreads()); }

  ORDO_FUNCTION static bool any([[maybe_unused]] bool flag) {
#if defined(__HIP_DEVICE_COMPILE__)
    barrier();  // HIP's vote has none in a team of one wavefront
#endif
    ORDO_GPU_ONLY(return __syncthreads_or(flag) != 0);
  }

  ORDO_FUNCTION static void fence() { ORDO_GPU_ONLY(__threadfence()); }

  ORDO_FUNCTION static uint64_t ballot([[maybe_unused]] bool flag) {
    ORDO_GPU_ONLY(return ORDO_WARP_CALL(__ballot, flag));
  }

  ORDO_FUNCTION static uint32_t shuffle_xor([[maybe_unused]] uint32_t value,
                                            [[maybe_unused]] int mask) {
    ORDO_GPU_ONLY(return ORDO_WARP_CALL(__shfl_xor, value, mask));
  }

  // Lanes below `distance` get their own value.
  ORDO_FUNCTION static uint32_t shuffle_up([[maybe_unused]] uint32_t value,
                                           [[maybe_unused]] int distance) {
    ORDO_GPU_ONLY(return ORDO_WARP_CALL(__shfl_up, value, distance));
  }

  // The next lane's value. The last lane gets its own.
  ORDO_FUNCTION static uint32_t shuffle_next([[maybe_unused]] uint32_t value) {
    ORDO_GPU_ONLY(return ORDO_WARP_CALL(__shfl_down, value, 1));
  }

  ORDO_FUNCTION static uint32_t warp_min(uint32_t value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return ORDO_WARP_CALL(__reduce_min, value);
#else
    for (int mask = 1; mask < lanes; mask *= 2) value = smaller(value, shuffle_xor(value, mask));
    return value;
#endif
  }

  ORDO_FUNCTION static uint32_t warp_sum(uint32_t value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return ORDO_WARP_CALL(__reduce_add, value);
#else
    for (int mask = 1; mask < lanes; mask *= 2) value += shuffle_xor(value, mask);
    return value;
#endif
  }

  ORDO_FUNCTION static uint32_t add_scratch([[maybe_unused]] uint32_t* counter,
                                            [[maybe_unused]] uint32_t amount) {
    ORDO_GPU_ONLY(return atomicAdd(counter, amount));
  }

  ORDO_FUNCTION static uint32_t add_global(uint32_t* counter, uint32_t amount) {
    return add_scratch(counter, amount);
  }

  // In PTX's memory model, a volatile access is a relaxed atomic one.
  ORDO_FUNCTION static void publish(uint64_t* word, uint64_t value) {
#if defined(KOKKOS_ENABLE_CUDA)
    *static_cast<volatile uint64_t*>(word) = value;
#else
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
#endif
  }

  ORDO_FUNCTION static uint64_t peek(uint64_t* word) {
#if defined(KOKKOS_ENABLE_CUDA)
    return *static_cast<volatile uint64_t*>(word);
#else
    return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
  }

 private:
  int64_t index_;
};

#undef ORDO_GPU_ONLY
#undef ORDO_WARP_CALL

}  // namespace ordo::ORDO_DETAIL

#endif
