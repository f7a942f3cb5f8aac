#!/usr/bin/env bash
# Shows that the tests can fail. Breaks a copy of the source in one place at a time, and expects the
# differential test on fibers to notice. It is not a part of .ci/run.
set -euo pipefail
source "$(dirname "$0")/common.sh"

work=$out/mutants
rm -rf "$work/source"
mkdir -p "$work/source"
project_files . | xargs -d '\n' cp --parents --preserve=timestamps -t "$work/source"
scripts/build_kokkos.sh
logged "$work/configure.log" cmake -S "$work/source" -B "$work/build" -DCMAKE_BUILD_TYPE=None \
  -DKokkos_ROOT="$debian_kokkos" -DORDO_BUILD_TESTS=ON -DORDO_BUILD_BENCHMARKS=OFF

passes() {
  logged "$work/build.log" cmake --build "$work/build" --target ordo_differential_tests
  OMP_NUM_THREADS=1 ORDO_TEST_CASES=100 "$work/build/unit_tests/differential/ordo_differential_tests" \
    --gtest_filter='*/fiber*' >"$work/run.log" 2>&1
}

# mutate WHAT HEADER SED_EXPRESSION
mutate() {
  local original=src/ordo/$2 copy=$work/source/src/ordo/$2
  sed -i -z -E "$3" "$copy"
  if cmp -s "$original" "$copy"; then die "$1: the expression no longer matches $original"; fi
  if passes; then die "$1: the tests did not notice"; fi
  say "$1: caught; $(grep -m 1 '^replay' "$work/run.log" || echo 'the test crashed')"
  cp "$original" "$copy"
}

passes || die "the tests fail without any change; see $work/run.log"
mutate "a barrier removed" detail/kernels/sample_sort/tile_sort.hpp \
  's/(Entry\* entries\) const \{\s*)team_\.barrier\(\);(\s*\/\/ The places)/\1\2/'
mutate "a ballot cut to 32 bits" detail/kernels/segmented/classify.hpp \
  's/const uint64_t members =/const uint32_t members =/'
mutate "a tie-break reversed" detail/tile/merge_path.hpp \
  's/\(right_code < left_code\)/(right_code <= left_code)/'
