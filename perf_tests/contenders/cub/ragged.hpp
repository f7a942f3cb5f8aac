// CUB's segmented sorts on ragged rows. To spare compile time, they take only ascending u32 keys.
#pragma once

#include "contenders/cub/sorts.hpp"

namespace ordo_bench {

/// A sort may overwrite the keys, the values and their spares.
struct CubSegments {
  int segments;
  int count;
  const std::int32_t* offsets;
  std::uint32_t* keys;
  std::uint32_t* spare_keys;
  void* values;  ///< null for a keys-only sort
  void* spare_values;
  bool double_values;  ///< rather than 32-bit integers
  cudaStream_t stream;
};

/// With a null `temporary`, only sets `bytes` to what the sort needs.
using CubRaggedSort = CubOutcome(void* temporary, std::size_t& bytes, const CubSegments& rows);

CubRaggedSort cub_ragged_sort;
CubRaggedSort cub_ragged_radix_sort;

}  // namespace ordo_bench
