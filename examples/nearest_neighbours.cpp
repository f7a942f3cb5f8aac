// Finds each query's nearest points from a matrix of distances.

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <iostream>
#include <ordo/top_k.hpp>

constexpr int side = 40;
constexpr int points = side * side;
constexpr int queries = side - 2;

// The points are a square lattice, numbered row by row, and the queries lie on its diagonal.
KOKKOS_INLINE_FUNCTION int point_of(int query) { return (query + 1) * (side + 1); }

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  constexpr int k = 5;
  const Kokkos::View<float**> squares("squared_distances", queries, points);
  const Kokkos::View<float**> nearest_squares("nearest_squared_distances", queries, k);
  const Kokkos::View<int**> neighbours("neighbours", queries, k);

  Kokkos::parallel_for(
      "distances", points, KOKKOS_LAMBDA(int point) {
        for (int query = 0; query < queries; ++query) {
          const int x = point % side - point_of(query) % side;
          const int y = point / side - point_of(query) / side;
          squares(query, point) = static_cast<float>(x * x + y * y);
        }
      });

  ordo::top_k_rows(squares, nearest_squares, neighbours, ordo::ascending);

  // A query's own point comes first. The next four tie, so they come in the order of their numbers.
  const int steps[k] = {0, -side, -1, 1, side};
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), neighbours);
  bool right = true;
  for (int query = 0; query < queries; ++query) {
    for (int j = 0; j < k; ++j) right = right && found(query, j) == point_of(query) + steps[j];
  }
  std::cout << "nearest to point " << point_of(0) << ':';
  for (int j = 0; j < k; ++j) std::cout << ' ' << found(0, j);
  std::cout << '\n';
  if (!right) std::cerr << "wrong result: these are not the nearest points\n";
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
