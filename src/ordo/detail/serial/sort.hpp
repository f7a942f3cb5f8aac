// One thread's stable sort, with no allocation and no recursion.
//
// A short row is sorted by insertion, or on a GPU by counting (counting.hpp). A longer one is cut
// into tiles, each of which is merge-sorted through a buffer on the stack, and the tiles are then
// merged in place (team/in_place.hpp).
//
// Items that are out of the row are held by an object whose destructor puts them back. So no item
// is lost if a comparator throws.
#pragma once

#include <ordo/detail/backend/host_team.hpp>
#include <ordo/detail/serial/counting.hpp>
#include <ordo/detail/serial/network.hpp>
#include <ordo/detail/team/in_place.hpp>

namespace ordo::ORDO_DETAIL {

// A larger buffer saves rotations. But on a GPU, every thread of the device gets the stack that one
// needs.
inline constexpr size_t serial_buffer_bytes = ORDO_ON_GPU ? 1024 : 4096;

// The log2 of the items that fit the buffer, but at least 1.
constexpr int serial_tile_log2(size_t item_bytes) {
  int log2 = 1;
  while (item_bytes << (log2 + 1) <= serial_buffer_bytes) ++log2;
  return log2;
}

template <class Order, class Row>
class SerialSort {
  using Item = typename Row::Item;
  static constexpr int tile_log2 = serial_tile_log2(sizeof(Item));
  static constexpr int tile = 1 << tile_log2;
  static constexpr bool counts = ORDO_ON_GPU && can_count<Order, Row>;
  static constexpr int first_run = counts            ? longest_counted_row
                                   : Order::is_exact ? 16
                                                     : smaller(tile, 8);

 public:
  static constexpr int longest_short_row = counts ? longest_counted_row : 24;

  ORDO_FUNCTION SerialSort(const Order& order, const Row& row) : order_(order), row_(row) {}

  ORDO_FUNCTION void sort(int64_t length) const {
    if (length <= longest_short_row) return sort_short(0, length);
    sort_long(length);
  }

 private:
  // The item that is being inserted, and the place that is free.
  struct Hole {
    const Row& row;
    Item item;
    int64_t place;

    ORDO_FUNCTION ~Hole() { row.put(place, item); }
  };

  // What is left of a run in the buffer, and the first of as many free places.
  struct Buffered {
    const Row& row;
    const Item* next;
    const Item* end;
    int64_t place;

    ORDO_FUNCTION ~Buffered() {
      for (; next != end; ++next) row.put(place++, *next);
    }
  };

  ORDO_FUNCTION bool descends_at(int64_t i) const {
    return order_.less(row_.keys[i], row_.keys[i - 1]);
  }

  ORDO_FUNCTION void sort_short(int64_t first, int64_t end) const {
    if constexpr (counts) {
      sort_by_serial_counting(order_, row_, first, static_cast<int>(end - first));
    } else {
      insert(first, end);
    }
  }

  ORDO_FUNCTION void insert(int64_t first, int64_t end) const {
    for (int64_t i = first + 1; i < end; ++i) {
      const auto rank = order_.rank(row_.keys[i]);
      if (!order_.before(rank, order_.rank(row_.keys[i - 1]))) continue;
      Hole hole{row_, row_.get(i), i};
      do {
        row_.put(hole.place, row_.get(hole.place - 1));
        --hole.place;
      } while (hole.place > first && order_.before(rank, order_.rank(row_.keys[hole.place - 1])));
    }
  }

  // Merges two neighbouring runs, of which the first fits the buffer.
  ORDO_FUNCTION void merge(int64_t first, int64_t right, int64_t end, Item* buffer) const {
    for (int64_t i = first; i < right; ++i) overwrite(buffer[i - first], row_.get(i));
    Buffered left{row_, buffer, buffer + (right - first), first};
    while (left.next != left.end && right < end) {
      const Item items[] = {*left.next, row_.get(right)};
      const bool takes_right = order_.less(items[1].key, items[0].key);
      if constexpr (ORDO_ON_GPU) {
        // An index would force the items out of registers.
        takes_right ? row_.put(left.place++, items[1]) : row_.put(left.place++, items[0]);
      } else {
        row_.put(left.place++, items[takes_right ? 1 : 0]);
      }
      right += takes_right ? 1 : 0;
      left.next += takes_right ? 0 : 1;
    }
  }

  KOKKOS_INLINE_FUNCTION void sort_long(int64_t length) const {
    alignas(Item) unsigned char bytes[tile * sizeof(Item)];
    unsigned char* const start = bytes;
    auto* const buffer = reinterpret_cast<Item*>(start);
    sort_by_tiles(HostTeam(0, nullptr), order_, row_, length, tile_log2, [&](bool has_two_runs) {
      for (int64_t first = 0; first < length; first += tile) {
        const int64_t end = smaller(first + tile, length);
        has_two_runs ? merge_tile(first, end, buffer) : sort_tile(first, end, buffer);
      }
    });
  }

  ORDO_FUNCTION void sort_tile(int64_t first, int64_t end, Item* buffer) const {
    int64_t i = first;
    if constexpr (Order::is_exact && !counts) {
      for (; end - i >= first_run; i += first_run) {
        sort_by_serial_network<first_run>(order_,
                                          Row{{&row_.keys[i], first_run, row_.keys.stride}, {}});
      }
    }
    for (; i < end; i += first_run) sort_short(i, smaller(i + first_run, end));
    for (int run = first_run; run < tile; run *= 2) {
      for (int64_t right = first + run; right < end; right += 2 * run) {
        if (descends_at(right)) merge(right - run, right, smaller(right + run, end), buffer);
      }
    }
  }

  // The tile's second run starts at its only descent.
  ORDO_FUNCTION void merge_tile(int64_t first, int64_t end, Item* buffer) const {
    int64_t right = first + 1;
    while (right < end && !descends_at(right)) ++right;
    if (right < end) merge(first, right, end, buffer);
  }

  const Order& order_;
  const Row row_;
};

template <class Order, class Row>
ORDO_FUNCTION void sort_serially(const Order& order, const Row& row) {
  SerialSort<Order, Row>(order, row).sort(row.keys.length);
}

}  // namespace ordo::ORDO_DETAIL
