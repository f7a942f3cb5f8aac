// CUB's unsorted top-k of floats. Like the sorts, it has a file of its own without Kokkos or Ordo.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cub/version.cuh>

#define ORDO_BENCH_HAS_CUB_TOP_K (CUB_VERSION >= 300600)

namespace ordo_bench {

/// Contiguous rows of fewer than 2^31 keys in all, and room for the k greatest of each.
struct CubTop {
  int rows;
  int length;
  int k;
  const float* keys;
  float* top_keys;
  std::int32_t* top_indices;
  cudaStream_t stream;
};

/// With a null `temporary`, only sets `bytes` to what the call needs.
cudaError_t cub_top_k(void* temporary, std::size_t& bytes, const CubTop& top);

}  // namespace ordo_bench
