#include <algorithm>

#include "contenders/host_rows.hpp"
#include "contenders/rivals.hpp"

namespace ordo_bench {

Call prepare_std_sort(const Job& job, bool stable) {
  const auto sort_range = [stable](auto* first, auto* last, auto before) {
    stable ? std::stable_sort(first, last, before) : std::sort(first, last, before);
  };
  Call call = with_ranges(job, sort_range, [&](const auto& rows) { return over_rows(job, rows); });
  call.promise.stable = stable;
  return call;
}

}  // namespace ordo_bench
