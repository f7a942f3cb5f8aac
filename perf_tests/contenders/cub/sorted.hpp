// CUB's and Thrust's calls on sorted keys, as sides of a race. A `count` has one item.
#pragma once

#include "calls/race.hpp"

namespace ordo_bench::calls {

/// Also writes each run's key, to an array of its own.
Side cub_run_lengths(const Device& device, const Ints& keys, const Ints& lengths,
                     const Ints& count);
Side cub_unique(const Device& device, const Ints& keys, const Ints& out, const Ints& count);
Side cub_reduce_by_key(const Device& device, const Ints& keys, const Floats& values,
                       const Ints& out, const Floats& sums, const Ints& count);
Side cub_merge(const Device& device, const Ints& a, const Ints& b, const Ints& out);
Side cub_merge_by_key(const Device& device, const Pairs& a, const Pairs& b, const Pairs& out);
Side thrust_lower_bound(const Device& device, const Ints& keys, const Ints& queries,
                        const Ints& positions);

}  // namespace ordo_bench::calls
