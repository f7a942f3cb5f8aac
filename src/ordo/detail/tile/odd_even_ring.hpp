// The block odd-even transposition sort of odd_even_blocks.hpp, for a tile that lies in a GPU
// team's registers and need not fit its scratch.
//
// The threads form a ring, and each holds a sorted window of two half blocks. In a forward round,
// each hands its upper half to the next thread, and merges what it receives with its lower half. A
// backward round hands the lower halves back. So the windows alternate as that sort needs:
//
//   thread        0       1       2
//   at first    [0 1]   [2 3]   [4 5]      half blocks
//   forward     [5|0]   [1 2]   [3 4]      | is the end of a row, across which nothing is merged
//   forward     [4 5]   [0 1]   [2 3]
//   backward    [5|0]   [1 2]   [3 4]
//
// The tile is sorted when no window starts with a lesser entry than the one before ends with. After
// the first round, few usually do. The others come in pairs, which leave the windows where they
// were, so a warp that is in order with its neighbours can sit them out.
#pragma once

#include <ordo/detail/tile/collectives.hpp>
#include <ordo/detail/tile/plane.hpp>
#include <ordo/detail/tile/register_network.hpp>

namespace ordo::ORDO_DETAIL {

// What a thread ends with: the places in the tile of its entries, and the entry before them.
template <class Entry>
struct RingWindow {
  InHalves places;
  Entry before;
};

// The first `blocks` threads hold the tile's blocks in order, and this one's may be the first of a
// row. Warps hand over through `posts`, which has two half blocks for each. Ends with a barrier.
template <class Team, class Entry>
ORDO_FUNCTION RingWindow<Entry> sort_in_ring(const Team& team, Entry (&mine)[lane_items],
                                             int blocks, bool starts_row,
                                             Neighbours<Entry, half_block>* posts) {
  Entry* const lower = mine;
  Entry* const upper = mine + half_block;
  const bool is_in_ring = team.rank() < blocks;
  const bool is_last = team.rank() == blocks - 1;
  const bool ends_warp = is_last || (is_in_ring && team.lane() == Team::lanes - 1);
  const bool starts_warp = team.lane() == 0;
  // A post lies between two warps. The first round has its own, which then holds the first entry of
  // the later warp.
  auto* const ahead = posts + 2 * (is_last ? 0 : team.warp() + 1);
  auto* const behind = posts + 2 * team.warp();
  const auto from_before = [&](int post, int j) {
    Entry entry = shuffled(upper[j], [&](uint32_t word) { return team.shuffle_up(word, 1); });
    if (starts_warp) entry = behind[post].at[j];
    return entry;
  };
  // The merge takes its halves in either order. At the end of a row, they only change places.
  const auto join = [&](bool ends_row) {
    if (!ends_row) return merge_halves<0, lane_items, lane_items>(mine);
    ORDO_UNROLL
    for (int j = 0; j < half_block; ++j) {
      const Entry later = lower[j];
      lower[j] = upper[j];
      upper[j] = later;
    }
  };

  sort_registers<lane_items>(mine);
  if (ends_warp) copy_entries<half_block>(upper, ahead[0].at);
  team.barrier();
  ORDO_UNROLL
  for (int j = 0; j < half_block; ++j) upper[j] = from_before(0, j);
  join(starts_row);
  const int start = team.rank() * lane_items;
  const InHalves window{{(start == 0 ? blocks * lane_items : start) - half_block, start}};

  ORDO_NO_UNROLL
  for (bool has_moved = true;;) {
    if (has_moved && ends_warp) copy_entries<half_block>(upper, ahead[1].at);
    if (has_moved && starts_warp) behind[0].at[0] = lower[0];
    team.barrier();
    const Entry before = from_before(1, half_block - 1);
    const bool falls =
        (is_in_ring && lower[0] < before) || (ends_warp && ahead[0].at[0] < upper[half_block - 1]);
    if (!team.any(falls)) return {window, before};
    has_moved = team.ballot(falls) != 0;
    if (has_moved) {
      ORDO_UNROLL
      for (int j = 0; j < half_block; ++j) upper[j] = from_before(1, j);
      join(false);
      if (starts_warp) copy_entries<half_block>(lower, behind[1].at);
    }
    team.barrier();
    if (has_moved) {
      ORDO_UNROLL
      for (int j = 0; j < half_block; ++j) {
        lower[j] = shuffled(lower[j], [&](uint32_t word) { return team.shuffle_next(word); });
        if (ends_warp) lower[j] = ahead[1].at[j];
      }
      join(starts_row);
    }
  }
}

}  // namespace ordo::ORDO_DETAIL
