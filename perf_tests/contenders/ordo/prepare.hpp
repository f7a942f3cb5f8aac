#pragma once

#include "cases/contender.hpp"
#include "contenders/call.hpp"

namespace ordo_bench {

/// Each key type is instantiated in a file of its own, so that they compile in parallel.
template <class Key>
Call prepare_ordo(const Job& job, const OrdoSettings& settings);

// These take u32 keys, whose kernels are those of any 32-bit integer.
Call prepare_ordo_scatter(const Job& job, const OrdoSettings& settings);
Call prepare_ordo_segments(const Job& job, const OrdoSettings& settings);

}  // namespace ordo_bench
