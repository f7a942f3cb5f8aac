#!/usr/bin/env bash
# Runs ./quickstart.sh test and demo, with warnings as errors.
set -euo pipefail
source "$(dirname "$0")/../common.sh"

# An emulated processor without AVX runs one of the tests.
need_packages qemu-user
configure_quickstart
CTEST_PARALLEL_LEVEL=$CMAKE_BUILD_PARALLEL_LEVEL ./quickstart.sh test
./quickstart.sh demo
