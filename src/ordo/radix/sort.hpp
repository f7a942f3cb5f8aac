// Radix sort: split long rows until their buckets fit a tile, then finish each in scratch.
#pragma once

#include <ordo/backend/host_device.hpp>
#include <ordo/radix/finish.hpp>
#include <ordo/radix/memory.hpp>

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
    if (shape.positions_end <= int64_t{1} << short_position_bits) {
      finish_segments<Payload, short_position_bits>(device, codec, segments, count, source, sink,
                                                    shape);
      return;
    }
  }
  device.launch("ordo::radix::finish",
                {count, shape.team_size, tile_sort_scratch(shape.team_size, shape.sizes)},
                FinishKernel<Codec, Payload, PositionBits>{
                    segments, source, sink, codec,
                    static_cast<uint32_t>(shape.team_size * lane_items), device.seed()});
}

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
                        shape.fan_out, all_ones<uint32_t> / shape.bucket_length + 1,
                        team_size,     static_cast<uint32_t>(teams_per_segment)};
  };

  // How many times over `teams` for each segment fill the device.
  const auto waves = [&](int64_t teams) {
    return count * teams * team_size / device.limits().threads;
  };

  if (shape.sample_sort.empty()) {
    // The smallest parts that do not queue up, since each team draws the whole sample again.
    int part_log2 = 5;
    while (team_size % (2 << part_log2) == 0 &&
           waves(6 * divide_up(shape.samples, 1 << part_log2)) > 0)
      ++part_log2;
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

  // Once the device is full several times over, a team takes several tiles for one set-up.
  const int64_t tiles = divide_up<int64_t>(shape.segment_length, int64_t{team_size} * lane_items);
  const auto teams_for = [&](int64_t most_tiles) {
    return divide_up(tiles, clamped<int64_t>(waves(tiles), 1, most_tiles));
  };
  const int64_t count_teams = teams_for(4);
  device.launch("ordo::radix::count",
                {count * count_teams, team_size, count_scratch(shape.fan_out, whole.sizes)},
                CountKernel<Codec>{with_teams(count_teams)});

  const int64_t scatter_teams = teams_for(2);
  const ScatterScratch layout(team_size, shape.fan_out, whole.sizes);
  device.launch("ordo::radix::scatter", {count * scatter_teams, team_size, layout.end},
                ScatterKernel<Codec>{with_teams(scatter_teams), destination, memory.ends, layout});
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
  finish_segments<Payload>(device, codec, segments, job.rows * segments.per_row, source, sink,
                           shape);
}

}  // namespace ordo::detail
