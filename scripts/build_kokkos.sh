#!/usr/bin/env bash
# Builds Kokkos 3.4 for OpenMP and Serial under build/deps/, unless it is already there.
# The source is Debian 12's trilinos source package: its binary Kokkos has no OpenMP.
set -euo pipefail
source "$(dirname "$0")/common.sh"
source "$root/scripts/debian.sh"

[[ ! -e $debian_kokkos/complete ]] || exit 0
is_debian_12 || die "Kokkos 3.4 is built from Debian 12's packages, and this is another system"
install_packages g++ cmake make || die "cannot build Kokkos without these packages"

work=$debian_kokkos-work
mkdir -p "$work"
cd "$work"

say "downloading Debian's trilinos source package (166 MB), which holds Kokkos 3.4"
init_private_apt "$work/apt" deb-src bookworm || die "cannot read Debian's list of source packages"
private_apt "$work/apt" source --download-only trilinos >/dev/null ||
  die "cannot download the trilinos source package"
rm -rf kokkos build
tar -xf trilinos_*.orig.tar.* --wildcards --strip-components=2 '*/packages/kokkos/*'

say "building Kokkos for OpenMP in $debian_kokkos (about a minute)"
logged "$work/configure.log" cmake -S kokkos -B build -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CXX_STANDARD=17 -DCMAKE_INSTALL_PREFIX="$debian_kokkos" \
  -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON
logged "$work/build.log" cmake --build build --target install

touch "$debian_kokkos/complete"
rm -rf "$work"
