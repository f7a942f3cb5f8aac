// Where the rows of a top-k lie. Its kernels are templates over one of these maps:
//
//   WholeRows     the rows of a matrix
//   SegmentRows   the segments of one array
//
// A map has these members. The last two are called by all `threads` that share the row.
//   locate(keys, row)   points `keys` at the row, so that keys.at(row, 0) is its first key
//   open(...)           the same for a Selection, and pads the indices of a row of under k keys
//   open_short(...)     the same, but returns the length, or 0 if a later launch has the row
#pragma once

#include <ordo/detail/kernels/select/output.hpp>
#include <ordo/detail/tile/offsets.hpp>

namespace ordo::ORDO_DETAIL {

struct Span {
  uint32_t begin;
  uint32_t length;
};

struct WholeRows {
  static constexpr bool is_ragged = false;

  uint32_t length;

  ORDO_FUNCTION Span locate(Strided& /*keys*/, int64_t /*row*/) const { return {0, length}; }

  template <class Selection>
  ORDO_FUNCTION Span open(Selection& /*from*/, int64_t /*row*/, int /*rank*/,
                          int /*threads*/) const {
    return {0, length};
  }

  template <class Selection>
  ORDO_FUNCTION uint32_t open_short(Selection& /*from*/, int64_t /*row*/, int /*rank*/,
                                    int /*threads*/) const {
    return length;
  }
};

struct SegmentRows {
  static constexpr bool is_ragged = true;

  Segmented segmented;
  LongSegments long_ones;

  ORDO_FUNCTION Span locate(Strided& keys, int64_t row) const {
    const Extent segment = segmented[row];
    if (!segmented.allows(segment)) abort_on_offsets();
    keys = {keys.at(0, segment.begin), 0, keys.column_stride};
    return {static_cast<uint32_t>(segment.begin), static_cast<uint32_t>(segment.length())};
  }

  template <class Selection>
  ORDO_FUNCTION Span open(Selection& from, int64_t row, int rank, int threads) const {
    const Span segment = locate(from.keys, row);
    ORDO_NO_UNROLL
    for (uint32_t place = segment.length + rank; place < static_cast<uint32_t>(from.k);
         place += threads)
      store_index(from.top_indices, row, place, -1 - from.top_indices.base);
    return segment;
  }

  template <class Selection>
  ORDO_FUNCTION uint32_t open_short(Selection& from, int64_t row, int rank, int threads) const {
    if (row >= segmented.segments) return 0;
    const Span segment = open(from, row, rank, threads);
    return is_left_for_later(segment, row, rank, threads) ? 0 : segment.length;
  }

  // Whether the segment is long. It writes the stretches whose first keys it holds, and the outer
  // two segments write those beyond them too.
  ORDO_FUNCTION bool is_left_for_later(const Span& segment, int64_t row, int rank,
                                       int threads) const {
    if (!long_ones.exist()) return false;
    const bool is_long = segment.length > long_ones.longest_short;
    const uint32_t first = long_ones.first_from(segment.begin);
    const uint32_t end = long_ones.first_from(segment.begin + segment.length);
    const uint32_t written = row + 1 == segmented.segments ? long_ones.count : end;
    ORDO_NO_UNROLL
    for (uint32_t i = (row == 0 ? 0 : first) + rank; i < written; i += threads) {
      const bool owns = is_long && i >= first && i < end;
      long_ones.stretches[i] = {owns ? static_cast<uint32_t>(row) : LongSegments::none, 0};
    }
    return is_long;
  }
};

}  // namespace ordo::ORDO_DETAIL
