// The sort that a team calls from inside a user's kernel, on one row of any length. It allocates
// nothing, and uses only the scratch that the caller gives it, if any.
//
// A row that fits the scratch is sorted there as one tile (tile.hpp). A longer row is merge-sorted
// in place: its tiles are sorted, and sorted runs are then merged in pairs (in_place.hpp). Without
// enough scratch, tiles are held in registers on a GPU (register_tiles.hpp) and on the stack on the
// host.
//
// The sort is stable because a tile breaks ties by position (orders.hpp), and a merge keeps the
// keys of the left run ahead of equal keys of the right.
#pragma once

#include <ordo/detail/team/in_place.hpp>
#include <ordo/detail/team/register_tiles.hpp>
#include <ordo/detail/team/scratch.hpp>
#include <ordo/detail/team/tile.hpp>

namespace ordo::ORDO_DETAIL {

// One thread of the network takes up to 8 entries at once, so a tile has at least 8 slots.
inline constexpr int least_team_tile_log2 = 3;
// If a long row's tiles in scratch would be smaller than this, the sort without scratch is faster.
inline constexpr int least_scratch_tile_log2 = 9;
inline constexpr int most_team_tile_log2 = 16;
inline constexpr size_t team_entry_alignment = 8;

// The most scratch that we ask for. Host back ends allow no more, and a GPU team of any size can
// have this much.
inline constexpr size_t most_team_scratch = size_t{32} << 10;

ORDO_FUNCTION int team_tile_log2(size_t length) {
  const auto capped = static_cast<int>(smaller(length, size_t{1} << most_team_tile_log2));
  return larger(log2_up(capped), int{least_team_tile_log2});
}

// The scratch that holds the whole row, or else the largest tile allowed, with room to align it.
ORDO_FUNCTION size_t team_scratch_bytes(size_t length, size_t entry_bytes) {
  if (length < 2) return 0;
  size_t bytes = entry_bytes << team_tile_log2(length);
  while (bytes > most_team_scratch) bytes /= 2;
  return smaller(bytes + team_entry_alignment, size_t{most_team_scratch});
}

// Sorts on the host without scratch. The threads share out the tiles, and each sorts its own as a
// team of one, with an array on its stack in place of scratch.
template <class Team, class Order, class Row>
ORDO_FUNCTION void sort_by_stack_tiles(const Team& team, const Order& order, const Row& row,
                                       int64_t length) {
  using Entry = typename Order::Entry;
  // Larger tiles save merge rounds but take more stack. These take at most 8 KiB, unless 8 entries,
  // the least that the network sorts, need more.
  constexpr size_t bytes = sizeof(Entry);
  constexpr int size = bytes <= 8 ? 1024 : bytes <= 32 ? 256 : bytes <= 128 ? 64 : 8;
  sort_by_tiles(team, order, row, length, highest_bit(size), [&](bool /*has_two_runs*/) {
    const HostTeam alone(0, nullptr);
    Entry entries[size];
    char* const scratch = reinterpret_cast<char*>(entries);
    const int64_t step = int64_t{team.size()} * size;
    for (int64_t first = int64_t{team.rank()} * size; first < length; first += step) {
      const auto count = static_cast<int>(smaller<int64_t>(length - first, size));
      TeamTile<HostTeam, Order, Row, false>(alone, order, row.from(first), count, scratch).sort();
    }
    team.barrier();
  });
}

// Sorts without scratch. Every thread must call it, and it starts and ends with a barrier.
template <class Team, class Order, class Row>
ORDO_FUNCTION void sort_team_row(const Team& team, const Order& order, const Row& row,
                                 int64_t length) {
  team.barrier();
  if (length < 2) return;
  if constexpr (is_host<Team>) {
    sort_by_stack_tiles(team, order, row, length);
  } else {
    const RegisterTiles<Team, Order, Row> tiles(team, order, row, length);
    sort_by_tiles(team, order, row, length, tiles.tile_log2(), [&](bool has_two_runs) {
      tiles.sort(has_two_runs ? TileOrder::two_runs : TileOrder::any);
    });
  }
}

// The same with scratch, of any size. Too little to be worth using is ignored.
template <class Team, class Order, class Row>
ORDO_FUNCTION void sort_team_row(const Team& team, const Order& order, const Row& row,
                                 int64_t length, const TeamScratch& given) {
  team.barrier();
  if (length < 2) return;
  const size_t skipped =
      (0 - reinterpret_cast<std::uintptr_t>(given.data())) % team_entry_alignment;
  const size_t room =
      given.size() > skipped && is_team_scratch(given.data()) ? given.size() - skipped : 0;
  char* const scratch = room > 0 ? given.data() + skipped : nullptr;
  int tile_log2 = team_tile_log2(static_cast<size_t>(length));
  const auto fits = [&] { return sizeof(typename Order::Entry) << tile_log2 <= room; };
  if (fits() && length <= 1 << most_team_tile_log2) {
    TeamTile<Team, Order, Row, true>(team, order, row, static_cast<int>(length), scratch).sort();
    return;
  }

  while (tile_log2 > 0 && !fits()) --tile_log2;
  if (tile_log2 < least_scratch_tile_log2) return sort_team_row(team, order, row, length);
  sort_by_tiles(team, order, row, length, tile_log2, [&](bool /*has_two_runs*/) {
    ORDO_NO_UNROLL
    for (int64_t first = 0; first < length; first += 1 << tile_log2) {
      const auto count = static_cast<int>(smaller<int64_t>(length - first, 1 << tile_log2));
      TeamTile<Team, Order, Row, false>(team, order, row.from(first), count, scratch).sort();
    }
  });
}

}  // namespace ordo::ORDO_DETAIL
