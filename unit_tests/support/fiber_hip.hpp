// HIP's built-in functions on fibers of 64 lanes, so that the team type of HIP itself can run.
//
// As in HIP's device library, the vote of a team of one wavefront is only a ballot, and orders no
// memory. To show that, write_late() holds a write back until the next barrier.
#pragma once

#include <ordo/detail/util/arithmetic.hpp>
#include <utility>
#include <vector>

#include "support/on_fibers.hpp"

namespace ordo::test::hip {

using Fiber = FiberTeam<64>;

inline const Fiber* running = nullptr;
inline std::vector<std::pair<int*, int>> late_writes;

inline void write_late(int& word, int value) { late_writes.emplace_back(&word, value); }

// Returns wait(this thread's fiber), during which other threads run.
template <class Wait>
auto waiting(const Wait& wait) {
  const Fiber* const own = running;
  const auto result = wait(*own);
  running = own;
  return result;
}

inline bool barrier(bool flag) {
  const bool any = waiting([&](const Fiber& /*fiber*/) { return Fiber::any(flag); });
  for (const auto& [word, value] : std::exchange(late_writes, {})) *word = value;
  return any;
}

struct Index {
  int x;
  int y;
};

inline Index thread_index() { return {running->lane(), running->warp()}; }
inline Index team_shape() { return {Fiber::lanes, running->size() / Fiber::lanes}; }

}  // namespace ordo::test::hip

namespace ordo::ORDO_DETAIL {

struct uint4 {};

inline uint64_t __ballot(bool flag) {
  return test::hip::waiting([&](const auto& fiber) { return fiber.ballot(flag); });
}
inline uint32_t __shfl_xor(uint32_t value, int mask) {
  return test::hip::waiting([&](const auto& fiber) { return fiber.shuffle_xor(value, mask); });
}
inline uint32_t __shfl_up(uint32_t value, int distance) {
  return test::hip::waiting([&](const auto& fiber) { return fiber.shuffle_up(value, distance); });
}
uint32_t __shfl_down(uint32_t value, int distance);
inline void __syncthreads() { test::hip::barrier(false); }
inline bool __syncthreads_or(bool flag) {
  return test::hip::team_shape().y == 1 ? __ballot(flag) != 0 : test::hip::barrier(flag);
}
void __threadfence();
uint32_t atomicAdd(uint32_t* counter, uint32_t amount);

}  // namespace ordo::ORDO_DETAIL

#pragma push_macro("ORDO_ON_GPU")
#undef ORDO_ON_GPU
#define ORDO_ON_GPU 1
#define KOKKOS_ENABLE_HIP
#define __HIP_DEVICE_COMPILE__
#define __shared__
#define threadIdx test::hip::thread_index()
#define blockDim test::hip::team_shape()
#include <ordo/detail/backend/gpu_team.hpp>
#undef blockDim
#undef threadIdx
#undef __shared__
#undef __HIP_DEVICE_COMPILE__
#undef KOKKOS_ENABLE_HIP
#pragma pop_macro("ORDO_ON_GPU")

namespace ordo::test::hip {

// Runs body(HIP's team) in one team.
template <class Body>
void run(int wavefronts, const Body& body) {
  on_fibers<64>({1, wavefronts * 64, 0}, [&](const Fiber& fiber) {
    running = &fiber;
    body(detail::GpuTeam<64>(fiber.index()));
  });
  late_writes.clear();
}

}  // namespace ordo::test::hip
