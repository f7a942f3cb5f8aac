// The sort by the vector lanes of one Kokkos thread on a GPU. They are a team without scratch
// (sort.hpp), but their number is the caller's, and often far from what suits the row.
//
// A short row is spread thinly, so that all lanes share its work. A long row of plain numbers alone
// needs no stable merge, as its equal keys are the same bits. It goes on with the bitonic network
// where it lies, and only the stages within a tile run in registers.
#pragma once

#include <ordo/detail/team/sort.hpp>

namespace ordo::ORDO_DETAIL {

// One stage of a bitonic network, which compare-exchanges key i with key i ^ mask. The keys past
// the end count as infinite, and so never move. Ends with a barrier.
template <class Team, class Order, class Row>
ORDO_FUNCTION void exchange_in_row(const Team& team, const Order& order, const Row& row,
                                   int64_t length, int64_t distance, int64_t mask) {
  constexpr int together = 4;
  const auto lower_of = [&](int64_t pair) { return 2 * pair - (pair & (distance - 1)); };
  ORDO_NO_UNROLL
  for (int64_t first = team.rank(); lower_of(first) < length; first += together * team.size()) {
    // The pairs of a lane's turn lie in one block, since a tile has four keys or more for each
    // lane.
    const int64_t low = lower_of(first);
    const auto high = [&](int j) { return (low + j * team.size()) ^ mask; };
    typename Order::Entry pairs[together][2];
    ORDO_UNROLL
    for (int j = 0; j < together; ++j) {
      const bool exists = high(j) < length;
      pairs[j][0] = exists ? order.entry(row.keys[low + j * team.size()], 0) : Order::padding();
      pairs[j][1] = exists ? order.entry(row.keys[high(j)], 0) : Order::padding();
    }
    ORDO_UNROLL
    for (int j = 0; j < together; ++j) {
      if (!(pairs[j][1] < pairs[j][0])) continue;
      order.write_key(row.keys.at(low + j * team.size()), pairs[j][1]);
      order.write_key(row.keys.at(high(j)), pairs[j][0]);
    }
  }
  team.barrier();
}

template <class Team, class Order, class Row>
ORDO_FUNCTION void sort_by_lanes(const Team& team, const Order& order, const Row& row,
                                 int64_t length) {
  if (length >= 2 && length <= 2 * team.size()) {
    team.barrier();
    RegisterTiles<Team, Order, Row, 1>(team, order, row, length).sort(TileOrder::any);
  } else if constexpr (Order::has_codes && !Row::has_values) {
    team.barrier();
    if (length < 2) return;
    const RegisterTiles<Team, Order, Row> tiles(team, order, row, length);
    const int64_t tile = int64_t{1} << tiles.tile_log2();
    ORDO_NO_UNROLL
    for (int64_t run = tile;; run *= 2) {
      tiles.sort(run == tile ? TileOrder::any : TileOrder::bitonic);
      if (run >= length) return;
      ORDO_NO_UNROLL
      for (int64_t distance = run; distance >= tile; distance /= 2)
        exchange_in_row(team, order, row, length, distance,
                        distance == run ? 2 * run - 1 : distance);
    }
  } else {
    sort_team_row(team, order, row, length);
  }
}

}  // namespace ordo::ORDO_DETAIL
