#include <thrust/functional.h>

#include <cub/device/device_merge_sort.cuh>

#include "contenders/cub/sorts.hpp"

namespace ordo_bench {
namespace {

template <class Key, class Before>
cudaError_t merge_sort(void* temporary, std::size_t& bytes, const CubRows& rows, Before before) {
  using Sort = cub::DeviceMergeSort;
  auto* keys = static_cast<Key*>(rows.keys);
  return rows.values == nullptr
             ? Sort::StableSortKeys(temporary, bytes, keys, rows.length, before, rows.stream)
             : Sort::StableSortPairs(temporary, bytes, keys, rows.values, rows.length, before,
                                     rows.stream);
}

}  // namespace

CubOutcome cub_merge_sort(void* temporary, std::size_t& bytes, const CubRows& rows) {
  const cudaError_t error = visit_key(rows.key, [&](auto zero) {
    using Key = decltype(zero);
    return rows.descending ? merge_sort<Key>(temporary, bytes, rows, thrust::greater<Key>())
                           : merge_sort<Key>(temporary, bytes, rows, thrust::less<Key>());
  });
  return {error, false, false};
}

}  // namespace ordo_bench
