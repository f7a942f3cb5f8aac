// Sorts and searches by one thread, on the host or inside any kernel. docs/in_a_kernel.md has the
// methods.
//
// - Keys are a View of rank 1, a Kokkos::Array, or a pointer and a length.
// - Options are a direction, a comparator and ordo::by, in any order. The order and the stability
//   are those of ordo::sort.
// - No call allocates or recurses. A sort of more than 16 keys may take 1 KiB of stack on a GPU,
//   and 4 KiB on the host, or two items if that is more.
//
// These are function templates, and take options by value, because device code cannot refer to a
// host's constexpr objects.
#pragma once

#include <ordo/detail/api/serial.hpp>

namespace ordo {
inline namespace ORDO_ISA {
namespace serial {

/// Sorts in place, in O(n log^2 n) steps at most. A small Kokkos::Array stays in registers.
template <class Keys, class... Options, class = detail::UnlessPointer<Keys>>
KOKKOS_FORCEINLINE_FUNCTION void sort(Keys&& keys, Options... options) {
  detail::sort_by_thread<detail::fixed_length<std::decay_t<Keys>>>(detail::serial_array(keys),
                                                                   detail::NoValues{}, options...);
}

template <class Key, class... Options>
KOKKOS_FORCEINLINE_FUNCTION void sort(Key* keys, std::size_t length, Options... options) {
  detail::sort_by_thread<0>(detail::serial_array(keys, length), detail::NoValues{}, options...);
}

/// The same, and each value moves with its key. Aborts with a message if their lengths differ.
template <class Keys, class Values, class... Options, class = detail::UnlessPointer<Keys>>
KOKKOS_FORCEINLINE_FUNCTION void sort_by_key(Keys&& keys, Values&& values, Options... options) {
  detail::sort_by_thread<detail::fixed_length<std::decay_t<Keys>>>(
      detail::serial_array(keys), detail::serial_array(values), options...);
}

template <class Key, class Value, class... Options>
KOKKOS_FORCEINLINE_FUNCTION void sort_by_key(Key* keys, Value* values, std::size_t length,
                                             Options... options) {
  detail::sort_by_thread<0>(detail::serial_array(keys, length),
                            detail::serial_array(values, length), options...);
}

/// Puts at place n the key that `sort` would. No later key precedes it, and no earlier one follows
/// it. It does nothing if n is the length, and aborts with a message if n is greater.
template <class Keys, class... Options, class = detail::UnlessPointer<Keys>>
KOKKOS_INLINE_FUNCTION void nth_element(Keys&& keys, std::size_t n, Options... options) {
  detail::select_by_thread(detail::serial_array(keys), n, options...);
}

template <class Key, class... Options>
KOKKOS_INLINE_FUNCTION void nth_element(Key* keys, std::size_t length, std::size_t n,
                                        Options... options) {
  detail::select_by_thread(detail::serial_array(keys, length), n, options...);
}

/// How many of the sorted keys precede the query. With ordo::by, the query is a projected value.
template <class Keys, class Query, class... Options, class = detail::UnlessPointer<Keys>>
KOKKOS_FORCEINLINE_FUNCTION std::size_t lower_bound(const Keys& sorted, const Query& query,
                                                    Options... options) {
  return detail::search_by_thread<false>(detail::serial_array(sorted), query, options...);
}

template <class Key, class Query, class... Options>
KOKKOS_FORCEINLINE_FUNCTION std::size_t lower_bound(Key* sorted, std::size_t length,
                                                    const Query& query, Options... options) {
  return detail::search_by_thread<false>(detail::serial_array(sorted, length), query, options...);
}

/// How many of the sorted keys do not follow the query.
template <class Keys, class Query, class... Options, class = detail::UnlessPointer<Keys>>
KOKKOS_FORCEINLINE_FUNCTION std::size_t upper_bound(const Keys& sorted, const Query& query,
                                                    Options... options) {
  return detail::search_by_thread<true>(detail::serial_array(sorted), query, options...);
}

template <class Key, class Query, class... Options>
KOKKOS_FORCEINLINE_FUNCTION std::size_t upper_bound(Key* sorted, std::size_t length,
                                                    const Query& query, Options... options) {
  return detail::search_by_thread<true>(detail::serial_array(sorted, length), query, options...);
}

}  // namespace serial
}  // namespace ORDO_ISA
}  // namespace ordo
