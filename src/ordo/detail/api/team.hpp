// Checks the arguments of a team sort or a thread sort, and turns its options into an order.
#pragma once

#include <ordo/detail/api/serial.hpp>
#include <ordo/detail/team/vector_lanes.hpp>

namespace ordo::ORDO_DETAIL {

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

using TeamOptions = OptionList<Direction, TeamScratch, AnyProjection, AnyComparator>;

template <class Key, bool HasValues, class... Options>
ORDO_FUNCTION auto team_order(const Options&... options) {
  using Traits = OrderTraits<TeamOptions, KeyReader<false, Key>, Options...>;
  static_assert(!TeamOptions::has_repeats<Options...>(),
                "ordo: a team sort takes at most one option of each kind");
  static_assert(
      Traits::mistake != Mistake::comparator && TeamOptions::count<AnyViews, Options...>() == 0,
      "ordo: unknown option; a team sort takes a direction, a comparator of two keys, ordo::by and "
      "a TeamScratch");
  explain<Traits::mistake == Mistake::comparator ? Mistake::none : Traits::mistake, Key>();
  if constexpr (Traits::has_plain_keys) {
    return TeamCodeOrder<Key, HasValues>{
        codec_of<Key, HasValues>(Traits::ordering(options...).is_descending)};
  } else {
    return TeamComparatorOrder<Key, typename Traits::template OrderingType<false>>{
        Traits::ordering(options...)};
  }
}

template <class Team, class Keys, class ValueArray, class... Options>
ORDO_FUNCTION void sort_team_views(const Team& team, const Keys& keys, const ValueArray& values,
                                   const Options&... options) {
  using Key = typename Keys::non_const_value_type;
  using Row = TeamRow<Key, ValueArray>;
  const auto order = team_order<Key, Row::has_values>(options...);
  const Row row{team_array(keys), values};
  const auto length = static_cast<int64_t>(keys.extent(0));
  if constexpr (TeamOptions::count<TeamScratch, Options...>() > 0) {
    sort_team_row(team, order, row, length, TeamOptions::get<TeamScratch>(Absent{}, options...));
  } else {
    sort_team_row(team, order, row, length);
  }
}

// Values is a View, or NoValues. A thread with one vector lane, as on the host, sorts serially.
template <class Team, class Keys, class Values, class... Options>
ORDO_FUNCTION void sort_thread_views(const Team& lanes, const Keys& keys, const Values& values,
                                     const Options&... options) {
  constexpr bool has_values = !std::is_same_v<Values, NoValues>;
  if constexpr (Team::lanes > 1) {
    if (lanes.size() > 1) {
      using Key = typename Keys::non_const_value_type;
      const auto sort = [&](const auto& value_array) {
        sort_by_lanes(
            lanes, team_order<Key, has_values>(options...),
            TeamRow<Key, std::decay_t<decltype(value_array)>>{team_array(keys), value_array},
            static_cast<int64_t>(keys.extent(0)));
      };
      if constexpr (has_values) {
        sort(team_array(values));
      } else {
        sort(values);
      }
      return;
    }
  }
  if constexpr (has_values) {
    lanes.alone([&] { sort_by_thread<0>(serial_array(keys), serial_array(values), options...); });
  } else {
    lanes.alone([&] { sort_by_thread<0>(serial_array(keys), values, options...); });
  }
}

}  // namespace ordo::ORDO_DETAIL
