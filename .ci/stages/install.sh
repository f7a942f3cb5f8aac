#!/usr/bin/env bash
# Uses Ordo from other projects: installed, and through add_subdirectory.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

scripts/build_kokkos.sh
work=$out/install
rm -rf "$work"
mkdir -p "$work"
# Neither way may depend on the packages that only Ordo's own programs use.
plain=(-DKokkos_ROOT="$debian_kokkos" -DCMAKE_BUILD_TYPE=Release
  -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON)

installed() {
  logged "$work/ordo.log" cmake -S . -B "$work/ordo" "${plain[@]}"
  logged "$work/install.log" cmake --install "$work/ordo" --prefix "$work/staging"
  mv "$work/staging" "$work/prefix" # an install can be moved
  logged "$work/examples.log" cmake -S examples -B "$work/examples" "${plain[@]}" \
    -DOrdo_ROOT="$work/prefix"
  cmake --build "$work/examples"
  ctest --test-dir "$work/examples" --output-on-failure --no-tests=error
}

subdirectory() {
  logged "$work/sample_calls.log" cmake -S .ci/sample_calls -B "$work/sample_calls" "${plain[@]}" \
    -DORDO_WARNINGS_AS_ERRORS=ON
  cmake --build "$work/sample_calls"
  "$work/sample_calls/sample_calls"
}

side_by_side installed subdirectory
