// Checks the arguments of a team sort, and turns its options into an order.
#pragma once

#include <ordo/layout/value.hpp>
#include <ordo/options.hpp>
#include <ordo/team/sort.hpp>

namespace ordo::detail {

template <class View>
ORDO_FUNCTION auto team_array(const View& view) {
  static_assert(Kokkos::is_view<View>::value, "ordo: a team sorts Kokkos::Views");
  static_assert(static_cast<size_t>(View::rank) == 1, "ordo: a team sorts Views of rank 1");
  static_assert(!std::is_const_v<typename View::value_type>,
                "ordo: a View that a team sorts must not be const");
  static_assert(is_value<typename View::non_const_value_type>,
                "ordo: a team's keys and values must be trivially copyable");
  return TeamArray<typename View::non_const_value_type>(view);
}

ORDO_FUNCTION bool names_descending(Direction option) { return option == Direction::descending; }

template <class Comparator>
ORDO_FUNCTION bool names_descending(const Comparator& /*option*/) {
  return false;
}

template <class First, class... Rest>
ORDO_FUNCTION const auto& comparator_among(const First& first,
                                           [[maybe_unused]] const Rest&... rest) {
  if constexpr (std::is_same_v<First, Direction>) {
    return comparator_among(rest...);
  } else {
    return first;
  }
}

template <class Key, bool HasValues, class... Options>
ORDO_FUNCTION auto team_order(const Options&... options) {
  constexpr int directions = (0 + ... + int{std::is_same_v<Options, Direction>});
  constexpr int comparators =
      (0 + ... + int{std::is_invocable_r_v<bool, const Options&, const Key&, const Key&>});
  static_assert(directions + comparators == sizeof...(Options),
                "ordo: unknown option; a team sort takes a direction and a comparator of two keys");
  static_assert(directions <= 1 && comparators <= 1,
                "ordo: a team sort takes at most one direction and one comparator");
  const bool is_descending = (false || ... || names_descending(options));
  if constexpr (comparators > 0) {
    const auto& comparator = comparator_among(options...);
    return TeamComparatorOrder<Key, std::decay_t<decltype(comparator)>>{comparator, is_descending};
  } else {
    static_assert(is_key<Key>, "ordo: a team needs a comparator for keys that are not numbers");
    return TeamCodeOrder<Key, HasValues>{codec_of<Key, HasValues>(is_descending)};
  }
}

template <class Team, class Keys, class ValueArray, class... Options>
ORDO_FUNCTION void sort_team_views(const Team& team, const Keys& keys, const ValueArray& values,
                                   const Options&... options) {
  using Key = typename Keys::non_const_value_type;
  using Row = TeamRow<Key, ValueArray>;
  sort_team_row(team, team_order<Key, Row::has_values>(options...), Row{team_array(keys), values},
                static_cast<int64_t>(keys.extent(0)));
}

}  // namespace ordo::detail
