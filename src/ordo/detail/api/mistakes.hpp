// The mistakes in a call that the compiler can find, and a sentence for each.
//
// Checks return a Mistake and assert nothing. Only a call's first mistake is explained, and the
// call is then not compiled, so that the user sees one error.
#pragma once

#include <initializer_list>
#include <ordo/detail/util/isa.hpp>

namespace ordo::ORDO_DETAIL {

// clang-format off
enum class Mistake {
  none, first_argument, too_few, not_a_view, not_rows, not_an_array, mixed_ranks, rank_zero, layout,
  split_items, unreachable_view, const_output, not_movable, not_integers, other_type,
  unknown_option, repeated_option, unreachable_workspace, key_bits, projection, projected_type,
  no_order, comparator, function_pointer, long_double, range, count, not_top_rows, queries, combine,
  into, cell
};
// clang-format on

constexpr Mistake unless(bool holds, Mistake mistake) { return holds ? Mistake::none : mistake; }

constexpr Mistake first_of(std::initializer_list<Mistake> mistakes) {
  for (const Mistake mistake : mistakes) {
    if (mistake != Mistake::none) return mistake;
  }
  return Mistake::none;
}

// The types make each bad call an error of its own, and put the call into the compiler's message.
template <Mistake Found, class... CallAndArguments>
ORDO_ANYWHERE void explain() {
  using M = Mistake;
  static_assert(
      Found != M::first_argument,
      "ordo: the first argument must be an execution space instance or a Kokkos::View of keys");
  static_assert(Found != M::too_few,
                "ordo: the call has too few Views; its documentation lists those that it takes");
  static_assert(Found != M::not_a_view, "ordo: keys, values and indices must be Kokkos::Views");
  static_assert(Found != M::not_rows, "ordo: the calls on rows take Views of rank 2 or more");
  static_assert(Found != M::not_an_array,
                "ordo: the calls on arrays and segments take Views of rank 1, unless an array call "
                "has an Axis");
  static_assert(Found != M::mixed_ranks, "ordo: the Views of a call must have one rank");
  static_assert(Found != M::rank_zero, "ordo: the call takes Views of rank 1 or more");
  static_assert(Found != M::layout,
                "ordo: a View's layout must be LayoutRight, LayoutLeft or LayoutStride");
  static_assert(Found != M::split_items,
                "ordo: with this Kokkos, a View of Kokkos::Array must be LayoutRight");
  static_assert(Found != M::unreachable_view,
                "ordo: the execution space cannot reach a View's memory");
  static_assert(Found != M::const_output, "ordo: a View that the call writes must not be const");
  static_assert(Found != M::not_movable, "ordo: keys and values must be trivially copyable");
  static_assert(Found != M::not_integers,
                "ordo: indices, offsets and the keys of bins must be integers of up to 64 bits");
  static_assert(Found != M::other_type,
                "ordo: an output must have the same value type as the input that it copies");
  static_assert(Found != M::unknown_option,
                "ordo: unknown option for this call; its documentation lists those that it takes");
  static_assert(Found != M::repeated_option, "ordo: a call takes at most one option of each kind");
  static_assert(Found != M::unreachable_workspace,
                "ordo: the execution space cannot reach the Workspace's memory");
  static_assert(Found != M::key_bits, "ordo: KeyBits needs integer keys");
  static_assert(Found != M::projection, "ordo: a projection must be a function that takes a key");
  static_assert(Found != M::projected_type,
                "ordo: keys, and what a projection gives, must be trivially copyable");
  static_assert(Found != M::no_order,
                "ordo: without a comparator, what is compared must be a number, an enum, a type "
                "with an operator<, or a Kokkos::pair, Kokkos::Array or zip of those");
  static_assert(Found != M::comparator,
                "ordo: unknown option, or a comparator that is not a function of two keys");
  static_assert(Found != M::function_pointer,
                "ordo: a GPU cannot call a host's function pointer; give a lambda or a functor");
  static_assert(Found != M::long_double, "ordo: a GPU has no long double to compare or add");
  static_assert(Found != M::range, "ordo: a range is two integers, begin and end, and has no Axis");
  static_assert(Found != M::count,
                "ordo: count must be a View of one integer with rank 0, or an integer variable");
  static_assert(Found != M::not_top_rows,
                "ordo: the outputs of top_k_segments have rank 2, with a row for each segment");
  static_assert(Found != M::queries,
                "ordo: a query must have the type that is compared: the key's, or what the "
                "projection gives");
  static_assert(Found != M::combine,
                "ordo: values must convert to the type of the sums, and two sums must add up, or "
                "ordo::combine, to a third");
  static_assert(Found != M::into,
                "ordo: into is for a call that sorts Views in place, and takes an output for the "
                "keys and one for any values");
  static_assert(Found != M::cell,
                "ordo: the projection of bin_by_key must take an item, or the row of a View of "
                "rank 2, and give an integer");
}

}  // namespace ordo::ORDO_DETAIL
