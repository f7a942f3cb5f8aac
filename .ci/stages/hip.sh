#!/usr/bin/env bash
# Compiles the sample calls for HIP on Kokkos 3.4 and 5, with warnings as errors.
set -euo pipefail
source "$(dirname "$0")/../common.sh"
source .ci/gpu_compile.sh
source .ci/modern_kokkos.sh

scripts/build_kokkos.sh
warnings=(-Wall -Wextra -Wshadow -Werror)

kokkos3() {
  local include=$debian_kokkos/include overlay=$out/hip-kokkos3
  write_overlay "$include" HIP "$overlay"
  compile_sample_calls "$overlay" "$include" \
    env HCC_AMDGPU_TARGET=gfx908 hipcc -std=c++17 --offload-arch=gfx908 "${warnings[@]}"
}

kokkos5() {
  local include=$modern/kokkos5/usr/include/kokkos overlay=$out/hip-kokkos5 bitcode
  bitcode=$(dpkg -L rocm-device-libs | grep '/amdgcn/bitcode$')
  write_overlay "$include" HIP "$overlay"
  compile_sample_calls "$overlay" "$include" \
    clang++-19 -x hip -std=c++20 --offload-arch=gfx90a --rocm-path="$modern/hip/usr" \
    -isystem "$modern/hip/usr/include" --rocm-device-lib-path="$bitcode" "${warnings[@]}"
}

checks=()
if install_packages hipcc; then
  checks+=(kokkos3)
else
  skip "HIP on Kokkos 3.4: cannot install hipcc"
fi
if fetch_modern kokkos5 && fetch_modern hip &&
  install_packages clang-19 lld-19 clang-tools-19 rocm-device-libs; then
  checks+=(kokkos5)
else
  skip "HIP on Kokkos 5: cannot download its packages"
fi
side_by_side "${checks[@]}"
