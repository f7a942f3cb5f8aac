// The kernel of all calls on runs, which reads the keys and values once. A team takes a tile:
//
//   1. It lists the heads (heads.hpp), and sums the run that the tile leaves open (sums.hpp).
//   2. It publishes those, and learns what lies before the tile (lookback.hpp).
//   3. It writes the runs that start in the tile (outputs.hpp), and the sums that end there.
//
// Threads share the keys evenly, so no length of run unbalances the work.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/runs/lookback.hpp>
#include <ordo/detail/kernels/runs/outputs.hpp>
#include <ordo/detail/kernels/runs/sums.hpp>

namespace ordo::ORDO_DETAIL {

template <class Equality, class Sums>
struct RunsKernel {
  static constexpr int tile = RunTree::tile;
  static constexpr int most_threads = usual_team_size;
  // A team spends most of its time waiting, so as many as their registers allow run at once.
  static constexpr int least_teams = !compares_numbers<Equality> || sum_bytes<Sums> > 4 ? 4
                                     : has_sums<Sums>                                   ? 5
                                                                                        : 6;
  static_assert(most_threads * lane_items == tile && most_threads == LookbackScratch<Sums>::slots);

  struct Scratch {
    SumScratch<Sums> sums;
    LookbackScratch<Sums> lookback;
    HeadScratch heads;
    uint32_t ticket;
  };

  RunPass pass;
  Equality equality;
  Sums sums;
  unsigned pause_ns;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto& scratch = *reinterpret_cast<Scratch*>(team.scratch());
    prefetch_tile(team);
    if (team.rank() == 0) scratch.ticket = team.add_global(pass.board.tickets(), 1);
    team.barrier();
    const uint32_t number = same_in_warp(team, scratch.ticket);
    TileHeads<Team> heads(team, pass.keys, number, scratch.heads);
    if (heads.high < 0) return;
    const TileSums<Team, Sums> parts(team, sums, heads.begin, scratch.sums);
    Lookback<Team, Sums> lookback(team, pass.board, sums, scratch.lookback, number);
    const bool is_in_run = heads.low < tile && heads.high == tile;

    parts.stage(heads.high, [&] { heads.compare(equality); });
    heads.mark();
    RunNode<Sums> node{static_cast<uint64_t>(heads.count)};
    if constexpr (has_sums<Sums>) {
      heads.list();
      parts.sum_blocks(heads);
      team.barrier();
      if (team.rank() == 0 && is_in_run) node.set_sum(parts.open_sum(heads));
    }
    lookback.publish(node, is_in_run);
    if (heads.count == 0 && !pass.needs_every_tile(heads.begin)) return;
    if constexpr (has_sums<Sums>) {
      parts.prepare_runs(heads);
    } else {
      heads.list();
    }
    if (pause_ns > 0) idle_for(pause_ns);
    const int64_t before = lookback.heads_before();

    pass.write(team, heads, before);
    if constexpr (has_sums<Sums>) {
      if (!pass.writes_sums || heads.count == 0) return;
      parts.write_runs(heads, before);
      // Of few runs, the first threads write the keys and the last the sums, so this one is idle.
      if (team.rank() == most_threads / 2 && before > 0)
        sums.put(before - 1, parts.add(lookback.open_sum(), 0, heads[0]));
    }
  }

  // A ticket is most likely near the team's index, so this tile is soon some team's.
  template <class Team>
  ORDO_FUNCTION void prefetch_tile(const Team& team) const {
    const int64_t key = team.index() * tile + team.rank() * lane_items;
    if (key >= pass.keys.length) return;
    prefetch(equality.keys().arrays[0].at(0, key));
    if constexpr (has_sums<Sums>) prefetch(sums.values.at(0, key));
  }
};

}  // namespace ordo::ORDO_DETAIL
