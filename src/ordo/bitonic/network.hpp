// The bitonic network over a row that `row_lanes` threads hold, a block of Items entries each.
//
// Every comparator points the same way. To merge two sorted halves, each entry first meets its
// mirror image in the other half; then blocks meet at halving distances; last, each block, now
// bitonic, is sorted in registers.
#pragma once

#include <ordo/tile/items.hpp>
#include <ordo/tile/network.hpp>

namespace ordo::detail {

template <class Team, class Entry>
ORDO_FUNCTION Entry shuffle_entry(const Team& team, const Entry& entry, int mask) {
  struct Words {
    uint32_t at[sizeof(Entry) / 4];
  };
  auto words = bit_cast<Words>(entry);
  ORDO_UNROLL
  for (uint32_t& word : words.at) word = team.shuffle_xor(word, mask);
  return bit_cast<Entry>(words);
}

// One stage between this thread and thread rank ^ mask. Partners in one warp meet by shuffles, and
// others through `blocks`, where thread t has Items slots from t * Pitch.
template <bool Mirrored, int Pitch, class Team, class Entry, int Items>
ORDO_FUNCTION void meet_partner(const Team& team, Entry (&mine)[Items], int mask, Entry* blocks) {
  const int partner = team.rank() ^ mask;
  const bool keep_low = team.rank() < partner;
  if (mask < Team::lanes) {
    ORDO_UNROLL
    for (int j = 0; j < (Items + 1) / 2; ++j) {
      const int k = Items - 1 - j;
      const Entry for_j = shuffle_entry(team, mine[Mirrored ? k : j], mask);
      if (k != j) {
        const Entry for_k = shuffle_entry(team, mine[Mirrored ? j : k], mask);
        mine[k] = one_of_pair(keep_low, mine[k], for_k);
      }
      mine[j] = one_of_pair(keep_low, mine[j], for_j);
    }
  } else {
    team.barrier();  // the partner of the last stage has read this thread's block
    copy_entries<Items>(mine, blocks + team.rank() * Pitch);
    team.barrier();
    ORDO_UNROLL
    for (int j = 0; j < Items; ++j) {
      mine[j] =
          one_of_pair(keep_low, mine[j], blocks[partner * Pitch + (Mirrored ? Items - 1 - j : j)]);
    }
  }
}

template <int Pitch, class Team, class Entry, int Items>
ORDO_FUNCTION void bitonic_sort_lanes(const Team& team, Entry (&mine)[Items], int row_lanes,
                                      Entry* blocks) {
  sort_registers<Items>(mine);
  ORDO_NO_UNROLL
  for (int span = 2; span <= row_lanes; span *= 2) {
    meet_partner<true, Pitch>(team, mine, span - 1, blocks);
    ORDO_NO_UNROLL
    for (int distance = span / 4; distance > 0; distance /= 2) {
      meet_partner<false, Pitch>(team, mine, distance, blocks);
    }
    sort_bitonic_registers<Items>(mine);
  }
}

// The same network for one thread that has the row's blocks in memory. Blocks from `count` on are
// imagined to be infinite, so they cost nothing.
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

}  // namespace ordo::detail
