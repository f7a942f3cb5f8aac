// Runs kernels on a SYCL queue. host_device.hpp lists what a device type offers.
//
// It submits them itself. A TeamPolicy cannot ask for a size of sub-group, and silently cuts its
// vector length to the size that the compiler chose.
#pragma once

#include <algorithm>
#include <ordo/detail/backend/abort.hpp>
#include <ordo/detail/backend/kept_memory.hpp>
#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/backend/sycl_team.hpp>
#include <ordo/detail/util/rng.hpp>
#include <ordo/error.hpp>
#include <string>

#if ORDO_HAS_SYCL

namespace ordo::ORDO_DETAIL {

// A kernel goes as bytes, just as CUDA copies its arguments. SYCL would refuse one that is not
// trivially copyable, as when its comparator holds a View. And Intel's CPU runtime mistakes the
// size of one whose members lie in the padding of its base class.
template <class Kernel>
struct SyclArgument {
  alignas(Kernel) unsigned char bytes[sizeof(Kernel)];

  explicit SyclArgument(const Kernel& given) {
    memcpy(bytes, static_cast<const void*>(&given), sizeof(Kernel));
  }
  ORDO_FUNCTION const Kernel& get() const { return *reinterpret_cast<const Kernel*>(bytes); }
};

struct alignas(16) SyclScratchUnit {
  char bytes[16];
};

// A launch that is too large for one range is made in parts, and `first_team` is where this part
// starts.
template <class Kernel>
struct SyclBody {
  SyclArgument<Kernel> kernel;
  int64_t first_team;
  sycl::local_accessor<SyclScratchUnit, 1> scratch;

  [[sycl::reqd_sub_group_size(SyclTeam::lanes)]] void operator()(sycl::nd_item<1> item) const {
    // The CPU device silently ignores the attribute in a kernel that it fails to vectorize.
    if (item.get_sub_group().get_max_local_range()[0] != SyclTeam::lanes)
      abort_with("ordo: the SYCL runtime did not give a kernel the sub-groups that it requires");
    const int64_t index = first_team + static_cast<int64_t>(item.get_group(0));
    kernel.get()(SyclTeam(item, index, reinterpret_cast<char*>(&scratch[0])));
  }
};

// `Space` is the Kokkos instance that owns the queue. Tests pair a queue with a host instance.
template <class Space>
class SyclDevice {
 public:
  using execution_space = Space;
  using PinnedSpace = Kokkos::HostSpace;

  struct Loan : SyclLoan {
    Loan(const SyclDevice& device, size_t bytes) : SyclLoan(device.queue_, bytes) {}
  };

  // Throws Error if the device cannot run the kernels.
  SyclDevice(const Space& space, const sycl::queue& queue)
      : space_(space), queue_(queue), limits_(limits_of(queue.get_device())) {}

  DeviceLimits limits() const { return limits_; }
  static const char* architecture() { return "sycl"; }

  template <class Kernel>
  void launch(const char* label, const Launch& launch, const Kernel& kernel) const {
    static_assert(
        sizeof(Kernel) <= sycl_kernel_bytes,
        "ordo: a comparator, a projection or a zip is too large for a kernel's arguments");
    const ReportedLaunch reported(space_, label);
    const size_t units = launch.scratch_bytes / sizeof(SyclScratchUnit) + 1;
    const auto size = static_cast<size_t>(launch.team_size);
    for (int64_t first = 0; first < launch.teams; first += most_teams) {
      const auto teams = static_cast<size_t>(smaller(launch.teams - first, most_teams));
      queue_.submit([&](sycl::handler& handler) {
        handler.parallel_for(
            sycl::nd_range<1>(teams * size, size),
            SyclBody<Kernel>{SyclArgument<Kernel>(kernel), first, {units, handler}});
      });
      // Kokkos can be built for such queues, and then ends each of its own commands likewise.
      if (!queue_.is_in_order()) queue_.ext_oneapi_submit_barrier();
    }
  }

  const Space& space() const { return space_; }
  void fence() const { space_.fence(); }

  bool is_capturing() const {
#if defined(SYCL_EXT_ONEAPI_GRAPH)
    return queue_.ext_oneapi_get_state() == sycl::ext::oneapi::experimental::queue_state::recording;
#else
    return false;
#endif
  }

  static bool prepare() { return true; }
  static uint32_t seed() { return fresh_seed(); }

  void release_pool() const {
    SyclPool().shrink(queue_, 0);
    HostLoan::free_idle(HostUse::transfer, 0);
  }

 private:
  // Of one launch, so that its threads can be counted in an int.
  static constexpr int64_t most_teams = int64_t{1} << 21;

  static DeviceLimits limits_of(const sycl::device& device) {
    namespace info = sycl::info::device;
    constexpr int team_threads = largest_team(GpuRuntime::sycl);
    const auto widths = device.get_info<info::sub_group_sizes>();
    if (std::count(widths.begin(), widths.end(), size_t{SyclTeam::lanes}) == 0 ||
        device.get_info<info::max_work_group_size>() < team_threads) {
      throw Error("ordo: the SYCL device '" + device.get_info<info::name>() +
                  "' lacks sub-groups of " + std::to_string(SyclTeam::lanes) +
                  " or work-groups of " + std::to_string(team_threads));
    }
    // A compute unit is an Intel GPU's vector engine, which holds 8 sub-groups.
    const int64_t threads =
        int64_t{device.get_info<info::max_compute_units>()} * 8 * SyclTeam::lanes;
    return {SyclTeam::lanes,
            usable_sycl_scratch(device.get_info<info::local_mem_size>()),
            threads,
            architecture_named(architecture()).tuning,
            kept_sycl_bytes(device),
            team_threads};
  }

  Space space_;
  mutable sycl::queue queue_;
  DeviceLimits limits_;
};

}  // namespace ordo::ORDO_DETAIL

#endif
