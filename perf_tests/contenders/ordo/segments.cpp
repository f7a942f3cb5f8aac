#include "contenders/ordo/bind.hpp"

namespace ordo_bench {

Call prepare_ordo_segments(const Job& job, const OrdoSettings& settings) {
  using Key = std::uint32_t;
  const std::int64_t count = job.problem.count();
  const auto offsets = array_of(job.input.offsets, job.problem.segments->count() + 1);
  const auto keys = array_of(static_cast<Key*>(job.work.keys), count);
  if (job.problem.operation == Operation::sort) {
    return bind_sort<Key>(job, settings, ordo::sort_segments, offsets, keys);
  }
  if (job.problem.operation == Operation::argsort) {
    return bind_sort<Key>(job, settings, ordo::argsort_segments, offsets, keys,
                          array_of(job.work.integers(), count));
  }
  return bind_sort<Key>(job, settings, ordo::sort_segments_by_key, offsets, keys,
                        array_of(static_cast<double*>(job.work.values), count));
}

}  // namespace ordo_bench
