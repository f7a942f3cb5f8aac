// A team's sort of one row: tiles as large as its scratch allows, merged in place.
#pragma once

#include <ordo/team/in_place.hpp>
#include <ordo/team/tile.hpp>

namespace ordo::detail {

inline constexpr int least_team_tile_log2 = 3;
inline constexpr int most_team_tile_log2 = 16;

// Host back ends allow no more, and a GPU team of any size can have this much.
inline constexpr size_t most_team_scratch = size_t{32} << 10;

ORDO_FUNCTION int team_tile_log2(size_t length) {
  const auto capped = static_cast<int>(smaller(length, size_t{1} << most_team_tile_log2));
  return larger(log2_up(capped), int{least_team_tile_log2});
}

ORDO_FUNCTION size_t team_scratch_bytes(size_t length, size_t entry_bytes) {
  if (length < 2) return 0;
  size_t bytes = entry_bytes << team_tile_log2(length);
  while (bytes > most_team_scratch) bytes /= 2;
  return smaller(bytes + member_scratch_alignment, size_t{most_team_scratch});
}

// Starts and ends with a barrier.
template <class Team, class Order, class Row>
ORDO_FUNCTION void sort_team_row(const Team& team, const Order& order, const Row& row,
                                 int64_t length) {
  team.barrier();
  if (length < 2) return;
  int tile_log2 = team_tile_log2(static_cast<size_t>(length));
  char* scratch = team.scratch(sizeof(typename Order::Entry) << tile_log2);
  if (scratch != nullptr && length <= 1 << most_team_tile_log2) {
    TeamTile<Team, Order, Row, true>(team, order, row, static_cast<int>(length), scratch).sort();
    return;
  }

  while (scratch == nullptr && --tile_log2 >= least_team_tile_log2) {
    scratch = team.scratch(sizeof(typename Order::Entry) << tile_log2);
  }
  if (scratch == nullptr) tile_log2 = 0;
  ORDO_NO_UNROLL
  for (int run_log2 = tile_log2;; ++run_log2) {
    // After a split, a tile holds two runs. Sorting it afresh is faster than halving it further.
    ORDO_NO_UNROLL
    for (int64_t first = 0; scratch != nullptr && first < length; first += 1 << tile_log2) {
      const auto count = static_cast<int>(smaller<int64_t>(length - first, 1 << tile_log2));
      TeamTile<Team, Order, Row, false>(team, order, row.from(first), count, scratch).sort();
    }
    if (int64_t{1} << run_log2 >= length) return;
    InPlaceMerge<Team, Order, Row>(team, order, row, length).split_pairs(run_log2, tile_log2);
  }
}

}  // namespace ordo::detail
