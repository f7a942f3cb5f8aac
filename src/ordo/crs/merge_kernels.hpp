// The kernels that merge the duplicates of sorted rows. A run is the entries of one row that have
// one column, and its head is the first of them. No kernel loops over a row.
//
// `places` has an item for each entry, and one more. It first flags the heads, and is then scanned
// in place, so that it counts the heads before each entry.
#pragma once

#include <ordo/backend/compiler.hpp>
#include <ordo/crs/arrays.hpp>

namespace ordo::detail {

// Entries may lie before the first row and after the last.
template <class RowMap>
ORDO_FUNCTION int64_t end_of_rows(const RowMap& row_map) {
  return static_cast<int64_t>(row_map(row_map.extent(0) - 1));
}

template <class Arrays, class Places>
struct FlagNewColumns {
  Arrays crs;
  Places places;

  ORDO_FUNCTION void operator()(int64_t i) const {
    const bool follows_an_entry =
        i > static_cast<int64_t>(crs.row_map(0)) && i < end_of_rows(crs.row_map);
    places(i) = follows_an_entry && crs.entries(i) != crs.entries(i - 1) ? 1 : 0;
  }
};

template <class RowMap, class Places>
struct FlagNewRows {
  RowMap row_map;
  Places places;

  ORDO_FUNCTION void operator()(int64_t row) const {
    if (row_map(row) < row_map(row + 1)) places(row_map(row)) = 1;
  }
};

template <class Places>
struct CountHeads {
  using value_type = int64_t;

  Places places;

  ORDO_FUNCTION void operator()(int64_t i, int64_t& heads, bool is_final) const {
    const auto flag = static_cast<int64_t>(places(i));
    if (is_final) places(i) = static_cast<typename Places::value_type>(heads);
    heads += flag;
  }
};

template <class RowMap, class Places, class MergedRowMap>
struct PlaceRows {
  RowMap row_map;
  Places places;
  MergedRowMap merged;

  ORDO_FUNCTION void operator()(int64_t row) const { merged(row) = places(row_map(row)); }
};

// The head's thread sums its run from left to right, so the rounding is that of a serial loop.
template <class Arrays, class Places, class Merged>
struct MergeRuns {
  Arrays crs;
  Places places;
  Merged merged;

  ORDO_FUNCTION bool is_head(int64_t i) const { return places(i + 1) != places(i); }

  ORDO_FUNCTION void operator()(int64_t i) const {
    if (!is_head(i)) return;
    merged.entries(places(i)) = crs.entries(i);
    if constexpr (Arrays::has_values) {
      const int64_t end = end_of_rows(crs.row_map);
      typename decltype(crs.values)::value_type sum = crs.values(i);
      for (int64_t j = i + 1; j < end && !is_head(j); ++j) sum += crs.values(j);
      merged.values(places(i)) = sum;
    }
  }
};

}  // namespace ordo::detail
