#!/usr/bin/env bash
# configure.sh BUILD_DIR [CMAKE_ARGUMENT...]
# Configures Ordo with an installed Kokkos and the compiler that it needs. On Debian 12, whatever
# is missing is installed or built first.
set -euo pipefail
source "$(dirname "$0")/common.sh"
source "$root/scripts/debian.sh"

(($#)) || die "usage: $0 BUILD_DIR [CMAKE_ARGUMENT...]"
build=$1
shift
arguments=("$@")
probe_dir=$build-probe
how_to_point="set Kokkos_ROOT to the install prefix of Kokkos 3.4 or later, as in
  Kokkos_ROOT=/path/to/kokkos ./quickstart.sh demo"

install_tools() {
  local missing=()
  have cmake || missing+=(cmake)
  have make || have ninja || missing+=(make)
  [[ -n ${CXX:-} ]] || have c++ || missing+=(g++)
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}" ||
    die "Ordo's build needs CMake 3.21 or later, make or ninja, and a C++17 compiler"
  if have ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
}

# probe [PREFIX]: looks for Kokkos in PREFIX alone, or wherever CMake would.
probe() {
  rm -rf "$probe_dir"
  mkdir -p "$probe_dir"
  logged "$probe_dir/log" cmake -S "$root/cmake/probe" -B "$probe_dir" -DONLY_PREFIX="${1:-}"
}

answered() { [[ -e $probe_dir/answers/$1 ]]; }
answer() { if answered "$1"; then cat "$probe_dir/answers/$1"; fi; }
complaint() { echo "cannot use the Kokkos in $(answer kokkos_dir): $(answer problem)"; }

find_kokkos() {
  if [[ -n ${Kokkos_ROOT:-} ]]; then
    [[ -d $Kokkos_ROOT ]] || die "Kokkos_ROOT is $Kokkos_ROOT, which is not a folder"
    probe "$(cd "$Kokkos_ROOT" && pwd)"
    answered kokkos_dir ||
      die "Kokkos_ROOT is $Kokkos_ROOT, which holds no KokkosConfig.cmake; $how_to_point"
  else
    probe
    answered summary && return
    if answered problem; then say "$(complaint)"; fi
    is_debian_12 || die "found no usable Kokkos; $how_to_point"
    "$root/scripts/build_kokkos.sh"
    probe "$debian_kokkos"
    answered kokkos_dir || die "$debian_kokkos is damaged; remove it and run again"
  fi
  answered summary || die "$(complaint)"
}

# provide OPTION CMAKE_PACKAGE DEBIAN_PACKAGE...: installs what a part that was asked for needs.
provide() {
  if [[ " ${arguments[*]} " == *" -D$1=ON "* ]] && ! answered "$2"; then
    install_packages "${@:3}" || die "CMake does not find $2, which $1 needs; install it, or set $2_ROOT"
  fi
}

[[ -z ${CXX:-} ]] || have "${CXX%% *}" || die "CXX is $CXX, which is not a program"
install_tools
find_kokkos
provide ORDO_BUILD_TESTS GTest libgtest-dev
provide ORDO_BUILD_BENCHMARKS benchmark libbenchmark-dev
provide ORDO_ENABLE_MPI MPI libopenmpi-dev openmpi-bin

CXX=${CXX:-$(answer compiler)}
export CXX=${CXX:-c++}
# ccache hashes one preprocessor pass and nvcc makes several, so it could return a stale object.
if have ccache && ! answered uses_nvcc; then
  export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER:-ccache}
fi

# CMake keeps the first compiler and Kokkos that a build folder saw.
toolchain="$(answer summary) in $(answer kokkos_dir), with $CXX"
say "using $toolchain"
if [[ $(cat "$build/toolchain" 2>/dev/null) != "$toolchain" ]]; then
  rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
fi
mkdir -p "$build"
echo "$toolchain" >"$build/toolchain"

logged "$build/configure.log" cmake -S "$root" -B "$build" -DKokkos_DIR="$(answer kokkos_dir)" "$@"
rm -rf "$probe_dir"
