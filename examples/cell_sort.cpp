// Sorts particles by the cell of a grid that they lie in, as a particle code does at every step, so
// that the particles of a cell are neighbours in memory. They are gathered into spare Views, which
// then take the place of the old ones, so nothing is copied back.

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <iostream>
#include <ordo/bins.hpp>
#include <ordo/permute.hpp>
#include <ordo/zip.hpp>
#include <utility>

constexpr int particle_count = 100000;
constexpr int step_count = 3;
constexpr int cells_per_side = 16;
constexpr int cell_count = cells_per_side * cells_per_side * cells_per_side;

struct Particles {
  Kokkos::View<double* [3]> positions { "positions", particle_count };
  Kokkos::View<int*> names{"names", particle_count};

  auto all() const { return ordo::zip(positions, names); }
};

// Where a particle is at a step, in the unit cube.
KOKKOS_INLINE_FUNCTION double place_of(int name, int axis, int step) {
  const double turns = name * (axis == 0 ? 0.8191725134 : axis == 1 ? 0.6710436067 : 0.5497004779);
  return (static_cast<int>(turns * 1000) + step * (name % 7)) % 1000 / 1000.0;
}

struct CellOf {
  // `position` is one row of the positions.
  template <class Position>
  KOKKOS_FUNCTION int operator()(const Position& position) const {
    int cell = 0;
    for (int axis = 0; axis < 3; ++axis) {
      cell = cell * cells_per_side + static_cast<int>(position(axis) * cells_per_side);
    }
    return cell;
  }
};

void move_to_step(const Particles& particles, int step) {
  Kokkos::parallel_for(
      "move particles", particle_count, KOKKOS_LAMBDA(int i) {
        if (step == 0) particles.names(i) = i;
        for (int axis = 0; axis < 3; ++axis) {
          particles.positions(i, axis) = place_of(particles.names(i), axis, step);
        }
      });
}

// Counts the particles that are whole and listed under their own cell.
int count_in_place(const Particles& particles, const Kokkos::View<int*>& cell_starts, int step) {
  int in_place = 0;
  Kokkos::parallel_reduce(
      "check cells", cell_count,
      KOKKOS_LAMBDA(int cell, int& count) {
        for (int i = cell_starts(cell); i < cell_starts(cell + 1); ++i) {
          const auto position = Kokkos::subview(particles.positions, i, Kokkos::ALL);
          bool is_right = CellOf{}(position) == cell;
          for (int axis = 0; axis < 3; ++axis) {
            is_right &= position(axis) == place_of(particles.names(i), axis, step);
          }
          count += is_right ? 1 : 0;
        }
      },
      in_place);
  return in_place;
}

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  Particles particles;
  Particles spare;
  const Kokkos::View<int*> order("order", particle_count);
  const Kokkos::View<int*> cell_starts("cell starts", cell_count + 1);
  for (int step = 0; step < step_count; ++step) {
    move_to_step(particles, step);
    ordo::bin_by_key(exec, particles.positions, order, cell_starts, ordo::by(CellOf{}));
    ordo::gather(exec, order, particles.all(), spare.all());
    std::swap(particles, spare);
  }

  const int in_place = count_in_place(particles, cell_starts, step_count - 1);
  std::cout << in_place << " of " << particle_count << " particles lie in their cells\n";
  return in_place == particle_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
