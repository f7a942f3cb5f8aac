// Launches the sorts for keys that can only be compared, in the shapes that plan/compared.hpp
// chose.
//
// Rows that fit a team may take one launch of a bitonic network (network.hpp). Other rows take a
// merge sort, in which every step is stable:
//
//   1. Sort the initial runs (tile_runs.hpp or start.hpp).
//   2. Merge four runs at a time, where tiles are large enough (four_way.hpp).
//   3. Merge two runs at a time until one is left (round.hpp).
//   4. If an inconsistent comparator made a round fail, return that round's input.
//
// Segments take the like steps, each for only as many rounds as its own length needs (pieces.hpp).
#pragma once

#include <ordo/detail/backend/host_device.hpp>
#include <ordo/detail/kernels/cells.hpp>
#include <ordo/detail/kernels/compare/four_way.hpp>
#include <ordo/detail/kernels/compare/network.hpp>
#include <ordo/detail/kernels/compare/round.hpp>
#include <ordo/detail/kernels/compare/segment_round.hpp>
#include <ordo/detail/kernels/compare/segment_tile.hpp>
#include <ordo/detail/kernels/compare/start.hpp>
#include <ordo/detail/kernels/compare/tile_runs.hpp>

namespace ordo::ORDO_DETAIL {

// Sorts rows that fit a team, and writes all of `outputs`, in one launch.
template <size_t MostMoves, class Device, class Comparison>
void sort_by_network(const Device& device, const Comparison& comparison, int64_t rows,
                     const ComparedSizes& sizes, const NetworkShape& shape,
                     const Reordering& outputs) {
  using Kernel = NetworkRowsKernel<Comparison, larger<size_t>(MostMoves, 1)>;
  const auto length = static_cast<int>(sizes.length);
  const auto kept = static_cast<int>(sizes.kept);
  const int width_log2 = highest_bit(shape.width);
  Kernel kernel{comparison, rows, length, kept, width_log2, shape.team_size, outputs.indices};
  for (const Move& move : outputs.moves) kernel.moves[kernel.count++] = move;
  const int64_t teams = divide_up<int64_t>(rows, kernel.height());
  device.launch("ordo::compare::network", {teams, shape.team_size, shape.scratch_bytes}, kernel);
}

// Launches the merges of a two-way round, of rows or of segments. With tiles, that is `teams` teams
// of the kernel `tiled`.
template <class Comparison, class Device, class Tiled>
void merge_partitions(const Device& device, const Tiled& tiled, int64_t teams,
                      const ComparedMergeShape& shape) {
  if (shape.team_size == 0) {
    using Kernel = DirectRoundKernel<Comparison, decltype(tiled.round)>;
    // A host team is one thread, so there each partition takes a whole team.
    const int64_t threads =
        tiled.round.partitions() * (is_host_device<Device> ? Kernel::most_threads : 1);
    launch_threads(device, "ordo::compare::direct_round", threads, Kernel{tiled.round});
  } else if constexpr (!is_host_device<Device>) {
    device.launch("ordo::compare::round", {teams, shape.team_size, shape.round_scratch}, tiled);
  }
}

// Launches one two-way round of rows.
template <class Device, class Comparison>
void merge_two_ways(const Device& device, const ComparedRound<Comparison>& round,
                    const ComparedMergeShape& shape) {
  const DeviceLimits limits = device.limits();
  if (round.splits != nullptr) {
    const int64_t splits = round.pairs.split_count();
    // A warp's search takes fewer steps but reads more, so it pays only on a mostly idle device.
    const bool by_warps = 8 * splits * limits.lanes <= limits.threads;
    launch_threads(device, "ordo::compare::partition", splits * (by_warps ? limits.lanes : 1),
                   PartitionKernel<Comparison>{round, by_warps});
  }
  merge_partitions<Comparison>(device,
                               TiledRoundKernel<Comparison, ComparedRound<Comparison>>{round},
                               round.partitions(), shape);
}

// Launches one four-way round.
template <class Device, class Comparison>
void merge_four_ways(const Device& device, const FourWayRound<Comparison>& round, int number,
                     const ComparedMergeShape& shape) {
  FourWayCutKernel<Comparison> cut{round};
  const int64_t threads = round.groups.count() * cut.teams_per_group() * cut.most_threads;
  cut.leaves_idle = 2 * threads <= device.limits().threads;
  launch_threads(device, "ordo::compare::quad_cuts", threads, cut);
  device.launch("ordo::compare::quad_round",
                {round.groups.cut_count(), shape.team_size, shape.round_scratch},
                FourWayRoundKernel<Comparison>{round, number % 2 == 0});
}

// A merge sort leaves the sorted items in `items`, if that array exists, and any positions in
// memory.buffers[1].positions.
template <class Comparison>
MergeBuffers buffers_of(const ComparedMemory& memory, const Strided& items) {
  const Source result{items, memory.buffers[1].positions};
  return {memory.buffers[0], Comparison::has_positions ? memory.buffers[1] : result, result};
}

// A repair nearly always finds nothing to do, so on a GPU its launch is kept small.
inline int repair_teams(const DeviceLimits& limits) {
  const int threads_per_team = limits.is_host() ? 1 : 8 * usual_team_size;
  return static_cast<int>(divide_up<int64_t>(limits.threads, threads_per_team));
}

template <class Device, class Comparison>
void merge_sort_rows(const Device& device, const Comparison& comparison, int64_t rows,
                     const ComparedMergeShape& shape, const ComparedMemory& memory,
                     const MergeBuffers& buffers) {
  // The host has no tiles or four-way rounds, and does not compile their kernels.
  constexpr bool has_tiles = !is_host_device<Device>;
  const Failures& failures = memory.failures;
  if (shape.needs_start()) launch_threads(device, "ordo::compare::start", 1, StartKernel{failures});

  const RowRuns runs{rows, shape.sizes.length, shape.run};
  if (shape.start == ComparedMergeShape::Start::insertion) {
    launch_threads(device, "ordo::compare::insertion_runs", runs.count(),
                   InsertionRunsKernel<Comparison>{comparison, runs, {}, buffers, shape.rounds});
  } else if constexpr (has_tiles) {
    const int height = shape.start_team_size / shape.run_threads;
    device.launch(
        "ordo::compare::tile_runs",
        {divide_up<int64_t>(runs.count(), height), shape.start_team_size, shape.start_scratch},
        TileRunsKernel<Comparison>{comparison, runs, buffers.before(shape.rounds), failures,
                                   shape.run_threads, height});
  }

  for (int number = 0; number < shape.rounds; ++number) {
    const int left = shape.rounds - 1 - number;
    const Source source = buffers.before(left + 1);
    const Source sink = buffers.before(left);
    const auto mark = static_cast<uint32_t>(1 + left % 2);
    if (number >= shape.four_way_rounds) {
      int64_t* const splits = shape.stores_splits(number) ? memory.splits : nullptr;
      const ComparedRound<Comparison> round{
          comparison, shape.pairs(rows, number), source, sink, splits, failures, number, mark};
      merge_two_ways(device, round, shape);
    } else if constexpr (has_tiles) {
      const FourWayRound<Comparison> round{
          comparison, shape.groups(rows, number), source, sink, memory.cuts, failures, mark};
      merge_four_ways(device, round, number, shape);
    }
  }

  if (!shape.can_fail()) return;
  const int teams = repair_teams(device.limits());
  const RepairKernel<Comparison> repair{
      rows,          shape.sizes.kept, teams,
      failures,      shape.rounds - 1, {buffers.odd, buffers.even},
      buffers.result};
  device.launch("ordo::compare::repair", {teams, usual_team_size, 0}, repair);
}

template <class Device, class Comparison>
void merge_sort_segments(const Device& device, const Comparison& comparison,
                         const Segmented& segmented, const ComparedMergeShape& shape,
                         const ComparedMemory& memory, const MergeBuffers& buffers) {
  using Start = ComparedMergeShape::Start;
  const Pieces pieces{segmented, shape.run, memory.segment_at};
  const RowRuns runs{1, shape.sizes.length, shape.run};
  launch_threads(device, "ordo::compare::find_pieces", larger(segmented.segments, runs.count() + 1),
                 FindPiecesKernel{pieces, runs.count() + 1, memory.reports, shape.rounds});

  const Launch team_runs{runs.count(), shape.start_team_size, shape.start_scratch};
  if (shape.start == Start::insertion) {
    launch_threads(
        device, "ordo::compare::insertion_runs", runs.count(),
        InsertionRunsKernel<Comparison>{comparison, runs, pieces, buffers, shape.rounds});
  } else if (shape.start == Start::network) {
    device.launch("ordo::compare::network_runs", team_runs,
                  NetworkRunsKernel<Comparison>{comparison, runs, pieces, buffers});
  } else if constexpr (!is_host_device<Device>) {
    device.launch("ordo::compare::tile_pieces", team_runs,
                  TilePiecesKernel<Comparison>{comparison, pieces, buffers,
                                               static_cast<int>(shape.round_scratch)});
  }

  if (shape.rounds == 0) return;
  for (int number = 0; number < shape.rounds; ++number) {
    const SegmentRound<Comparison> round{comparison,   pieces,          buffers, memory.reports,
                                         runs.count(), shape.partition, number};
    const int64_t teams = teams_of_segment_round(shape, segmented.segments, number,
                                                 round.partitions(), device.limits());
    merge_partitions<Comparison>(device, TiledSegmentRoundKernel<Comparison>{{round}, teams}, teams,
                                 shape);
  }
  const int teams = repair_teams(device.limits());
  device.launch("ordo::compare::repair", {teams, usual_team_size, 0},
                RepairSegmentsKernel<Comparison>{pieces, buffers, memory.reports, teams});
}

}  // namespace ordo::ORDO_DETAIL
