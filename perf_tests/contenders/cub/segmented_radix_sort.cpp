#include <cub/device/device_segmented_radix_sort.cuh>

#include "contenders/cub/arguments.hpp"

namespace ordo_bench {

CubOutcome cub_segmented_radix_sort(void* temporary, std::size_t& bytes, const CubRows& rows) {
  using Sort = cub::DeviceSegmentedRadixSort;
  const int count = rows.rows * rows.length;
  const auto starts = row_starts(rows);
  const auto ends = starts + 1;
  return with_double_buffers(rows, [&](auto& keys, auto& values) {
    if (rows.values == nullptr) {
      return rows.descending ? Sort::SortKeysDescending(temporary, bytes, keys, count, rows.rows,
                                                        starts, ends, 0, rows.key_bits, rows.stream)
                             : Sort::SortKeys(temporary, bytes, keys, count, rows.rows, starts,
                                              ends, 0, rows.key_bits, rows.stream);
    }
    return rows.descending
               ? Sort::SortPairsDescending(temporary, bytes, keys, values, count, rows.rows, starts,
                                           ends, 0, rows.key_bits, rows.stream)
               : Sort::SortPairs(temporary, bytes, keys, values, count, rows.rows, starts, ends, 0,
                                 rows.key_bits, rows.stream);
  });
}

}  // namespace ordo_bench
