// Sorting the ragged segments of a rank-1 View, as in the CSR format. Segment i is
// keys(offsets(i)) to keys(offsets(i + 1) - 1).
//
// Each call does to a segment what its namesake in rows.hpp does to a row, with the same options,
// order, stability, aliasing and synchronisation. Indices count from the start of their segment.
//
// Offsets are integers of any type, and may be const or empty. They need not start at 0 or end at
// the last key; items outside them stay untouched. They are read on the device, so a captured graph
// replays on new ones. Offsets that fall or leave the keys throw ordo::Error, before anything is
// written, in a blocking or host call; an asynchronous device call aborts with a message.
#pragma once

#include <ordo/detail/api/segments.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// sort_segments([exec,] offsets, keys, options...)
inline constexpr detail::SortSegments sort_segments{};

/// sort_segments_by_key([exec,] offsets, keys, values, options...). Values may have a higher rank,
/// as for sort_by_key.
inline constexpr detail::SortSegmentsByKey sort_segments_by_key{};

/// argsort_segments([exec,] offsets, keys, indices, options...)
inline constexpr detail::SegmentIndices<false> argsort_segments{};

/// sort_segments_with_indices([exec,] offsets, keys, indices, options...)
inline constexpr detail::SegmentIndices<true> sort_segments_with_indices{};

}  // namespace ORDO_ISA
}  // namespace ordo
