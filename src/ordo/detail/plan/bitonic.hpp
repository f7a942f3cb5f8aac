// Plans the bitonic kernel (kernels/bitonic/sort.hpp). A shape gives each row `row_lanes` threads
// of `keys_per_lane` keys each, and a team as many rows as it has threads for. The row is padded to
// that width, so the choice mostly minimises padding.
#pragma once

#include <array>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <ordo/detail/plan/teams.hpp>
#include <utility>

namespace ordo::ORDO_DETAIL {

// The values of keys_per_lane that have a kernel. A row is padded to one of them times a power of
// two, so 9 and 12 keep the padding small just above a power of two. Each costs compile time.
using CompiledKeysPerLane = std::integer_sequence<int, 4, 8, 9, 12, 16, 32>;
using UsualKeysPerLane = std::integer_sequence<int, lane_items>;

// Whether such a kernel exists. Only 4-byte entries leave a GPU thread the registers for more than
// 16 keys.
constexpr bool is_compiled(int keys_per_lane, size_t entry_bytes, bool on_host) {
  return keys_per_lane <= lane_items || (entry_bytes == 4 && !on_host);
}

// Whether the kernel can sort by prefixes (kernels/bitonic/prefixes.hpp). Lanes have fewer keys
// only in rows too short to gain.
ORDO_FUNCTION constexpr bool has_prefixes(int keys_per_lane, size_t entry_bytes) {
  return keys_per_lane > 8 && entry_bytes > 4;
}

// In a row of fewer lanes, making and checking the prefixes costs more than their network saves.
constexpr int least_prefix_lanes(size_t entry_bytes) { return entry_bytes > 8 ? 2 : 4; }

// The kernel's launch bounds, which cap its registers. The network spills unless a thread has about
// twice the registers that its entries fill, plus 16. The three bounds give it 64, 80 and 96.
struct BitonicBounds {
  int most_threads;
  int least_teams;
};

constexpr BitonicBounds bitonic_bounds(int keys_per_lane, size_t entry_bytes) {
  const size_t lane_bytes = keys_per_lane * entry_bytes;
  if (lane_bytes <= 72) return {512, 2};
  if (lane_bytes <= 128 && keys_per_lane != 9) return {256, 3};
  return {320, 2};
}

inline int most_bitonic_threads(int keys_per_lane, const ItemSizes& sizes, const Budget& budget) {
  return budget.device.is_host() ? host_items / lane_items
                                 : bitonic_bounds(keys_per_lane, sizes.entry()).most_threads;
}

struct BitonicShape {
  int keys_per_lane = 0;
  int row_lanes = 0;  // a power of two
  int team_size = 0;
  size_t scratch_bytes = 0;
  bool tries_prefixes = false;

  int width() const { return keys_per_lane * row_lanes; }
};

// The smallest team for such rows; every other is a multiple of it. A team holds whole rows, and
// its threads must be able to visit the tile in the order of memory with a constant stride through
// scratch (tile/grid.hpp).
inline int bitonic_team_step(int keys_per_lane, int row_lanes, const DeviceLimits& device) {
  const int whole_rows = larger(row_lanes, device.team_granule());
  const bool is_padded = (keys_per_lane & (keys_per_lane - 1)) == 0;
  const bool reads_along = is_padded ? row_lanes >= keys_per_lane : row_lanes >= 8;
  const int flat = std::lcm(whole_rows, keys_per_lane * row_lanes);
  return device.is_host() || reads_along || (!is_padded && flat > 320) ? whole_rows : flat;
}

inline size_t bitonic_scratch(int keys_per_lane, int row_lanes, int team_size,
                              const ItemSizes& sizes, const DeviceLimits& device) {
  // A host team takes its rows one at a time. A GPU tile has at most one spare slot for each
  // thread and one for each row.
  const int slots = device.is_host() ? keys_per_lane * row_lanes
                                     : team_size * (keys_per_lane + 1) + team_size / row_lanes;
  return static_cast<size_t>(slots) * sizes.entry();
}

// The shape with this many keys in a lane and the largest team, up to the preferred size, that fits
// the scratch, or else the smallest team. Returns nothing if even that has too many threads.
inline std::optional<BitonicShape> bitonic_shape_for(int64_t length, int keys_per_lane,
                                                     const ItemSizes& sizes, const Budget& budget) {
  const int most = most_bitonic_threads(keys_per_lane, sizes, budget);
  const int64_t blocks = divide_up<int64_t>(length, keys_per_lane);
  if (blocks > most) return std::nullopt;
  const int row_lanes = 1 << log2_up(static_cast<int>(blocks));
  const int step = bitonic_team_step(keys_per_lane, row_lanes, budget.device);
  if (step > most) return std::nullopt;
  const auto scratch = [&](int team_size) {
    return bitonic_scratch(keys_per_lane, row_lanes, team_size, sizes, budget.device);
  };
  // Wide entries leave a multiprocessor room for few threads, and more teams hide more barriers.
  const int tuned = budget.device.tuning.network_team_size;
  const bool is_wide = sizes.entry() > 4 && !budget.device.is_host();
  const int preferred = budget.preferred_team_size(is_wide ? smaller(tuned, 128) : tuned);
  int team_size = larger(smaller(preferred, most) / step, 1) * step;
  while (team_size > step && scratch(team_size) > budget.device.scratch_bytes) team_size -= step;
  const bool tries_prefixes = has_prefixes(keys_per_lane, sizes.entry()) &&
                              row_lanes >= least_prefix_lanes(sizes.entry()) &&
                              row_lanes <= budget.device.lanes;
  return BitonicShape{keys_per_lane, row_lanes, team_size, scratch(team_size), tries_prefixes};
}

template <int... Items>
constexpr std::array<int, sizeof...(Items)> listed(std::integer_sequence<int, Items...> /*items*/) {
  return {Items...};
}

// Chooses among the shapes that hold a row and fit the scratch: the nearest to the hint for
// keys_per_lane, then the least padded, then the one with most keys in a lane. If none fits,
// returns the one that needs least scratch. Returns nothing if no team can hold a row.
inline std::optional<BitonicShape> bitonic_shape(int64_t length, const ItemSizes& sizes,
                                                 const Budget& budget) {
  const auto cost = [&](const BitonicShape& shape) {
    const bool fits = shape.scratch_bytes <= budget.device.scratch_bytes;
    const int off_hint =
        budget.keys_per_lane > 0 ? std::abs(shape.keys_per_lane - budget.keys_per_lane) : 0;
    // Holding a whole row of 32 in one lane saves only one stage over two lanes, and costs
    // occupancy.
    const bool is_excessive = shape.keys_per_lane > lane_items && shape.row_lanes == 1;
    return std::array<int64_t, 4>{fits ? 0 : static_cast<int64_t>(shape.scratch_bytes), off_hint,
                                  shape.width(), is_excessive ? 0 : -shape.keys_per_lane};
  };
  std::optional<BitonicShape> best;
  for (const int keys_per_lane : listed(CompiledKeysPerLane{})) {
    if (!is_compiled(keys_per_lane, sizes.entry(), budget.device.is_host())) continue;
    const auto shape = bitonic_shape_for(length, keys_per_lane, sizes, budget);
    if (shape && (!best || cost(*shape) < cost(*best))) best = shape;
  }
  return best;
}

}  // namespace ordo::ORDO_DETAIL
