// Sorts the segments that are too long for a tile in scratch, but fit a GPU team's registers, as
// whole rows are sorted (kernels/sample_sort/whole_rows.hpp). The segments are long on average, and
// so few that each has a team.
#pragma once

#include <ordo/detail/kernels/sample_sort/whole_rows.hpp>
#include <ordo/detail/kernels/segmented/lists.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload>
struct SegmentsInRegistersKernel : RowsInRegisters<Codec, Payload> {
  SegmentClass segments;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Segment segment = segments[team.index()];
    const auto length = static_cast<int>(segment.length);
    if (length == 0) return;
    this->sort(team, TileRows(1, length, sizeof(typename Codec::Code), false, false), segment.row,
               1, length);
  }
};

}  // namespace ordo::ORDO_DETAIL
