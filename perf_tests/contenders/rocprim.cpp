// rocPRIM's device sorts, on double buffers and in ascending order.
#include <algorithm>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_segmented_radix_sort.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

#include "contenders/rivals.hpp"

namespace ordo_bench {
namespace {

/// Where a row starts, ragged or not.
struct RowStart {
  const std::int32_t* offsets;
  unsigned length;

  __host__ __device__ unsigned operator()(unsigned row) const {
    return offsets != nullptr ? static_cast<unsigned>(offsets[row]) : row * length;
  }
};

/// With a null `temporary`, only sets `bytes`. Value is void for keys alone.
template <class Key, class Value>
Arrays sort(const Job& job, const Arrays& spare, bool is_segmented, void* temporary,
            std::size_t& bytes) {
  constexpr unsigned bits = 8 * sizeof(Key);
  const hipStream_t stream = job.device->space().hip_stream();
  const auto count = static_cast<unsigned>(job.problem.count());
  const auto rows = static_cast<unsigned>(job.problem.bounds().rows);
  const auto starts = rocprim::make_transform_iterator(
      rocprim::make_counting_iterator(0U),
      RowStart{job.input.offsets, static_cast<unsigned>(job.problem.shape.length)});
  rocprim::double_buffer<Key> keys(static_cast<Key*>(job.work.keys), static_cast<Key*>(spare.keys));
  if constexpr (std::is_void_v<Value>) {
    check_hip(is_segmented
                  ? rocprim::segmented_radix_sort_keys(temporary, bytes, keys, count, rows, starts,
                                                       starts + 1, 0, bits, stream)
                  : rocprim::radix_sort_keys(temporary, bytes, keys, count, 0, bits, stream),
              "rocPRIM's sort");
    return {keys.current(), nullptr};
  } else {
    rocprim::double_buffer<Value> values(static_cast<Value*>(job.work.values),
                                         static_cast<Value*>(spare.values));
    check_hip(
        is_segmented
            ? rocprim::segmented_radix_sort_pairs(temporary, bytes, keys, values, count, rows,
                                                  starts, starts + 1, 0, bits, stream)
            : rocprim::radix_sort_pairs(temporary, bytes, keys, values, count, 0, bits, stream),
        "rocPRIM's sort");
    return {keys.current(), values.current()};
  }
}

template <class Key, class Value>
Call prepare(const Job& job, bool is_segmented) {
  const Arrays spare = spare_arrays(job);
  std::size_t bytes = 0;
  sort<Key, Value>(job, spare, is_segmented, nullptr, bytes);
  void* const temporary = job.device->buffer(Buffer::temporary, std::max<std::size_t>(bytes, 1));
  Call call;
  call.paced_by_host = is_segmented;  // It may read back how many segments are of each size.
  call.queue = [=] {
    std::size_t available = bytes;
    return sort<Key, Value>(job, spare, is_segmented, temporary, available);
  };
  return call;
}

}  // namespace

Call prepare_rocprim(const Job& job, bool is_segmented) {
  if (job.problem.has_double_values()) {
    return prepare<std::uint32_t, double>(job, is_segmented);
  }
  return visit_key(job.problem.key, [&](auto zero) {
    return job.problem.has_values() ? prepare<decltype(zero), std::int32_t>(job, is_segmented)
                                    : prepare<decltype(zero), void>(job, is_segmented);
  });
}

}  // namespace ordo_bench
