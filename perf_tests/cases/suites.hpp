// The named suites.
#pragma once

#include <string>
#include <vector>

#include "cases/case.hpp"

namespace ordo_bench {

/// Builds the suites of a comma-separated list of names. "gpu", "host" and "full" stand for
/// several.
std::vector<Suite> make_suites(const std::string& list, unsigned seed);

}  // namespace ordo_bench
