// Grouping items by cell. docs/around_a_sort.md has the method.
#pragma once

#include <ordo/detail/api/bins.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// bin_by_key([exec,] keys, indices, bin_offsets, options...) lists the items of each bin: those
/// whose key is b are indices(j) for bin_offsets(b) <= j < bin_offsets(b + 1), in their input
/// order.
///
/// - Views. All have rank 1 and integer types. The keys are untouched and may be const.
///   `bin_offsets` has one more entry than there are bins, and must be able to hold the key count.
/// - Options. A Policy, an IndexBase and a Workspace. With ordo::by, `keys` holds items of any
/// type,
///   or has rank 2 and a row for each item, and the projection gives each item's bin.
/// - Aliasing and synchronisation. As for argsort.
/// - Errors. A key outside the bins throws ordo::Error, before anything is written, in a blocking
///   or host call; an asynchronous device call aborts with a message.
inline constexpr detail::BinCall bin_by_key{};

}  // namespace ORDO_ISA
}  // namespace ordo
