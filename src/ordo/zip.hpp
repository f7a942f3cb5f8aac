// Several Views that a call treats as one, and Views for its result.
#pragma once

#include <ordo/detail/keys/tuple.hpp>
#include <ordo/detail/layout/zipped.hpp>

namespace ordo {
inline namespace ORDO_ISA {

/// Views of equal extents, as the keys or the values of a sort. As keys they are compared in turn,
/// and a comparator or projection is given an ordo::Tuple of their items.
template <class First, class... Rest>
detail::Zip<First, Rest...> zip(const First& first, const Rest&... rest) {
  return {{first, rest...}};
}

/// For a call that sorts keys in place: it writes them here instead, and leaves its input, which
/// may be const, untouched. The output has the input's extents and value type, any layout, and no
/// element in common with another argument. Items outside the segments are not written.
template <class Keys>
detail::Into<Keys> into(const Keys& keys) {
  return {keys, {}};
}

/// The same for a sort by key.
template <class Keys, class Values>
detail::Into<Keys, Values> into(const Keys& keys, const Values& values) {
  return {keys, values};
}

}  // namespace ORDO_ISA
}  // namespace ordo
