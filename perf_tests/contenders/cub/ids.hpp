// CUB's radix sorts of ids, as sides of a race. Each sorts in double buffers of its own, which are
// filled from the inputs and copied to the outputs outside the timing.
#pragma once

#include "calls/race.hpp"

namespace ordo_bench::calls {

/// `out.keys` may be empty. If there are `bin_offsets`, a search for them is part of the call.
Side cub_sort_pairs(const Device& device, const Pairs& in, int bits, const Pairs& out,
                    const Ints& bin_offsets = {});

/// Sorts structs of (x, y, z) by all of their 96 bits.
Side cub_argsort_triples(const Device& device, const Ints& x, const Ints& y, const Ints& z,
                         const Ints& indices);

}  // namespace ordo_bench::calls
