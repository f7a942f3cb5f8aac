// Binary searches of one sorted array for many queries. A thread may take a few queries through
// their steps together, so that it has a read in flight for each.
#pragma once

#include <ordo/detail/keys/box.hpp>
#include <ordo/detail/keys/number_ordering.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

// Queries `first`, `first` + `step` and so on, up to before `end`.
struct QueryNumbers {
  int64_t first;
  int64_t step;
  int64_t end;

  ORDO_FUNCTION bool has(int j) const { return first + j * step < end; }
  // Those that do not exist repeat the first, so that they can be searched without a test.
  ORDO_FUNCTION int64_t operator[](int j) const { return has(j) ? first + j * step : first; }
};

// A query's position is the number of keys that precede it or, if IsUpper, that do not follow it.
template <class Ordering, class QueryReader, bool IsUpper>
struct BoundSearch {
  using Compared = typename Ordering::Compared;

  Ordering ordering;
  int64_t length;
  QueryReader query_at;
  Strided positions;

  // Writes the positions of up to Count queries.
  template <int Count>
  ORDO_FUNCTION void find(const QueryNumbers& numbers) const {
    Box<Compared> queries[Count];
    int64_t lows[Count] = {};
    ORDO_UNROLL
    for (int j = 0; j < Count; ++j) new (queries + j) Box<Compared>(query(numbers[j]));
    for (int64_t left = length; left > 0; left /= 2) {
      ORDO_UNROLL
      for (int j = 0; j < Count; ++j) {
        const Compared key = ordering.project(ordering.key_at(0, lows[j] + (left - 1) / 2));
        const bool is_before = IsUpper ? !ordering.precedes(queries[j].get(), key)
                                       : ordering.precedes(key, queries[j].get());
        lows[j] += (left - left / 2) & -int64_t{is_before};
      }
    }
    ORDO_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (numbers.has(j)) store_index(positions, 0, numbers[j], lows[j]);
    }
  }

  // A query is a projected key already, but for a number, whose projection is its code.
  ORDO_FUNCTION Compared query(int64_t i) const {
    if constexpr (orders_numbers<Ordering>) {
      return ordering.project(query_at(0, i));
    } else {
      return query_at(0, i);
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
