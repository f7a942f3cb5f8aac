#include "contenders/cub/top_k.hpp"

#if ORDO_BENCH_HAS_CUB_TOP_K

#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>

namespace ordo_bench {
namespace {

namespace execution = cuda::execution;

template <class Item>
auto rows_of(Item* first, int length) {
  return cuda::make_strided_iterator(cuda::make_counting_iterator(first), length);
}

/// CUB chooses its kernel by a bound on the length that it knows when compiling.
template <int Longest>
cudaError_t batched(void* temporary, std::size_t& bytes, const CubTop& top) {
  const cuda::std::execution::env environment{
      cuda::stream_ref{top.stream},
      execution::require(execution::determinism::not_guaranteed, execution::tie_break::unspecified,
                         execution::output_ordering::unsorted)};
  const auto bounded = [](int count) {
    return cuda::args::immediate{count, cuda::args::bounds<1, Longest>()};
  };
  return cub::DeviceBatchedTopK::MaxPairs(
      temporary, bytes, rows_of(top.keys, top.length), rows_of(top.top_keys, top.k),
      cuda::make_constant_iterator(cuda::make_counting_iterator(0)),
      rows_of(top.top_indices, top.k), bounded(top.length), bounded(top.k),
      cuda::args::immediate{std::int64_t{top.rows}}, environment);
}

cudaError_t row_by_row(void* temporary, std::size_t& bytes, const CubTop& top) {
  const cuda::std::execution::env environment{
      cuda::stream_ref{top.stream}, execution::require(execution::determinism::not_guaranteed,
                                                       execution::output_ordering::unsorted)};
  cudaError_t error = cudaSuccess;
  for (std::ptrdiff_t row = 0; row < top.rows && error == cudaSuccess; ++row) {
    error =
        cub::DeviceTopK::MaxPairs(temporary, bytes, top.keys + row * top.length,
                                  top.top_keys + row * top.k, cuda::make_counting_iterator(0),
                                  top.top_indices + row * top.k, top.length, top.k, environment);
  }
  return error;
}

}  // namespace

cudaError_t cub_top_k(void* temporary, std::size_t& bytes, const CubTop& top) {
  constexpr int longest_batched = 1 << 21;
  const auto call = top.length <= 256               ? batched<256>
                    : top.length <= 1024            ? batched<1024>
                    : top.length <= 4096            ? batched<4096>
                    : top.length <= 8192            ? batched<8192>
                    : top.length <= longest_batched ? batched<longest_batched>
                                                    : row_by_row;
  return call(temporary, bytes, top);
}

}  // namespace ordo_bench

#endif
