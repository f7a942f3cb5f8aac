// Radix sort: split long rows until their buckets fit a tile, then finish each in scratch.
#pragma once

#include <ordo/backend/host_device.hpp>
#include <ordo/radix/count.hpp>
#include <ordo/radix/finish.hpp>
#include <ordo/radix/memory.hpp>
#include <ordo/radix/stable_scatter.hpp>

namespace ordo::detail {

template <class Payload, class Device, class Codec>
void radix_sort(const Device& device, const Job& job, const Codec& codec, const RadixShape& shape,
                Arena arena);

template <class Payload, int PositionBits = 32, class Device, class Codec>
void finish_segments(const Device& device, const Codec& codec, const Segments& segments,
                     int64_t count, const Source& source, const Sink& sink,
                     const RadixShape& shape) {
  if constexpr (PositionBits == 32 && Payload::has_positions && sizeof(typename Codec::Code) == 4 &&
                !is_host_device<Device>) {
    if (shape.is_stable() || shape.positions_end <= int64_t{1} << short_position_bits) {
      finish_segments<Payload, short_position_bits>(device, codec, segments, count, source, sink,
                                                    shape);
      return;
    }
  }
  device.launch(
      "ordo::radix::finish",
      {count, shape.team_size, tile_sort_scratch(shape.team_size, shape.sizes)},
      FinishKernel<Codec, Payload, PositionBits>{
          segments, source, sink, codec, static_cast<uint32_t>(shape.team_size * lane_items),
          device.seed(), shape.is_stable()});
}

// Where one split reads and writes. Only a stable one moves the values.
struct SplitArrays {
  Source source;
  Source destination;
  Strided values;
  Strided value_destination;
};

// Splits `count` segments into buckets, and returns the buckets. launch_count(launch, kernel) must
// launch the count.
template <class Payload, class Device, class Codec, class LaunchCount>
Segments split_segments(const Device& device, const Codec& codec, const Segments& segments,
                        int64_t count, const SplitArrays& arrays, const RadixShape& whole,
                        const SplitShape& shape, const RadixMemory::ForSplit& memory,
                        const LaunchCount& launch_count) {
  const int team_size = whole.split_team_size;
  const auto with_teams = [&](int64_t teams_per_segment) {
    return Split<Codec>{segments,
                        arrays.source,
                        memory.sample,
                        codec,
                        memory.counts,
                        shape.count_rows,
                        shape.samples,
                        shape.fan_out,
                        all_ones<uint32_t> / shape.bucket_length + 1,
                        team_size,
                        static_cast<uint32_t>(teams_per_segment)};
  };

  const DeviceLimits limits = device.limits();

  if (shape.sample_sort.empty()) {
    // The smallest parts that do not queue up, since each team draws the whole sample again.
    int part_log2 = 5;
    const auto queues_up = [&] {
      return 6 * count * divide_up(shape.samples, 1 << part_log2) * team_size >= limits.threads;
    };
    while (team_size % (2 << part_log2) == 0 && queues_up()) ++part_log2;
    const int64_t teams = divide_up(shape.samples, 1 << part_log2);
    device.launch("ordo::radix::rank",
                  {count * teams, team_size, rank_scratch(shape.samples, team_size, whole.sizes)},
                  RankKernel<Codec>{{with_teams(teams), device.seed()}, part_log2});
  } else {
    const int64_t teams = divide_up(shape.samples, team_size);
    device.launch("ordo::radix::draw", {count * teams, team_size, 0},
                  DrawKernel<Codec>{{with_teams(teams), device.seed()}});
    // A payload with positions sorts its sample with the kernels that it has anyway.
    using SamplePayload = std::conditional_t<Payload::has_positions, Payload, Positions>;
    radix_sort<SamplePayload>(device,
                              Job{count, shape.samples, memory.sample, Sink::into(memory.sample)},
                              codec, shape.sample_sort.front(), memory.sample_sort);
  }

  // The two kernels of a stable split must cut a segment alike.
  const auto teams_for = [&](int most_tiles) {
    return whole.is_stable() ? shape.count_rows.teams
                             : split_teams(count, shape, team_size, most_tiles, limits);
  };
  const int count_teams = teams_for(8);
  const size_t build_bytes = classifier_build_bytes(team_size);
  launch_count(Launch{count * count_teams, team_size,
                      build_bytes + classifier_bytes(team_size, shape.fan_out, whole.sizes)},
               CountKernel<Codec>{with_teams(count_teams), static_cast<int>(build_bytes)});

  const int scatter_teams = teams_for(arrays.destination.positions.exists() ? 2 : 4);
  const Scatter<Codec> scatter{with_teams(scatter_teams),
                               arrays.destination,
                               memory.ends,
                               {team_size, shape.fan_out, whole.sizes}};
  const Launch launch{count * scatter_teams, team_size, scatter.layout.end};
  if (!whole.is_stable()) {
    device.launch("ordo::radix::scatter", launch, ScatterKernel<Codec>{scatter});
  } else if constexpr (Payload::has_values) {
    device.launch("ordo::radix::stable_scatter", launch,
                  StableScatterKernel<Codec, typename Payload::Word>{scatter, arrays.values,
                                                                     arrays.value_destination});
  }
  return {memory.ends, segments.per_row * shape.fan_out, segments.row_length};
}

template <class Payload, class Device, class Codec>
void radix_sort(const Device& device, const Job& job, const Codec& codec, const RadixShape& shape,
                Arena arena) {
  RadixMemory memory(arena, job.rows, job.length, shape);
  if (!Payload::has_positions || shape.is_stable()) memory.buffers[1] = job.source;

  const size_t levels = shape.splits.size();
  Segments segments = Segments::whole_rows(job.length);
  Sink sink = job.sink;
  const auto launch_count = [&](Launch launch, const CountKernel<Codec>& count) {
    bool is_launched = false;
    if (shape.stashes_early()) {
      const Grid grid = stash_grid(job.rows, job.length, launch.team_size);
      sink = stash_with<Payload>(
          sink, codec, memory.buffers[1].keys, memory.saved_values, GridWalks{grid}, grid.team_size,
          [&](auto stash) {
            device.launch("ordo::radix::count_and_stash",
                          {launch.teams + grid.tiles(), launch.team_size, launch.scratch_bytes},
                          CountAndStashKernel<CountKernel<Codec>, decltype(stash)>{count, stash,
                                                                                   launch.teams});
            is_launched = true;
          });
    }
    if (!is_launched) device.launch("ordo::radix::count", launch, count);
  };
  SplitArrays arrays{job.source, {}, job.sink.values, memory.saved_values};
  for (size_t level = 0; level < levels; ++level) {
    arrays.destination = memory.buffers[level % 2];
    segments =
        split_segments<Payload>(device, codec, segments, job.rows * segments.per_row, arrays, shape,
                                shape.splits[level], memory.splits[level], launch_count);
    arrays.source = arrays.destination;
    std::swap(arrays.values, arrays.value_destination);
  }
  if (shape.stashes_late()) {
    sink = stash_originals<Payload>(device, job, codec, memory.buffers[levels % 2].keys,
                                    memory.saved_values);
  }
  finish_segments<Payload>(device, codec, segments, job.rows * segments.per_row, arrays.source,
                           sink, shape);
}

}  // namespace ordo::detail
