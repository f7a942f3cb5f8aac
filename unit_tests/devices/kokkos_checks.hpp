// What Kokkos and the driver check before a TeamPolicy launch, as functions of a device's profile.
// They follow the constructor of ParallelFor and the deduction of block sizes, in the Cuda and HIP
// folders of Kokkos 3.4, 4.7, 5.0 and 5.2.
#pragma once

#include <algorithm>
#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/util/arithmetic.hpp>
#include <string>

#include "devices/profiles.hpp"

namespace ordo::test {

// Version 5.0 checks what 4.x does.
enum class KokkosVersion { v3_4, v4, v5_2 };

inline std::ostream& operator<<(std::ostream& out, KokkosVersion version) {
  return out << (version == KokkosVersion::v3_4 ? "3" : version == KokkosVersion::v4 ? "4" : "5_2");
}

class KokkosChecks {
 public:
  KokkosChecks(const Profile& device, KokkosVersion version) : device_(device), version_(version) {}

  size_t usable_scratch() const {
    return device_.runtime == on_sycl ? detail::usable_sycl_scratch(device_.team_scratch)
                                      : detail::usable_scratch(device_.runtime, scratch_size_max());
  }

  // Empty if the launch is accepted. The kernel is taken to use all the registers that its bounds
  // allow.
  std::string refusal(const detail::Launch& launch, detail::LaunchBounds bounds) const {
    const int scratch = static_cast<int>(launch.scratch_bytes);
    if (launch.teams < 1 || launch.team_size < 1 || launch.team_size % device_.lanes != 0)
      return "no whole number of warps";
    if (device_.runtime == on_sycl) {  // Kokkos has no part in the launch
      const bool fits =
          launch.team_size <= detail::largest_team(on_sycl) && scratch + 16 <= device_.team_scratch;
      return fits ? "" : "too large a work-group";
    }
    if (bounds.threads > device_.team_threads) return "bounds beyond a team";
    if (static_scratch() + dynamic_scratch(scratch, launch.team_size) > team_scratch())
      return "insufficient shared memory";
    const int largest = device_.runtime == cuda           ? largest_on_cuda(scratch, bounds)
                        : version_ == KokkosVersion::v3_4 ? largest_on_old_hip(scratch, bounds)
                                                          : largest_on_hip(scratch, bounds);
    return launch.team_size > largest ? "requested too large team size" : "";
  }

 private:
  // TeamPolicy::scratch_size_max(0).
  int scratch_size_max() const {
    if (version_ == KokkosVersion::v3_4) return 40 * kib;
    return team_scratch() - (1024 + 2) * 8 - 8 - (opts_in() ? 16 * kib : 0);
  }

  bool opts_in() const { return device_.runtime == cuda && version_ == KokkosVersion::v5_2; }

  int team_scratch() const {
    return opts_in() ? device_.team_scratch_on_request - device_.reserved_scratch
                     : device_.team_scratch;
  }

  // As the compilers report it for Ordo's kernels.
  int static_scratch() const { return device_.runtime == cuda ? 16 : 272; }

  // Kokkos adds room for a reduction among its team threads, which are warps.
  int dynamic_scratch(int scratch, int threads) const {
    return scratch + 8 * (threads / device_.lanes + 2);
  }

  int scratch_in_deduction(int scratch, int threads) const {
    return static_scratch() +
           (version_ == KokkosVersion::v3_4 ? scratch : dynamic_scratch(scratch, threads));
  }

  // The first block size, from the bound down, of which the demanded number are resident.
  int largest_on_cuda(int scratch, detail::LaunchBounds bounds) const {
    // Registers go to warps in fours, and to threads in eights.
    const int warps = detail::round_up(bounds.threads * bounds.teams / 32, 4);
    const int registers = std::min(device_.registers / (32 * warps) / 8 * 8, 248);
    for (int threads = bounds.threads; threads > 0; threads -= 32) {
      const int bytes = scratch_in_deduction(scratch, threads);
      const int by_registers = device_.team_registers / (registers * 32 * 4) * 4 * 32 / threads;
      const int by_scratch = bytes > team_scratch() ? 0 : device_.scratch / bytes;
      if (std::min({by_registers, by_scratch, device_.teams, device_.threads / threads}) >=
          bounds.teams)
        return threads;
    }
    return 0;
  }

  // Here only a size of which no team is resident is passed over.
  int largest_on_old_hip(int scratch, detail::LaunchBounds bounds) const {
    for (int threads = bounds.threads; threads > 0; threads -= device_.lanes) {
      const int bytes = scratch_in_deduction(scratch, threads);
      const int resident =
          bytes < team_scratch() ? std::min(device_.scratch / bytes, device_.threads / threads) : 0;
      if (resident > 0) return resident >= bounds.teams ? threads : 0;
    }
    return 0;
  }

  int largest_on_hip(int scratch, detail::LaunchBounds bounds) const {
    for (int threads = bounds.threads; threads >= device_.lanes; threads /= 2) {
      if (scratch_in_deduction(scratch, threads) <= device_.scratch) return threads;
    }
    return 0;
  }

  Profile device_;
  KokkosVersion version_;
};

}  // namespace ordo::test
