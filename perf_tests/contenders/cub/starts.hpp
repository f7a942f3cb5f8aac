// The search that turns a sort of cell ids into a binning.
#pragma once

#include <cstdint>

#include "device/device.hpp"

namespace ordo_bench {

/// `starts` has an entry for each of the `cells`, and one for their end.
inline void find_starts(const Device& device, int count, const std::int32_t* sorted_ids, int cells,
                        std::int32_t* starts) {
  Kokkos::parallel_for(
      "ordo_bench::find_starts", each_of(device, cells + 1), KOKKOS_LAMBDA(std::int64_t cell) {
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
      });
}

}  // namespace ordo_bench
