// CubRows, in the forms that CUB takes.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/util_type.cuh>

#include "contenders/cub/sorts.hpp"

namespace ordo_bench {

struct RowStart {
  int length;
  __host__ __device__ int operator()(int row) const { return row * length; }
};

/// Offsets that are computed, so that CUB pays nothing to read them.
inline auto row_starts(const CubRows& rows) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), RowStart{rows.length});
}

/// Calls `sort(keys, values)` on double buffers, which spare CUB a final copy.
template <class Sort>
CubOutcome with_double_buffers(const CubRows& rows, const Sort& sort) {
  return visit_key(rows.key, [&](auto zero) {
    using Key = decltype(zero);
    cub::DoubleBuffer<Key> keys(static_cast<Key*>(rows.keys), static_cast<Key*>(rows.spare_keys));
    cub::DoubleBuffer<std::int32_t> values(rows.values, rows.spare_values);
    const cudaError_t error = sort(keys, values);
    return CubOutcome{error, keys.selector != 0, values.selector != 0};
  });
}

}  // namespace ordo_bench
