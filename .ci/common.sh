# shellcheck shell=bash
# What the CI stages share.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
source "$root/scripts/debian.sh"
cd "$root" || exit

out=$root/build/ci
mkdir -p "$out"
export OMP_PROC_BIND=${OMP_PROC_BIND:-false}

need_packages() { install_packages "$@" || die "this stage needs the packages $*"; }

# skip WHAT: for a check whose tools cannot be had. The closing summary repeats it.
skip() {
  printf '\n!!!!!!!! SKIPPED %s !!!!!!!!\n\n' "$*" >&2
  echo "$*" >>"${ORDO_CI_SKIPS:-/dev/null}"
}

# The options stay in the cache of the folder that quickstart.sh builds in.
configure_quickstart() {
  need_packages gfortran
  scripts/configure.sh build/quickstart -DORDO_WARNINGS_AS_ERRORS=ON -DORDO_BUILD_FORTRAN=ON \
    -DCMAKE_PROJECT_Ordo_INCLUDE="$root/.ci/less_optimised.cmake"
}

# project_files PATTERN...: the matching files that git tracks, or would.
project_files() {
  local file
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    if [[ -e $file ]]; then echo "$file"; fi
  done
}

# side_by_side FUNCTION...: runs them all, together if there is more than one job, and fails if any
# of them fails. They run in the background either way, where `set -e` still applies to them.
side_by_side() {
  local task pid pids=() status=0
  for task; do
    "$task" &
    if ((CMAKE_BUILD_PARALLEL_LEVEL > 1)); then pids+=($!); else wait $! || status=1; fi
  done
  for pid in "${pids[@]}"; do wait "$pid" || status=1; done
  return "$status"
}
