// Radix sort: split long rows until their buckets fit a tile, then finish each in scratch.
#pragma once

#include <ordo/radix/finish.hpp>
#include <ordo/radix/shape.hpp>

#ifndef ORDO_X_COUNT_TILES
#define ORDO_X_COUNT_TILES 4
#endif
namespace ordo::detail {

template <class Payload, class Device, class Codec>
void radix_sort(const Device& device, const Job& job, const Codec& codec, const RadixShape& shape,
                Arena arena);

// Splits `count` segments of `source` into buckets in `destination`, and returns the buckets.
template <class Payload, class Device, class Codec>
Segments split_segments(const Device& device, const Codec& codec, const Segments& segments,
                        int64_t count, const Source& source, const Source& destination,
                        const RadixShape& whole, const SplitShape& shape,
                        const RadixMemory::ForSplit& memory) {
  const int team_size = whole.split_team_size;
  const auto with_teams = [&](int64_t teams_per_segment) {
    return Split<Codec>{segments,      source,
                        memory.sample, codec,
                        memory.counts, shape.samples,
                        shape.fan_out, shape.bucket_length,
                        team_size,     static_cast<uint32_t>(teams_per_segment)};
  };

  const int64_t sample_teams = divide_up(shape.samples, team_size);
  device.launch("ordo::radix::sample", {count * sample_teams, team_size, 0},
                SampleKernel<Codec>{with_teams(sample_teams), device.seed()});
  // A payload with positions sorts its sample with the kernels that it has anyway.
  using SamplePayload = std::conditional_t<Payload::has_positions, Payload, Positions>;
  radix_sort<SamplePayload>(device,
                            Job{count, shape.samples, memory.sample, Sink::into(memory.sample)},
                            codec, shape.sample_sort.front(), memory.sample_sort);

  // Once the device is full twice over, a counting team takes several tiles for one tree.
  const int64_t tiles = divide_up<int64_t>(shape.segment_length, int64_t{team_size} * lane_items);
  const int64_t waves = count * tiles * team_size / device.limits().threads;
  const int64_t count_teams = divide_up(tiles, clamped<int64_t>(waves / 2, 1, ORDO_X_COUNT_TILES));
  device.launch("ordo::radix::count",
                {count * count_teams, team_size, count_scratch(shape.fan_out, whole.sizes)},
                CountKernel<Codec>{with_teams(count_teams)});

  const ScatterScratch layout(team_size, shape.fan_out, whole.sizes);
  device.launch("ordo::radix::scatter", {count * tiles, team_size, layout.end},
                ScatterKernel<Codec>{with_teams(tiles), destination, memory.ends, layout});
  return {memory.ends, segments.per_row * shape.fan_out, segments.row_length};
}

template <class Payload, class Device, class Codec>
void radix_sort(const Device& device, const Job& job, const Codec& codec, const RadixShape& shape,
                Arena arena) {
  RadixMemory memory(arena, job.rows, job.length, shape);
  if (!Payload::has_positions) memory.buffers[1] = job.source;

  const size_t levels = shape.splits.size();
  Segments segments = Segments::whole_rows(job.length);
  Source source = job.source;
  for (size_t level = 0; level < levels; ++level) {
    const Source& destination = memory.buffers[level % 2];
    segments =
        split_segments<Payload>(device, codec, segments, job.rows * segments.per_row, source,
                                destination, shape, shape.splits[level], memory.splits[level]);
    source = destination;
  }
  const Sink sink =
      levels == 0 ? job.sink
                  : stash_originals<Payload>(device, job, codec, memory.buffers[levels % 2].keys,
                                             memory.saved_values);
  device.launch("ordo::radix::finish",
                {job.rows * segments.per_row, shape.team_size,
                 tile_sort_scratch(shape.team_size, shape.sizes)},
                FinishKernel<Codec, Payload>{segments, source, sink, codec,
                                             static_cast<uint32_t>(shape.team_size * lane_items),
                                             device.seed()});
}

}  // namespace ordo::detail
