// Adapts a sample sort to strided rows whose outputs are staged, so that its one grouping pass
// reads the input where it lies (kernels/sample_sort/group_across.hpp).
#pragma once

#include <optional>
#include <ordo/detail/plan/chunking.hpp>

namespace ordo::ORDO_DETAIL {

// A warp's tile is short, and so are its stretches. With more buckets than this, the base case
// loses more in gathering them than the transposition costs.
inline constexpr int most_buckets_across = 48;

// Returns nothing if the shape has other passes, or too many buckets.
inline std::optional<SampleSortShape> grouped_across(SampleSortShape shape, int64_t rows,
                                                     const DeviceLimits& device) {
  if (shape.passes.size() != 1 || !shape.is_grouped()) return std::nullopt;
  PassShape& pass = shape.passes.front();
  const int tile = device.lanes * lane_items;
  const int64_t tiles = divide_up<int64_t>(pass.segment_length, tile);
  const int team_rows = smaller(sector_rows(shape.sizes.key), usual_team_size / device.lanes);
  const int tiles_per_team = Coarsening{4, 100}.tiles_per_team(rows * tiles, device.lanes, device);
  pass.grouping = {tile, static_cast<int>(divide_up<int64_t>(tiles, tiles_per_team)), team_rows};
  if (pass.fan_out > most_buckets_across || tiles > most_grouped_tiles ||
      pass.scatter_scratch() > device.scratch_bytes)
    return std::nullopt;
  // The sink is not the input, so that needs no backup.
  shape.sizes = pass.sizes = {shape.sizes.key, shape.sizes.has_positions, 0, false};
  return shape;
}

}  // namespace ordo::ORDO_DETAIL
