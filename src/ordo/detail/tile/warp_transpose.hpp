// A network leaves each lane a block of consecutive outputs. Were it to write those, each store of
// the warp would touch a memory sector for every lane. So neighbouring lanes first transpose their
// blocks, by shuffles. With squares of 4 in place of 8:
//
//   lane      0        1        2        3
//   before    a b c d  e f g h  i j k l  m n o p
//   after     a e i m  b f j n  c g k o  d h l p
#pragma once

#include <ordo/detail/tile/warp_network.hpp>

namespace ordo::ORDO_DETAIL {

// So many words of 4 bytes fill a sector.
inline constexpr int transposed_lanes = 8;

// Number the entries of transposed_lanes neighbouring lanes, block after block. The l-th of those
// lanes ends with entry l + j * transposed_lanes as its item j. All lanes must call it.
template <class Team, class Entry, int Items>
ORDO_FUNCTION void transpose_in_warp(const Team& team, Entry (&mine)[Items]) {
  ORDO_UNROLL
  for (int bit = 1; bit < transposed_lanes; bit *= 2) {
    const bool is_upper = (team.lane() & bit) != 0;
    for_few_items<Team, Items>(Items, [&](int j) {
      if ((j & bit) != 0) return;
      const Entry other = shuffle_entry(team, either(is_upper, mine[j | bit], mine[j]), bit);
      mine[j] = either(is_upper, mine[j], other);
      mine[j | bit] = either(is_upper, other, mine[j | bit]);
    });
  }
  constexpr int squares = Items / transposed_lanes;
  Entry dealt[Items];
  for_few_items<Team, Items>(
      Items, [&](int j) { dealt[j] = mine[j % squares * transposed_lanes + j / squares]; });
  copy_entries<Items>(dealt, mine);
}

}  // namespace ordo::ORDO_DETAIL
