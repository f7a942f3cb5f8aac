#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "support/backend.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int status = RUN_ALL_TESTS();
  ordo::test::release_backends();
  return status;
}
