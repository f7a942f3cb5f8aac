// Writes the first k keys of each segment, and their indices, from an argsort of the segments.
#pragma once

#include <ordo/detail/plan/reorder.hpp>
#include <ordo/detail/tile/flat.hpp>
#include <ordo/detail/tile/offsets.hpp>

namespace ordo::ORDO_DETAIL {

struct TakeOfSegmentsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  FlatItems items;  // the segments by k
  Segmented segmented;
  Integers order;  // counted from each segment's start
  Strided indices;
  int count = 0;
  Move moves[most_gathered_arrays] = {};

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    items.for_threads_of(team, [&](const FlatItems::Place* places, int mine) {
      int64_t origins[FlatItems::each];
      int64_t any = -1;
      ORDO_UNROLL
      for (int j = 0; j < FlatItems::each; ++j) {
        origins[j] = j < mine ? find_origin(places[j]) : -1;
        any = larger(any, origins[j]);
      }
      ORDO_NO_UNROLL
      for (int m = 0; m < count && any >= 0; ++m) {
        const Move& move = moves[m];
        FlatItems::copy(
            move.from.width, move.word_bytes,
            [&](int j) { return move.from.at(0, origins[j] >= 0 ? origins[j] : any); },
            [&](int j) {
              return origins[j] >= 0 ? move.to.at(places[j].row, places[j].column) : nullptr;
            });
      }
    });
  }

  // Writes the index of an output place. Returns its key's place in the input, or -1 if it has
  // none.
  ORDO_FUNCTION int64_t find_origin(const FlatItems::Place& place) const {
    const Extent segment = segmented[place.row];
    if (!segmented.allows(segment)) abort_on_offsets();
    const int64_t index =
        place.column < segment.length() ? order[segment.begin + place.column] : -1;
    store_index(indices, place.row, place.column, index < 0 ? index - indices.base : index);
    return index < 0 ? -1 : segment.begin + index;
  }
};

}  // namespace ordo::ORDO_DETAIL
