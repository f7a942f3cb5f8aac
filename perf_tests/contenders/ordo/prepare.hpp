#pragma once

#include "cases/contender.hpp"
#include "contenders/call.hpp"

namespace ordo_bench {

/// Each key type is instantiated in a file of its own, so that they compile in parallel.
template <class Key>
Call prepare_ordo(const Job& job, const OrdoSettings& settings);

/// For f32 and u32 keys. It shares a file, and so its kernels, with their argsort.
template <class Key>
Call prepare_ordo_top_k(const Job& job, const OrdoSettings& settings);

// These sort f32 keys without values: one array, and contiguous rows.
Call prepare_ordo_comparator(const Job& job, const OrdoSettings& settings);
Calls prepare_ordo_team(const Job& job, const OrdoSettings& settings);

// These take u32 keys, whose kernels are those of any 32-bit integer.
Call prepare_ordo_scatter(const Job& job, const OrdoSettings& settings);
Call prepare_ordo_bins(const Job& job, const OrdoSettings& settings);
Call prepare_ordo_segments(const Job& job, const OrdoSettings& settings);

}  // namespace ordo_bench
