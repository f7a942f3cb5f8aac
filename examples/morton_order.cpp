// Orders a cloud of points along a Morton curve, so that points that are near each other in space
// come to be near each other in memory.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <ordo/ordo.hpp>
#include <random>
#include <vector>

#include "morton.hpp"

constexpr int point_count = 200000;

void order_along_the_curve(const Kokkos::View<Point*>& points) {
  const Kokkos::View<std::uint32_t*> codes("codes", points.size());
  Kokkos::parallel_for(
      "morton codes", points.size(), KOKKOS_LAMBDA(int i) { codes(i) = morton_code(points(i)); });
  ordo::sort_by_key(codes, points, ordo::KeyBits{3 * bits_per_axis});
}

// Points on a sphere, in no order.
std::vector<Point> make_cloud() {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  std::vector<Point> cloud(point_count);
  for (Point& point : cloud) {
    const Point ray{normal(random), normal(random), normal(random)};
    const float scale = 0.49F / std::hypot(ray.x, ray.y, ray.z);
    point = {0.5F + scale * ray.x, 0.5F + scale * ray.y, 0.5F + scale * ray.z};
  }
  return cloud;
}

double mean_step(const Point* points) {
  double sum = 0;
  for (int i = 1; i < point_count; ++i) {
    const Point& a = points[i - 1];
    const Point& b = points[i];
    sum += std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  }
  return sum / (point_count - 1);
}

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  std::vector<Point> cloud = make_cloud();
  const Kokkos::View<Point*> points("points", point_count);
  const auto host = Kokkos::create_mirror_view(points);
  std::copy(cloud.begin(), cloud.end(), host.data());
  Kokkos::deep_copy(points, host);

  order_along_the_curve(points);

  Kokkos::deep_copy(host, points);
  std::cout << "mean distance from one point to the next: " << mean_step(cloud.data())
            << " before, " << mean_step(host.data()) << " after\n";

  // The sort is stable: the points of one cell keep their order.
  std::stable_sort(cloud.begin(), cloud.end(),
                   [](const Point& a, const Point& b) { return morton_code(a) < morton_code(b); });
  if (std::equal(cloud.begin(), cloud.end(), host.data())) return EXIT_SUCCESS;
  std::cerr << "wrong result: the order differs from that of std::stable_sort\n";
  return EXIT_FAILURE;
}
