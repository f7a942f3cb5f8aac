// Sorts the tiles of a team sort (sort.hpp) on a GPU without scratch. A warp holds a tile in its
// registers and runs a bitonic network, in which lanes exchange entries by shuffles. In a team
// smaller than a warp, each thread sorts a small tile alone. The vector lanes of a thread_sort
// stand for a narrower warp.
//
// The sort is in place, so all of a tile must be read before any of it is overwritten.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/backend/member.hpp>
#include <ordo/detail/team/network.hpp>
#include <ordo/detail/team/row.hpp>
#include <ordo/detail/tile/warp_network.hpp>

namespace ordo::ORDO_DETAIL {

// What is known of the order of each tile's keys.
enum class TileOrder : uint8_t { any, two_runs, bitonic };

// A lane holds 2^Stages entries.
template <class Team, class Order, class Row,
          int Stages = group_stages(sizeof(typename Order::Entry), 32)>
class RegisterTiles {
  using Entry = typename Order::Entry;
  static constexpr int items = 1 << Stages;
  using Entries = Entry[items];

 public:
  ORDO_FUNCTION RegisterTiles(const Team& team, const Order& order, const Row& row, int64_t length)
      : team_(team), order_(order), row_(row), length_(length) {
    const auto longest = static_cast<int>(smaller<int64_t>(length, shuffling_lanes(team) * items));
    tile_lanes_ = 1 << log2_up(divide_up(longest, int{items}));
  }

  ORDO_FUNCTION int tile_log2() const { return highest_bit(tile_lanes_ * items); }

  // Sorts every tile. One that has some order is only merged. Ends with a barrier.
  ORDO_FUNCTION void sort(TileOrder known) const {
    // A sorter is the lanes that can shuffle together. All threads take every turn of the loop,
    // even with no tile, because writing back may need barriers.
    const int width = shuffling_lanes(team_);
    const int sorters = team_.size() / width;
    const int sorter = team_.rank() / width;
    const int size = tile_lanes_ * items;
    ORDO_NO_UNROLL
    for (int64_t first = 0; first < length_; first += sorters * size) {
      int lane = team_.rank() & (width - 1);
      forget_value(lane);  // keeps values derived from it out of registers during the merges
      const int64_t start = first + sorter * size;
      const int count =
          sorter < sorters ? static_cast<int>(clamped<int64_t>(length_ - start, 0, size)) : 0;
      const Row tile = row_.from(count > 0 ? start : 0);
      Entries mine = {};
      Places places{team_, mine, lane, tile_lanes_, lane < tile_lanes_ ? count : 0};
      if (count > 0 && known != TileOrder::any) {
        const int boundary = known == TileOrder::bitonic ? size : second_run(tile, count, lane);
        merge_runs(tile, count, boundary, lane, mine);
      } else if (count > 0) {
        sort_blocks(tile, count, lane, mine);
        transpose_for_output(lane, mine, places);
      }
      write_back<sizeof(uint64_t)>(order_, tile, places);
    }
    team_.barrier();
  }

  // The same for a team that is one sorter, and a row that is one tile in any order.
  ORDO_FUNCTION void sort_lone_tile() const {
    const int lane = team_.rank();
    const auto count = static_cast<int>(length_);
    Entries mine = {};
    sort_blocks(row_, count, lane, mine);
    write_back<sizeof(uint64_t)>(order_, row_, Places{team_, mine, lane * items, 1, count});
    team_.barrier();
  }

 private:
  // A lane's sorted entries, for write_back(). Entry j goes to place first + j * step, if that is
  // below `end`.
  struct Places {
    const Team& team;
    const Entries& mine;
    int first;
    int step;
    int end;

    template <class F>
    ORDO_FUNCTION void for_numbers(const F& f) const {
      ORDO_UNROLL
      for (int j = 0; j < items; ++j) {
        if (first + j * step < end) f(j, first + j * step);
      }
    }

    // Keys that are rebuilt from their entries need no barrier. A lane's entries come from shuffles
    // that depend on the reads of all the tile's lanes, so those reads are complete.
    template <class F>
    ORDO_FUNCTION void for_each(const F& f) const {
      for_numbers([&](int j, int place) { f(place, mine[j]); });
    }

    template <class Word, class Read, class Address>
    ORDO_FUNCTION void gather(const Read& read, const Address& address) const {
      Word words[items] = {};
      for_numbers([&](int j, int /*place*/) { words[j] = read(mine[j]); });
      team.barrier();
      for_numbers([&](int j, int place) { store(address(place), words[j]); });
    }
  };

  // One stage of the network, between this lane and lane ^ mask. If Mirrored, the other lane's
  // entries are taken in reverse.
  template <bool Mirrored>
  ORDO_FUNCTION void exchange(int lane, int mask, Entries& mine) const {
    const bool keep_low = lane < (lane ^ mask);
    ORDO_UNROLL
    for (int j = 0; j < items / 2; ++j) {
      const int k = items - 1 - j;
      const Entry for_j = shuffle_entry(team_, mine[Mirrored ? k : j], mask);
      const Entry for_k = shuffle_entry(team_, mine[Mirrored ? j : k], mask);
      mine[j] = order_.one_of_pair(keep_low, mine[j], for_j);
      mine[k] = order_.one_of_pair(keep_low, mine[k], for_k);
    }
  }

  ORDO_FUNCTION void halve_across_lanes(int lane, int distance, Entries& mine) const {
    ORDO_NO_UNROLL
    for (; distance > 0; distance /= 2) exchange<false>(lane, distance, mine);
  }

  // The full bitonic network. It leaves each lane with `items` consecutive entries of the result.
  ORDO_FUNCTION void sort_blocks(const Row& tile, int count, int lane, Entries& mine) const {
    read_entries(order_, tile, count, mine, [&](int j) { return j * tile_lanes_ + lane; });
    sort_group<items>(order_, mine);
    ORDO_NO_UNROLL
    for (int span = 2; span <= tile_lanes_; span *= 2) {
      exchange<true>(lane, span - 1, mine);
      halve_across_lanes(lane, span / 4, mine);
      halve_group(order_, mine, Stages);
    }
  }

  // Transposes the entries among each `items` neighbouring lanes, so that their writes are
  // coalesced, and sets `places` to match.
  ORDO_FUNCTION void transpose_for_output(int lane, Entries& mine, Places& places) const {
    places.first = lane * items;
    places.step = 1;
    if (tile_lanes_ < items) return;
    ORDO_UNROLL
    for (int bit = 1; bit < items; bit *= 2) {
      const bool is_upper = (lane & bit) != 0;
      ORDO_UNROLL
      for (int j = 0; j < items; ++j) {
        if ((j & bit) != 0) continue;
        const Entry got = shuffle_entry(team_, Order::pick(is_upper, mine[j | bit], mine[j]), bit);
        mine[j] = Order::pick(is_upper, mine[j], got);
        mine[j | bit] = Order::pick(is_upper, got, mine[j | bit]);
      }
    }
    places.first = (lane & -items) * items + (lane & (items - 1));
    places.step = items;
  }

  // Where the second of a tile's two runs starts, which is at its only descent.
  ORDO_FUNCTION int second_run(const Row& tile, int count, int lane) const {
    uint32_t second = count;
    ORDO_UNROLL
    for (int j = items - 1; j >= 0; --j) {
      const int i = j * tile_lanes_ + lane;
      if (i > 0 && i < count && order_.less(tile.keys[i], tile.keys[i - 1])) second = i;
    }
    ORDO_NO_UNROLL
    for (int mask = 1; mask < tile_lanes_; mask *= 2)
      second = smaller(second, team_.shuffle_xor(second, mask));
    return static_cast<int>(second);
  }

  // The keys before `boundary`, the padding and the other keys in reverse form a bitonic sequence,
  // so the network's last merge sorts them. Entry j of a lane ends at place j * tile_lanes_ + lane.
  ORDO_FUNCTION void merge_runs(const Row& tile, int count, int boundary, int lane,
                                Entries& mine) const {
    read_entries(order_, tile, count, mine, [&](int j) {
      const int i = j * tile_lanes_ + lane;
      return i < boundary ? i : boundary + tile_lanes_ * items - 1 - i;
    });
    halve_group(order_, mine, Stages);
    halve_across_lanes(lane, tile_lanes_ / 2, mine);
  }

  const Team& team_;
  const Order& order_;
  const Row& row_;
  int64_t length_;
  int tile_lanes_;  // a power of two
};

}  // namespace ordo::ORDO_DETAIL
