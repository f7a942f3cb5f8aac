// The items that the comparator sorts move, and how two of them are compared. Every kernel in this
// folder builds on these types, and sort.hpp has the outline of the algorithm.
//
// The caller's comparator may not be a strict weak order. The output must still be a permutation of
// the input, so a kernel either only exchanges items, or checks that its merge took each item once.
// The comparator is only ever called on the caller's keys, never on padding.
#pragma once

#include <ordo/detail/backend/exceptions.hpp>
#include <ordo/detail/keys/box.hpp>
#include <ordo/detail/plan/compared_shape.hpp>
#include <ordo/detail/tile/reorder.hpp>

namespace ordo::ORDO_DETAIL {

// Reads, compares and writes the items of one sort. Without positions, an item is a key, which is
// projected at each comparison. With them, an item is the projected key, and its position (its
// column in the input) travels in a parallel array.
template <class Ordering, bool HasPositions, bool IsSegmented>
struct Comparison {
  using Item =
      Box<std::conditional_t<HasPositions, typename Ordering::Compared, typename Ordering::Key>>;
  static constexpr bool has_positions = HasPositions;
  static constexpr bool is_segmented = IsSegmented;

  // Whether a comparison runs the caller's code. If that throws, this comparison and all later ones
  // return false. The sort runs to its end as under any inconsistent comparator, losing no item,
  // and the call then rethrows.
  static constexpr bool calls_back =
      !Ordering::has_codes || (Ordering::has_projection && !HasPositions);

  Ordering ordering;
  FirstException* thrown = nullptr;

  ORDO_FUNCTION Item input_at(int64_t row, int64_t column) const {
    if constexpr (HasPositions) {
      return Item(ordering.project(ordering.key_at(row, column)));
    } else {
      return Item(ordering.key_at(row, column));
    }
  }

  ORDO_FUNCTION bool precedes(const Item& a, const Item& b) const {
    return precedes(a, b, ordering.is_descending);
  }

  ORDO_FUNCTION bool precedes(const Item& a, const Item& b, bool descends) const {
    const auto compare = [&] {
      if constexpr (HasPositions) {
        return ordering.precedes(a.get(), b.get(), descends);
      } else {
        return ordering.precedes(ordering.project(a.get()), ordering.project(b.get()), descends);
      }
    };
    if constexpr (calls_back) {
      return false_once_thrown(thrown, compare);
    } else {
      return compare();
    }
  }

  // Calls f(precedes) with the direction fixed at compile time, so that an inner loop does not
  // choose the order of the arguments at each comparison.
  template <class F>
  ORDO_FUNCTION void with_direction(const F& f) const {
    if constexpr (!Ordering::swaps_arguments) {
      f([&](const Item& a, const Item& b) { return precedes(a, b); });
    } else if (ordering.is_descending) {
      f([&](const Item& a, const Item& b) { return precedes(a, b, true); });
    } else {
      f([&](const Item& a, const Item& b) { return precedes(a, b, false); });
    }
  }

  ORDO_FUNCTION static Item& item_in(const Source& buffer, int64_t row, int64_t column) {
    return *reinterpret_cast<Item*>(buffer.keys.at(row, column));
  }

  // Writes an item and its position. The result of a sort with positions may have no array of
  // items, and then only the position is written.
  ORDO_FUNCTION static void put(const Source& buffer, int64_t row, int64_t column, const Item& item,
                                [[maybe_unused]] int64_t position) {
    if (!HasPositions || buffer.keys.exists()) item_in(buffer, row, column) = item;
    if constexpr (HasPositions) put_position(buffer.positions, row, column, position);
  }

  ORDO_FUNCTION static int64_t position_at(const Source& buffer, int64_t row, int64_t column) {
    return HasPositions ? position_in(buffer.positions, row, column) : 0;
  }

  ORDO_FUNCTION static void copy(const Source& from, const Source& to, int64_t row,
                                 int64_t column) {
    const Item item = item_in(from, row, column);
    put(to, row, column, item, position_at(from, row, column));
  }
};

// The arrays of a merge sort. Rounds alternate between two, and the last round writes the result.
struct MergeBuffers {
  Source odd;
  Source even;
  Source result;

  // Where the items are while this many rounds remain.
  ORDO_FUNCTION Source before(int rounds) const {
    if (rounds == 0) return result;
    if (rounds % 2 == 0) return even;
    return odd;
  }
};

// One team of a sort's first launch calls this, so that the rounds start with no failure.
template <class Team>
ORDO_FUNCTION void clear_failures(const Team& team, const Failures& failures) {
  if (failures.first != nullptr)
    for_strided(team, Failures::words, [&](int i) { failures.first[i] = 0; });
}

// Numbers the initial runs of a merge sort. Each row is cut into runs of `run` items, of which the
// last may be shorter.
struct RowRuns {
  int64_t rows;
  int64_t length;
  int run;

  struct Run {
    int64_t row;
    int64_t begin;
    int length;
  };

  ORDO_FUNCTION int64_t in_row() const { return divide_up<int64_t>(length, run); }
  int64_t count() const { return rows * in_row(); }

  // An index past the last run gives an empty one.
  ORDO_FUNCTION Run operator[](int64_t index) const {
    const int64_t row = index / in_row();
    const int64_t begin = (index - row * in_row()) * run;
    return {row, begin, row < rows ? static_cast<int>(smaller<int64_t>(length - begin, run)) : 0};
  }
};

}  // namespace ordo::ORDO_DETAIL
