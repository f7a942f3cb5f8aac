#include <limits>

#include "contenders/rivals.hpp"

#if __has_include(<KokkosSparse_SortCrs.hpp>)
#include <KokkosSparse_SortCrs.hpp>
namespace crs = KokkosSparse;
#else
#include <KokkosKernels_SparseUtils.hpp>
namespace crs = KokkosKernels::Impl;
#endif

namespace ordo_bench {
namespace {

template <class Item>
using Array = Kokkos::View<Item*, Kokkos::Device<ExecutionSpace, MemorySpace>>;

struct Graph {
  ExecutionSpace space;
  Array<const int> offsets;
  Array<int> entries;
  int columns;

#if KOKKOS_VERSION >= 40500
  void sort() const { crs::sort_crs_graph(space, offsets, entries, columns); }

  template <class Value>
  void sort(const Array<Value>& values) const {
    crs::sort_crs_matrix(space, offsets, entries, values, columns);
  }
#else
  // These run on the default instance.
  void sort() const {
    space.fence();
    crs::sort_crs_graph<ExecutionSpace>(offsets, entries);
    Kokkos::fence();
  }

  template <class Value>
  void sort(const Array<Value>& values) const {
    space.fence();
    crs::sort_crs_matrix<ExecutionSpace>(offsets, entries, values);
    Kokkos::fence();
  }
#endif
};

/// A CrsMatrix knows this, so finding it is not timed.
int count_columns(const Job& job) {
  const auto* keys = static_cast<const std::uint32_t*>(job.input.keys);
  std::uint32_t largest = 0;
  Kokkos::parallel_reduce(
      "ordo_bench::count_columns", each_of(*job.device, job.problem.count()),
      KOKKOS_LAMBDA(std::int64_t at, std::uint32_t & most) {
        most = keys[at] > most ? keys[at] : most;
      },
      Kokkos::Max<std::uint32_t>(largest));
  job.device->space().fence();
  if (largest >= static_cast<std::uint32_t>(std::numeric_limits<int>::max())) {
    throw Skip("needs keys below 2^31 - 1");
  }
  return static_cast<int>(largest) + 1;
}

}  // namespace

Call prepare_kokkos_kernels(const Job& job) {
  const auto count = static_cast<std::size_t>(job.problem.count());
  const Arrays work = job.work;
  const Graph graph{job.device->space(),
                    Array<const int>(job.input.offsets, job.problem.segments->offsets.size()),
                    Array<int>(static_cast<int*>(work.keys), count), count_columns(job)};
  Call call;
  call.promise.stable = false;
  call.paced_by_host = true;  // It reads back the longest row, and may allocate.
  call.queue = [graph, work, count, operation = job.problem.operation] {
    if (operation == Operation::sort) {
      graph.sort();
    } else if (operation == Operation::argsort) {
      graph.sort(Array<int>(work.integers(), count));
    } else {
      graph.sort(Array<double>(static_cast<double*>(work.values), count));
    }
    return work;
  };
  return call;
}

}  // namespace ordo_bench
