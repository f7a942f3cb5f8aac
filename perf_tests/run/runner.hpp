// Runs suites under Google Benchmark: one benchmark for each contender of each case.
#pragma once

#include <ostream>
#include <vector>

#include "cases/case.hpp"
#include "device/device.hpp"

namespace ordo_bench {

/// Prints the tables to `out`, and the name of each benchmark to `progress` if there is one.
/// Returns whether every call succeeded with the right output.
bool run_suites(Device& device, const std::vector<Suite>& suites, std::ostream& out,
                std::ostream* progress);

/// Runs the registered benchmarks without Google Benchmark's own table. Throws if there are none.
void run_registered();

}  // namespace ordo_bench
