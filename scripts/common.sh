# shellcheck shell=bash
# Paths, messages and the job count, shared by quickstart.sh, scripts/ and .ci/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/build/deps
# shellcheck disable=SC2034 # read by the scripts that source this one
debian_kokkos=$deps/kokkos-3.4

say() { printf 'ordo: %s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# logged FILE COMMAND...: runs COMMAND quietly, and shows the end of its output if it fails.
logged() {
  local log=$1
  shift
  "$@" >"$log" 2>&1 && return
  tail -n 40 "$log" >&2
  die "'$*' failed; its output is in $log"
}

# One job for each core, but at most one for each 2 GiB, which a file of kernels can take.
default_jobs() {
  local cores memory_jobs
  cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  memory_jobs=$(awk '/^MemTotal:/ { print int($2 / 2^21) }' /proc/meminfo 2>/dev/null || true)
  memory_jobs=${memory_jobs:-$cores}
  echo $((memory_jobs < 1 ? 1 : memory_jobs < cores ? memory_jobs : cores))
}

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(default_jobs)}
