// The merge sort, which takes rows of any length and can do without scratch memory. It sorts short
// runs with a bitonic network, and then doubles their length in rounds (round.hpp):
//
//   source -> first runs -> ... -> buffers[1] -> round -> buffers[0] -> last round -> sink
//
// Both steps are stable. Only keys and positions go through the buffers. The last round fetches the
// values by position, from a backup copy that is made just before it.
#pragma once

#include <ordo/detail/kernels/bitonic/sort.hpp>
#include <ordo/detail/kernels/merge/runs.hpp>
#include <ordo/detail/plan/merge.hpp>
#include <ordo/detail/tile/backup.hpp>

namespace ordo::ORDO_DETAIL {

// Which of a MergeShape's two forms a caller can have planned, and so needs compiled.
enum class MergeForms { tiled, direct, both };

// Launches the sort of runs of shape.first_run() keys.
template <class Payload, MergeForms Forms, class Device, class Codec>
void sort_first_runs(const Device& device, const Job& job, const Codec& codec,
                     const MergeShape& shape) {
  if constexpr (Forms != MergeForms::tiled) {
    if (!shape.tiles) {
      const int run = shape.first_run();
      const RowPartitions runs{job.rows, job.length, run / 2, run};
      const int64_t teams = divide_up<int64_t>(
          runs.count(), shares_of_team(shape.team_size, shape.run_lanes, device.limits()));
      return device.launch("ordo::merge::runs", {teams, shape.team_size, 0},
                           RegisterRunsKernel<Codec, Payload>{{runs, job.source, job.sink, codec}});
    }
  }
  // Only a Policy brings short rows here, whose runs may have any shape.
  using KeysPerLane =
      std::conditional_t<Forms == MergeForms::both, CompiledKeysPerLane, UsualKeysPerLane>;
  if constexpr (Forms != MergeForms::direct)
    bitonic_sort<Payload>(device, job, codec, shape.tiles.value(), KeysPerLane{});
}

// Launches one round, which merges pairs of runs of length `run`.
template <class Payload, MergeForms Forms, class Device, class Codec>
void merge_runs(const Device& device, const Job& job, const Codec& codec, const MergeShape& shape,
                int64_t run) {
  RowPartitions partitions{job.rows, job.length, run, shape.team_size * lane_items};
  if constexpr (Forms != MergeForms::tiled) {
    if (!shape.tiles) {
      const DeviceLimits limits = device.limits();
      partitions.partition_length =
          limits.is_host() ? static_cast<int>(smaller<int64_t>(2 * run, host_items)) : lane_items;
      const int64_t teams =
          divide_up<int64_t>(partitions.count(), shares_of_team(shape.team_size, 1, limits));
      return device.launch(
          "ordo::merge::direct_round", {teams, shape.team_size, 0},
          DirectMergeKernel<Codec, Payload>{{partitions, job.source, job.sink, codec}});
    }
  }
  if constexpr (Forms != MergeForms::direct) {
    device.launch("ordo::merge::round",
                  {partitions.count(), shape.team_size, shape.round_scratch_bytes},
                  TiledMergeKernel<Codec, Payload>{{partitions, job.source, job.sink, codec}});
  }
}

template <class Payload, MergeForms Forms, class Device, class Codec>
void merge_sort(const Device& device, const Job& job, const Codec& codec, const ItemSizes& sizes,
                const MergeShape& shape, Arena arena) {
  SortBuffers memory(arena, job.rows, job.length, sizes, shape.rounds);
  if (!Payload::has_positions) memory.buffers[1] = {job.sink.keys, {}};

  // The job of a step that reads `source` and is followed by `left` more rounds.
  const auto step = [&](const Source& source, int left) {
    return Job{job.rows, job.length, source,
               left == 0 ? job.sink : Sink::into(memory.buffers[(left - 1) % 2])};
  };
  sort_first_runs<Payload, Forms>(device, step(job.source, shape.rounds), codec, shape);
  int64_t run = shape.first_run();
  for (int left = shape.rounds - 1; left >= 0; --left, run *= 2) {
    Job round = step(memory.buffers[left % 2], left);
    if (left == 0) {
      round.sink = back_up_originals<Payload>(device, job, codec, memory.buffers[1].keys,
                                              memory.saved_values);
    }
    merge_runs<Payload, Forms>(device, round, codec, shape, run);
  }
}

}  // namespace ordo::ORDO_DETAIL
