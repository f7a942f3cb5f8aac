// A round of the comparator merge sort that merges four runs at once, and so halves the passes over
// memory. One launch cuts each group of four runs into partitions, as plan/compared_rounds.hpp
// describes, and a second merges each partition in one team's scratch.
//
// Both the cuts and the merges give a tie to the earlier run, so the round is stable. Under an
// inconsistent comparator the cuts may be anything. Each team checks its own, and the round fails
// as a two-way round does (see round.hpp).
#pragma once

#include <ordo/detail/kernels/compare/tile.hpp>

namespace ordo::ORDO_DETAIL {

// The arguments of both kernels of a round.
template <class Comparison>
struct FourWayRound {
  Comparison comparison;
  FourWayGroups groups;
  Source source;
  Source sink;
  FourWayCut* cuts;  // where each partition begins; cut_at() supplies those that are never set
  Failures failures;
  uint32_t mark;  // 1 + the number of the source buffer
};

// Finds the cuts. Each thread ranks one sample among the samples of all four runs, and gives up
// once the rank cannot be a multiple of `step`. A thread whose sample does end a partition then
// searches between two samples of each other run for the exact cut.
template <class Comparison>
struct FourWayCutKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(typename Comparison::Item) > 8 ? 2 : 6;

  FourWayRound<Comparison> round;
  // Whether the launch leaves much of the device idle. The longest search then sets the time, and
  // the tests for giving up early would only slow it.
  bool leaves_idle = false;

  ORDO_FUNCTION uint32_t teams_per_group() const {
    return divide_up<uint32_t>(group_runs * round.groups.samples, most_threads);
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const FourWayGroups& groups = round.groups;
    const auto index = static_cast<uint32_t>(team.index()) / teams_per_group();
    const uint32_t sample =
        static_cast<uint32_t>(team.index()) % teams_per_group() * most_threads + team.rank();
    const auto own = static_cast<int>(sample / groups.samples);
    const uint32_t through = sample % groups.samples + 1;  // its run's samples, up to this one
    const FourWayGroups::Group group = groups[index];
    Search search{round, group, own};
    uint32_t column = 0;
    bool exists = false;
    ORDO_UNROLL
    for (int i = 0; i < group_runs; ++i) {
      search.high[i] = group.lengths[i] / groups.gap;
      if (i != own) continue;
      exists = through <= search.high[i];
      column = group.begins[i] + through * groups.gap - 1;
      search.low[i] = search.high[i] = through;
    }
    if (!exists || round.failures.mark() != 0) return;

    const auto item = Comparison::item_in(round.source, group.row, column);
    // The sample's rank lies from sum(low) to sum(high), counting itself.
    while (leaves_idle && search.narrow(item, groups.gap)) {
    }
    uint32_t partition = 0;
    do {
      partition = sum(search.high) / groups.step;
      if (partition * groups.step < sum(search.low)) return;
    } while (search.narrow(item, groups.gap));

    // Go on in items: in each other run, the cut lies before the next sample.
    ORDO_UNROLL
    for (int i = 0; i < group_runs; ++i) {
      search.low[i] *= groups.gap;
      search.high[i] = search.low[i] +
                       (i == own ? 0 : smaller(groups.gap - 1, group.lengths[i] - search.low[i]));
    }
    while (search.narrow(item, 1)) {
    }
    round.cuts[int64_t{index} * groups.partitions + partition] = {
        {search.low[0], search.low[1], search.low[2], search.low[3]}};
  }

 private:
  ORDO_FUNCTION static uint32_t sum(const uint32_t (&counts)[group_runs]) {
    return counts[0] + counts[1] + counts[2] + counts[3];
  }

  // Four binary searches in step, which rank an item of run `own` in every run. Counting only every
  // `stride`-th item of run i, from low[i] to high[i] of them go before that item.
  struct Search {
    using Item = typename Comparison::Item;

    const FourWayRound<Comparison>& round;
    const FourWayGroups::Group& group;
    int own;
    uint32_t low[group_runs] = {};
    uint32_t high[group_runs] = {};

    // Takes one step of each search, with the loads in flight together. Returns false if all had
    // ended.
    ORDO_FUNCTION bool narrow(const Item& item, uint32_t stride) {
      if (sum(low) == sum(high)) return false;
      const auto probe = [&](int i) { return high[i] - (high[i] - low[i]) / 2; };
      Item others[group_runs] = {item, item, item, item};
      ORDO_UNROLL
      for (int i = 0; i < group_runs; ++i) {
        if (low[i] < high[i])
          others[i] =
              Comparison::item_in(round.source, group.row, group.begins[i] + probe(i) * stride - 1);
      }
      ORDO_UNROLL
      for (int i = 0; i < group_runs; ++i) {
        if (low[i] == high[i]) continue;
        // An item of an earlier run goes first unless it is strictly after, and one of a later run
        // only if it is strictly before.
        const bool is_earlier = i < own;
        if (round.comparison.precedes(is_earlier ? item : others[i],
                                      is_earlier ? others[i] : item) != is_earlier) {
          low[i] = probe(i);
        } else {
          high[i] = probe(i) - 1;
        }
      }
      return true;
    }
  };
};

// Each team merges one partition, which has a piece of each run. It loads the pieces into scratch,
// merges A with B and C with D at the same time, and then merges the two results.
//
//   | A | B | filler | C | D |
//   0   ^second      ^third  ^end
template <class Comparison>
struct FourWayRoundKernel {
  using Tile = MergeTile<Comparison>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = Tile::least_teams;

  FourWayRound<Comparison> round;
  bool runs_backward;  // alternates, so that a round starts on what is still in the cache

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const FourWayGroups& groups = round.groups;
    const auto at = static_cast<uint32_t>(
        runs_backward ? groups.count() * groups.partitions - 1 - team.index() : team.index());
    const FourWayGroups::Group group = groups[at / groups.partitions];
    const bool has_failed = round.failures.mark() != 0;
    const FourWayCut first = cut_at(group, at, at % groups.partitions);
    const FourWayCut last = cut_at(group, at + 1, at % groups.partitions + 1);
    // Another team may set the mark at any time, so the threads must agree on what they read.
    if (team.any(has_failed)) return;

    // The cuts must be in order and within the runs, and leave a block of the tile for the filler.
    uint64_t total = 0;
    bool is_valid = true;
    uint32_t out = group.begins[0];
    ORDO_UNROLL
    for (int i = 0; i < group_runs; ++i) {
      is_valid = is_valid && first.items[i] <= last.items[i] && last.items[i] <= group.lengths[i];
      total += last.items[i] - first.items[i];
      out += first.items[i];
    }
    if (!is_valid || total > static_cast<uint64_t>(team.size() - 1) * Tile::block) {
      round.failures.mark() = round.mark;
      return;
    }
    if (total == 0) return;

    // The third piece must start at a thread's block. The filler before it repeats other keys of
    // the row.
    const auto size = [&](int i) { return static_cast<int>(last.items[i] - first.items[i]); };
    const int second = size(0);
    const int left_end = second + size(1);
    const int third = round_up(left_end, int{Tile::block});
    const int fourth = third + size(2);
    const int end = fourth + size(3);
    // A slot's column is its number plus its piece's origin, in arithmetic that may wrap.
    const auto origin = [&](int i, int slot) { return group.begins[i] + first.items[i] - slot; };
    const uint32_t origins[] = {origin(0, 0), origin(1, second), origin(2, third),
                                origin(3, fourth)};
    const auto column_of = [&](int slot, int offset) {
      const uint32_t left = offset < second - slot ? origins[0] : origins[1];
      const uint32_t right = offset < fourth - slot ? origins[2] : origins[3];
      return (offset < left_end - slot ? left : right) + slot + offset;
    };
    const Tile tile(round.comparison, team.scratch(), team.size());
    const Strided& items = round.source.keys;
    Tile::with_stride(items, [&](int64_t stride) {
      tile.fill(team, end, [&](int slot, int offset) {
        return *reinterpret_cast<const typename Comparison::Item*>(
            items.at(group.row, 0) + column_of(slot, offset) * stride);
      });
    });

    const bool is_left = team.rank() * Tile::block < third;
    bool is_whole = tile.template merge<false>(
        team, is_left ? adjacent_runs(0, second, left_end) : adjacent_runs(third, fourth, end));
    team.barrier();
    is_whole &= tile.template merge<true>(team, {0, left_end, third, end});
    if (team.any(!is_whole)) {
      round.failures.mark() = round.mark;
      return;
    }
    tile.drain(team, 0, static_cast<int>(total), round.sink, group.row, out, [&](int place) {
      return Comparison::position_at(round.source, group.row, column_of(place, 0));
    });
  }

 private:
  // The cut before a partition. A group's first cut is at the start of every run, and a cut beyond
  // its last sample is at their ends.
  ORDO_FUNCTION FourWayCut cut_at(const FourWayGroups::Group& group, uint32_t at,
                                  uint32_t partition) const {
    if (partition == 0) return {};
    uint32_t samples = 0;
    ORDO_UNROLL
    for (const uint32_t length : group.lengths) samples += length / round.groups.gap;
    if (partition * round.groups.step <= samples) return round.cuts[at];
    return {{group.lengths[0], group.lengths[1], group.lengths[2], group.lengths[3]}};
  }
};

}  // namespace ordo::ORDO_DETAIL
