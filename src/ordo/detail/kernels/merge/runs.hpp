// Sorts short runs with a bitonic network and no scratch memory. On a GPU, some lanes of a warp
// hold a run in registers and exchange entries by shuffles; on the host, one thread holds it. This
// makes the merge sort's first runs when scratch is short, and sorts the segmented sort's short
// segments. With a payload an entry includes its place in the run, so the result is stable.
#pragma once

#include <ordo/detail/kernels/merge/round.hpp>
#include <ordo/detail/tile/warp_transpose.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload, class Map = RowPartitions>
struct RegisterRunsKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, Payload::has_positions, short_position_bits>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Entry) == 4 ? 4 : sizeof(Entry) == 8 ? 3 : 2;

  Round<Codec, Map> round;  // its partitions are the runs

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int run_lanes = is_host<Team> ? 1 : round.partitions.partition_length / lane_items;
    const MergePartition run =
        round.partitions[(team.index() * team.size() + team.rank()) >> highest_bit(run_lanes)];
    // The host's thread holds a whole run, of up to 32 blocks.
    ORDO_ITEMS(team, Entry, mine, is_host<Team> ? 32 * lane_items : lane_items);
    StridedRange range{run.row, run.pair, 0, 1, run.length};
    if constexpr (is_host<Team>) {
      sort_alone(run, mine);
    } else {
      range = sort_with_lanes(team, run, run_lanes, mine);
    }
    emit<Payload, Team>(
        team, round.sink, round.codec, range, [&](int j) { return mine[j].code(); },
        [&](int j) { return run.pair + mine[j].position(); });
  }

 private:
  // Padding has the greatest code and a place past the run's end, so it sorts last.
  ORDO_FUNCTION void sort_alone(const MergePartition& run, Entry* entries) const {
    const int blocks = divide_up(run.length, lane_items);
    for (int place = 0; place < blocks * lane_items; ++place)
      entries[place] =
          Entry::make(place < run.length ? round.code_at(run, place) : all_ones<Code>, place);
    bitonic_sort_blocks<lane_items>(entries, blocks);
  }

  // A network takes its input in any order, so lanes read neighbouring keys. Returns where the
  // lane's entries belong.
  template <class Team>
  ORDO_FUNCTION StridedRange sort_with_lanes(const Team& team, const MergePartition& run,
                                             int run_lanes, Entry (&mine)[lane_items]) const {
    const int lane = team.rank() & (run_lanes - 1);
    const auto places_from = [&](int first, int step) {
      const int count = (run.length - first + step - 1) >> highest_bit(step);
      return StridedRange{run.row, run.pair + first, 0, step, clamped(count, 0, int{lane_items})};
    };
    const StridedRange read = places_from(lane, run_lanes);
    Bits bits[lane_items] = {};
    visit_strided<Team>(round.source.keys, read,
                        [&](int j, const char* address) { bits[j] = load<Bits>(address); });
    for_few_items<Team>(lane_items, [&](int j) {
      mine[j] = Entry::make(j < read.count ? round.codec.encode(bits[j]) : all_ones<Code>,
                            lane + j * run_lanes);
    });
    bitonic_sort_in_warp(team, mine, run_lanes);
    if (run_lanes < transposed_lanes) return places_from(lane * lane_items, 1);
    transpose_in_warp(team, mine);
    const int among = lane % transposed_lanes;
    return places_from((lane - among) * lane_items + among, transposed_lanes);
  }
};

}  // namespace ordo::ORDO_DETAIL
