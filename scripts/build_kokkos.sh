#!/usr/bin/env bash
# Builds Kokkos 3.4 for OpenMP and Serial, and Kokkos Kernels, under build/deps/, unless they are
# already there. The source is Debian 12's trilinos source package: its binary Kokkos has no OpenMP.
set -euo pipefail
source "$(dirname "$0")/common.sh"
source "$root/scripts/debian.sh"

kokkos_done=$debian_kokkos/complete
kernels_done=$debian_kokkos/complete-kernels
[[ ! -e $kokkos_done || ! -e $kernels_done || ! -d $debian_kokkos/source ]] || exit 0
is_debian_12 || die "Kokkos 3.4 is built from Debian 12's packages, and this is another system"
install_packages g++ cmake make || die "cannot build Kokkos without these packages"

work=$debian_kokkos-work
mkdir -p "$work"
cd "$work"

say "downloading Debian's trilinos source package (166 MB), which holds Kokkos 3.4"
init_private_apt "$work/apt" deb-src bookworm || die "cannot read Debian's list of source packages"
private_apt "$work/apt" source --download-only trilinos >/dev/null ||
  die "cannot download the trilinos source package"
rm -rf kokkos kokkos-kernels build
tar -xf trilinos_*.orig.tar.* --wildcards --strip-components=2 \
  '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'

# build PACKAGE CMAKE_ARGUMENT...
build() {
  local package=$1
  shift
  logged "$work/configure.log" cmake -S "$package" -B "build/$package" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_INSTALL_PREFIX="$debian_kokkos" "$@"
  logged "$work/build.log" cmake --build "build/$package" --target install
}

if [[ ! -e $kokkos_done ]]; then
  say "building Kokkos for OpenMP in $debian_kokkos (about a minute)"
  build kokkos -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON
  touch "$kokkos_done"
fi

# With nothing instantiated in advance, its library is four small files.
say "building Kokkos Kernels in $debian_kokkos"
build kokkos-kernels -DKokkos_ROOT="$debian_kokkos" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
  -DKokkosKernels_INST_EXECSPACE_OPENMP=OFF -DKokkosKernels_INST_EXECSPACE_SERIAL=OFF
touch "$kernels_done"
# CI builds it again, for other compilers.
rm -rf "$debian_kokkos/source"
mv kokkos "$debian_kokkos/source"
rm -rf "$work"
