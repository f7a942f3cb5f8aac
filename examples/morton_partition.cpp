// Partitions points among MPI ranks along a Morton curve. The ranks start with uneven numbers of
// points from anywhere, and end with even numbers that lie close together.
//
//   mpiexec -n 4 ordo_morton_partition

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <ordo/mpi.hpp>
#include <random>
#include <vector>

#include "morton.hpp"

Kokkos::View<Point*> partition(MPI_Comm comm, const Kokkos::View<Point*>& points) {
  const Kokkos::View<std::uint32_t*> codes("codes", points.size());
  Kokkos::parallel_for(
      "morton codes", points.size(), KOKKOS_LAMBDA(int i) { codes(i) = morton_code(points(i)); });
  const auto [my_codes, my_points] = ordo::mpi::sort_balanced(comm, codes, points);
  return my_points;
}

std::vector<Point> points_of(int rank) {
  std::mt19937 random(rank);
  std::uniform_real_distribution<float> coordinate(0, 0.999F);
  std::vector<Point> cloud(1000 + 20000 * (rank % 3));
  for (Point& point : cloud) point = {coordinate(random), coordinate(random), coordinate(random)};
  return cloud;
}

// For the check, one rank does the whole job alone.
std::vector<Point> share_of(int rank, int ranks) {
  std::vector<Point> all;
  for (int other = 0; other < ranks; ++other) {
    const std::vector<Point> cloud = points_of(other);
    all.insert(all.end(), cloud.begin(), cloud.end());
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Point& a, const Point& b) { return morton_code(a) < morton_code(b); });
  const auto count = static_cast<int>(all.size());
  const auto start = [&](int r) {
    return all.begin() + count / ranks * r + std::min(r, count % ranks);
  };
  return {start(rank), start(rank + 1)};
}

bool run(int rank, int ranks) {
  const std::vector<Point> cloud = points_of(rank);
  const Kokkos::View<Point*> points("points", cloud.size());
  const auto host = Kokkos::create_mirror_view(points);
  std::copy(cloud.begin(), cloud.end(), host.data());
  Kokkos::deep_copy(points, host);

  const auto mine =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), partition(MPI_COMM_WORLD, points));

  std::cout << "rank " << rank << " had " << cloud.size() << " points, and has " << mine.size()
            << '\n';
  const std::vector<Point> expected = share_of(rank, ranks);
  return std::equal(expected.begin(), expected.end(), mine.data(), mine.data() + mine.size());
}

int main(int argc, char* argv[]) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Kokkos::initialize(argc, argv);
  const bool is_right = run(rank, ranks);
  if (!is_right) std::cerr << "wrong result on rank " << rank << '\n';
  Kokkos::finalize();
  MPI_Finalize();
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
