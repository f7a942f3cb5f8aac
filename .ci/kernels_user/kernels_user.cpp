// Checks that the header compiles alone and that its target links. It instantiates no sort, which
// takes long and which the tests and the example do.

#include <ordo/kokkos_kernels.hpp>

using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace>;

static_assert(std::is_same_v<decltype(ordo::sort_and_merge_matrix(Matrix())), Matrix>);

int main(int argc, char* argv[]) { const Kokkos::ScopeGuard kokkos(argc, argv); }
