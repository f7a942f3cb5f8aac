#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "support/run_tests.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return ordo::test::run_tests();
}
