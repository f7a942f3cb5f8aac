#include "contenders/cub/sorted.hpp"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cub/device/device_merge.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

#include "contenders/cub/temporary.hpp"

namespace ordo_bench::calls {
namespace {

/// `call` takes CUB's memory, its size and the stream.
template <class CubCall>
Side side_of(const Device& device, const CubCall& call) {
  Side side;
  side.call = with_temporary(
      device, [call, stream = device.space().cuda_stream()](void* temporary, std::size_t& bytes) {
        return call(temporary, bytes, stream);
      });
  return side;
}

}  // namespace

Side cub_run_lengths(const Device& device, const Ints& keys, const Ints& lengths,
                     const Ints& count) {
  const Ints out = allocate<int>(device, lengths.size());
  return side_of(device, [=](void* temporary, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRunLengthEncode::Encode(temporary, bytes, keys.data(), out.data(),
                                              lengths.data(), count.data(), keys.extent_int(0),
                                              stream);
  });
}

Side cub_unique(const Device& device, const Ints& keys, const Ints& out, const Ints& count) {
  return side_of(device, [=](void* temporary, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSelect::Unique(temporary, bytes, keys.data(), out.data(), count.data(),
                                     keys.extent_int(0), stream);
  });
}

Side cub_reduce_by_key(const Device& device, const Ints& keys, const Floats& values,
                       const Ints& out, const Floats& sums, const Ints& count) {
  return side_of(device, [=](void* temporary, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceReduce::ReduceByKey(temporary, bytes, keys.data(), out.data(), values.data(),
                                          sums.data(), count.data(), cuda::std::plus<>(),
                                          keys.extent_int(0), stream);
  });
}

Side cub_merge(const Device& device, const Ints& a, const Ints& b, const Ints& out) {
  return side_of(device, [=](void* temporary, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceMerge::MergeKeys(temporary, bytes, a.data(), a.extent_int(0), b.data(),
                                       b.extent_int(0), out.data(), cuda::std::less<>(), stream);
  });
}

Side cub_merge_by_key(const Device& device, const Pairs& a, const Pairs& b, const Pairs& out) {
  return side_of(device, [=](void* temporary, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceMerge::MergePairs(temporary, bytes, a.keys.data(), a.values.data(),
                                        a.keys.extent_int(0), b.keys.data(), b.values.data(),
                                        b.keys.extent_int(0), out.keys.data(), out.values.data(),
                                        cuda::std::less<>(), stream);
  });
}

Side thrust_lower_bound(const Device& device, const Ints& keys, const Ints& queries,
                        const Ints& positions) {
  Side side;
  side.call = [=, stream = device.space().cuda_stream()] {
    thrust::lower_bound(thrust::cuda::par_nosync.on(stream), keys.data(), keys.data() + keys.size(),
                        queries.data(), queries.data() + queries.size(), positions.data());
  };
  return side;
}

}  // namespace ordo_bench::calls
