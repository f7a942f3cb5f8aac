#!/usr/bin/env bash
# Checks all C and C++ with clang-format.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

need_packages git clang-format-14
project_files '*.cpp' '*.hpp' '*.c' '*.h' '*.cu' '*.cuh' >"$out/format_files"
[[ -s $out/format_files ]] || die "found no C++ files"
xargs -d '\n' clang-format-14 --dry-run --Werror <"$out/format_files" ||
  die "run clang-format-14 -i on the files above"
say "$(wc -l <"$out/format_files") files are formatted"
