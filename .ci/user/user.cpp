#include <cstdlib>
#include <ordo/ordo.hpp>

static_assert(ORDO_VERSION >= 100);

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int count = 1009;
  const Kokkos::View<int*, Kokkos::HostSpace> keys("keys", count);
  for (int i = 0; i < count; ++i) keys(i) = 37 * i % count;
  ordo::sort(keys);
  for (int i = 0; i < count; ++i) {
    if (keys(i) != i) return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
