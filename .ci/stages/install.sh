#!/usr/bin/env bash
# Uses Ordo from other projects: installed, and through add_subdirectory.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

scripts/build_kokkos.sh
work=$out/install
rm -rf "$work"
mkdir -p "$work"
# Neither way may depend on the packages that only Ordo's own programs use, nor on Kokkos Kernels.
# Other stages build the same code optimised, which takes longer.
with_kernels=(-DKokkos_ROOT="$debian_kokkos" -DCMAKE_BUILD_TYPE=None
  -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON)
plain=("${with_kernels[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_KokkosKernels=ON)

# use_kernels NAME CMAKE_ARGUMENT...
use_kernels() {
  local build=$work/$1
  shift
  logged "$build.log" cmake -S .ci/kernels_user -B "$build" "${with_kernels[@]}" "$@"
  logged "$build-build.log" cmake --build "$build" --verbose
  grep -q libkokkoskernels "$build-build.log" || die "Ordo::kokkos_kernels does not link Kernels"
  "$build/kernels_user"
}

installed() {
  logged "$work/ordo.log" cmake -S . -B "$work/ordo" "${plain[@]}"
  logged "$work/install.log" cmake --install "$work/ordo" --prefix "$work/staging"
  mv "$work/staging" "$work/prefix" # an install can be moved
  logged "$work/examples.log" cmake -S examples -B "$work/examples" "${plain[@]}" \
    -DOrdo_ROOT="$work/prefix"
  cmake --build "$work/examples"
  ctest --test-dir "$work/examples" --output-on-failure --no-tests=error

  use_kernels installed_kernels -DOrdo_ROOT="$work/prefix"
  if cmake -S .ci/kernels_user -B "$work/no_kernels" "${plain[@]}" -DOrdo_ROOT="$work/prefix" \
    >"$work/no_kernels.log" 2>&1 || ! grep -q KokkosKernels_ROOT "$work/no_kernels.log"; then
    die "without Kernels, the component kokkos_kernels must be refused; see $work/no_kernels.log"
  fi
}

subdirectory() {
  logged "$work/sample_calls.log" cmake -S .ci/sample_calls -B "$work/sample_calls" "${plain[@]}" \
    -DORDO_WARNINGS_AS_ERRORS=ON
  cmake --build "$work/sample_calls"
  "$work/sample_calls/sample_calls"

  use_kernels subdirectory_kernels -DORDO_SOURCE="$root"
}

side_by_side installed subdirectory
