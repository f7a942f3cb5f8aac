// Where the segments of a comparator merge sort lie. The initial runs cut the keys at fixed
// boundaries, with no regard to segments, and a piece is the part of a segment within one run.
//
//   runs       |    0    |    1    |    2    |    3    |
//   segments   |a| b |  c  |         d            | e  |
//   pieces     |a| b | c |c|   d   |    d    |  d | e  |
//
// The first launch sorts every piece, which finishes a, b and e. Each round then merges a segment's
// pieces in pairs, counted from its own first one, so c takes one round and d takes two. Rounds
// alternate between two buffers, and a segment starts in the one that makes it end in the result.
#pragma once

#include <ordo/detail/kernels/compare/comparison.hpp>
#include <ordo/detail/tile/offsets.hpp>

namespace ordo::ORDO_DETAIL {

struct Pieces {
  Segmented segmented;
  int run;
  // For each boundary, from the first key to past the last, the last segment that begins at or
  // before it, or else segment 0.
  uint32_t* segment_at;

  // The segment that has keys on both sides of this boundary, or an empty extent there.
  ORDO_FUNCTION Extent across(int64_t boundary) const {
    const int64_t column = boundary * run;
    const Extent segment = segmented[segment_at[boundary]];
    const bool crosses = segment.begin < column && column < segment.end;
    return crosses && segmented.allows(segment) ? segment : Extent{column, column};
  }

  // The number of rounds that merge this segment's pieces into one.
  ORDO_FUNCTION int rounds_of(const Extent& segment) const {
    if (segment.length() == 0) return 0;
    int rounds = 0;
    for (int64_t cuts = (segment.end - 1) / run - segment.begin / run; cuts > 0; cuts /= 2)
      ++rounds;
    return rounds;
  }
};

// Fills Pieces::segment_at, clears the rounds' reports, and aborts if a segment's offsets are
// invalid.
struct FindPiecesKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Pieces pieces;
  int64_t boundaries;
  RoundReport* reports;
  int rounds;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Segmented& segmented = pieces.segmented;
    if (team.index() == 0) for_strided(team, rounds, [&](int round) { reports[round] = {}; });
    for_threads(team, most_threads, [&](int rank) {
      const int64_t at = team.index() * most_threads + rank;
      if (at < segmented.segments && !segmented.allows(segmented[at])) abort_on_offsets();
      if (at >= boundaries) return;
      const auto has_begun = [&](int64_t i) { return segmented.offsets[i] <= at * pieces.run; };
      pieces.segment_at[at] =
          static_cast<uint32_t>(partition_point(1, segmented.segments, has_begun) - 1);
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
