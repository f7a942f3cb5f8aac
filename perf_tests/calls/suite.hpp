// The suite calls, which races the GPU calls that a Problem cannot describe against their rivals.
#pragma once

#include <ostream>

#include "cases/options.hpp"
#include "device/device.hpp"

namespace ordo_bench::calls {

/// As run_suites. Defined if CMake set ORDO_BENCH_HAS_CALLS.
bool run_suite(Device& device, const RaceOptions& options, std::ostream& out,
               std::ostream* progress);

}  // namespace ordo_bench::calls
