// The suite plain, which races host calls against the code that a user would write.
#pragma once

#include <ostream>

#include "cases/options.hpp"

namespace ordo_bench::plain {

/// As run_suites.
bool run_suite(const RaceOptions& options, std::ostream& out, std::ostream* progress);

}  // namespace ordo_bench::plain
