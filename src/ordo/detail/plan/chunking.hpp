// Chooses how the kernels of a partition pass cut each segment into chunks, one for each team. A
// longer chunk spreads a team's set-up, such as building its classifier, over more tiles, but
// leaves fewer teams to fill the device.
#pragma once

#include <ordo/detail/plan/sample_sort_shape.hpp>

namespace ordo::ORDO_DETAIL {

// A kernel's team takes up to `most_tiles` tiles. It takes several only if the teams then still
// occupy `occupancy` percent of the device's threads.
struct Coarsening {
  int most_tiles;
  int occupancy;

  int tiles_per_team(int64_t all_tiles, int team_size, const DeviceLimits& device) const {
    const int64_t tiles = 100 * all_tiles * team_size / (occupancy * device.threads);
    return static_cast<int>(clamped<int64_t>(tiles, 1, most_tiles));
  }
};
inline constexpr Coarsening count_coarsening{8, 30};
inline Coarsening scatter_coarsening(bool has_positions) {
  return has_positions ? Coarsening{2, 100} : Coarsening{4, 45};
}

// The keys that a team takes in a kernel of a plain pass.
inline int64_t plain_chunk_length(int64_t segments, const PassShape& pass,
                                  const Coarsening& coarsening, const DeviceLimits& device) {
  const int64_t tile = int64_t{pass.team_size} * lane_items;
  const int64_t tiles = segments * divide_up(pass.segment_length, tile);
  // A mostly idle GPU is faster with chunks of less than a tile, down to a quarter.
  const int64_t room = device.is_host() ? 0 : device.threads / (8 * tiles * pass.team_size);
  return room > 1 ? tile / smaller<int64_t>(room, 4)
                  : tile * coarsening.tiles_per_team(tiles, pass.team_size, device);
}

// The tiles and teams of a grouping pass. Only a first pass knows the length of its segments well
// enough to cut them into less than whole tiles.
inline Grouping plan_grouping(int64_t segments, const PassShape& pass, const DeviceLimits& device) {
  const int64_t whole = int64_t{pass.team_size} * lane_items;
  if (!pass.is_first && pass.sizes.value > 0)  // a stable team gains nothing from a second tile
    return {static_cast<int>(whole), static_cast<int>(divide_up(pass.launched_length(), whole))};
  const int64_t chunk =
      plain_chunk_length(segments, pass, scatter_coarsening(pass.sizes.has_positions), device);
  const int64_t least = divide_up<int64_t>(pass.segment_length, most_grouped_tiles);
  const int64_t tile = pass.is_first ? round_up<int64_t>(clamped(chunk, least, whole), 32) : whole;
  return {static_cast<int>(tile),
          static_cast<int>(divide_up(pass.segment_length, larger(chunk, tile)))};
}

// The chunks of a stable pass. Each piece of a bucket that a tile writes ends in partial memory
// sectors, which cost as much as some dozens of keys. So a wide pass over many keys doubles its
// tiles, and with them the pieces, if the scratch allows.
inline Chunking plan_chunking(int64_t segments, const PassShape& pass, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  const int64_t keys = segments * pass.segment_length;
  const StableScatterScratch doubled(2 * pass.team_size, pass.team_size, pass.fan_out, pass.sizes);
  const bool doubles = !device.is_host() && budget.team_size == 0 && has_narrow_words(pass.sizes) &&
                       pass.fan_out > 112 && keys >= lane_items * device.threads &&
                       doubled.end <= device.scratch_bytes;
  const int team_size = doubles ? 2 * pass.team_size : pass.team_size;
  const int64_t tile = int64_t{team_size} * lane_items;
  return {static_cast<int>(divide_up(pass.launched_length(), tile)),
          count_coarsening.tiles_per_team(keys / tile, pass.team_size, device), team_size};
}

}  // namespace ordo::ORDO_DETAIL
