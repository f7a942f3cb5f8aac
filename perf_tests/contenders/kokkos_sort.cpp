#include <Kokkos_Sort.hpp>

#include "contenders/rivals.hpp"

namespace ordo_bench {
namespace {

template <class Key>
void sort_array(const Job& job) {
  const auto count = static_cast<std::size_t>(job.problem.count());
  const Kokkos::View<Key*, MemorySpace> keys(static_cast<Key*>(job.work.keys), count);
#if ORDO_BENCH_HAS_SORT_BY_KEY
  if (job.problem.has_values()) {
    const Kokkos::View<std::int32_t*, MemorySpace> values(job.work.integers(), count);
    Kokkos::Experimental::sort_by_key(job.device->space(), keys, values);
    return;
  }
#endif
#if KOKKOS_VERSION >= 40000
  Kokkos::sort(job.device->space(), keys);
#else
  Kokkos::sort(keys);
#endif
}

}  // namespace

Call prepare_kokkos_sort(const Job& job) {
  Call call;
  call.promise.stable = false;
  call.paced_by_host = true;  // It allocates, and waits for the device.
  call.queue = [job] {
    visit_key(job.problem.key, [&](auto zero) { sort_array<decltype(zero)>(job); });
    return job.work;
  };
  return call;
}

}  // namespace ordo_bench
