// The launches before and after a pass of RunsKernel (runs.hpp).
#pragma once

#include <ordo/detail/kernels/cells.hpp>
#include <ordo/detail/kernels/runs/outputs.hpp>
#include <ordo/detail/tile/flat.hpp>
#include <ordo/detail/tile/offsets.hpp>

namespace ordo::ORDO_DETAIL {

// Clears the board, checks the offsets, and writes the integers that do not depend on the keys.
struct StartRunsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  RunKeys keys;
  RunBoard board;
  RunNumbers numbers;

  int64_t threads() const {
    return larger(larger(board.size(), keys.segmented.segments), numbers.start_count - keys.length);
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t i = team.index() * most_threads + team.rank();
    if (i < board.size()) board.words[i] = 0;
    if (i < keys.segmented.segments && !keys.segmented.allows(keys.segmented[i]))
      abort_on_offsets();
    if (i == 0 && numbers.new_offset_count > 0) store_index(numbers.new_offsets, 0, 0, 0);
    if (keys.length + 1 + i < numbers.start_count)
      store_index(numbers.starts, 0, keys.length + 1 + i, keys.length);
  }
};

// Returns the first keys of the runs from where a pass wrote them to the arrays that it read.
struct CopyBackKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  RunPass pass;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const FlatItems runs{1, static_cast<int64_t>(*pass.board.total()), false};
    if (team.index() * FlatItems::per_team >= runs.length) return;
    runs.for_threads_of(team, [&](const FlatItems::Place* places, int mine) {
      ORDO_NO_UNROLL
      for (int m = 0; m < pass.count; ++m) {
        const Move& move = pass.moves[m];
        FlatItems::copy(
            move.from.width, move.word_bytes,
            [&](int j) { return move.to.at(0, places[j].column); },
            [&](int j) { return j < mine ? move.from.at(0, places[j].column) : nullptr; });
      }
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
