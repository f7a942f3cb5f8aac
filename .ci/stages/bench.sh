#!/usr/bin/env bash
# Builds ordo_bench and runs its tests.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

need_packages libhwy-dev
scripts/configure.sh "$out/bench" -DORDO_WARNINGS_AS_ERRORS=ON -DORDO_BUILD_BENCHMARKS=ON \
  -DORDO_BUILD_TESTS=OFF -DORDO_BUILD_EXAMPLES=OFF
cmake --build "$out/bench"
ctest --test-dir "$out/bench" --output-on-failure --no-tests=error
