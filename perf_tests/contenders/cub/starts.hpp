// The search that turns a sort of cell ids into a binning.
#pragma once

#include <cstdint>

#include "device/device.hpp"

namespace ordo_bench {

/// Not a lambda: nvcc can leave one without its body if its inline function is in two files.
struct FindStart {
  int count;
  const std::int32_t* sorted_ids;
  std::int32_t* starts;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    int low = 0;
    for (int high = count; low < high;) {
      const int middle = low + (high - low) / 2;
      if (sorted_ids[middle] < cell) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    starts[cell] = low;
  }
};

/// `starts` has an entry for each of the `cells`, and one for their end.
inline void find_starts(const Device& device, int count, const std::int32_t* sorted_ids, int cells,
                        std::int32_t* starts) {
  Kokkos::parallel_for("ordo_bench::find_starts", each_of(device, cells + 1),
                       FindStart{count, sorted_ids, starts});
}

}  // namespace ordo_bench
