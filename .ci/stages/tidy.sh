#!/usr/bin/env bash
# Checks every C and C++ file of the host build, and the headers it includes, with clang-tidy.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

# Older releases also search system headers, which takes twice as long.
need_packages git jq gfortran clang-tidy-22
scripts/build_kokkos.sh
export Kokkos_ROOT=$debian_kokkos
scripts/configure.sh "$out/tidy" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DORDO_BUILD_TESTS=ON \
  -DORDO_BUILD_BENCHMARKS=ON -DORDO_BUILD_EXAMPLES=ON -DORDO_ENABLE_MPI=ON \
  -DORDO_BUILD_FORTRAN=ON
# All is installed now, so the rest can run beside a stage that installs more.
[[ ${1:-} != prepare ]] || exit 0
logged "$out/tidy/sample_calls.log" cmake -S .ci/sample_calls -B "$out/tidy/sample_calls" \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

# One command for each file, since clang-tidy would otherwise repeat a file for each of its targets.
# Files that test a static_assert are meant not to compile. One of the library's generated files
# stands for all. The outside projects borrow the command of the sample calls.
mkdir -p "$out/tidy/commands"
commands=$out/tidy/commands/compile_commands.json
jq -s --arg build "$root/build/" 'add | unique_by(.file)
  | map(select(.file | endswith("u32_-1.cpp") or (startswith($build) or test("compile_fail|f90$") | not)))
  | map(.command |= sub(" -fno-gnu-unique"; ""))
  | . + map(select(.file | endswith("sample_calls.cpp")) | ("user", "kernels_user", "precompiled_user") as $name
      | map_values(sub("sample_calls/sample_calls.cpp"; "\($name)/\($name).cpp")))' \
  "$out/tidy/compile_commands.json" "$out/tidy/sample_calls/compile_commands.json" >"$commands"
jq -r --arg root "$root/" '.[].file | ltrimstr($root)' "$commands" | sort >"$out/tidy/files"
[[ -s $out/tidy/files ]] || die "found no C++ files"

project_files '*.cpp' | sort | comm -23 - "$out/tidy/files" |
  sed 's/^/ordo: not compiled for the host, so not checked: /'
# It borrows g++'s omp.h, since installing clang's would remove that of any other clang.
xargs -d '\n' -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" \
  clang-tidy-22 --quiet -p "${commands%/*}" --extra-arg=-fno-caret-diagnostics \
  --extra-arg="-idirafter$(g++ -print-file-name=include)" <"$out/tidy/files" ||
  die "clang-tidy found the faults above"
say "$(wc -l <"$out/tidy/files") files are tidy"
