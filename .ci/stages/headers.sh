#!/usr/bin/env bash
# Checks the direction of includes. Compiles each header alone, all together, and the docs' samples.
set -euo pipefail
source "$(dirname "$0")/../common.sh"
source .ci/doc_samples/extract.sh
source .ci/gpu_compile.sh

need_packages git libopenmpi-dev openmpi-bin python3 clang-19
.ci/layers.py
scripts/build_kokkos.sh
work=$out/headers
mkdir -p "$work"
read -ra mpi < <(mpicxx --showme:incdirs)
compile=(g++ -std=c++17 -fopenmp -Wall -Wextra -Wshadow -Werror -I "$root/src"
  -isystem "$debian_kokkos/include" "${mpi[@]/#/-isystem}")

# Kokkos's header is precompiled. It is given only to the headers that include it themselves.
echo '#include <Kokkos_Core.hpp>' >"$work/kokkos.hpp"
"${compile[@]}" -x c++-header "$work/kokkos.hpp" -o "$work/kokkos.hpp.gch"

# alone HEADER...
alone() {
  local header first
  for header; do
    first=()
    if [[ $(g++ -x c++ -M -MG -nostdinc -w -I "$root/src" "$header") == *Kokkos_Core.hpp* ]]; then
      first=(-include "$work/kokkos.hpp")
    fi
    echo "#include <${header#src/}>" | "${compile[@]}" "${first[@]}" -x c++ -fsyntax-only - ||
      die "$header does not compile alone"
  done
  say "$# headers compile alone"
}

mapfile -t headers < <(project_files 'src/ordo/*.hpp')
# A header that is another's first include is compiled alone with that one.
mapfile -t outermost < <(printf '%s\n' "${headers[@]}" |
  grep -vxFf <(grep -h -m 1 -E '^# *(include|if|define)' "${headers[@]}" |
    sed -n 's|^#include <\(ordo/.*\)>$|src/\1|p'))
half=$((${#outermost[@]} / 2))
first_half() { alone "${outermost[@]:0:half}"; }
second_half() { alone "${outermost[@]:half}"; }

together() {
  printf '#include <%s>\n' "${headers[@]#src/}" | "${compile[@]}" -x c++ -fsyntax-only - ||
    die "the headers do not compile together"
}

samples() {
  write_doc_samples host >"$work/samples.cpp"
  "${compile[@]}" -Wno-shadow -Wno-unused -fsyntax-only "$work/samples.cpp"
  say "$(grep -c '^void sample' "$work/samples.cpp") code samples compile"
}

# Ordo has no back end for OpenMPTarget. Clang borrows g++'s omp.h, less an attribute that it lacks.
other_space() {
  local overlay=$work/other_space
  write_overlay "$debian_kokkos/include" OPENMPTARGET "$overlay"
  clang++-19 -std=c++17 -fopenmp -fsyntax-only -w -I "$root/src" -isystem "$overlay" \
    -isystem "$debian_kokkos/include" -idirafter "$(g++ -print-file-name=include)" \
    '-D__malloc__(function)=__malloc__' -x c++ - <<'END'
#include <ordo/ordo.hpp>
static_assert(!ordo::detail::is_host_space<Kokkos::DefaultExecutionSpace>);
void sort(const Kokkos::View<float**, Kokkos::HostSpace>& keys) { ordo::sort_rows(keys); }
END
  say "a sort of a host View compiles beside a device that has no back end"
}

# The unit tests check this of g++ alone, and clang names its symbols otherwise.
clang_symbols() {
  clang++-19 -std=c++17 -msse4.2 -DORDO_WITHOUT_KOKKOS=1 -DORDO_INSTRUCTION_SET=base -I "$root/src" \
    -c src/precompiled/host_kernels.cpp -o "$work/clang.o"
  nm --defined-only "$work/clang.o" | grep -E ' W _ZNK?4ordo' >"$work/clang.symbols"
  if grep -m 5 -vE 'isa_9wabcdf|run_host_entry_with' "$work/clang.symbols"; then
    die "under clang, the names above do not depend on the instruction set"
  fi
}

side_by_side first_half second_half together samples other_space clang_symbols
