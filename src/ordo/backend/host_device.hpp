// Runs kernels on an instance of a host execution space.
//
// The engine is a template over a device type with these members:
//   limits()                       its DeviceLimits
//   architecture()                 its name among the architectures
//   launch(label, launch, kernel)  queues kernel(team) for each team of the Launch
//   space()                        the Kokkos instance
//   fence()                        waits for all that is queued
//   is_capturing()                 whether launches are being recorded into a graph
//   prepare()                      does what must precede a capture; false if it is too late
//   instance()                     a number that tells instances apart
//   seed()                         for sampling; no result depends on it
#pragma once

#include <ordo/backend/arithmetic.hpp>
#include <ordo/backend/host_team.hpp>
#include <ordo/backend/limits.hpp>
#include <ordo/backend/seed.hpp>

namespace ordo::detail {

template <class ExecutionSpace>
class HostDevice {
  using Policy = Kokkos::TeamPolicy<ExecutionSpace>;
  static constexpr size_t alignment = 16;

  // One Kokkos team stands for several of Ordo's when there are more than a league can hold.
  template <class Kernel>
  struct Body {
    Kernel kernel;
    int64_t teams;
    size_t scratch_bytes;

    void operator()(const typename Policy::member_type& member) const {
      char* scratch = nullptr;
      if (scratch_bytes > 0) {
        scratch = static_cast<char*>(member.team_scratch(0).get_shmem(scratch_bytes + alignment));
        scratch += (alignment - reinterpret_cast<std::uintptr_t>(scratch) % alignment) % alignment;
      }
      for (int64_t index = member.league_rank(); index < teams; index += member.league_size()) {
        kernel(HostTeam(index, scratch));
        HostTeam::barrier();
      }
    }
  };

 public:
  using execution_space = ExecutionSpace;
  using PinnedSpace = Kokkos::HostSpace;

  explicit HostDevice(const ExecutionSpace& space) : HostDevice(space, space.concurrency()) {}
  // Plans for only so many of the instance's threads.
  HostDevice(const ExecutionSpace& space, int threads) : space_(space), threads_(threads) {}

  DeviceLimits limits() const {
    return {1, Policy::scratch_size_max(0) - 2 * alignment, threads_,
            architecture_named(architecture()).tuning};
  }

  static const char* architecture() { return "host"; }

  template <class Kernel>
  void launch(const char* label, const Launch& launch, const Kernel& kernel) const {
    Policy policy(space_, static_cast<int>(smaller(launch.teams, int64_t{1} << 30)), 1);
    if (launch.scratch_bytes > 0) {
      policy.set_scratch_size(
          0, Kokkos::PerTeam(static_cast<int>(launch.scratch_bytes + 2 * alignment)));
    }
    Kokkos::parallel_for(label, policy, Body<Kernel>{kernel, launch.teams, launch.scratch_bytes});
  }

  const ExecutionSpace& space() const { return space_; }
  void fence() const { space_.fence(); }
  static bool is_capturing() { return false; }
  static bool prepare() { return true; }
  uint64_t instance() const { return space_.impl_instance_id(); }
  static uint32_t seed() { return fresh_seed(); }

 private:
  ExecutionSpace space_;
  int threads_;
};

// Lets the engine leave out kernels that only a GPU gains by.
template <class Device>
inline constexpr bool is_host_device = false;
template <class ExecutionSpace>
inline constexpr bool is_host_device<HostDevice<ExecutionSpace>> = true;

}  // namespace ordo::detail
