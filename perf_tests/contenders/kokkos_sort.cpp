#include <Kokkos_Sort.hpp>
#include <memory>

#include "contenders/rivals.hpp"
#include "keys/particles.hpp"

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

struct BinOfCell {
  template <class Ids>
  [[nodiscard]] KOKKOS_FUNCTION int bin(const Ids& cells, int i) const {
    return cells(i);
  }

  [[nodiscard]] KOKKOS_FUNCTION int max_bins() const { return cell_count; }

  template <class Ids>
  KOKKOS_FUNCTION bool operator()(const Ids& cells, int first, int second) const {
    return cells(first) < cells(second);
  }
};

using Cells = Kokkos::View<std::int32_t*, Kokkos::Device<ExecutionSpace, MemorySpace>>;
using BinSort = Kokkos::BinSort<Cells, BinOfCell, Cells::device_type, std::int32_t>;

template <class... Views>
void sort_by_cell(const ExecutionSpace& space, BinSort& sorter, const Views&... arrays) {
  // create_permute_vector adds to the counts of the call before.
  Kokkos::deep_copy(space, sorter.bin_count_atomic, 0);
#if KOKKOS_VERSION >= 40000
  sorter.create_permute_vector(space);
  (sorter.sort(space, arrays), ...);
#else
  sorter.create_permute_vector();
  (sorter.sort(arrays), ...);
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

Call prepare_bin_sort(const Job& job) {
  const std::int64_t count = job.problem.count();
  const Cells cells(static_cast<std::int32_t*>(job.work.keys), static_cast<std::size_t>(count));
  const auto sorter = std::make_shared<BinSort>(cells, BinOfCell(), false);
  Kokkos::fence();
  Call call;
  call.promise.stable = false;
  call.promise.closes_offsets = false;
  call.paced_by_host = true;  // It allocates for each array, and waits for the device.
  call.queue = [job, count, sorter] {
    Particles(job.work.values, count).visit<MemorySpace>(count, [&](const auto&... arrays) {
      sort_by_cell(job.device->space(), *sorter, arrays...);
    });
    return Arrays{job.work.keys, job.work.values, sorter->get_bin_offsets().data(),
                  sorter->get_permute_vector().data()};
  };
  return call;
}

}  // namespace ordo_bench
