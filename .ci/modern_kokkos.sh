# shellcheck shell=bash disable=SC2154
# Kokkos 4 and 5, and recent HIP headers, unpacked from Debian unstable under build/deps/. Nothing
# is installed on the system. Source .ci/common.sh first.

modern=$deps/modern

# fetch_modern PART: unpacks kokkos4, kokkos5, hip, rocprim or runtime into $modern/PART. Fails if
# its packages cannot be downloaded, which happens as unstable moves on.
fetch_modern() {
  local part=$1 apt_dir=$modern/apt packages file
  [[ ! -e $modern/$part/complete ]] || return 0
  is_debian_12 && init_private_apt "$apt_dir" deb trixie sid || return

  case $part in
    kokkos4) packages=(libtrilinos-kokkos-dev/sid) ;;
    kokkos5) packages=(libkokkos-dev/sid) ;;
    hip) packages=(libamdhip64-dev/sid) ;;
    rocprim) packages=(librocprim-dev/sid) ;;
    # The libraries above need a newer C and C++ runtime than Debian 12's.
    runtime) packages=({libc6,libstdc++6,libgomp1,libgcc-s1}/trixie) ;;
  esac

  rm -rf "${modern:?}/$part"
  mkdir -p "$modern/$part"
  (
    cd "$modern/$part" && private_apt "$apt_dir" download "${packages[@]}" || exit
    if [[ $part == kokkos* ]]; then
      # The name of the shared library's package changes with each release.
      file=$(dpkg-deb -f ./*.deb Depends | grep -oE 'lib(trilinos-kokkos-|kokkos)[0-9.]+')
      private_apt "$apt_dir" download "$file/sid"
    fi
  ) || return
  for file in "$modern/$part"/*.deb; do
    dpkg-deb -x "$file" "$modern/$part" || die "cannot unpack $file"
  done
  if [[ $part == kokkos5 ]]; then repair_kokkos5_package; fi
  touch "$modern/$part/complete"
}

# Its CMake files name two empty libraries that are not shipped, and an absolute include folder.
repair_kokkos5_package() {
  local lib
  lib=$(echo "$modern"/kokkos5/usr/lib/*-linux-gnu)
  printf '!<arch>\n' | tee "$lib/libkokkosalgorithms.a" >"$lib/libkokkossimd.a"
  # shellcheck disable=SC2016 # CMake expands the prefix
  sed -i 's#"/usr/include/kokkos"#"${_IMPORT_PREFIX}/include/kokkos"#' \
    "$lib/cmake/Kokkos/KokkosTargets.cmake"
}

# Prints the linker flag that makes a program run on the unpacked runtime.
modern_runtime_flag() {
  local lib loader
  lib=$(echo "$modern"/runtime/usr/lib/*-linux-gnu)
  loader=$(echo "$lib"/ld-linux-*)
  echo "-Wl,--dynamic-linker=$loader,--disable-new-dtags,-rpath,$lib,--allow-shlib-undefined"
}
