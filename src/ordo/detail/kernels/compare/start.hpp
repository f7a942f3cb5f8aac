// The two kernels at the start of a comparator merge sort that need no scratch. One prepares the
// sort, and the other makes the initial runs where no team sort is used: on the host, or when
// scratch is too small.
#pragma once

#include <ordo/detail/kernels/compare/pieces.hpp>

namespace ordo::ORDO_DETAIL {

// Clears the record of failed rounds.
struct StartKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Failures failures;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    clear_failures(team, failures);
  }
};

// Each thread sorts one short run into the buffer by insertion. An item passes only items of its
// own segment that it strictly precedes, so the sort is stable. Each item then moves to where
// the rounds of its own row or segment begin.
template <class Comparison>
struct InsertionRunsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 2;

  Comparison comparison;
  RowRuns runs;
  Pieces pieces;
  MergeBuffers buffers;
  int rounds;  // of the longest row or segment that there may be

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    for_threads(team, most_threads, [&](int rank) {
      // The result of a sort with positions may have no array of items to work in.
      const Source buffer = buffers.before(Comparison::has_positions ? larger(rounds, 1) : rounds);
      const auto run = runs[team.index() * most_threads + rank];
      for (int64_t column = run.begin; column < run.begin + run.length; ++column) {
        const auto item = comparison.input_at(run.row, column);
        const int64_t first = Comparison::is_segmented
                                  ? larger(pieces.segmented.around(column).begin, run.begin)
                                  : run.begin;
        int64_t to = column;
        for (; to > first; --to) {
          const auto before = Comparison::item_in(buffer, run.row, to - 1);
          if (!comparison.precedes(item, before)) break;
          Comparison::put(buffer, run.row, to, before,
                          Comparison::position_at(buffer, run.row, to - 1));
        }
        Comparison::put(buffer, run.row, to, item, column);
      }
      if (!Comparison::is_segmented && rounds > 0) return;
      for (int64_t column = run.begin; column < run.begin + run.length; ++column) {
        const int own_rounds =
            Comparison::is_segmented ? pieces.rounds_of(pieces.segmented.around(column)) : 0;
        Comparison::copy(buffer, buffers.before(own_rounds), run.row, column);
      }
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
