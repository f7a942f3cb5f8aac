# shellcheck shell=bash disable=SC2154
# Compiles for a GPU with the headers of a host-only Kokkos install. Every install has the headers
# of all backends, and a few generated ones choose among them. Source .ci/common.sh first.

# write_overlay KOKKOS_INCLUDE_DIR CUDA|HIP DIR: those generated headers, for sm_80 or gfx90a
# (gfx908 in Kokkos 3.4).
write_overlay() {
  local include=$1 backend=$2 overlay=$3 setup macros
  case $backend in
    CUDA)
      setup=Cuda
      macros=(ENABLE_CUDA ENABLE_CUDA_LAMBDA ARCH_AMPERE ARCH_AMPERE80)
      ;;
    HIP)
      setup=HIP
      macros=(ENABLE_HIP ARCH_AMD_GFX90A ARCH_VEGA ARCH_VEGA90A 'ARCH_AMD_GPU "gfx90a"')
      if [[ $include == "$debian_kokkos"/* ]]; then macros=(ENABLE_HIP ARCH_VEGA908); fi
      ;;
  esac

  rm -rf "$overlay"
  mkdir -p "$overlay/desul/atomics"
  {
    sed -E '/^#define KOKKOS_ENABLE_(OPENMP|SERIAL)$/d' "$include/KokkosCore_config.h"
    printf '#define KOKKOS_%s\n' ENABLE_SERIAL "${macros[@]}"
  } >"$overlay/KokkosCore_config.h"
  local config=$overlay/KokkosCore_Config
  printf '#include <fwd/Kokkos_Fwd_%s.hpp>\n' SERIAL "$backend" >"${config}_FwdBackend.hpp"
  printf '#include <decl/Kokkos_Declare_%s.hpp>\n' SERIAL "$backend" >"${config}_DeclareBackend.hpp"
  printf '#include <setup/Kokkos_Setup_%s.hpp>\n' "$setup" >"${config}_SetupBackend.hpp"
  printf '#pragma once\n#define DESUL_ATOMICS_ENABLE_%s\n' "$backend" \
    >"$overlay/desul/atomics/Config.hpp"
}

# compile_sample_calls OVERLAY KOKKOS_INCLUDE_DIR COMPILER FLAG...
compile_sample_calls() {
  local overlay=$1 include=$2 start=$SECONDS
  shift 2
  "$@" -O2 -isystem "$overlay" -isystem "$include" -I "$root/src" \
    -c "$root/.ci/sample_calls/sample_calls.cpp" -o "$overlay/sample_calls.o"
  say "${overlay##*/}: the sample calls compiled in $((SECONDS - start)) s"
}
