// Runs kernels on a CUDA or HIP instance. host_device.hpp lists what a device type offers.
#pragma once

#include <mutex>
#include <ordo/backend/gpu_team.hpp>
#include <ordo/backend/limits.hpp>
#include <ordo/backend/seed.hpp>
#include <string>
#include <vector>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

namespace ordo::detail {

#if defined(KOKKOS_ENABLE_CUDA)
using GpuSpace = Kokkos::Cuda;
using GpuPinnedSpace = Kokkos::CudaHostPinnedSpace;
inline constexpr int gpu_lanes = 32;
inline constexpr int64_t most_gpu_teams = int64_t{1} << 30;

inline bool stream_is_capturing(const GpuSpace& space) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(space.cuda_stream(), &status) == cudaSuccess &&
         status != cudaStreamCaptureStatusNone;
}

inline std::string architecture_of(const GpuSpace& space) {
  int major = 0;
  int minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, space.cuda_device());
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, space.cuda_device());
  return "sm_" + std::to_string(10 * major + minor);
}
#else
#if KOKKOS_VERSION >= 40000
using GpuSpace = Kokkos::HIP;
using GpuPinnedSpace = Kokkos::HIPHostPinnedSpace;
inline constexpr int gpu_lanes = Kokkos::Impl::HIPTraits::WarpSize;
#else
using GpuSpace = Kokkos::Experimental::HIP;
using GpuPinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
inline constexpr int gpu_lanes = Kokkos::Experimental::Impl::HIPTraits::WarpSize;
#endif
// A HIP grid holds fewer than 2^32 threads.
inline constexpr int64_t most_gpu_teams = int64_t{1} << 22;

inline bool stream_is_capturing(const GpuSpace& space) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  return hipStreamIsCapturing(space.hip_stream(), &status) == hipSuccess &&
         status != hipStreamCaptureStatusNone;
}

// Without the features that follow a colon.
inline std::string architecture_of(const GpuSpace& space) {
  hipDeviceProp_t properties{};
  static_cast<void>(hipGetDeviceProperties(&properties, space.hip_device()));
  const std::string name = properties.gcnArchName;
  return name.substr(0, name.find(':'));
}
#endif

// Kokkos's first launch from each translation unit copies to device symbols, which ruins a capture
// in progress, and the linker decides which unit a shared kernel is launched from. So each unit
// that includes Ordo registers an empty launch, and the first use of Ordo makes them all.
class FirstLaunches {
 public:
  using Function = void (*)(const GpuSpace&);

  static FirstLaunches& all() {
    static FirstLaunches launches;
    return launches;
  }

  void add(Function function) {
    const std::lock_guard<std::mutex> lock(mutex_);
    pending_.push_back(function);
  }

  // False if some are left and `space` is capturing.
  bool make(const GpuSpace& space) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (pending_.empty()) return true;
    if (stream_is_capturing(space)) return false;
    for (const Function function : pending_) function(space);
    pending_.clear();
    return true;
  }

 private:
  std::mutex mutex_;
  std::vector<Function> pending_;
};

namespace {
struct FirstLaunch {
  ORDO_FUNCTION void operator()(int /*index*/) const {}

  static void make(const GpuSpace& space) {
    Kokkos::parallel_for("ordo::first_launch", Kokkos::RangePolicy<GpuSpace>(space, 0, 1),
                         FirstLaunch{});
  }
};

[[maybe_unused]] const bool first_launch_is_registered =
    (FirstLaunches::all().add(&FirstLaunch::make), true);
}  // namespace

template <class Kernel>
struct GpuBody {
  Kernel kernel;
  int64_t first_team;

  ORDO_FUNCTION void operator()(const Kokkos::TeamPolicy<GpuSpace>::member_type& member) const {
    kernel(GpuTeam<gpu_lanes>(first_team + member.league_rank()));
#if defined(__CUDA_ARCH__) && !defined(KOKKOS_IMPL_DEBUG_CUDA_SERIAL_EXECUTION)
    // Kokkos calls this in a loop over the league that runs once. Unless the compiler sees that,
    // it hoists addresses out of the loop and spills registers to hold them.
    asm volatile("exit;");
    __builtin_unreachable();
#else
    GpuTeam<gpu_lanes>::barrier();
#endif
  }
};

class GpuDevice {
 public:
  using execution_space = GpuSpace;
  using PinnedSpace = GpuPinnedSpace;  // host memory that the device copies to at full speed

  explicit GpuDevice(const GpuSpace& space) : space_(space) {}

  DeviceLimits limits() const {
    // Kokkos's figure holds back 8 bytes for each of 1024 team threads. Ordo's teams have one
    // such thread for each warp, so all but 32 of those shares are free.
    constexpr size_t unreserved = (1024 - 32) * sizeof(double);
    static const size_t scratch_bytes = Kokkos::TeamPolicy<GpuSpace>::scratch_size_max(0);
    static const Tuning tuning = architecture_named(architecture()).tuning;
    return {gpu_lanes, scratch_bytes + unreserved, space_.concurrency(), tuning};
  }

  std::string architecture() const { return architecture_of(space_); }

  // Kernel::most_threads and Kernel::least_teams bound the registers of a thread.
  template <class Kernel>
  void launch(const char* label, const Launch& launch, const Kernel& kernel) const {
    // Without the hint, a closure of 512 bytes or more goes through constant memory with a wait on
    // the host, which breaks capture. With it, the limit is 4096 bytes, Kokkos's own share
    // included.
    static_assert(
        sizeof(Kernel) <= 3072,
        "ordo: a comparator, a projection or a zip is too large for a kernel's arguments");
    using Bounds = Kokkos::LaunchBounds<Kernel::most_threads, Kernel::least_teams>;
    for (int64_t first = 0; first < launch.teams; first += most_gpu_teams) {
      const auto teams = static_cast<int>(smaller(launch.teams - first, most_gpu_teams));
      Kokkos::TeamPolicy<GpuSpace, Bounds> policy(space_, teams, launch.team_size / gpu_lanes,
                                                  gpu_lanes);
      policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(launch.scratch_bytes)));
      Kokkos::parallel_for(label,
                           Kokkos::Experimental::require(
                               policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                           GpuBody<Kernel>{kernel, first});
    }
  }

  const GpuSpace& space() const { return space_; }
  void fence() const { space_.fence(); }
  bool is_capturing() const { return stream_is_capturing(space_); }
  bool prepare() const { return FirstLaunches::all().make(space_); }
  static uint32_t seed() { return fresh_seed(); }

  uint64_t instance() const {
#if defined(KOKKOS_ENABLE_CUDA)
    return reinterpret_cast<std::uintptr_t>(space_.cuda_stream());
#else
    return reinterpret_cast<std::uintptr_t>(space_.hip_stream());
#endif
  }

 private:
  GpuSpace space_;
};

}  // namespace ordo::detail

#endif
