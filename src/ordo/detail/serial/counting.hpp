// Sorts up to 16 items by counting: an item's place is the number of items that precede it. Each
// item is written once, where an insertion sort would write it about four times, and on a GPU every
// write to global memory goes to the level-2 cache.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/serial/row.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr int longest_counted_row = 16;

// Whether a thread has the registers for that many of an array's items. It runs no constructor for
// them, since that might exist only on the host.
template <class Array>
inline constexpr bool fits_registers =
    sizeof(typename Array::Item) <= 8 &&
    std::is_trivially_default_constructible_v<typename Array::Item>;
template <>
inline constexpr bool fits_registers<NoValues> = true;

// An inconsistent comparator could give two items one place, so only codes are counted.
template <class Order, class Row>
inline constexpr bool can_count = Order::ranks_by_code&& fits_registers<decltype(Row::keys)>&&
    fits_registers<decltype(Row::values)>;

// Calls f(i) for each i < length, with i a constant on a GPU.
template <class F>
ORDO_FUNCTION void for_counted(int length, const F& f) {
  ORDO_UNROLL
  for (int i = 0; i < longest_counted_row; ++i) {
    if (unrolls_early_exits && i >= length) break;
    if (i < length) f(i);
  }
}

// Sorts the `length` items from `first` on.
template <class Order, class Row>
ORDO_FUNCTION void sort_by_serial_counting(const Order& order, const Row& row, int64_t first,
                                           int length) {
  // Item i has bits 4 i to 4 i + 3 for its place. Each pair that is out of order moves both by one.
  constexpr uint64_t unmoved = 0xfedcba9876543210;
  uint64_t places = unmoved;
  typename Order::Key keys[longest_counted_row] = {};
  decltype(order.rank(keys[0])) ranks[longest_counted_row] = {};
  for_counted(length, [&](int i) { overwrite(keys[i], row.keys[first + i]); });
  for_counted(length, [&](int later) {
    ranks[later] = order.rank(keys[later]);
    for_counted(later, [&](int earlier) {
      if (ranks[later] < ranks[earlier])
        places += (uint64_t{1} << 4 * earlier) - (uint64_t{1} << 4 * later);
    });
  });
  if (places == unmoved) return;

  // The keys are read again, which spares their registers.
  const auto move = [&](const auto& array) {
    typename std::decay_t<decltype(array)>::Item items[longest_counted_row] = {};
    forget_value(length);
    for_counted(length, [&](int i) { overwrite(items[i], array[first + i]); });
    for_counted(length, [&](int i) {
      overwrite(array[first + static_cast<int>(places >> 4 * i & 15)], items[i]);
    });
  };
  move(row.keys);
  if constexpr (Row::has_values) move(row.values);
}

}  // namespace ordo::ORDO_DETAIL
