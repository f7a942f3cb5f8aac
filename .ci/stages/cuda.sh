#!/usr/bin/env bash
# Compiles the sample calls with nvcc on Kokkos 3.4 and 5, with warnings as errors.
set -euo pipefail
source "$(dirname "$0")/../common.sh"
source .ci/doc_samples/extract.sh
source .ci/gpu_compile.sh
source .ci/modern_kokkos.sh

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
if ! have nvcc; then
  skip "CUDA: there is no nvcc on PATH or in CUDA_HOME"
  exit
fi
need_packages libopenmpi-dev openmpi-bin
scripts/build_kokkos.sh

# Without all-warnings, a call to a host function from a kernel is only a warning.
nvcc=(nvcc -x cu -arch=sm_80 --extended-lambda -Werror all-warnings
  -Xcompiler "-Wall,-Wextra,-Wshadow,-Werror")

kokkos3() {
  local include=$debian_kokkos/include overlay=$out/cuda-kokkos3
  write_overlay "$include" CUDA "$overlay"
  # The conversions that Kokkos 3.4 picks for CUDA 11.1 and later are ambiguous in CUDA 13.
  mkdir "$overlay/Cuda"
  sed 's/(CUDA_VERSION < 11100)/1/' "$include/Cuda/Kokkos_Cuda_Half.hpp" \
    >"$overlay/Cuda/Kokkos_Cuda_Half.hpp"
  # Kokkos 5 generates the kernels' code, so here the front end is enough.
  compile_sample_calls "$overlay" "$include" "${nvcc[@]}" -std=c++17 --fdevice-syntax-only
}

kokkos5() {
  local include=$modern/kokkos5/usr/include/kokkos overlay=$out/cuda-kokkos5
  if ! fetch_modern kokkos5; then
    skip "CUDA on Kokkos 5: cannot download it"
    return
  fi
  write_overlay "$include" CUDA "$overlay"
  write_doc_samples cuda >"$overlay/doc_samples.hpp"
  compile_sample_calls "$overlay" "$include" "${nvcc[@]}" -std=c++20 \
    -include "$overlay/doc_samples.hpp"
  # Were this entry global, a program that links a unit twice would hang in its first call.
  nm --demangle "$overlay/sample_calls.o" | grep ' d .*enlist_first_launch()::entry$'
}

side_by_side kokkos3 kokkos5
