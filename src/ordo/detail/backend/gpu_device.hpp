// Runs kernels on a CUDA or HIP instance. host_device.hpp lists what a device type offers.
#pragma once

#include <ordo/detail/backend/first_launch.hpp>
#include <ordo/detail/backend/gpu_team.hpp>
#include <ordo/detail/backend/kept_memory.hpp>
#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/util/rng.hpp>
#include <string>

#if ORDO_HAS_GPU

#include <mutex>

namespace ordo::ORDO_DETAIL {

// Adapts a kernel to a Kokkos team functor. A launch that is too large for one grid is made in
// parts, and `first_team` is where this part starts.
template <class Kernel>
struct GpuBody {
  Kernel kernel;
  int64_t first_team;

  ORDO_FUNCTION void operator()(const Kokkos::TeamPolicy<GpuSpace>::member_type& member) const {
    kernel(GpuTeam<gpu_lanes>(first_team + member.league_rank()));
    // Kokkos calls this in a loop over the league that runs once. Unless the compiler sees that,
    // it hoists addresses out of the loop and spills registers to hold them.
#if defined(__CUDA_ARCH__) && !defined(KOKKOS_IMPL_DEBUG_CUDA_SERIAL_EXECUTION)
    asm volatile("exit;");
    __builtin_unreachable();
#else
    GpuTeam<gpu_lanes>::barrier();
#if defined(__HIP_DEVICE_COMPILE__)
    __builtin_amdgcn_endpgm();  // it ends a whole wavefront, which the barrier has gathered
#endif
#endif
  }
};

class GpuDevice {
 public:
  using execution_space = GpuSpace;
  using PinnedSpace = GpuPinnedSpace;  // host memory that the device copies to at full speed

  struct Loan : GpuLoan {
    Loan(const GpuDevice& device, size_t bytes) : GpuLoan(device.space(), bytes) {}
  };

  explicit GpuDevice(const GpuSpace& space) : space_(space) {}

  DeviceLimits limits() const {
    static const size_t scratch_bytes =
        usable_scratch(gpu_runtime, Kokkos::TeamPolicy<GpuSpace>::scratch_size_max(0));
    static const Tuning tuning = architecture_named(architecture()).tuning;
    // The runtime rounds a pool's size up, so the largest batch leaves room for that.
    return {gpu_lanes,
            scratch_bytes,
            space_.concurrency(),
            tuning,
            kept_gpu_bytes(space_) / 8 * 7,
            largest_team(gpu_runtime)};
  }

  std::string architecture() const { return architecture_of(space_); }

  // Kernel::most_threads and Kernel::least_teams bound the registers of a thread.
  template <class Kernel>
  void launch(const char* label, const Launch& launch, const Kernel& kernel) const {
    // A kernel's arguments have 4096 bytes, Kokkos's own share included.
    static_assert(
        sizeof(Kernel) <= 3072,
        "ordo: a comparator, a projection or a zip is too large for a kernel's arguments");
    constexpr LaunchBounds bounds = launch_bounds(
        gpu_runtime, Kernel::most_threads * Kernel::least_teams, most_resident_threads);
    using Bounds = Kokkos::LaunchBounds<bounds.threads, bounds.teams>;
    // Kokkos fills a table of each kernel's attributes at its first launch, without a lock.
    static std::mutex mutex;
    const std::lock_guard<std::mutex> lock(mutex);
    for (int64_t first = 0; first < launch.teams; first += most_gpu_teams) {
      const auto teams = static_cast<int>(smaller(launch.teams - first, most_gpu_teams));
      Kokkos::parallel_for(label, policy_for<Bounds>(teams, launch),
                           GpuBody<Kernel>{kernel, first});
    }
  }

  const GpuSpace& space() const { return space_; }
  void fence() const { space_.fence(); }
  bool is_capturing() const { return stream_is_capturing(space_); }
  bool prepare() const { return make_first_launches(space_); }
  static uint32_t seed() { return fresh_seed(); }

  void release_pool() const {
    if (number_of(space_) < detail_shared::most_gpu_pools)
      GpuPool(number_of(space_)).release(false);
    HostLoan::free_idle(HostUse::transfer, 0);
  }

 private:
  // Without the hint, a closure of 512 bytes or more goes through constant memory with a wait on
  // the host, which breaks capture. Many kernels share this function, which saves compile time.
  template <class Bounds>
  ORDO_OUT_OF_LINE auto policy_for(int teams, const Launch& launch) const {
    Kokkos::TeamPolicy<GpuSpace, Bounds> policy(space_, teams, launch.team_size / gpu_lanes,
                                                gpu_lanes);
    policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(launch.scratch_bytes)));
    return Kokkos::Experimental::require(policy,
                                         Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  }

  GpuSpace space_;
};

}  // namespace ordo::ORDO_DETAIL

#endif
