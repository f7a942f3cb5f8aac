// The command line.
#pragma once

#include <string>
#include <vector>

#include "cases/case.hpp"

namespace ordo_bench {

extern const char* const usage;

/// Turns the arguments after the program's name into the cases to run, and reads the files that
/// they name. Those of Google Benchmark and Kokkos are passed over; any other unknown one throws.
std::vector<Suite> parse_options(const std::vector<std::string>& arguments);

}  // namespace ordo_bench
