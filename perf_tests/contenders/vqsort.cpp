#include <hwy/contrib/sort/vqsort.h>

#include "contenders/host_rows.hpp"
#include "contenders/rivals.hpp"

namespace ordo_bench {

Call prepare_vqsort(const Job& job) {
  return visit_key(job.problem.key, [&](auto zero) {
    auto* const keys = static_cast<decltype(zero)*>(job.work.keys);
    const Grid grid(job.problem, job.input.offsets);
    const bool descends = job.problem.descending();
    Call call = over_rows(job, [=](std::int64_t first, std::int64_t end) {
      const hwy::Sorter sorter;
      for (std::int64_t row = first; row < end; ++row) {
        const auto length = static_cast<std::size_t>(grid.length_of(row));
        descends ? sorter(keys + grid.start(row), length, hwy::SortDescending())
                 : sorter(keys + grid.start(row), length, hwy::SortAscending());
      }
    });
    call.promise.stable = false;
    return call;
  });
}

}  // namespace ordo_bench
