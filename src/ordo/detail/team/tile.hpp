// Sorts one tile of a team sort (sort.hpp): a range of the row whose entries fit the team's
// scratch.
//
// A bitonic network sorts the entries into scratch, and the keys and values are then written back
// in that order. The row is only read until the network has finished, so the sort can be in place.
#pragma once

#include <ordo/detail/backend/member.hpp>
#include <ordo/detail/team/network.hpp>
#include <ordo/detail/team/orders.hpp>
#include <ordo/detail/tile/warp_network.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team, class Order, class Row, bool IsWholeRow>
class TeamTile {
  using Entry = typename Order::Entry;

  // Limits on the entries that a lane holds in sort_in_warp. The sort shares its registers with the
  // user's kernel, which must still launch with 1024 threads. A loop over several tiles needs
  // registers of its own, so it takes only least_items.
  static constexpr int least_items = 4;
  static constexpr size_t lane_bytes = IsWholeRow ? 64 : 0;

 public:
  ORDO_FUNCTION TeamTile(const Team& team, const Order& order, const Row& row, int count,
                         char* scratch)
      : team_(team),
        order_(order),
        row_(row),
        count_(count),
        slots_{reinterpret_cast<Entry*>(scratch)} {
    assume_in_scratch(scratch);
  }

  // Ends with a barrier.
  ORDO_FUNCTION void sort() const {
    if (!sort_in_warp()) {
      TeamNetwork<Order>::sort(team_, order_, slots_, count_,
                               [&](int position) { return entry_at(position); });
    }
    team_.barrier();
    write_back<sizeof(Entry{}.code())>(order_, row_, *this);
    team_.barrier();
  }

  // Calls f(i, slot i) for this thread's slots. A thread always gets the same slots, so two such
  // loops need no barrier between them for the slots' sake.
  template <class F>
  ORDO_FUNCTION void for_each(const F& f) const {
    for_strided(team_, count_, [&](int i) { f(i, slots_[i]); });
  }

  // Permutes one word of each item in place. Each word waits in its slot, in place of the code,
  // until all threads have read theirs.
  template <class Word, class Read, class Address>
  ORDO_FUNCTION void gather(const Read& read, const Address& address) const {
    for_each([&](int /*i*/, Entry& slot) { slot = Entry::make(read(slot), slot.position()); });
    team_.barrier();
    for_each([&](int i, const Entry& slot) { store(address(i), static_cast<Word>(slot.code())); });
  }

 private:
  ORDO_FUNCTION Entry entry_at(int position) const {
    return order_.entry(row_.keys[position], position);
  }

  // Sorts a short tile in the registers of the first warp, since passes through scratch would leave
  // most lanes idle. Padding costs as much as keys, so each lane takes as few entries as will hold
  // the tile. Returns false, having done nothing, if the tile, the team or the order does not suit.
  ORDO_FUNCTION bool sort_in_warp() const {
    return shuffling_lanes(team_) == Team::lanes &&
           (sort_in_lanes<least_items>() || sort_in_lanes<6>() || sort_in_lanes<8>() ||
            sort_in_lanes<12>());
  }

  template <int Items>
  ORDO_FUNCTION bool sort_in_lanes() const {
    constexpr bool fits = Items == least_items || Items * sizeof(Entry) <= lane_bytes;
    if constexpr (!is_host<Team> && Order::has_codes && fits) {
      if (count_ > Team::lanes * Items) return false;
      if (team_.rank() >= Team::lanes) return true;
      const int row_lanes = 1 << log2_up(divide_up(count_, Items));
      Entry mine[Items];
      read_entries(order_, row_, count_, mine, [&](int j) { return j * row_lanes + team_.rank(); });
      bitonic_sort_in_warp(team_, mine, row_lanes);
      if (team_.rank() < row_lanes) {
        ORDO_UNROLL
        for (int j = 0; j < Items; ++j) slots_[team_.rank() * Items + j] = mine[j];
      }
      return true;
    } else {
      return false;
    }
  }

  const Team& team_;
  const Order& order_;
  Row row_;
  int count_;
  TeamSlots<Entry> slots_;
};

}  // namespace ordo::ORDO_DETAIL
