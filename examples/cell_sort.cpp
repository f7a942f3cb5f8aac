// Sorts particles by the cell of a grid that they lie in, as a particle code does every few steps,
// so that the particles of a cell are neighbours in memory.

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <iostream>
#include <ordo/bins.hpp>
#include <ordo/permute.hpp>

constexpr int particle_count = 100000;
constexpr int cells_per_side = 16;
constexpr int cell_count = cells_per_side * cells_per_side * cells_per_side;

using Positions = Kokkos::View<double* [3]>;

// Where a particle starts, in the unit cube.
KOKKOS_INLINE_FUNCTION double start_of(int name, int axis) {
  const double turns = name * (axis == 0 ? 0.8191725134 : axis == 1 ? 0.6710436067 : 0.5497004779);
  return static_cast<int>(turns * 1000) % 1000 / 1000.0;
}

KOKKOS_INLINE_FUNCTION int cell_of(const Positions& positions, int i) {
  int cell = 0;
  for (int axis = 0; axis < 3; ++axis) {
    cell = cell * cells_per_side + static_cast<int>(positions(i, axis) * cells_per_side);
  }
  return cell;
}

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const Positions positions("positions", particle_count);
  const Kokkos::View<int*> names("names", particle_count);
  const Kokkos::View<int*> cells("cells", particle_count);
  Kokkos::parallel_for(
      "place particles", particle_count, KOKKOS_LAMBDA(int i) {
        for (int axis = 0; axis < 3; ++axis) positions(i, axis) = start_of(i, axis);
        names(i) = i;
        cells(i) = cell_of(positions, i);
      });

  const Kokkos::View<int*> order("order", particle_count);
  const Kokkos::View<int*> cell_starts("cell starts", cell_count + 1);
  ordo::bin_by_key(cells, order, cell_starts);
  ordo::permute(order, positions, names);

  // Each cell now holds its own particles, whole, and in their old order.
  int in_place = 0;
  Kokkos::parallel_reduce(
      "check cells", cell_count,
      KOKKOS_LAMBDA(int cell, int& count) {
        for (int i = cell_starts(cell); i < cell_starts(cell + 1); ++i) {
          bool is_right = cell_of(positions, i) == cell;
          is_right &= i == cell_starts(cell) || names(i - 1) < names(i);
          for (int axis = 0; axis < 3; ++axis) {
            is_right &= positions(i, axis) == start_of(names(i), axis);
          }
          count += is_right ? 1 : 0;
        }
      },
      in_place);
  std::cout << in_place << " of " << particle_count << " particles lie in their cells\n";
  return in_place == particle_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
