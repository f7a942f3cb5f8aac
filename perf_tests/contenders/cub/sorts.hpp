// CUB's device sorts behind one signature. They are slow to compile, so each has a file of its own
// that includes neither Kokkos nor Ordo.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "keys/key_type.hpp"

namespace ordo_bench {

/// Contiguous rows of fewer than 2^31 keys in all. A sort may overwrite all four arrays.
struct CubRows {
  KeyType key;
  bool descending;
  int rows;
  int length;
  int key_bits;  ///< radix sorts ignore the bits from this one up
  void* keys;
  void* spare_keys;
  std::int32_t* values;  ///< null for a keys-only sort
  std::int32_t* spare_values;
  cudaStream_t stream;
};

struct CubOutcome {
  cudaError_t error;
  bool keys_in_spare;
  bool values_in_spare;
};

/// With a null `temporary`, only sets `bytes` to what the sort needs.
using CubSort = CubOutcome(void* temporary, std::size_t& bytes, const CubRows& rows);

CubSort cub_segmented_sort;
CubSort cub_segmented_radix_sort;
CubSort cub_radix_sort;  ///< sorts the first row only
CubSort cub_merge_sort;  ///< sorts the first row only

}  // namespace ordo_bench
