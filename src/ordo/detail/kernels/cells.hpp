// The thread mapping of kernels that spread their work over the device with no regard to teams. In
// top-k that work is a table of cells, numbered along or across the rows so that neighbouring
// threads touch neighbouring memory.
#pragma once

#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

// Launches at least `threads` threads, in teams of the kernel's largest size and with no scratch.
template <class Device, class Kernel>
void launch_threads(const Device& device, const char* label, int64_t threads,
                    const Kernel& kernel) {
  constexpr int team_size = Kernel::most_threads;
  device.launch(label, {divide_up<int64_t>(threads, team_size), team_size, 0}, kernel);
}

struct Cell {
  int64_t row;
  int64_t column;
};

ORDO_FUNCTION Cell cell_of(int64_t index, int64_t rows, int64_t columns, bool goes_across) {
  const int64_t inner = goes_across ? rows : columns;
  // A GPU divides 32 bits several times faster.
  const int64_t slow = (index | inner) >> 32 == 0
                           ? static_cast<uint32_t>(index) / static_cast<uint32_t>(inner)
                           : index / inner;
  const int64_t fast = index - slow * inner;
  return {goes_across ? fast : slow, goes_across ? slow : fast};
}

// How many lanes of a warp may share a row: a power of two. Where memory runs across rows, a warp
// must span up to 8 of them to fill a memory sector.
inline int lanes_along(const DeviceLimits& device, int64_t rows, bool goes_across) {
  if (!goes_across) return device.lanes;
  return larger(device.lanes >> highest_bit(static_cast<uint32_t>(smaller<int64_t>(rows, 8))), 1);
}

}  // namespace ordo::ORDO_DETAIL
