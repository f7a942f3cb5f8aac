// A bitonic sorting network over a row that `row_lanes` threads hold in registers, a block of Items
// entries each. It is the core of the bitonic tile sort. `row_lanes` is a power of two, and thread
// t of the row ends with entries t * Items onwards of the sorted row.
//
// Each thread first sorts its block. Sorted runs are then merged in pairs, in three steps:
//
//   threads          0   1   2   3 | 4   5   6   7
//   1. mirror        0-7  1-6  2-5  3-4, with the partner's block reversed
//   2. halve         0-2  1-3  4-6  5-7, and then 0-1  2-3  4-5  6-7
//   3. in registers  each block is now bitonic, and its thread sorts it
//
// Threads exchange entries by shuffles within a warp, and through scratch between warps. Every
// compare-exchange leaves the lesser entry in the lower thread, so no run is ever descending. The
// positions in the entries break ties, which makes the sort stable.
#pragma once

#include <ordo/detail/tile/collectives.hpp>
#include <ordo/detail/tile/register_network.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team, class Entry>
ORDO_FUNCTION Entry shuffle_entry(const Team& team, const Entry& entry, int mask) {
  return shuffled(entry, [&](uint32_t word) { return team.shuffle_xor(word, mask); });
}

// One stage between this lane and lane ^ mask. If Mirrored, the partner's block is taken in
// reverse.
template <bool Mirrored, class Team, class Entry, int Items>
ORDO_FUNCTION void exchange_in_warp(const Team& team, Entry (&mine)[Items], int mask) {
  const bool keep_low = team.lane() < (team.lane() ^ mask);
  ORDO_UNROLL
  for (int j = 0; j < (Items + 1) / 2; ++j) {
    const int k = Items - 1 - j;
    const Entry for_j = shuffle_entry(team, mine[Mirrored ? k : j], mask);
    if (k != j)
      mine[k] = one_of_pair(keep_low, mine[k], shuffle_entry(team, mine[Mirrored ? j : k], mask));
    mine[j] = one_of_pair(keep_low, mine[j], for_j);
  }
}

// One stage between this thread and thread rank ^ mask, which is in another warp. Thread t passes
// its entries through the Items slots from blocks[t * Pitch].
template <int Pitch, class Team, class Entry, int Items>
ORDO_FUNCTION void exchange_in_scratch(const Team& team, Entry (&mine)[Items], int mask,
                                       bool mirrored, Entry* blocks) {
  const int partner = team.rank() ^ mask;
  team.barrier();  // the partner of the last stage has read this thread's block
  copy_entries<Items>(mine, blocks + team.rank() * Pitch);
  team.barrier();
  const Entry* const first = blocks + partner * Pitch + (mirrored ? Items - 1 : 0);
  const int step = mirrored ? -1 : 1;
  ORDO_UNROLL
  for (int j = 0; j < Items; ++j)
    mine[j] = one_of_pair(team.rank() < partner, mine[j], first[j * step]);
}

// The last stages of a merge: those between lanes, from `distance` down to 1, then those in
// registers.
template <class Team, class Entry, int Items>
ORDO_FUNCTION void finish_merge(const Team& team, Entry (&mine)[Items], int distance) {
  ORDO_NO_UNROLL
  for (; distance > 0; distance /= 2) exchange_in_warp<false>(team, mine, distance);
  sort_bitonic_registers<Items>(mine);
}

// Sorts rows of at most a warp's lanes, without scratch.
template <class Team, class Entry, int Items>
ORDO_FUNCTION void bitonic_sort_in_warp(const Team& team, Entry (&mine)[Items], int row_lanes) {
  sort_registers<Items>(mine);
  ORDO_NO_UNROLL
  for (int span = 2; span <= row_lanes; span *= 2) {
    exchange_in_warp<true>(team, mine, span - 1);
    finish_merge(team, mine, span / 4);
  }
}

// Sorts rows of any number of the team's threads. Only rows wider than a warp use `blocks`.
template <int Pitch, class Team, class Entry, int Items>
ORDO_FUNCTION void bitonic_sort_in_team(const Team& team, Entry (&mine)[Items], int row_lanes,
                                        Entry* blocks) {
  bitonic_sort_in_warp(team, mine, smaller(row_lanes, int{Team::lanes}));
  ORDO_NO_UNROLL
  for (int span = 2 * Team::lanes; span <= row_lanes; span *= 2) {
    ORDO_NO_UNROLL
    for (int distance = span / 2; distance >= Team::lanes; distance /= 2) {
      const bool mirrored = distance == span / 2;
      exchange_in_scratch<Pitch>(team, mine, mirrored ? span - 1 : distance, mirrored, blocks);
    }
    finish_merge(team, mine, Team::lanes / 2);
  }
}

// The same network for a single thread that has the row's `count` blocks in memory. Further blocks
// count as infinite, so their compare-exchanges are skipped.
template <int Items, class Entry>
ORDO_FUNCTION void bitonic_sort_blocks(Entry* row, int count) {
  const auto each_block = [&](const auto& sort) {
    for (int block = 0; block < count; ++block) {
      Entry entries[Items];
      copy_entries<Items>(row + block * Items, entries);
      sort(entries);
      copy_entries<Items>(entries, row + block * Items);
    }
  };
  const auto stage = [&](int mask, auto mirrored) {
    for (int low = 0; low < count; ++low) {
      const int high = low ^ mask;
      if (high < low || high >= count) continue;
      ORDO_UNROLL
      for (int j = 0; j < Items; ++j) {
        put_in_order(row[low * Items + j],
                     row[high * Items + (decltype(mirrored)::value ? Items - 1 - j : j)]);
      }
    }
  };
  each_block([](Entry* entries) { sort_registers<Items>(entries); });
  for (int span = 2; span / 2 < count; span *= 2) {
    stage(span - 1, std::true_type{});
    for (int distance = span / 4; distance > 0; distance /= 2) stage(distance, std::false_type{});
    each_block([](Entry* entries) { sort_bitonic_registers<Items>(entries); });
  }
}

}  // namespace ordo::ORDO_DETAIL
