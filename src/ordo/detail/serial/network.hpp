// Sorts a few items whose number is known at compile time. Every index is a constant, so the items
// can stay in registers.
//
// Numbers that are alone go through Batcher's odd-even merge sort. That network is not stable,
// which does not show when equal keys are identical. All others go through odd-even transposition,
// which is stable because it exchanges only neighbours.
#pragma once

#include <ordo/detail/serial/row.hpp>
#include <ordo/detail/tile/register_network.hpp>

namespace ordo::ORDO_DETAIL {

// Transposition takes n^2 / 2 exchanges, and Batcher's network about n log^2 n / 4.
template <bool IsExact>
inline constexpr size_t longest_serial_network = IsExact ? 32 : 16;

template <int Count, class Order, class Row>
ORDO_FUNCTION void sort_by_serial_network(const Order& order, const Row& row) {
  if constexpr (Order::is_exact) {
    using Entry = EntryOf<decltype(order.rank(row.keys[0])), false, short_position_bits>;
    Entry entries[Count];
    ORDO_UNROLL
    for (int i = 0; i < Count; ++i) entries[i] = Entry::make(order.rank(row.keys[i]), 0);
    sort_registers<Count>(entries);
    ORDO_UNROLL
    for (int i = 0; i < Count; ++i) {
      overwrite(row.keys[i],
                bit_cast<typename Order::Key>(order.codec().decode(entries[i].code())));
    }
  } else {
    ORDO_UNROLL
    for (int round = 0; round < Count; ++round) {
      ORDO_UNROLL
      for (int i = 1; i < Count; ++i) {
        if (i % 2 != round % 2 && order.less(row.keys[i], row.keys[i - 1])) row.swap(i - 1, i);
      }
    }
  }
}

}  // namespace ordo::ORDO_DETAIL
