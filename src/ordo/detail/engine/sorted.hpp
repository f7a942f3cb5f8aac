// What the Methods of the calls that follow a sort share. Each is a template over an Ordering,
// which for plain numbers is a NumberOrdering.
#pragma once

#include <ordo/detail/engine/operands.hpp>
#include <ordo/detail/keys/number_ordering.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec>
NumberOrdering<Codec> bound_to(const Description& call, NumberOrdering<Codec> /*unbound*/) {
  const Array& keys = call.arrays[0];
  return {{{rows_of(keys)}}, Codec(keys.is_signed, call.direction == descending)};
}

// A KeyReader of the arrays in a role.
template <class Reader>
Reader reader_of(const Description& call, Role role) {
  Reader reader{};
  const Array* next = find(call, role);
  for (Strided& array : reader.arrays) array = rows_of(*next++);
  return reader;
}

// Each array in a role must be as long as the first in another.
inline void check_lengths(const Description& call, Role role, Role model) {
  for (const Array& array : call) {
    if (array.role == role) check_same_extents(call.name, array, *find(call, model));
  }
}

// The array, whose items are integers, must be able to hold the number of keys.
inline void check_holds_length(const Description& call, const Array& array) {
  const int64_t length = call.arrays[0].extents[0] + array.base;
  if (static_cast<uint64_t>(length) <= greatest_item(array)) return;
  refuse(call.name, "the type of " + name_of(array) + " holds up to " +
                        std::to_string(greatest_item(array)) +
                        ", but must hold the number of keys" +
                        (array.base == 0 ? ", " : " and 1 more, ") + std::to_string(length));
}

// The precompiled library has no integers of 8 or 16 bits.
template <class Ordering>
inline constexpr bool is_library_ordering = false;
template <class Codec>
inline constexpr bool is_library_ordering<NumberOrdering<Codec>> = sizeof(typename Codec::Bits) >=
                                                                       4 ||
                                                                   !Codec::is_exact;

template <Operation Which, bool IsInLibrary>
using SortedEntryIf = std::conditional_t<IsInLibrary, SortedEntry<Which>, void>;

}  // namespace ordo::ORDO_DETAIL
