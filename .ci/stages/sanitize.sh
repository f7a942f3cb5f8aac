#!/usr/bin/env bash
# Runs the differential test on OpenMP and on fibers, under AddressSanitizer and UBSan.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

build=$out/sanitize
# Old Kokkos keeps some memory to the end, and a fiber's frames must stay on its own stack.
export ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0
scripts/configure.sh "$build" -DCMAKE_BUILD_TYPE=None -DORDO_BUILD_TESTS=ON -DORDO_NATIVE=ON \
  -DORDO_BUILD_BENCHMARKS=OFF -DORDO_BUILD_EXAMPLES=OFF \
  -DCMAKE_CXX_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all'
cmake --build "$build" --target ordo_differential_tests

run_on() {
  OMP_WAIT_POLICY=passive ORDO_TEST_CASES=$2 \
    "$build/unit_tests/differential/ordo_differential_tests" --gtest_filter="$1"
}
on_openmp() { OMP_NUM_THREADS=3 run_on '*/default:Serial.*:-HostMoves.*:HostOrders.*' 300; }
on_fibers() { OMP_NUM_THREADS=1 run_on '*/fiber*' 100; }
side_by_side on_openmp on_fibers

# Each number of threads gets other seeds.
host_kernels() {
  local threads
  for threads; do
    OMP_NUM_THREADS=$threads ORDO_TEST_SEED=$((100 * threads)) \
      run_on 'HostMoves.*:HostOrders.*:-*BeyondAFilter*' 60
    OMP_NUM_THREADS=$threads ORDO_TEST_SEED=$((100 * threads)) \
      run_on '*Differential.*/default:*Runs.*/default:*Merges.*/default:*Searches.*/default' 20
  done
}
few_threads() { host_kernels 1 2; }
many_threads() { host_kernels 7 64; }
side_by_side few_threads many_threads
