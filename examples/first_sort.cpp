// Ranks the scores in each row of a small View, and then sorts them.

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <iostream>
#include <ordo/ordo.hpp>

constexpr int rows = 2;
constexpr int columns = 4;

// Prints a View, and says whether it holds what was expected.
template <class View, class Element>
bool show(const char* title, const View& view, const Element (&expected)[rows][columns]) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  bool right = true;
  std::cout << title << '\n';
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      std::cout << ' ' << host(i, j);
      right = right && host(i, j) == expected[i][j];
    }
    std::cout << '\n';
  }
  if (!right) std::cerr << "wrong result: " << title << '\n';
  return right;
}

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const Kokkos::View<float**> scores("scores", rows, columns);
  const Kokkos::View<int**> order("order", rows, columns);

  const float input[rows][columns] = {{3, 1, 4, 1}, {5, -9, 2, 6}};
  const auto host = Kokkos::create_mirror_view(scores);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) host(i, j) = input[i][j];
  }
  Kokkos::deep_copy(scores, host);

  ordo::argsort_rows(scores, order, ordo::descending);  // the scores stay as they are
  ordo::sort_rows(scores);                              // in place, ascending

  // The sorts are stable: of the two scores of 1, column 1 comes before column 3.
  const int expected_order[rows][columns] = {{2, 0, 1, 3}, {3, 0, 2, 1}};
  const float expected_scores[rows][columns] = {{1, 1, 3, 4}, {-9, 2, 5, 6}};
  const bool order_is_right = show("columns, from the highest score", order, expected_order);
  const bool scores_are_right = show("sorted scores", scores, expected_scores);
  return order_is_right && scores_are_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
