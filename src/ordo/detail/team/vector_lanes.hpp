// The sort by the vector lanes of one Kokkos thread on a GPU. They are a team without scratch
// (sort.hpp), but their number is the caller's, and often far from what suits the row.
//
// A short row is spread thinly, so that all lanes share its work. A long row of plain numbers alone
// needs no stable merge, as its equal keys are the same bits. It goes on with the bitonic network
// where it lies, and only the stages within a tile run in registers. Any other long row is merged
// in place (in_place.hpp).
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

// Whether a row has no values, or values that one load can fetch.
template <class ValueArray>
inline constexpr bool has_narrow_values = true;
template <class Value>
inline constexpr bool has_narrow_values<TeamArray<Value>> =
    sizeof(Value) == sizeof(typename ValuesOf<Value>::Word) && sizeof(Value) <= 8;

// Sorts up to two numbers for each lane by counting: a key's place is the number of keys that
// precede it. It needs no shuffles, which are slow among a part of a warp. Ends with a barrier.
template <class Team, class Order, class Row>
ORDO_FUNCTION void sort_by_counting(const Team& team, const Order& order, const Row& row,
                                    int length) {
  using Entry = EntryOf<typename Order::Codec::Code, true, short_position_bits>;
  const auto entry_at = [&](int i) { return Entry::make(order.code(row.keys[i]), i); };
  // A lane that has fewer keys reads the last in their place.
  const int mine[] = {team.rank(), team.rank() + team.size()};
  const int read[] = {smaller(mine[0], length - 1), smaller(mine[1], length - 1)};
  const auto fetch = [&](const auto& array) {
    using Word = Unsigned<sizeof(array[0])>;
    return Kokkos::pair<Word, Word>(load<Word>(array.at(read[0])), load<Word>(array.at(read[1])));
  };
  int places[] = {0, 0};
  const auto put = [&](const auto& array, const auto& words) {
    if (mine[0] < length) store(array.at(places[0]), words.first);
    if (mine[1] < length) store(array.at(places[1]), words.second);
  };
  const auto sort_keys = [&] {
    const auto keys = fetch(row.keys);
    const Entry entries[] = {entry_at(read[0]), entry_at(read[1])};
    for (int i = 0; i < length; ++i) {
      const Entry other = entry_at(i);
      places[0] += other < entries[0] ? 1 : 0;
      places[1] += other < entries[1] ? 1 : 0;
    }
    team.barrier();
    put(row.keys, keys);
  };
  if constexpr (Row::has_values) {
    const auto values = fetch(row.values);
    sort_keys();
    put(row.values, values);
  } else {
    sort_keys();
  }
  team.barrier();
}

template <class Team, class Order, class Row>
ORDO_FUNCTION void sort_by_lanes(const Team& team, const Order& order, const Row& row,
                                 int64_t length) {
  if (length >= 2 && length <= 2 * team.size()) {
    team.barrier();
    if constexpr (Order::has_codes && has_narrow_values<decltype(row.values)>) {
      // Counting takes quadratic time, but spares values the network's wider entries.
      if (length <= (Row::has_values ? 16 : 12))
        return sort_by_counting(team, order, row, static_cast<int>(length));
    }
    RegisterTiles<Team, Order, Row, 1>(team, order, row, length).sort_lone_tile();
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
    team.barrier();
    if (length < 2) return;
    const RegisterTiles<Team, Order, Row> tiles(team, order, row, length);
    ORDO_NO_UNROLL
    for (int run_log2 = tiles.tile_log2();; ++run_log2) {
      tiles.sort(run_log2 == tiles.tile_log2() ? TileOrder::any : TileOrder::two_runs);
      if (int64_t{1} << run_log2 >= length) return;
      InPlaceMerge<Team, Order, Row>(team, order, row, length)
          .partition_pairs_in_turn(run_log2, tiles.tile_log2());
    }
  }
}

}  // namespace ordo::ORDO_DETAIL
