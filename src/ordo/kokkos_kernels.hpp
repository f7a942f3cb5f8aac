// The CRS sorts of Kokkos Kernels, with the arguments of their namesakes in KokkosSparse. Link
// Ordo::kokkos_kernels.
//
// Rows are sorted stably by column, in place. The row map is the offsets of segments.hpp, and the
// entries are its keys. The column count and the SortAlgorithm are accepted and ignored.
//
// A call runs on `exec`, or else on a default instance of the Space that is its first template
// argument, or else on the entries' execution space. Without `exec` it fences before and after.
//
// Unlike Ordo's other calls these are function templates, since callers give them template
// arguments. Qualify them, or argument-dependent lookup may also find those of KokkosSparse.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <ordo/detail/crs/merge.hpp>
#include <ordo/error.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// sort_crs_matrix([exec,] row_map, entries, values[, columns[, algorithm]])
/// sort_crs_matrix([exec,] matrix[, algorithm])
///
/// The values follow their entries. With `exec` the call is asynchronous.
template <class Space, class RowMap, class Entries, class Values>
detail::IfSpace<Space> sort_crs_matrix(const Space& exec, const RowMap& row_map,
                                       const Entries& entries, const Values& values,
                                       detail::ColumnCount<Entries> = 0,
                                       detail::AnyAlgorithm = {}) {
  detail::sort_crs(detail::Mode::queue, exec, detail::crs_of(row_map, entries, values));
}

template <class Space, class RowMap, class Entries, class Values>
detail::IfSpace<Space> sort_crs_matrix(const RowMap& row_map, const Entries& entries,
                                       const Values& values, detail::ColumnCount<Entries> = 0,
                                       detail::AnyAlgorithm = {}) {
  detail::sort_crs(detail::Mode::block, Space(), detail::crs_of(row_map, entries, values));
}

template <class RowMap, class Entries, class Values>
detail::IfView<RowMap> sort_crs_matrix(const RowMap& row_map, const Entries& entries,
                                       const Values& values, detail::ColumnCount<Entries> = 0,
                                       detail::AnyAlgorithm = {}) {
  ordo::sort_crs_matrix<typename Entries::execution_space>(row_map, entries, values);
}

template <class Matrix>
void sort_crs_matrix(const typename Matrix::execution_space& exec, const Matrix& matrix,
                     detail::AnyAlgorithm = {}) {
  ordo::sort_crs_matrix(exec, matrix.graph.row_map, matrix.graph.entries, matrix.values);
}

template <class Matrix>
void sort_crs_matrix(const Matrix& matrix, detail::AnyAlgorithm = {}) {
  ordo::sort_crs_matrix<typename Matrix::execution_space>(matrix.graph.row_map,
                                                          matrix.graph.entries, matrix.values);
}

/// sort_bsr_matrix([exec,] block_size, row_map, entries, values[, columns])
/// sort_bsr_matrix([exec,] matrix)
///
/// Each entry's block_size x block_size values follow it. With `exec` the call is asynchronous.
template <class Space, class RowMap, class Entries, class Values,
          class Ordinal = detail::ColumnCount<Entries>>
detail::IfSpace<Space> sort_bsr_matrix(const Space& exec, Ordinal block_size, const RowMap& row_map,
                                       const Entries& entries, const Values& values,
                                       detail::ColumnCount<Entries> = 0) {
  detail::sort_bsr(detail::Mode::queue, exec, block_size, detail::crs_of(row_map, entries, values));
}

template <class Space, class RowMap, class Entries, class Values, class Ordinal>
detail::IfSpace<Space> sort_bsr_matrix(Ordinal block_size, const RowMap& row_map,
                                       const Entries& entries, const Values& values, Ordinal = 0) {
  detail::sort_bsr(detail::Mode::block, Space(), block_size,
                   detail::crs_of(row_map, entries, values));
}

template <class RowMap, class Entries, class Values>
detail::IfView<RowMap> sort_bsr_matrix(detail::ColumnCount<Entries> block_size,
                                       const RowMap& row_map, const Entries& entries,
                                       const Values& values, detail::ColumnCount<Entries> = 0) {
  ordo::sort_bsr_matrix<typename Entries::execution_space>(block_size, row_map, entries, values);
}

template <class Matrix>
void sort_bsr_matrix(const typename Matrix::execution_space& exec, const Matrix& matrix) {
  ordo::sort_bsr_matrix(exec, matrix.blockDim(), matrix.graph.row_map, matrix.graph.entries,
                        matrix.values);
}

template <class Matrix>
void sort_bsr_matrix(const Matrix& matrix) {
  ordo::sort_bsr_matrix<typename Matrix::execution_space>(matrix.blockDim(), matrix.graph.row_map,
                                                          matrix.graph.entries, matrix.values);
}

/// sort_crs_graph([exec,] row_map, entries[, columns[, algorithm]])
/// sort_crs_graph<Space>(row_map, entries[, algorithm])
/// sort_crs_graph([exec,] graph[, columns[, algorithm]])
///
/// With `exec` the call is asynchronous.
template <class Space, class RowMap, class Entries>
detail::IfSpace<Space> sort_crs_graph(const Space& exec, const RowMap& row_map,
                                      const Entries& entries, detail::ColumnCount<Entries> = 0,
                                      detail::AnyAlgorithm = {}) {
  detail::sort_crs(detail::Mode::queue, exec, detail::crs_of(row_map, entries));
}

template <class Space, class RowMap, class Entries>
detail::IfSpace<Space> sort_crs_graph(const RowMap& row_map, const Entries& entries,
                                      detail::AnyAlgorithm = {}) {
  detail::sort_crs(detail::Mode::block, Space(), detail::crs_of(row_map, entries));
}

template <class RowMap, class Entries>
detail::IfView<RowMap> sort_crs_graph(const RowMap& row_map, const Entries& entries,
                                      detail::ColumnCount<Entries> = 0, detail::AnyAlgorithm = {}) {
  ordo::sort_crs_graph<typename Entries::execution_space>(row_map, entries);
}

template <class Space, class Graph>
detail::IfSpace<Space> sort_crs_graph(const Space& exec, const Graph& graph,
                                      detail::GraphColumnCount<Graph> = 0,
                                      detail::AnyAlgorithm = {}) {
  ordo::sort_crs_graph(exec, graph.row_map, graph.entries);
}

template <class Graph>
void sort_crs_graph(const Graph& graph, detail::GraphColumnCount<Graph> = 0,
                    detail::AnyAlgorithm = {}) {
  ordo::sort_crs_graph<typename Graph::execution_space>(graph.row_map, graph.entries);
}

/// sort_and_merge_matrix([exec,] row_map, entries, values,
///                       row_map_out, entries_out, values_out[, columns[, algorithm]])
/// sort_and_merge_matrix([exec,] matrix[, algorithm]), which returns a matrix
///
/// Sorts the input in place, and gives a matrix with one entry for each column of a row. Its value
/// is the sum of the duplicates: in their input order up to 1024 of them, and beyond that in
/// blocks, the same on every back end. If no entry is dropped, the result shares the input's
/// entries and values, and its row map too if that output is const. The outputs may be the
/// variables that hold the input. The call waits for `exec`, and cannot be captured.
template <class Space, class RowMap, class Entries, class Values>
detail::IfSpace<Space> sort_and_merge_matrix(const Space& exec,
                                             const typename RowMap::const_type& row_map,
                                             const Entries& entries, const Values& values,
                                             RowMap& row_map_out, Entries& entries_out,
                                             Values& values_out, detail::ColumnCount<Entries> = 0,
                                             detail::AnyAlgorithm = {}) {
  detail::sort_and_merge(detail::Mode::queue, exec, detail::crs_of(row_map, entries, values),
                         row_map_out, entries_out, values_out);
}

template <class Space, class RowMap, class Entries, class Values>
detail::IfSpace<Space> sort_and_merge_matrix(const typename RowMap::const_type& row_map,
                                             const Entries& entries, const Values& values,
                                             RowMap& row_map_out, Entries& entries_out,
                                             Values& values_out, detail::ColumnCount<Entries> = 0,
                                             detail::AnyAlgorithm = {}) {
  detail::sort_and_merge(detail::Mode::block, Space(), detail::crs_of(row_map, entries, values),
                         row_map_out, entries_out, values_out);
}

template <class RowMap, class Entries, class Values>
detail::IfView<RowMap> sort_and_merge_matrix(const typename RowMap::const_type& row_map,
                                             const Entries& entries, const Values& values,
                                             RowMap& row_map_out, Entries& entries_out,
                                             Values& values_out, detail::ColumnCount<Entries> = 0,
                                             detail::AnyAlgorithm = {}) {
  ordo::sort_and_merge_matrix<typename Entries::execution_space>(
      row_map, entries, values, row_map_out, entries_out, values_out);
}

template <class Matrix>
Matrix sort_and_merge_matrix(const typename Matrix::execution_space& exec, const Matrix& matrix,
                             detail::AnyAlgorithm = {}) {
  return detail::merged_matrix(detail::Mode::queue, exec, matrix);
}

template <class Matrix>
Matrix sort_and_merge_matrix(const Matrix& matrix, detail::AnyAlgorithm = {}) {
  return detail::merged_matrix(detail::Mode::block, typename Matrix::execution_space(), matrix);
}

/// sort_and_merge_graph([exec,] row_map, entries, row_map_out, entries_out[, columns[, algorithm]])
/// sort_and_merge_graph([exec,] graph[, columns[, algorithm]]), which returns a graph
///
/// As sort_and_merge_matrix, without values. A returned graph always has a row map of its own.
template <class Space, class RowMap, class Entries>
detail::IfSpace<Space> sort_and_merge_graph(const Space& exec,
                                            const typename RowMap::const_type& row_map,
                                            const Entries& entries, RowMap& row_map_out,
                                            Entries& entries_out, detail::ColumnCount<Entries> = 0,
                                            detail::AnyAlgorithm = {}) {
  detail::sort_and_merge(detail::Mode::queue, exec, detail::crs_of(row_map, entries), row_map_out,
                         entries_out);
}

template <class Space, class RowMap, class Entries>
detail::IfSpace<Space> sort_and_merge_graph(const typename RowMap::const_type& row_map,
                                            const Entries& entries, RowMap& row_map_out,
                                            Entries& entries_out, detail::ColumnCount<Entries> = 0,
                                            detail::AnyAlgorithm = {}) {
  detail::sort_and_merge(detail::Mode::block, Space(), detail::crs_of(row_map, entries),
                         row_map_out, entries_out);
}

template <class RowMap, class Entries>
detail::IfView<RowMap> sort_and_merge_graph(const typename RowMap::const_type& row_map,
                                            const Entries& entries, RowMap& row_map_out,
                                            Entries& entries_out, detail::ColumnCount<Entries> = 0,
                                            detail::AnyAlgorithm = {}) {
  ordo::sort_and_merge_graph<typename Entries::execution_space>(row_map, entries, row_map_out,
                                                                entries_out);
}

template <class Graph>
Graph sort_and_merge_graph(const typename Graph::execution_space& exec, const Graph& graph,
                           detail::GraphColumnCount<Graph> = 0, detail::AnyAlgorithm = {}) {
  return detail::merged_graph(detail::Mode::queue, exec, graph);
}

template <class Graph>
Graph sort_and_merge_graph(const Graph& graph, detail::GraphColumnCount<Graph> = 0,
                           detail::AnyAlgorithm = {}) {
  return detail::merged_graph(detail::Mode::block, typename Graph::execution_space(), graph);
}

}  // namespace ORDO_ISA
}  // namespace ordo
