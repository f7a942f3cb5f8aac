#!/usr/bin/env bash
# Runs C, Fortran and NumPy programs against the installed package, by CMake and by pkg-config.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

need_packages gfortran pkgconf python3-numpy
work=$out/bindings
rm -rf "$work"
mkdir -p "$work"

# The stage `test` has built most of this already.
configure_quickstart
logged "$work/build.log" cmake --build build/quickstart --target ordo_fortran ordo_c_static
logged "$work/install.log" cmake --install build/quickstart --prefix "$work/staging"
mv "$work/staging" "$work/prefix"
library=$(find "$work/prefix" -name libordo_c.so)
libraries=${library%/*}

readelf -d "$library" | grep -q 'SONAME.*libordo_c\.so\.1' || die "the C library has no version"
diff <(nm -D --defined-only -j "$library" | sort) \
  <(grep -oP '^(int|const char\*) \Kordo_\w+' src/ordo/ordo.h | sort) ||
  die "the C library must export the functions of ordo.h, and nothing else"

logged "$work/cmake.log" cmake -S unit_tests/bindings -B "$work/cmake" -DOrdo_ROOT="$work/prefix"
logged "$work/cmake-build.log" cmake --build "$work/cmake"
ctest --test-dir "$work/cmake" --output-on-failure --no-tests=error

export PKG_CONFIG_PATH=$libraries/pkgconfig
strict=(-Wall -Wextra -pedantic -Werror "-Wl,-rpath,$libraries")
read -ra flags < <(pkg-config --cflags --libs ordo)
gcc -std=c99 "${strict[@]}" unit_tests/bindings/c_test.c "${flags[@]}" -o "$work/c_test"
"$work/c_test"
read -ra flags < <(pkg-config --cflags --libs ordo-fortran)
gfortran -std=f2018 -fcheck=all "${strict[@]}" unit_tests/bindings/fortran_test.f90 "${flags[@]}" \
  -o "$work/fortran_test"
"$work/fortran_test"

# The docs' samples are whole programs.
sample_of() { sed -nE "/^.{3}$1\$/,/^\`{3}\$/{/^\`{3}/!p}" "docs/$1.md"; }
sample_of c >"$work/sample.c"
sample_of fortran >"$work/sample.f90"
gcc -std=c99 "${strict[@]}" "$work/sample.c" "${flags[@]}" -o "$work/c_sample"
gfortran -std=f2018 "${strict[@]}" "$work/sample.f90" "${flags[@]}" -o "$work/fortran_sample"
"$work/c_sample"
"$work/fortran_sample"

/usr/bin/python3 examples/sort_tensors.py "$library" \
  ${ORDO_DATA_DIR:+"$ORDO_DATA_DIR/model/stories42M_logits_2x32000_f32.npy"}
