// Sorting each row of a rank-2 View. Row i is view(i, :), whatever the layout.
//
// Every call is f([exec,] views..., options...), with the options of options.hpp, ordo::into, a
// comparator and a Workspace, in any order. Views of higher rank are sorted along an Axis, and keys
// and values may be a zip; see docs/orders.md. For all of them:
//
// - Order. Without a comparator, keys are numbers, enums or tuples of them. NaNs come last in both
//   directions, and -0.0 equals +0.0. No key's bits change.
// - Stability. Equal keys keep their input order, in both directions. The result is the same on
//   every back end and under every policy.
// - Aliasing. No two arguments may share an element; interleaved columns of one View are fine.
// - Synchronisation. With `exec`, the work is queued on that instance and the call returns at once,
//   unless a workspace must grow. Without it, the keys' execution space runs the call, which fences
//   before and after.
// - Errors. A wrong type is a static_assert. Anything else throws ordo::Error before any data is
//   touched.
#pragma once

#include <ordo/detail/api/rows.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// sort_rows([exec,] keys, options...) sorts each row in place. With nothing to tell equal floats
/// apart by, it puts -0.0 before +0.0 (after, descending), and NaNs in one fixed order of their
/// bits.
inline constexpr detail::SortKeys<2> sort_rows{};

/// sort_rows_by_key([exec,] keys, values, options...) sorts each row of keys in place, and moves
/// each value with its key. Values are of any trivially copyable type.
inline constexpr detail::SortByKey<2> sort_rows_by_key{};

/// argsort_rows([exec,] keys, indices, options...) sets indices(i, j) to the column of row i's j-th
/// key in order. The keys are untouched and may be const. Indices are of any integer type that can
/// hold the last column.
inline constexpr detail::SortIndices<2, false> argsort_rows{};

/// sort_rows_with_indices([exec,] keys, indices, options...) does as argsort_rows, and also sorts
/// the keys in place.
inline constexpr detail::SortIndices<2, true> sort_rows_with_indices{};

}  // namespace ORDO_ISA
}  // namespace ordo
