#!/usr/bin/env bash
# Runs the differential test and the sample calls on Kokkos 4 (Serial) and Kokkos 5 (OpenMP).
set -euo pipefail
source "$(dirname "$0")/../common.sh"
source .ci/modern_kokkos.sh

need_packages g++ cmake make libgtest-dev

run_on() {
  local work=$out/$1
  local options=(-DKokkos_ROOT="$modern/$1/usr" -DCMAKE_BUILD_TYPE=None
    -DCMAKE_EXE_LINKER_FLAGS="$(modern_runtime_flag)" -DORDO_WARNINGS_AS_ERRORS=ON)
  mkdir -p "$work"

  logged "$work/sample_calls.log" cmake -S .ci/sample_calls -B "$work/sample_calls" "${options[@]}"
  cmake --build "$work/sample_calls"
  "$work/sample_calls/sample_calls"

  logged "$work/tests.log" cmake -S . -B "$work/tests" "${options[@]}" -DORDO_BUILD_TESTS=ON \
    -DORDO_BUILD_BENCHMARKS=OFF -DORDO_BUILD_EXAMPLES=OFF -DORDO_DIFFERENTIAL_ON_FIBERS=OFF
  cmake --build "$work/tests" --target ordo_differential_tests
  OMP_WAIT_POLICY=passive ORDO_TEST_CASES=300 \
    "$work/tests/unit_tests/differential/ordo_differential_tests" --gtest_filter='*/default'
}

kokkos4() { run_on kokkos4; }
kokkos5() { run_on kokkos5; }

checks=()
for version in 4 5; do
  if fetch_modern runtime && fetch_modern "kokkos$version"; then
    checks+=("kokkos$version")
  else
    skip "Kokkos $version: cannot download it"
  fi
done
side_by_side "${checks[@]}"
