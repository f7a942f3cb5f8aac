// How the threads of a GPU team share a tile of one or several rows (TileRows).
//
// A row of `length` keys has ceil(length / lane_items) threads, and lane_items places for each, so
// up to 15 places at its end are padding. Where there are several rows, a row's threads take its
// columns in turn. For 4 threads with 2 places each, and 2 rows of 3 keys, these threads take the
// places:
//
//   along  0 1 0 (1)      across  0 2 0 (2)
//          2 3 2 (3)              1 3 1 (3)
//
// A lone row is cut into a range for each warp, as in a Stripe, and the threads of each warp take
// its range in turn.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/plan/row_tile.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team>
struct RowShare {
  int row = 0;  // in the tile
  int number;   // among the row's threads
  int threads;  // of a row
  int first;    // item j is in column first + j * step
  int step;
  bool is_active;  // false for the threads that no row needs

  ORDO_FUNCTION RowShare(const Team& team, const TileRows& rows, bool goes_across)
      : threads(rows.threads) {
    // A share is cheaper to compute again than to hold in registers.
    int rank = team.rank();
    forget_value(rank);
    is_active = rank < rows.count * threads;
    if (rows.count == 1) {
      const int before = rank & -Team::lanes;
      number = rank;
      first = before * (lane_items - 1) + rank;
      step = smaller(threads - before, int{Team::lanes});
    } else {
      row = goes_across ? rank & (rows.count - 1) : static_cast<int>(scaled(rank, rows.inverse));
      number = first = goes_across ? rank >> highest_bit(rows.count) : rank - row * threads;
      step = threads;
    }
  }

  ORDO_FUNCTION int column(int j) const { return first + j * step; }

  // How many of the thread's items lie in the first `columns` columns.
  ORDO_FUNCTION int items_before(int columns) const {
    if (!is_active) return 0;
    if (column(lane_items - 1) < columns) return lane_items;
    int count = 0;
    ORDO_UNROLL
    for (int more = lane_items / 2; more > 0; more /= 2)
      count += column(count + more - 1) < columns ? more : 0;
    return count;
  }

  // Those items, in the given row of an array.
  ORDO_FUNCTION StridedRange range(int64_t at_row, int columns) const {
    return {at_row, first, 0, step, items_before(columns)};
  }
};

// Returns to each thread the union of the ranges of its row's threads. `partials` has room for
// (warps + 1) * rows of them. Calls barrier() once.
template <class Team, class Word, class Barrier>
ORDO_FUNCTION Range<Word> row_range(const Team& team, const RowShare<Team>& share, int spacing,
                                    Range<Word> mine, Range<Word>* partials,
                                    const Barrier& barrier) {
  const auto unite = [&](const Range<Word>& other) {
    mine = {smaller(mine.low, other.low), larger(mine.high, other.high)};
  };
  // The threads of a row are `spacing` ranks apart. The last of them in each warp gathers the rest.
  ORDO_NO_UNROLL
  for (int apart = 1; apart < share.threads && apart * spacing < Team::lanes; apart *= 2) {
    const Range<Word> earlier =
        shuffled(mine, [&](uint32_t word) { return team.shuffle_up(word, apart * spacing); });
    if (share.number >= apart) unite(earlier);
  }
  if (share.is_active &&
      (team.lane() + spacing >= Team::lanes || share.number == share.threads - 1))
    partials[team.warp() * spacing + share.row] = mine;
  barrier();
  if (!share.is_active) return mine;
  const auto first_rank = static_cast<uint32_t>(team.rank() - share.number * spacing);
  const uint32_t last_warp = (first_rank + (share.threads - 1) * spacing) / Team::lanes;
  ORDO_NO_UNROLL
  for (uint32_t warp = first_rank / Team::lanes; warp <= last_warp; ++warp)
    unite(partials[warp * spacing + share.row]);
  return mine;
}

}  // namespace ordo::ORDO_DETAIL
