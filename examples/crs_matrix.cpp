// Assembles the stiffness matrix of a rod from its elements, in any order and with duplicates, and
// then sorts the rows of the CrsMatrix and merges the duplicates.

#include <KokkosSparse_CrsMatrix.hpp>
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <ordo/kokkos_kernels.hpp>
#include <vector>

using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace, void, int>;

struct Entry {
  int column;
  double value;

  bool operator==(const Entry& other) const {
    return column == other.column && value == other.value;
  }
};
using Rows = std::vector<std::vector<Entry>>;

struct Element {
  int left, right;
  double stiffness;
};

Rows assemble(int nodes, const std::vector<Element>& elements) {
  Rows rows(nodes);
  for (const auto& [left, right, stiffness] : elements) {
    rows[left].insert(rows[left].end(), {{left, stiffness}, {right, -stiffness}});
    rows[right].insert(rows[right].end(), {{right, stiffness}, {left, -stiffness}});
  }
  return rows;
}

Matrix to_matrix(const Rows& rows) {
  std::vector<int> row_map{0};
  std::vector<int> columns;
  std::vector<double> values;
  for (const auto& row : rows) {
    for (const Entry& entry : row) {
      columns.push_back(entry.column);
      values.push_back(entry.value);
    }
    row_map.push_back(static_cast<int>(columns.size()));
  }
  const auto size = static_cast<int>(rows.size());
  return {"stiffness", size, size, row_map.back(), values.data(), row_map.data(), columns.data()};
}

// Prints a matrix, and returns its rows.
Rows show(const char* title, const Matrix& matrix) {
  const Kokkos::HostSpace host;
  const auto row_map = Kokkos::create_mirror_view_and_copy(host, matrix.graph.row_map);
  const auto columns = Kokkos::create_mirror_view_and_copy(host, matrix.graph.entries);
  const auto values = Kokkos::create_mirror_view_and_copy(host, matrix.values);
  Rows rows(matrix.numRows());
  std::cout << title << '\n';
  for (int row = 0; row < matrix.numRows(); ++row) {
    for (int i = row_map(row); i < row_map(row + 1); ++i) {
      std::cout << "  " << columns(i) << ": " << values(i);
      rows[row].push_back({columns(i), values(i)});
    }
    std::cout << '\n';
  }
  return rows;
}

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const Matrix matrix = to_matrix(assemble(4, {{2, 3, 4.0}, {0, 1, 1.0}, {1, 2, 2.0}}));
  Rows expected_sorted = show("assembled, as column: value", matrix);

  ordo::sort_crs_matrix(matrix);  // in place; the values follow their columns
  const Rows sorted = show("sorted", matrix);

  // This call needs no sort before it.
  const Rows merged = show("merged", ordo::sort_and_merge_matrix(matrix));

  for (auto& row : expected_sorted) {
    std::stable_sort(row.begin(), row.end(),
                     [](const Entry& a, const Entry& b) { return a.column < b.column; });
  }
  const Rows expected_merged = {
      {{0, 1}, {1, -1}}, {{0, -1}, {1, 3}, {2, -2}}, {{1, -2}, {2, 6}, {3, -4}}, {{2, -4}, {3, 4}}};
  if (sorted == expected_sorted && merged == expected_merged) return EXIT_SUCCESS;
  std::cerr << "wrong result\n";
  return EXIT_FAILURE;
}
