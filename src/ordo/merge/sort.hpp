// Merge sort in global memory: sort short runs, then double them round by round.
#pragma once

#include <ordo/bitonic/sort.hpp>
#include <ordo/merge/shape.hpp>

namespace ordo::detail {

// The first runs when there is no scratch: the lanes of a warp sort them in registers.
template <class Codec, class Payload>
struct RegisterRunsKernel {
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, Payload::has_positions, short_position_bits>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 2;

  Round<Codec> round;  // its stretches are the runs
  int team_size;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int run_lanes = round.stretch_length / lane_items;
    for_threads(team, team_size, [&](int rank) {
      const Stretch run =
          round.stretch((team.index() * team_size + rank) >> highest_bit(run_lanes));
      const int lane = rank & (run_lanes - 1);
      Entry mine[lane_items];
      ORDO_UNROLL
      for (int j = 0; j < lane_items; ++j) {
        const int place = lane + j * run_lanes;
        mine[j] =
            Entry::make(place < run.length ? round.code_at(run, place) : all_ones<Code>, place);
      }
      if constexpr (is_host<Team>) {
        sort_registers<lane_items>(mine);
      } else {
        bitonic_sort_in_warp(team, mine, run_lanes);
      }
      const int first = lane * lane_items;
      const Walk walk{run.row, run.pair + first, 0, 1, clamped(run.length - first, 0, lane_items)};
      emit<Payload, Team>(
          team, round.sink, round.codec, walk, [&](int j) { return mine[j].code(); },
          [&](int j) { return run.pair + mine[j].position(); });
    });
  }
};

template <class Payload, class Device, class Codec>
void sort_first_runs(const Device& device, const Job& job, const Codec& codec,
                     const MergeShape& shape) {
  if (shape.tiles) {
    bitonic_sort<Payload>(device, job, codec, *shape.tiles, CompiledKeysPerLane{});
    return;
  }
  const int run = shape.first_run();
  const Round<Codec> round{job.rows, job.length, run / 2, run, job.source, job.sink, codec};
  const int64_t teams = divide_up<int64_t>(round.stretches() * shape.run_lanes, shape.team_size);
  device.launch("ordo::merge::runs", {teams, shape.team_size, 0},
                RegisterRunsKernel<Codec, Payload>{round, shape.team_size});
}

template <class Payload, class Device, class Codec>
void merge_runs(const Device& device, const Job& job, const Codec& codec, const MergeShape& shape,
                int64_t run) {
  Round<Codec> round{job.rows,   job.length, run,  shape.team_size * lane_items,
                     job.source, job.sink,   codec};
  if (shape.tiles) {
    device.launch("ordo::merge::round",
                  {round.stretches(), shape.team_size, shape.round_scratch_bytes},
                  TiledMergeKernel<Codec, Payload>{round});
    return;
  }
  const bool is_host = device.limits().is_host();
  round.stretch_length =
      is_host ? static_cast<int>(smaller<int64_t>(2 * run, host_items)) : lane_items;
  const int64_t teams = divide_up<int64_t>(round.stretches(), is_host ? 1 : shape.team_size);
  device.launch("ordo::merge::direct_round", {teams, shape.team_size, 0},
                DirectMergeKernel<Codec, Payload>{round});
}

template <class Payload, class Device, class Codec>
void merge_sort(const Device& device, const Job& job, const Codec& codec, const ItemSizes& sizes,
                const MergeShape& shape, Arena arena) {
  MergeMemory memory(arena, job.rows, job.length, sizes, shape);
  if (!Payload::has_positions) memory.buffers[1] = job.source;

  // The step from `source` that leaves `left` rounds to go.
  const auto step = [&](const Source& source, int left) {
    return Job{job.rows, job.length, source,
               left == 0 ? job.sink : Sink::into(memory.buffers[(left - 1) % 2])};
  };
  sort_first_runs<Payload>(device, step(job.source, shape.rounds), codec, shape);
  int64_t run = shape.first_run();
  for (int left = shape.rounds - 1; left >= 0; --left, run *= 2) {
    Job round = step(memory.buffers[left % 2], left);
    if (left == 0)
      round.sink =
          stash_originals<Payload>(device, job, codec, memory.buffers[1].keys, memory.saved_values);
    merge_runs<Payload>(device, round, codec, shape, run);
  }
}

}  // namespace ordo::detail
