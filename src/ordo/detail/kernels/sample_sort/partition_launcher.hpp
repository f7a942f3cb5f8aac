// Launches the kernels of one partition pass. The caller takes the sample and sorts it. It then
// calls count_and_scatter(), partition_stably(), or one of the group functions.
#pragma once

#include <ordo/detail/kernels/sample_sort/count.hpp>
#include <ordo/detail/kernels/sample_sort/group_across.hpp>
#include <ordo/detail/kernels/sample_sort/sorted_sample.hpp>
#include <ordo/detail/kernels/sample_sort/stable_count.hpp>
#include <ordo/detail/kernels/sample_sort/stable_group.hpp>
#include <ordo/detail/plan/chunking.hpp>
#include <ordo/detail/tile/backup.hpp>

namespace ordo::ORDO_DETAIL {

template <class Device, class Codec>
struct PartitionLauncher {
  const Device& device;
  const Codec& codec;
  Segments segments;
  int64_t count;  // of segments
  Source source;
  const PassShape& shape;
  const PassMemory& memory;
  UniformMarks uniform_segments{};
  uint32_t seed = device.seed();
  int team_size = shape.team_size;

  // The buckets that the pass makes, as the segments of the next step.
  Segments buckets() const {
    return {memory.ends, segments.per_row * shape.fan_out, segments.row_length};
  }

  void rank_sample() const {
    // Smaller parts give more teams, but each team reads the whole sample again. So take the
    // smallest parts whose teams use less than a sixth of the device's threads.
    int part_log2 = 5;
    const auto teams = [&] { return divide_up(shape.samples, 1 << part_log2); };
    const int64_t threads = device.limits().threads;
    while (team_size % (2 << part_log2) == 0 && 6 * count * teams() * team_size >= threads)
      ++part_log2;
    device.launch("ordo::radix::rank",
                  {count * teams(), team_size, rank_scratch(shape.samples, team_size, shape.sizes)},
                  RankedSampleKernel<Codec>{{with_teams(teams())}, part_log2});
  }

  template <bool HasPositions>
  void take_sorted_sample() const {
    device.launch("ordo::radix::draw_and_sort",
                  {count, shape.sample_tile.team_size, shape.sample_tile.scratch_bytes},
                  SortedSampleKernel<Codec, HasPositions>{{with_teams(1)}});
  }

  void take_sample() const {
    const int teams = divide_up(shape.samples, team_size);
    device.launch("ordo::radix::draw", {count * teams, team_size, 0},
                  SampleKernel<Codec>{{with_teams(teams)}});
  }

  void count_and_scatter(const Source& destination, uint32_t kept) const {
    PartitionPass<Codec> pass = with_chunks(count_coarsening);
    device.launch("ordo::radix::count", count_launch(count * pass.teams_per_segment),
                  CountKernel<Codec>{pass, build_bytes()});
    pass = with_chunks(scatter_coarsening(destination.positions.exists()));
    const ScatterScratch layout(team_size, shape.fan_out, shape.sizes);
    device.launch("ordo::radix::scatter", {count * pass.teams_per_segment, team_size, layout.end},
                  ScatterKernel<Codec>{pass, destination, layout, kept});
  }

  // Groups the tiles and, on further teams of the same launch, makes the backup copy of job.sink's
  // originals. Returns the sink that reads its originals from the copy.
  template <class Payload>
  Sink group(const Job& job, const SampleSortMemory& to) const {
    const GroupScratch layout = shape.group_scratch();
    using Kernel = GroupKernel<Codec, Payload::has_positions>;
    const Kernel kernel{with_teams(shape.grouping.teams), to.grouped, layout};
    const int64_t teams = count * kernel.pass.teams_per_segment;
    if (!needs_backup(shape.sizes)) {
      device.launch("ordo::radix::group", {teams, team_size, layout.end}, kernel);
      return job.sink;
    }
    const Grid grid = backup_grid(job, team_size);
    const auto launch = [&](auto backup) {
      device.launch("ordo::radix::group_and_stash", {teams + grid.tiles(), team_size, layout.end},
                    WithBackupKernel<Kernel, decltype(backup)>{kernel, backup, teams});
    };
    return back_up_with<Payload>(job.sink, codec, to.buffers[1].keys, to.saved_values,
                                 GridRanges{grid}, team_size, launch);
  }

  // Groups the tiles of strided rows.
  template <bool HasPositions>
  void group_across(const GroupedTiles& tiles) const {
    const int rows = shape.grouping.rows;
    GroupKernel<Codec, HasPositions> of_warp{with_teams(shape.grouping.teams), tiles,
                                             shape.group_scratch()};
    of_warp.pass.team_size = shape.grouping_threads();
    device.launch("ordo::radix::group_across",
                  {divide_up<int64_t>(count, rows) * shape.grouping.teams,
                   rows * shape.grouping_threads(), shape.scatter_scratch()},
                  GroupAcrossKernel<Codec, HasPositions>{
                      of_warp, highest_bit(rows), static_cast<int>(of_warp.layout.pitch(rows)),
                      static_cast<uint32_t>(count)});
  }

  // Counts, scans and scatters. The values that move with the keys are read from
  // sink.original_values.
  template <class Payload>
  void partition_stably(const Sink& sink) const {
    const Chunking& chunking = shape.chunking;
    const StablePass<Codec> counted{with_teams(chunking.groups()), chunking};
    device.launch("ordo::radix::stable_count", count_launch(count * chunking.groups()),
                  StableCountKernel<Codec>{counted, build_bytes()});
    // A strip has at least eight buckets, so that its counters fill a 32-byte memory sector.
    const int parts = clamped(chunking.groups() / ScanGroupsKernel::batch, 1, team_size / 8);
    const ScanGroupsKernel scan{segments,         uniform_segments, memory.counts, memory.ends,
                                chunking,         chunking.rows(),  shape.fan_out, parts,
                                team_size / parts};
    device.launch("ordo::radix::scan_groups",
                  {count * scan.strips(), team_size, scan.scratch_bytes()}, scan);
    const StableScatterScratch layout(chunking.team_size, team_size, shape.fan_out, shape.sizes);
    device.launch("ordo::radix::stable_scatter",
                  {count * chunking.per_segment, chunking.team_size, layout.end},
                  StableScatterKernel<Codec, Payload>{
                      {with_teams(chunking.per_segment), chunking}, sink, layout});
  }

  // Groups the tiles of the source, and of the values that lie as it does, stably and in place.
  template <class Payload>
  void group_stably(const Strided& values, const GroupedTiles& tiles) const {
    const StableScatterScratch layout(team_size, team_size, shape.fan_out, shape.sizes);
    const StablePass<Codec> pass{with_teams(shape.grouping.teams), {}};
    device.launch("ordo::radix::stable_group",
                  {count * shape.grouping.teams, team_size, layout.end},
                  StableGroupKernel<Codec, Payload>{
                      {pass, {source.keys, {}, values, {}, {}}, layout}, tiles});
  }

 private:
  // The arguments of a kernel with `teams` teams for each segment.
  PartitionPass<Codec> with_teams(int64_t teams, int64_t least_chunk = 0) const {
    return {segments,
            source,
            memory.sample,
            codec,
            memory.counts,
            shape.count_rows(),
            memory.ends,
            uniform_segments,
            memory.uniform_buckets,
            memory.classifiers,
            shape.samples,
            seed,
            shape.samples_by_index,
            shape.fan_out,
            shape.buckets_per_key(),
            team_size,
            static_cast<uint32_t>(teams),
            static_cast<uint32_t>(least_chunk),
            shape.samples_pairs ? 1 : 0};
  }

  // The arguments of a plain count or scatter. Segments of a later pass vary in length, and a short
  // one uses fewer teams and not shorter chunks.
  PartitionPass<Codec> with_chunks(const Coarsening& coarsening) const {
    const int64_t length = plain_chunk_length(count, shape, coarsening, device.limits());
    return with_teams(divide_up(shape.launched_length(), length), shape.is_first ? 0 : length);
  }

  int build_bytes() const { return static_cast<int>(classifier_build_bytes(team_size)); }

  Launch count_launch(int64_t teams) const {
    return {teams, team_size, build_bytes() + shape.classifier_size()};
  }
};

}  // namespace ordo::ORDO_DETAIL
