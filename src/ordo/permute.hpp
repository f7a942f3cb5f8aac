// Reordering Views by indices. docs/around_a_sort.md has the method.
#pragma once

#include <ordo/detail/api/permute.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// permute([exec,] indices, views..., options...) sets new(i, ...) = old(indices(i), ...) in each
/// View, for each i below the length of `indices`. Later entries stay untouched.
///
/// - Views. Any number, of rank 1 to 8, any layout and any trivially copyable types. None may be
///   shorter than `indices`.
/// - Indices. Of any integer type, and below the length of the shortest View. They may repeat.
/// - Options. An IndexBase, a Workspace, and a Policy, of which only scratch_limit counts.
/// - Aliasing. No two arguments may share an element.
/// - Synchronisation. As for the sorts; without `exec`, the execution space of `indices` runs it.
/// - Errors. A bad index throws ordo::Error, before anything is written, in a blocking or host
///   call; an asynchronous device call aborts with a message.
inline constexpr detail::PermuteCall permute{};

/// gather([exec,] indices, in, out, options...) sets out(i, ...) = in(indices(i), ...) for each i
/// below the length of `indices`. Later entries of `out` stay untouched. It needs no workspace.
///
/// - Views. `in` and `out` are Views of any rank and layout, or zips of as many. Each output has
///   the value type and, but for the first, the extents of its input, which may be const.
/// - Indices. Of any integer type, and below the length of the shortest input. They may repeat.
/// - Aliasing. An output may share no element with any other argument.
/// - Options, synchronisation and errors are as for permute.
inline constexpr detail::GatherCall gather{};

/// invert_permutation([exec,] indices, inverse, options...) sets inverse(indices(i)) = i. After an
/// argsort, that is each key's place in the order. It needs no workspace.
///
/// - Views. Of rank 1, equal length and any integer types. They may share no element.
/// - Options and synchronisation are as for permute.
/// - Errors. An index that is out of range or repeats throws ordo::Error, before anything is
///   written, in a blocking or host call. An asynchronous device call aborts on the first kind; on
///   the second it leaves `inverse` unspecified.
inline constexpr detail::InvertCall invert_permutation{};

}  // namespace ORDO_ISA
}  // namespace ordo
