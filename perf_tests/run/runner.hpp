// Runs suites under Google Benchmark: one benchmark for each contender of each case.
#pragma once

#include <ostream>
#include <vector>

#include "cases/case.hpp"
#include "device/device.hpp"

namespace ordo_bench {

/// Prints the tables to `out`. Returns whether every call succeeded with the right output.
bool run_suites(Device& device, const std::vector<Suite>& suites, std::ostream& out);

}  // namespace ordo_bench
