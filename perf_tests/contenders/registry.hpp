// Which contenders this build has, which problems each takes, and how to make one ready.
#pragma once

#include <string>

#include "cases/contender.hpp"
#include "contenders/call.hpp"

namespace ordo_bench {

/// What this build lacks for the contender, or an empty string.
std::string missing_support(const Contender& contender);

/// Whether a rival is meant for such a problem at all. One that is not, and was only implied, is
/// left out without a word.
bool is_meant_for(const Contender& contender, const Problem& problem);

/// Why the contender is not run on the problem, or an empty string.
std::string reason_to_skip(const Contender& contender, const Problem& problem);

/// `job.work` must hold the input, and does not afterwards. May throw Skip.
Calls prepare(const Contender& contender, const Job& job);

}  // namespace ordo_bench
