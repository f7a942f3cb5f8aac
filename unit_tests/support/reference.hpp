// The promised order, by std::stable_sort on the keys' values. It shares no code with Ordo.
#pragma once

#include <ordo/options.hpp>

#include "support/keys.hpp"

namespace ordo::test {

using Order = std::vector<int64_t>;

// For each place of each row, the column of the key that belongs there.
Order reference_order(const Signature& signature, const Keys& keys, int64_t length,
                      Direction direction);

}  // namespace ordo::test
