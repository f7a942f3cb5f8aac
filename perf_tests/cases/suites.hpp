// The named suites.
#pragma once

#include <string>
#include <vector>

#include "cases/case.hpp"

namespace ordo_bench {

/// Builds the suites of a comma-separated list of names, of which "gpu" and "host" stand for all of
/// a kind.
std::vector<Suite> make_suites(const std::string& list);

}  // namespace ordo_bench
