#include "contenders/cub/ragged.hpp"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace ordo_bench {
namespace {

/// Calls `sort_keys(keys)` or `sort_pairs(keys, values)` on double buffers.
template <class SortKeys, class SortPairs>
CubOutcome sort_segments(const CubSegments& rows, const SortKeys& sort_keys,
                         const SortPairs& sort_pairs) {
  cub::DoubleBuffer<std::uint32_t> keys(rows.keys, rows.spare_keys);
  if (rows.values == nullptr) {
    const cudaError_t error = sort_keys(keys);
    return {error, keys.selector != 0, false};
  }
  const auto with_values = [&](auto zero) {
    using Value = decltype(zero);
    cub::DoubleBuffer<Value> values(static_cast<Value*>(rows.values),
                                    static_cast<Value*>(rows.spare_values));
    const cudaError_t error = sort_pairs(keys, values);
    return CubOutcome{error, keys.selector != 0, values.selector != 0};
  };
  return rows.double_values ? with_values(double{}) : with_values(std::int32_t{});
}

}  // namespace

CubOutcome cub_ragged_sort(void* temporary, std::size_t& bytes, const CubSegments& rows) {
  using Sort = cub::DeviceSegmentedSort;
  return sort_segments(
      rows,
      [&](auto& keys) {
        return Sort::StableSortKeys(temporary, bytes, keys, rows.count, rows.segments, rows.offsets,
                                    rows.offsets + 1, rows.stream);
      },
      [&](auto& keys, auto& values) {
        return Sort::StableSortPairs(temporary, bytes, keys, values, rows.count, rows.segments,
                                     rows.offsets, rows.offsets + 1, rows.stream);
      });
}

CubOutcome cub_ragged_radix_sort(void* temporary, std::size_t& bytes, const CubSegments& rows) {
  using Sort = cub::DeviceSegmentedRadixSort;
  constexpr int key_bits = 32;
  return sort_segments(
      rows,
      [&](auto& keys) {
        return Sort::SortKeys(temporary, bytes, keys, rows.count, rows.segments, rows.offsets,
                              rows.offsets + 1, 0, key_bits, rows.stream);
      },
      [&](auto& keys, auto& values) {
        return Sort::SortPairs(temporary, bytes, keys, values, rows.count, rows.segments,
                               rows.offsets, rows.offsets + 1, 0, key_bits, rows.stream);
      });
}

}  // namespace ordo_bench
