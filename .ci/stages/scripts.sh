#!/usr/bin/env bash
# Checks shell with shellcheck, and Python with flake8 and mypy.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

need_packages git shellcheck
status=0
mapfile -t shell_files < <(project_files '*.sh' .ci/run)
shellcheck --external-sources --source-path=SCRIPTDIR "${shell_files[@]}" || status=1

mapfile -t python_files < <(project_files '*.py')
if ((${#python_files[@]})); then
  need_packages flake8 mypy
  flake8 --max-line-length 100 "${python_files[@]}" || status=1
  mapfile -t sources < <(printf '%s\n' "${python_files[@]}" | grep -v '_test\.py$')
  mypy --strict --ignore-missing-imports --cache-dir "$out/mypy" "${sources[@]}" || status=1
fi
exit "$status"
