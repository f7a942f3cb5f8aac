// Runs of equal keys: where they start, their keys, and the sums of their values.
//
// - Runs. A run is a stretch of equal neighbours, so the keys need not be sorted. Two keys are
//   equal if neither precedes the other: all NaNs are, and so are -0.0 and +0.0.
// - Keys are a View of rank 1 or a zip, of any type that ordo::sort takes.
// - Options. A direction, a comparator, ordo::by, an IndexBase and a Workspace, in any order.
// - Count. It is a View of one integer with rank 0, so that nothing is read back. Given an integer
//   variable in its place, the call waits for its instance and cannot be captured.
// - Outputs may be shorter than the keys, and their entries from the count on stay untouched. One
//   that proves too short makes a blocking or host call throw ordo::Error before anything is
//   written; an asynchronous device call aborts with a message.
#pragma once

#include <ordo/detail/api/runs.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// find_runs([exec,] keys, offsets, count, options...) sets offsets(r) to where run r starts, and
/// all later entries to the number of keys. It needs at least one entry more than there are runs,
/// and then serves a call on segments as it is.
inline constexpr detail::FindRunsCall find_runs{};

/// unique([exec,] keys, out, count, options...) copies the first key of each run.
/// unique([exec,] keys, count, options...) moves them to the front of `keys`.
inline constexpr detail::UniqueCall unique{};

/// reduce_by_key([exec,] keys, values, unique_keys, sums, count, options...) writes each run's
/// first key and the sum of its values, which are converted to the type of `sums`. The option
/// ordo::combine(operation) replaces addition. Up to 64 values are summed from left to right, and
/// more in blocks, alike on every back end.
inline constexpr detail::ReduceByKeyCall reduce_by_key{};

/// unique_segments([exec,] offsets, keys, new_offsets, out, options...) is `unique` within each
/// segment. The results lie end to end in `out`, from 0, and `new_offsets` marks them out.
inline constexpr detail::UniqueSegmentsCall unique_segments{};

}  // namespace ORDO_ISA
}  // namespace ordo
