#include <cub/device/device_segmented_sort.cuh>

#include "contenders/cub/arguments.hpp"

namespace ordo_bench {

CubOutcome cub_segmented_sort(void* temporary, std::size_t& bytes, const CubRows& rows) {
  using Sort = cub::DeviceSegmentedSort;
  const int count = rows.rows * rows.length;
  const auto starts = row_starts(rows);
  const auto ends = starts + 1;
  return with_double_buffers(rows, [&](auto& keys, auto& values) {
    if (rows.values == nullptr) {
      return rows.descending ? Sort::StableSortKeysDescending(temporary, bytes, keys, count,
                                                              rows.rows, starts, ends, rows.stream)
                             : Sort::StableSortKeys(temporary, bytes, keys, count, rows.rows,
                                                    starts, ends, rows.stream);
    }
    return rows.descending ? Sort::StableSortPairsDescending(temporary, bytes, keys, values, count,
                                                             rows.rows, starts, ends, rows.stream)
                           : Sort::StableSortPairs(temporary, bytes, keys, values, count, rows.rows,
                                                   starts, ends, rows.stream);
  });
}

}  // namespace ordo_bench
