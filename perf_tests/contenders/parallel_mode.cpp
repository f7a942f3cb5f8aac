#include "contenders/rivals.hpp"

#if ORDO_BENCH_HAS_PARALLEL_MODE

#include <parallel/algorithm>

namespace ordo_bench {

// Its templates are slow to compile, so it is built for keys alone, ascending.
Call prepare_parallel_mode(const Job& job) {
  return visit_key(job.problem.key, [&](auto zero) {
    Call call;
    call.promise.stable = false;
    call.queue = [work = job.work, shape = job.problem.shape] {
      const __gnu_parallel::multiway_mergesort_tag threads(
          Kokkos::DefaultHostExecutionSpace().concurrency());
      for (std::int64_t row = 0; row < shape.rows; ++row) {
        auto* const first = static_cast<decltype(zero)*>(work.keys) + row * shape.length;
        __gnu_parallel::sort(first, first + shape.length, threads);
      }
      return work;
    };
    return call;
  });
}

}  // namespace ordo_bench

#endif
