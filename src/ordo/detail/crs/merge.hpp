// Implements sort_and_merge_matrix and sort_and_merge_graph. It sorts each row by column, then
// replaces each run of entries that share a row and a column by one entry with the sum of their
// values.
//
// Both steps are calls on runs (engine/runs.hpp). The first counts them, and the second writes
// outputs of that size. The host must read the count to allocate, so these calls wait and cannot be
// captured into a graph.
#pragma once

#include <ordo/detail/api/runs.hpp>
#include <ordo/detail/crs/sort.hpp>
#include <string>

namespace ordo::ORDO_DETAIL {

// Up to this many duplicates round as they do in Kokkos Kernels' loop.
inline constexpr int duplicates_summed_in_order = 1024;

struct CountInSegments : RunsCall<AnyInteger> {
  static constexpr size_t keys_at = 1;
  static constexpr const char* name = "";
  static constexpr Parameter parameters[] = {read_offsets, read_keys, written_offsets,
                                             written_count};
};

struct SumInSegments : RunsCall<> {
  static constexpr size_t keys_at = 1;
  static constexpr const char* name = "";
  static constexpr Parameter parameters[] = {read_offsets,    read_keys,  summed_values,
                                             written_offsets, unique_out, written_sums};
};

template <class View, class Space>
View uninitialised(const Space& space, const std::string& label, int64_t length) {
  static_assert(
      !View::memory_traits::is_unmanaged &&
          !std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>,
      "ordo: a merge allocates its outputs, so they must be managed and not LayoutStride");
  return View(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), length);
}

// Merges the duplicates of sorted rows. If no entry is dropped, the result shares the entries and
// values of `sorted`, and its row map too if MergedRowMap is const.
template <class MergedRowMap, class Space, class RowMap, class Entries, class ValueView>
Crs<MergedRowMap, Entries, ValueView> merge_duplicates(
    const char* call, const Space& space, const Crs<RowMap, Entries, ValueView>& sorted) {
  using Merged = Crs<MergedRowMap, Entries, ValueView>;
  const auto offsets = static_cast<int64_t>(sorted.row_map.extent(0));
  const auto count = static_cast<int64_t>(sorted.entries.extent(0));
  const auto row_map =
      uninitialised<typename MergedRowMap::non_const_type>(space, "ordo::merged_row_map", offsets);
  int64_t kept = 0;
  run_as(call, describe<Space>(CountInSegments{}, sorted.row_map, sorted.entries, row_map, kept),
         Mode::queue, space);
  if (offsets <= 1) return {row_map, {}, {}};
  if constexpr (std::is_const_v<typename MergedRowMap::value_type>) {
    if (kept == count) return {sorted.row_map, sorted.entries, sorted.values};
  }
  Merged merged{row_map, sorted.entries, sorted.values};
  if (kept == count) return merged;

  merged.entries = uninitialised<Entries>(space, "ordo::merged_entries", kept);
  if constexpr (Merged::has_values) {
    merged.values = uninitialised<ValueView>(space, "ordo::merged_values", kept);
    auto sum = describe<Space>(SumInSegments{}, sorted.row_map, sorted.entries, sorted.values,
                               row_map, merged.entries, merged.values);
    sum.settings.serial_sum = duplicates_summed_in_order;
    run_as(call, sum, Mode::queue, space);
  } else {
    run_as(call,
           describe<Space>(UniqueSegmentsCall{}, sorted.row_map, sorted.entries, row_map,
                           merged.entries),
           Mode::queue, space);
  }
  finish_queued_work(space);
  return merged;
}

// Sorts and merges into `row_map`, `entries` and, for a matrix, `values`. `crs` holds copies of the
// input Views, so the outputs may be the variables they were copied from.
template <class Space, class Arrays, class RowMap, class Entries, class... ValueView>
void sort_and_merge(Mode mode, const Space& space, const Arrays& crs, RowMap& row_map,
                    Entries& entries, ValueView&... values) {
  const char* const call = Arrays::has_values ? "sort_and_merge_matrix" : "sort_and_merge_graph";
  if (device_of(space).is_capturing())
    refuse(call,
           "a graph capture is under way, but the call must read back the size of its result");
  if (mode == Mode::block) fence_all();
  sort_crs(Mode::check_and_queue, space, crs, call);

  const auto merged = merge_duplicates<RowMap>(call, space, crs);
  row_map = merged.row_map;
  entries = merged.entries;
  ((values = merged.values), ...);
}

template <class Matrix>
Matrix merged_matrix(Mode mode, const typename Matrix::execution_space& space,
                     const Matrix& matrix) {
  typename Matrix::row_map_type row_map;
  typename Matrix::index_type entries;
  typename Matrix::values_type values;
  sort_and_merge(mode, space, crs_of(matrix.graph.row_map, matrix.graph.entries, matrix.values),
                 row_map, entries, values);
  return Matrix("ordo::merged", matrix.numRows(), matrix.numCols(), entries.extent(0), values,
                row_map, entries);
}

template <class Graph>
Graph merged_graph(Mode mode, const typename Graph::execution_space& space, const Graph& graph) {
  typename Graph::row_map_type::non_const_type row_map;
  typename Graph::entries_type entries;
  sort_and_merge(mode, space, crs_of(graph.row_map, graph.entries), row_map, entries);
  return Graph(entries, row_map);
}

}  // namespace ordo::ORDO_DETAIL
