// Finds where plans change by asking for plans, so that tests follow the tuning.
#pragma once

#include "support/backend.hpp"

namespace ordo::test {

enum class Changes {
  of_path,   // the algorithm, the launches, or whether the call is accepted
  of_shape,  // those, and the team size and the keys of a lane
};

// The accepted lengths up to `longest` on either side of each change, rising. 1 and the longest
// accepted length are always among them.
std::vector<int64_t> lengths_at_thresholds(Backend& backend, const Signature& signature,
                                           int64_t rows, const Policy& policy, int64_t longest,
                                           Changes changes);

// One signature for each set of kernels that the backend has.
std::vector<Signature> distinct_signatures(const Backend& backend, Form form = Form::rows);

}  // namespace ordo::test
