// Ordo's calls on arrays and on rows, which share their kernels.
#pragma once

#include <ordo/top_k.hpp>

#include "contenders/ordo/bind.hpp"

#if ORDO_BENCH_HAS_MPI
#include "contenders/ordo/across_ranks.hpp"
#endif

namespace ordo_bench {

template <class Key>
Call prepare_array(const Job& job, const OrdoSettings& settings) {
  const auto keys = array_of(static_cast<Key*>(job.work.keys), job.problem.count());
  if (job.problem.operation == Operation::sort) {
    return bind_sort<Key>(job, settings, ordo::sort, keys);
  }
  const auto values = array_of(job.work.integers(), job.problem.count());
  return job.problem.operation == Operation::argsort
             ? bind_sort<Key>(job, settings, ordo::argsort, keys, values)
             : bind_sort<Key>(job, settings, ordo::sort_by_key, keys, values);
}

template <class ViewLayout, class Item>
auto rows_of(Item* data, const Shape& shape) {
  return Kokkos::View<Item**, ViewLayout, MemorySpace>(data, static_cast<std::size_t>(shape.rows),
                                                       static_cast<std::size_t>(shape.length));
}

template <class Key, class ViewLayout>
Call prepare_rows(const Job& job, const OrdoSettings& settings) {
  const auto keys = rows_of<ViewLayout>(static_cast<Key*>(job.work.keys), job.problem.shape);
  if (job.problem.operation == Operation::sort) {
    return bind_sort<Key>(job, settings, ordo::sort_rows, keys);
  }
  const auto values = rows_of<ViewLayout>(job.work.integers(), job.problem.shape);
  return job.problem.operation == Operation::argsort
             ? bind_sort<Key>(job, settings, ordo::argsort_rows, keys, values)
             : bind_sort<Key>(job, settings, ordo::sort_rows_by_key, keys, values);
}

template <class Key>
Call prepare_ordo(const Job& job, const OrdoSettings& settings) {
  if (job.problem.is_array()) {
    return prepare_array<Key>(job, settings);
  }
  return job.problem.layout == Layout::right ? prepare_rows<Key, Kokkos::LayoutRight>(job, settings)
                                             : prepare_rows<Key, Kokkos::LayoutLeft>(job, settings);
}

template <class Key, class ViewLayout>
Call prepare_top_rows(const Job& job, const OrdoSettings& settings) {
  const Shape top{job.problem.shape.rows, job.problem.k};
  return bind_sort<Key>(job, settings, ordo::top_k_rows,
                        rows_of<ViewLayout>(static_cast<Key*>(job.work.keys), job.problem.shape),
                        rows_of<ViewLayout>(static_cast<Key*>(job.work.top_keys(job.problem)), top),
                        rows_of<ViewLayout>(job.work.integers(), top));
}

template <class Key>
Call prepare_ordo_top_k(const Job& job, const OrdoSettings& settings) {
  const Problem& problem = job.problem;
  if (problem.is_array()) {
    return bind_sort<Key>(job, settings, ordo::top_k,
                          array_of(static_cast<Key*>(job.work.keys), problem.count()),
                          array_of(static_cast<Key*>(job.work.top_keys(problem)), problem.k),
                          array_of(job.work.integers(), problem.k));
  }
  return problem.layout == Layout::right ? prepare_top_rows<Key, Kokkos::LayoutRight>(job, settings)
                                         : prepare_top_rows<Key, Kokkos::LayoutLeft>(job, settings);
}

}  // namespace ordo_bench
