// Sorts the initial runs of a comparator merge sort of rows, in scratch: threads sort their blocks,
// and merges double them. If a merge fails its check, the team writes its runs in their input
// order.
//
// A team takes one run, or several that are whole rows. Each row then begins at a thread's block,
// and the slots between rows repeat a key.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/compare/tile.hpp>

namespace ordo::ORDO_DETAIL {

template <class Comparison>
struct TileRunsKernel {
  using Tile = MergeTile<Comparison>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = Tile::least_teams;

  Comparison comparison;
  RowRuns runs;
  Source buffer;
  Failures failures;
  int width;   // the threads of a run
  int height;  // the runs of a team
  // 2^32 / (the slots of a run), rounded up. It divides exactly, since slots are below 2^16.
  uint32_t reciprocal = all_ones<uint32_t> / (width * Tile::block) + 1;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Tile tile(comparison, team.scratch(), team.size());
    if (team.index() == 0) clear_failures(team, failures);
    const Stack stack = stack_of(team);
    fill(team, tile, stack);
    // Threads beyond the last row count as part of it, and are past its end.
    const int leader = smaller(row_of(team.rank() * Tile::block), stack.rows - 1) * width;
    const bool has_failed = team.any(!sort(team, tile, leader, stack.first.length));
    write(team, tile, stack_of(team), has_failed);
  }

 private:
  // A team's runs, which have one length and lie in consecutive rows.
  struct Stack {
    RowRuns::Run first;
    int rows;
  };

  template <class Team>
  ORDO_FUNCTION Stack stack_of(const Team& team) const {
    int each = height;
    forget_value(each);  // so that the result takes no registers during the sort
    const RowRuns::Run first = runs[team.index() * each];
    return {first, static_cast<int>(smaller<int64_t>(runs.rows - first.row, each))};
  }

  ORDO_FUNCTION int pitch() const { return width * Tile::block; }
  ORDO_FUNCTION int row_of(int slot) const {
    return static_cast<int>(scaled(static_cast<uint32_t>(slot), reciprocal));
  }

  template <class Team>
  ORDO_FUNCTION void fill(const Team& team, const Tile& tile, const Stack& stack) const {
    const RowRuns::Run& run = stack.first;
    if (height == 1) {
      tile.fill(team, run.length, [&](int first, int offset) {
        return comparison.input_at(run.row, run.begin + first + offset);
      });
    } else {
      tile.fill(team, stack.rows * pitch(), [&](int first, int offset) {
        const int row = row_of(first + offset);
        return comparison.input_at(run.row + row,
                                   smaller(first + offset - row * pitch(), run.length - 1));
      });
    }
  }

  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const Tile& tile, const Stack& stack,
                           bool has_failed) const {
    const RowRuns::Run& run = stack.first;
    if (height == 1 && !has_failed) {
      tile.drain(team, 0, run.length, buffer, run.row, run.begin,
                 [&](int place) { return run.begin + place; });
      return;
    }
    for_strided(team, stack.rows * pitch(), [&](int slot) {
      const int row = row_of(slot);
      if (slot - row * pitch() >= run.length) return;
      const int64_t origin = run.begin - row * pitch();  // the column of slot 0
      Comparison::put(
          buffer, run.row + row, origin + slot,
          has_failed ? comparison.input_at(run.row + row, origin + slot) : tile.item(slot),
          origin + (has_failed ? slot : tile.place(slot)));
    });
  }

  // Sorts `length` slots from the block of thread `leader` on, and returns whether this thread's
  // merges passed their checks.
  template <class Team>
  ORDO_FUNCTION static bool sort(const Team& team, const Tile& tile, int leader, int length) {
    const int end = leader * Tile::block + length;
    tile.sort_blocks(team, end);
    bool is_whole = true;
    ORDO_NO_UNROLL
    for (int threads = 1; threads * Tile::block < length; threads *= 2) {
      const auto slot = [&](int thread) { return smaller(thread * Tile::block, end); };
      const int first = leader + ((team.rank() - leader) & -(2 * threads));
      team.barrier();
      is_whole &= tile.template merge<true>(
          team, adjacent_runs(slot(first), slot(first + threads), slot(first + 2 * threads)));
    }
    return is_whole;
  }
};

}  // namespace ordo::ORDO_DETAIL
