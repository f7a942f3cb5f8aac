// Adapts a team member of the user's own Kokkos kernel for the team-level sorts. Every vector lane
// of every Kokkos thread counts as one thread, and a team may have any number of them.
//
// The code in team/ is written for a team type with these members:
//   lanes, rank(), size(), barrier()   as in host_team.hpp, but for any size
//   lane()                             valid in the first warp, if `lanes` is above 1
//   shuffle_xor                        valid among any shuffling_lanes() neighbours
// A ThreadTeam also has alone(work), for when it has one lane or cannot shuffle.
#pragma once

#include <ordo/detail/backend/gpu_runtime.hpp>
#include <ordo/detail/backend/gpu_team.hpp>
#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/backend/sycl_member.hpp>

namespace ordo::ORDO_DETAIL {

#if !defined(__SYCL_DEVICE_ONLY__)

template <class Member>
class MemberTeam {
 public:
#if ORDO_ON_GPU
  static constexpr int lanes = gpu_lanes;

  ORDO_FUNCTION explicit MemberTeam(const Member& member) : member_(member) {
    // A short row is sorted by the first warp alone. If teams have two warps, all the first ones
    // land on the same half of a multiprocessor's schedulers. To use the others too, half of the
    // teams, chosen by a hash, swap the ranks of their two warps.
    const bool swaps = size() == 2 * lanes && (blockIdx.x * 0x9e3779b9U) >> 31 != 0;
    rank_ = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x) ^ (swaps ? lanes : 0);
    // Kokkos runs a kernel in a loop over the league. Unless the rank is opaque, the compiler
    // hoists all that any sorting method derives from it out of that loop, and holds it in
    // registers.
    forget_value(rank_);
    __builtin_assume(rank_ >= 0 && rank_ < 1024);
  }

  ORDO_FUNCTION int rank() const { return rank_; }
  ORDO_FUNCTION int size() const { return static_cast<int>(blockDim.y * blockDim.x); }
  ORDO_FUNCTION int lane() const { return rank(); }

  ORDO_FUNCTION static uint32_t shuffle_xor(uint32_t value, int mask) {
    return GpuTeam<lanes>::shuffle_xor(value, mask);
  }
#else
  static constexpr int lanes = 1;

  ORDO_FUNCTION explicit MemberTeam(const Member& member) : member_(member) {}

  ORDO_FUNCTION int rank() const { return member_.team_rank(); }
  ORDO_FUNCTION int size() const { return member_.team_size(); }
#endif

  ORDO_FUNCTION void barrier() const { member_.team_barrier(); }

 private:
  const Member& member_;
#if ORDO_ON_GPU
  int rank_;
#endif
};

// The vector lanes of one Kokkos thread, as a team of their own. On a GPU they are an aligned power
// of two of a warp's lanes, and the rest of that warp may be anywhere else in the kernel.
template <class Member>
class ThreadTeam {
 public:
  ORDO_FUNCTION explicit ThreadTeam(const Member& /*member*/) {}

  template <class Work>
  ORDO_FUNCTION static void alone(const Work& work) {
    work();
  }

#if ORDO_ON_GPU
  static constexpr int lanes = gpu_lanes;

  ORDO_FUNCTION static int rank() { return static_cast<int>(threadIdx.x); }
  ORDO_FUNCTION static int size() { return static_cast<int>(blockDim.x); }

#if defined(__CUDA_ARCH__)
  ORDO_FUNCTION static void barrier() {
    if (size() > 1) __syncwarp(own_lanes());
  }
  ORDO_FUNCTION static uint32_t shuffle_xor(uint32_t value, int mask) {
    return __shfl_xor_sync(own_lanes(), value, mask);
  }

 private:
  ORDO_FUNCTION static unsigned own_lanes() {
    return 0xffffffffU >> (32 - blockDim.x) << (threadIdx.y * blockDim.x % 32);
  }
#else
  // A wavefront's lanes run in step, so only their accesses to memory need ordering.
  ORDO_FUNCTION static void barrier() {
    __threadfence_block();
    __builtin_amdgcn_wave_barrier();
  }
  ORDO_FUNCTION static uint32_t shuffle_xor(uint32_t value, int mask) {
    return __shfl_xor(value, mask);
  }
#endif
#else
  static constexpr int lanes = 1;
#endif
};

#endif

// How many neighbouring threads of a team can shuffle with each other.
template <class Team>
ORDO_FUNCTION int shuffling_lanes(const Team& team) {
  return team.size() >= Team::lanes ? Team::lanes : 1;
}

template <class Member>
ORDO_FUNCTION int shuffling_lanes(const ThreadTeam<Member>& team) {
  return team.size();
}

// On CUDA, whether the address is in shared memory, which level-1 scratch is not. Other back ends
// always get true.
ORDO_FUNCTION bool is_team_scratch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  return __isShared(address) != 0;
#else
  return true;
#endif
}

// Lets CUDA use shared-memory instructions and 32-bit addresses.
ORDO_FUNCTION void assume_in_scratch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  __builtin_assume(__isShared(address));
#endif
}

}  // namespace ordo::ORDO_DETAIL
