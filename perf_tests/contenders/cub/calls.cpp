#include <algorithm>

#include "contenders/cub/ragged.hpp"
#include "contenders/cub/sorts.hpp"
#include "contenders/rivals.hpp"

namespace ordo_bench {
namespace {

CubRows from_row(CubRows rows, int row) {
  const auto first = static_cast<std::size_t>(row) * static_cast<std::size_t>(rows.length);
  rows.keys = static_cast<char*>(rows.keys) + first * size_of(rows.key);
  rows.spare_keys = static_cast<char*>(rows.spare_keys) + first * size_of(rows.key);
  if (rows.values != nullptr) {
    rows.values += first;
    rows.spare_values += first;
  }
  return rows;
}

struct Temporary {
  void* data;
  std::size_t bytes;
};

template <class Sort, class Rows>
Temporary temporary_for(const Job& job, Sort* sort, const Rows& rows) {
  std::size_t bytes = 0;
  check_cuda(sort(nullptr, bytes, rows).error, "CUB's size query");
  // A null pointer would make the sort another size query.
  return {job.device->buffer(Buffer::temporary, std::max<std::size_t>(bytes, 1)), bytes};
}

Arrays output_of(const CubOutcome& outcome, const Arrays& work, const Arrays& spare) {
  return {outcome.keys_in_spare ? spare.keys : work.keys,
          outcome.values_in_spare ? spare.values : work.values};
}

Call prepare(const Job& job, CubSort* sort, bool row_by_row) {
  const Problem& problem = job.problem;
  const Arrays work = job.work;
  const Arrays spare = spare_arrays(job);
  const CubRows rows{problem.key,
                     problem.descending(),
                     static_cast<int>(problem.shape.rows),
                     static_cast<int>(problem.shape.length),
                     static_cast<int>(8 * size_of(problem.key)),
                     work.keys,
                     spare.keys,
                     work.integers(),
                     spare.integers(),
                     job.device->space().cuda_stream()};
  const Temporary temporary = temporary_for(job, sort, rows);
  const int calls = row_by_row ? rows.rows : 1;
  Call call;
  call.paced_by_host = calls > 1;
  call.queue = [=] {
    // Rows of one length all end in the same buffer.
    CubOutcome outcome{};
    for (int row = 0; row < calls; ++row) {
      std::size_t available = temporary.bytes;
      outcome = sort(temporary.data, available, from_row(rows, row));
      check_cuda(outcome.error, "CUB's sort");
    }
    return output_of(outcome, work, spare);
  };
  return call;
}

Call prepare_ragged(const Job& job, CubRaggedSort* sort) {
  const Arrays work = job.work;
  const Arrays spare = spare_arrays(job);
  const CubSegments rows{static_cast<int>(job.problem.segments->count()),
                         static_cast<int>(job.problem.count()),
                         job.input.offsets,
                         static_cast<std::uint32_t*>(work.keys),
                         static_cast<std::uint32_t*>(spare.keys),
                         work.values,
                         spare.values,
                         job.problem.has_double_values(),
                         job.device->space().cuda_stream()};
  const Temporary temporary = temporary_for(job, sort, rows);
  Call call;
  call.queue = [=] {
    std::size_t available = temporary.bytes;
    const CubOutcome outcome = sort(temporary.data, available, rows);
    check_cuda(outcome.error, "CUB's sort");
    return output_of(outcome, work, spare);
  };
  return call;
}

}  // namespace

Call prepare_cub_segmented(const Job& job) {
  Call call = job.problem.segments ? prepare_ragged(job, cub_ragged_sort)
                                   : prepare(job, cub_segmented_sort, false);
  call.paced_by_host = true;  // It reads back how many segments are of each size.
  return call;
}

Call prepare_cub_segmented_radix(const Job& job) {
  return job.problem.segments ? prepare_ragged(job, cub_ragged_radix_sort)
                              : prepare(job, cub_segmented_radix_sort, false);
}

Call prepare_cub_radix(const Job& job) { return prepare(job, cub_radix_sort, true); }

Call prepare_cub_merge(const Job& job) { return prepare(job, cub_merge_sort, true); }

#if ORDO_BENCH_HAS_CUB_TOP_K
Call prepare_cub_top_k(const Job& job) {
  const Problem& problem = job.problem;
  const Arrays work = job.work;
  const CubTop top{static_cast<int>(problem.shape.rows),
                   static_cast<int>(problem.shape.length),
                   static_cast<int>(problem.k),
                   static_cast<const float*>(work.keys),
                   static_cast<float*>(work.top_keys(problem)),
                   work.integers(),
                   job.device->space().cuda_stream()};
  std::size_t bytes = 0;
  check_cuda(cub_top_k(nullptr, bytes, top), "CUB's size query");
  Call call;
  call.promise.orders_top = false;
  call.overwrites_values = true;
  call.queue = [=, temporary =
                       job.device->buffer(Buffer::temporary, std::max<std::size_t>(bytes, 1))] {
    std::size_t available = bytes;
    check_cuda(cub_top_k(temporary, available, top), "CUB's top-k");
    return work;
  };
  return call;
}
#endif

}  // namespace ordo_bench
