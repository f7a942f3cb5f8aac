// The block odd-even transposition sort of odd_even_blocks.hpp, for a tile that lies in a GPU
// team's registers and need not fit its scratch.
//
// The threads form a ring, and each holds a sorted window of two half blocks. In a round, each
// hands its upper half to the next thread, and merges what it receives with its lower half. So the
// windows alternate as that sort needs, while the tile turns through the ring:
//
//   thread        0       1       2
//   at first    [0 1]   [2 3]   [4 5]      half blocks
//   round 1     [5|0]   [1 2]   [3 4]      | is the end of a row, across which nothing is merged
//   round 2     [4 5]   [0 1]   [2 3]
//
// The tile is sorted when no window starts with a lesser entry than the one before ends with.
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

// The first `blocks` threads hold the tile's blocks in order. A row has `row_blocks` of them, and
// this thread's is number `in_row` of its row. Warps hand over through `posts`, which has two half
// blocks for each. Ends with a barrier.
template <class Team, class Entry>
ORDO_FUNCTION RingWindow<Entry> sort_in_ring(const Team& team, Entry (&mine)[lane_items],
                                             int blocks, int row_blocks, int in_row,
                                             Neighbours<Entry, half_block>* posts) {
  const bool is_in_ring = team.rank() < blocks;
  const bool is_last = team.rank() == blocks - 1;
  const bool posts_half = is_last || (is_in_ring && team.lane() == Team::lanes - 1);
  const bool is_first_lane = team.lane() == 0;
  // A warp may post for the next round while another still reads, so the rounds alternate slots.
  auto* const outgoing = posts + 2 * (is_last ? 0 : team.warp() + 1);
  const auto* const incoming = posts + 2 * team.warp();
  const auto post = [&](int parity) {
    if (posts_half) copy_entries<half_block>(mine + half_block, outgoing[parity].at);
    team.barrier();
  };
  const auto receive = [&](int parity, int j) {
    Entry entry =
        shuffled(mine[half_block + j], [&](uint32_t word) { return team.shuffle_up(word, 1); });
    if (is_first_lane) entry = incoming[parity].at[j];
    return entry;
  };
  int start = team.rank() * lane_items;
  InHalves window{{start, start + half_block}};
  // The merge takes its two halves in either order, so what is received stays in the upper one.
  const auto turn = [&](int parity, bool merges) {
    ORDO_UNROLL
    for (int j = 0; j < half_block; ++j) mine[half_block + j] = receive(parity, j);
    const int earlier = (start == 0 ? blocks * lane_items : start) - half_block;
    window = {{earlier, start}};
    start = earlier;
    if (merges) {
      merge_halves<0, lane_items, lane_items>(mine);
    } else {
      ORDO_UNROLL
      for (int j = 0; j < half_block; ++j) {
        const Entry later = mine[j];
        mine[j] = mine[half_block + j];
        mine[half_block + j] = later;
      }
    }
  };

  // Nearly every tile needs one round, and few need more.
  sort_registers<lane_items>(mine);
  post(0);
  turn(0, in_row > 0);
  ORDO_NO_UNROLL
  for (int parity = 1;; parity ^= 1) {
    post(parity);
    const Entry before = receive(parity, half_block - 1);
    const bool falls = is_in_ring && (parity == 1 || in_row > 0) && mine[0] < before;
    if (!team.any(falls)) return {window, before};
    turn(parity, falls);
    if (parity == 1) in_row = (in_row == 0 ? row_blocks : in_row) - 1;
  }
}

}  // namespace ordo::ORDO_DETAIL
