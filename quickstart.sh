#!/usr/bin/env bash
# Builds and runs Ordo's demo or its tests, after any set-up that they need.
set -euo pipefail
source "$(dirname "$0")/scripts/common.sh"

usage() {
  cat <<'END'
usage: ./quickstart.sh demo | test

  demo  sort a batch of rows, check them, and print the plan and the time
  test  build and run the unit tests and the examples

Both use the Kokkos in $Kokkos_ROOT, or else the one that CMake finds. Without one, on Debian 12,
they install the missing packages and build an OpenMP Kokkos and Kokkos Kernels under build/deps/.
The tests of the CRS sorts need Kokkos Kernels, beside Kokkos or in $KokkosKernels_ROOT.
The tests need MPI too, unless ORDO_ENABLE_MPI is OFF.
CXX overrides the compiler, and CMAKE_BUILD_PARALLEL_LEVEL the number of jobs.
END
}

refuse() {
  say "error: $*"
  usage >&2
  exit 2
}

build=$root/build/quickstart

configure() {
  "$root/scripts/configure.sh" "$build" -DORDO_BUILD_EXAMPLES=ON -DORDO_BUILD_BENCHMARKS=OFF \
    -DORDO_NATIVE=ON "$@"
}

(($# == 1)) || refuse "expected one command, but got $#"
case $1 in
  demo)
    configure -DORDO_BUILD_TESTS=OFF
    cmake --build "$build" --target ordo_demo
    # Kokkos advises binding its OpenMP threads, and warns at start-up if nothing is chosen.
    OMP_PROC_BIND=${OMP_PROC_BIND:-spread} OMP_PLACES=${OMP_PLACES:-threads} \
      "$build/examples/ordo_demo"
    ;;
  test)
    configure -DORDO_BUILD_TESTS=ON -DORDO_ENABLE_MPI="${ORDO_ENABLE_MPI:-ON}"
    cmake --build "$build"
    OMP_PROC_BIND=${OMP_PROC_BIND:-false} \
      ctest --test-dir "$build" --output-on-failure --no-tests=error
    ;;
  -h | --help) usage ;;
  *) refuse "unknown command '$1'" ;;
esac
