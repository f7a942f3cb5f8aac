// Sorting one rank-1 View. Each call does to it what its namesake in rows.hpp does to a row, with
// the same options, order, stability, aliasing, synchronisation and errors.
#pragma once

#include <ordo/detail/api/rows.hpp>
#include <ordo/detail/api/scatter.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// sort([exec,] keys, options...)
/// sort([exec,] keys, begin, end, options...) sorts only the keys from `begin` to before `end`.
///
/// `keys` may also be a Kokkos::DynamicView.
inline constexpr detail::SortKeys<1> sort{};

/// sort_by_key([exec,] keys, values, options...). Values may have a higher rank: values(i, ...)
/// then follows keys(i).
inline constexpr detail::SortByKey<1> sort_by_key{};

/// argsort([exec,] keys, indices, options...)
inline constexpr detail::SortIndices<1, false> argsort{};

/// sort_with_indices([exec,] keys, indices, options...)
inline constexpr detail::SortIndices<1, true> sort_with_indices{};

/// scatter([exec,] indices, updates, out, options...) sets out(indices(i)) = updates(i). Where an
/// index repeats, the last update wins, on every back end. `out` may share no element with the
/// others. An index outside `out` throws ordo::Error, before anything is written, in a blocking or
/// host call; an asynchronous device call aborts with a message.
inline constexpr detail::ScatterCall scatter{};

}  // namespace ORDO_ISA
}  // namespace ordo
