// The first k keys of each row's order, and their columns. Row i is view(i, :), whatever the
// layout.
//
// The calls on rows and arrays are f([exec,] keys, top_keys, top_indices, options...), with a
// direction, a Policy, an IndexBase and a Workspace as options, in any order. k is the length of
// the outputs' rows, from 0 to that of the keys'. The keys are untouched and may be const.
//
// - Order. The default is descending, so the greatest come first. NaNs come last in both
//   directions, and -0.0 equals +0.0. No key's bits change.
// - Stability. The result is the first k of the stable order: of equal keys, the earliest are
//   chosen, and come first. It is the same on every back end and under every policy.
// - Aliasing, synchronisation and errors are as in rows.hpp.
#pragma once

#include <ordo/detail/api/top_k.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// top_k_rows([exec,] keys, top_keys, top_indices, options...) sets top_keys(i, j) to row i's j-th
/// key in order, and top_indices(i, j) to its column. Indices are of any integer type that can hold
/// the last column of the keys.
inline constexpr detail::TopK<2> top_k_rows{};

/// top_k([exec,] keys, top_keys, top_indices, options...) does the same for Views of rank 1.
inline constexpr detail::TopK<1> top_k{};

/// top_k_segments([exec,] offsets, keys, top_keys, top_indices, options...) does the same for the
/// segments of one View of rank 1. The outputs have a row for each segment, and any k. Past the end
/// of a short segment, top_keys is untouched and top_indices is -1, or for an unsigned type has all
/// bits set.
inline constexpr detail::TopKSegments top_k_segments{};

}  // namespace ORDO_ISA
}  // namespace ordo
