// What the code samples of the docs use without declaring it. They are compiled, and never run.
#pragma once

#include <iostream>
#include <ordo/ordo.hpp>

#if __has_include(<KokkosSparse_CrsMatrix.hpp>)
#include <KokkosSparse_CrsMatrix.hpp>
#endif

namespace docs {

struct Particle {
  int cell;
};

struct CellOf {
  template <class Position>
  KOKKOS_FUNCTION int operator()(const Position& p) const {
    return static_cast<int>(64 * p(0));
  }
};

struct ByWeight {
  const float* weights;

  KOKKOS_FUNCTION bool operator()(int a, int b) const { return weights[a] < weights[b]; }
};

extern Kokkos::DefaultExecutionSpace exec;
extern ordo::Workspace<> workspace;
extern int rows, columns, length, k, team_size;
extern const float* weights;
extern Kokkos::View<float**> keys, logits, positions, new_positions, velocities;
extern Kokkos::View<int**> indices, edges;
extern Kokkos::View<float***> field;
extern Kokkos::View<float*> distances, nearest, charges, new_charges, x, y, z;
extern Kokkos::View<int*> order, neighbours, cells, cell_starts, row, column, codes;
extern Kokkos::View<Particle*> particles;

#if __has_include(<KokkosSparse_CrsMatrix.hpp>)
extern KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace> matrix;
#endif

}  // namespace docs
