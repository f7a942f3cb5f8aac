// Holds the Views of a call against its parameters, and erases their types.
#pragma once

#include <ordo/detail/api/mistakes.hpp>
#include <ordo/detail/backend/fence.hpp>
#include <ordo/detail/keys/ordering.hpp>
#include <ordo/detail/keys/payload.hpp>
#include <ordo/detail/layout/array.hpp>
#include <ordo/detail/layout/value.hpp>
#include <ordo/detail/layout/zipped.hpp>

namespace ordo::ORDO_DETAIL {

// What a parameter accepts: a View of integers, a View of anything that moves as plain bytes, or
// also a zip of those.
enum class Accepts { integers, view, zip };

inline constexpr int rank_of_call = -1;
inline constexpr int any_rank = -2;        // but 0
inline constexpr int rank_of_slices = -3;  // any_rank, unless the call has an Axis

struct Parameter {
  const char* name;
  Role role;
  Access access;
  Accepts accepts;
  int rank = rank_of_call;
};

template <class Type>
struct Tag {};

template <class Item>
inline constexpr bool is_kokkos_array = false;
template <class Part, size_t Count>
inline constexpr bool is_kokkos_array<Kokkos::Array<Part, Count>> = true;

// `wrong_rank` is the mistake if the View does not have `rank`.
template <class Space, class View>
constexpr Mistake mistake_in_views(Tag<View> /*type*/, [[maybe_unused]] const Parameter& parameter,
                                   [[maybe_unused]] int rank, [[maybe_unused]] Mistake wrong_rank) {
  if constexpr (Kokkos::is_view<View>::value) {
    using Item = typename View::non_const_value_type;
    using Layout = typename View::array_layout;
    constexpr int own_rank = static_cast<int>(View::rank);
    constexpr bool is_right = std::is_same_v<Layout, Kokkos::LayoutRight>;
    // In its other layouts, older Kokkos stores the parts of a Kokkos::Array apart.
    constexpr bool splits_items =
        is_kokkos_array<Item> && !std::is_reference_v<typename View::reference_type> && !is_right;
    return first_of(
        {unless(parameter.rank != rank_of_call || own_rank == rank, wrong_rank),
         unless(parameter.rank < 0 || own_rank == parameter.rank,
                parameter.rank == 0 ? Mistake::count : Mistake::not_top_rows),
         unless(own_rank > 0 || parameter.rank == 0, Mistake::rank_zero),
         unless(is_right || std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                    std::is_same_v<Layout, Kokkos::LayoutStride>,
                Mistake::layout),
         unless(!splits_items, Mistake::split_items),
         unless(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                Mistake::unreachable_view),
         unless(parameter.access == Access::read || !std::is_const_v<typename View::value_type>,
                Mistake::const_output),
         unless(parameter.accepts != Accepts::integers || is_index<Item>, Mistake::not_integers),
         unless(is_value<Item>, Mistake::not_movable),
         unless(is_host_space<Space> || !std::is_same_v<Item, long double> ||
                    (parameter.role != Role::keys && parameter.role != Role::out_values),
                Mistake::long_double)});
  } else {
    if (parameter.role == Role::count) return unless(is_index<View>, Mistake::count);
    return Mistake::not_a_view;
  }
}

template <class Space, class... Views>
constexpr Mistake mistake_in_views(Tag<Zip<Views...>> /*type*/, const Parameter& parameter,
                                   [[maybe_unused]] int rank, [[maybe_unused]] Mistake wrong_rank) {
  return first_of({unless(parameter.accepts == Accepts::zip, Mistake::not_a_view),
                   mistake_in_views<Space>(Tag<Views>{}, parameter, rank, wrong_rank)...});
}

// The KeyReader for the items of a View or a zip. Two are equal if their items are.
template <class View>
struct ReaderFor {
  using type = KeyReader<false, typename View::non_const_value_type>;
};
template <class... Views>
struct ReaderFor<Zip<Views...>> {
  using type = KeyReader<true, typename Views::non_const_value_type...>;
};

template <class Input, class Output>
inline constexpr Mistake mistake_in_copy =
    unless(std::is_same_v<typename ReaderFor<Input>::type, typename ReaderFor<Output>::type>,
           Mistake::other_type);

// The Array of one item.
template <class Item>
Array array_at(const void* data, const Parameter& parameter, int part = -1) {
  // Only the arrays that a call may write are ever stored through.
  return {parameter.name,
          part,
          parameter.role,
          parameter.access,
          static_cast<char*>(const_cast<void*>(data)),
          sizeof(Item),
          value_word_bytes<ValuesOf<Item>>,
          is_signed_key<Item>,
          1,
          {1},
          {sizeof(Item)},
          infinity_of<Item>};
}

template <class View>
Array array_of(const View& view, const Parameter& parameter, int part = -1) {
  Array array = array_at<typename View::non_const_value_type>(view.data(), parameter, part);
  if constexpr (static_cast<int>(View::rank) > 0) {
    array.rank = static_cast<int>(View::rank);
    for (int d = 0; d < array.rank; ++d) {
      array.extents[d] = static_cast<int64_t>(view.extent(d));
      array.strides[d] = static_cast<int64_t>(view.stride(d)) * array.width;
    }
  }
  return array;
}

}  // namespace ordo::ORDO_DETAIL
