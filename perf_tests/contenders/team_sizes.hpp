// The team sizes at which a sort inside a team kernel is tried, whoever's it is.
#pragma once

#include <algorithm>
#include <vector>

#include "contenders/call.hpp"

namespace ordo_bench {

/// The powers of two from a thread for each pair of the network down to a warp.
/// On the host a team is one thread, unless there are too few rows to occupy them all.
inline std::vector<int> team_sizes(const Job& job, int largest) {
  if (on_host) {
    const auto threads_per_row =
        static_cast<int>(job.device->space().concurrency() / job.problem.shape.rows);
    return threads_per_row > 1 && largest > 1
               ? std::vector<int>{1, std::min(threads_per_row, largest)}
               : std::vector<int>{1};
  }
  constexpr int warp_size = 32;
  int size = warp_size;
  while (2 * size < job.problem.shape.length && 2 * size <= largest) {
    size *= 2;
  }
  std::vector<int> sizes;
  for (; size >= warp_size; size /= 2) {
    sizes.push_back(size);
  }
  return sizes;
}

}  // namespace ordo_bench
