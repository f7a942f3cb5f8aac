// One thread's nth_element: a quickselect that finds the very item that a stable sort would.
//
// Lomuto's partition keeps the order of the items that it gathers at one end. Each round counts
// first, and then gathers the side that holds the wanted place. So the candidates always stay in
// their input order, and of equal keys the right one ends up there.
#pragma once

#include <ordo/detail/serial/sort.hpp>

namespace ordo::ORDO_DETAIL {

template <class Order, class Row>
class SerialSelection {
 public:
  ORDO_FUNCTION SerialSelection(const Order& order, const Row& row)
      : order_(order), row_(row), end_(row.keys.length) {}

  // After too many rounds the candidates are sorted, which bounds the time for any input.
  ORDO_FUNCTION void select(int64_t place) {
    int64_t budget = 8 * end_;
    while (end_ - first_ > SerialSort<Order, Row>::longest_short_row / 2 && budget > 0) {
      budget -= end_ - first_;
      const auto pivot = order_.rank(row_.keys[pivot_place()]);
      const auto is_below = [&](int64_t i) { return order_.before(rank_at(i), pivot); };
      const auto is_above = [&](int64_t i) { return order_.before(pivot, rank_at(i)); };
      int64_t below = 0;
      int64_t above = 0;
      for (int64_t i = first_; i < end_; ++i) {
        below += is_below(i) ? 1 : 0;
        above += is_above(i) ? 1 : 0;
      }
      if (place < first_ + below) {
        keep_in_front(is_below);
      } else if (place >= end_ - above) {
        keep_behind(is_above);
      } else {
        keep_in_front([&](int64_t i) { return !is_above(i); });
        return keep_behind([&](int64_t i) { return !is_below(i); });
      }
    }
    if (end_ - first_ < 2) return;
    Row rest = row_;
    rest.keys.data = &row_.keys[first_];
    rest.keys.length = end_ - first_;
    sort_serially(order_, rest);
  }

 private:
  ORDO_FUNCTION auto rank_at(int64_t i) const { return order_.rank(row_.keys[i]); }

  // The median of three candidates.
  ORDO_FUNCTION int64_t pivot_place() const {
    const int64_t step = (end_ - first_) / 3;
    const int64_t a = first_ + step / 2;
    const int64_t b = a + step;
    const int64_t c = b + step;
    const bool rises = order_.less(row_.keys[a], row_.keys[b]);
    if (rises == order_.less(row_.keys[b], row_.keys[c])) return b;
    return rises == order_.less(row_.keys[a], row_.keys[c]) ? c : a;
  }

  // These two make the items that pass the test the candidates.
  template <class Test>
  ORDO_FUNCTION void keep_in_front(const Test& test) {
    int64_t next = first_;
    for (int64_t i = first_; i < end_; ++i) {
      const bool passes = test(i);
      row_.swap(i, next);
      next += passes ? 1 : 0;
    }
    end_ = next;
  }

  template <class Test>
  ORDO_FUNCTION void keep_behind(const Test& test) {
    int64_t next = end_;
    for (int64_t i = end_ - 1; i >= first_; --i) {
      const bool passes = test(i);
      row_.swap(i, next - 1);
      next -= passes ? 1 : 0;
    }
    first_ = next;
  }

  const Order& order_;
  const Row row_;
  int64_t first_ = 0;
  int64_t end_;
};

}  // namespace ordo::ORDO_DETAIL
