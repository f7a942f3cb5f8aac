// Computes the launch bounds and the scratch limit of a GPU kernel. These are pure functions, so a
// test can check them against the limits of any device without having one.
#pragma once

#include <cstddef>
#include <ordo/detail/util/isa.hpp>

namespace ordo::ORDO_DETAIL {

enum class GpuRuntime { cuda, hip, sycl };

// The most bytes of a SYCL kernel. They leave room for its other arguments within the 2048 of an
// Intel GPU.
inline constexpr std::size_t sycl_kernel_bytes = 1920;

// The most threads in a team. launch_bounds() gives the reason for HIP's.
constexpr int largest_team(GpuRuntime runtime) {
  return runtime == GpuRuntime::cuda ? 1024 : runtime == GpuRuntime::hip ? 768 : 512;
}

// The two numbers of Kokkos::LaunchBounds.
struct LaunchBounds {
  int threads;
  int teams;
};

// A kernel is tuned for `resident_threads` on a multiprocessor, which limits the registers of each.
// Kokkos reads the second bound as a demand that so many teams fit at once, with their scratch, and
// HIP reads it as waves for each SIMD unit. So the limit is stated as one team of all those
// threads.
//
// No team exceeds 1024 threads, so CUDA needs two for a limit below 64 registers. Every device has
// room for two teams of the kernels that ask for that. `most_resident` is what the compiler's
// target can hold; it warns of more.
//
// On AMD, the 64 KB of scratch hold the tiles of fewer than 768 threads. So the limit there is that
// of 768, under which no kernel spills on gfx90a or gfx942. Most take few enough registers for
// 1024.
constexpr LaunchBounds launch_bounds(GpuRuntime runtime, int resident_threads, int most_resident) {
  const int largest = largest_team(runtime);
  if (resident_threads <= largest) return {resident_threads, 1};
  if (runtime != GpuRuntime::cuda || most_resident <= largest) return {largest, 1};
  return {(resident_threads < most_resident ? resident_threads : most_resident) / 2, 2};
}

// The scratch that a team can have, from TeamPolicy::scratch_size_max(0).
constexpr std::size_t usable_scratch(GpuRuntime runtime, std::size_t kokkos_most) {
  // Kokkos holds back 8 bytes for each of 1024 team threads. Ordo's teams have one such thread for
  // each warp, so all but 32 of those shares are free.
  constexpr std::size_t unreserved = (1024 - 32) * sizeof(double);
  // HIP's __syncthreads_or and Kokkos declare this much in each kernel.
  constexpr std::size_t static_on_hip = 272;
  return kokkos_most + unreserved - (runtime == GpuRuntime::hip ? static_on_hip : 0);
}

// The same from a SYCL device's local memory, of which its group algorithms take a little. Beyond
// 64 KB, a team would have an Intel GPU's core to itself.
constexpr std::size_t usable_sycl_scratch(std::size_t local_bytes) {
  return (local_bytes < 65536 ? local_bytes : 65536) - 1024;
}

}  // namespace ordo::ORDO_DETAIL
