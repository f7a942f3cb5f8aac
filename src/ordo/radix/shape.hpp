// The shape of a radix sort: how often a row is split, how widely, and from how large a sample.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <ordo/layout/arena.hpp>
#include <ordo/radix/scatter.hpp>
#include <ordo/radix/tile_sort.hpp>
#include <ordo/tile/stash.hpp>
#include <vector>

namespace ordo::detail {

// Columns and positions are 32 bits wide here, and the greatest position marks padding.
inline constexpr int64_t longest_radix_row = (int64_t{1} << 32) - (1 << 16);

// Samples for each bucket. More make the buckets more even, so that tiles can be fuller, but the
// sample costs a memory sector for each key.
#ifndef ORDO_X_OVER
#define ORDO_X_OVER 64
#endif
inline constexpr int usual_oversampling = ORDO_X_OVER;
inline constexpr int least_oversampling = 4;

struct RadixShape;

struct SplitShape {
  int64_t segment_length = 0;  // on average
  int fan_out = 0;
  uint32_t bucket_length = 0;
  int samples = 0;
  std::vector<RadixShape> sample_sort;  // one; a sample is sorted as any other row is
};

struct RadixShape {
  ItemSizes sizes;
  int team_size = 0;  // of the finish
  int split_team_size = 0;
  std::vector<SplitShape> splits;  // none if a row fits a tile

  int launches() const {
    int count = !splits.empty() && needs_stash(sizes) ? 2 : 1;
    for (const SplitShape& split : splits) count += 3 + split.sample_sort.front().launches();
    return count;
  }

  size_t scratch_bytes() const {
    size_t bytes = tile_sort_scratch(team_size, sizes);
    for (const SplitShape& split : splits) {
      bytes = std::max({bytes, ScatterScratch(split_team_size, split.fan_out, sizes).end,
                        split.sample_sort.front().scratch_bytes()});
    }
    return bytes;
  }
};

// How full a tile may be on average if one bucket in 3000 is to overflow. A bucket's size follows a
// gamma distribution, whose quantile is here in the form of Wilson and Hilferty.
inline double tile_fill(double oversampling) {
  return std::pow(1 - 1 / (9 * oversampling) + 3.4 / (3 * std::sqrt(oversampling)), -3);
}

// The largest team that can sort a tile, up to `most`; 0 if none can.
inline int tile_team(int most, const ItemSizes& sizes, const Budget& budget) {
  return budget.largest_team(smaller(most, budget.most_threads(sizes.entry())),
                             [&](int team_size) { return tile_sort_scratch(team_size, sizes); });
}

inline ItemSizes sample_sizes(const ItemSizes& sizes) { return {sizes.key, true, 0, false}; }

// The least scratch with which such rows can be sorted.
inline size_t least_radix_scratch(int64_t length, const ItemSizes& sizes, const Budget& budget) {
  const int warp = budget.device.team_granule();
  const size_t by_splitting =
      larger(tile_sort_scratch(warp, sample_sizes(sizes)),
             ScatterScratch(warp, most_fan_out_per_thread * warp, sizes).end);
  const int64_t threads = round_up<int64_t>(divide_up<int64_t>(length, lane_items), warp);
  if (threads > budget.most_threads(sizes.entry())) return by_splitting;
  return smaller(by_splitting, tile_sort_scratch(static_cast<int>(threads), sizes));
}

inline std::optional<RadixShape> radix_shape(int64_t length, const ItemSizes& sizes,
                                             const Budget& budget,
                                             int oversampling = usual_oversampling);

// Equal fan-outs that bring a row down to buckets of `bucket_length`.
inline std::vector<SplitShape> plan_splits(int64_t length, double bucket_length, int most_fan_out) {
  // A later split meets segments of uneven length, and keeps this many spare buckets for them.
  constexpr double spare = 1.5;
  const double buckets = static_cast<double>(length) / bucket_length;
  int levels = 1;
  while (buckets >= most_fan_out * std::pow(most_fan_out / spare, levels - 1)) ++levels;
  const double later = smaller(std::pow(buckets, 1.0 / levels), most_fan_out / spare);
  std::vector<SplitShape> splits(levels);
  for (int level = 0; level < levels; ++level) {
    SplitShape& split = splits[level];
    split.segment_length = level == 0 ? length : splits[level - 1].bucket_length;
    split.bucket_length =
        static_cast<uint32_t>(bucket_length * std::pow(later, levels - 1 - level));
    const int64_t mean = split.segment_length / split.bucket_length + 1;
    split.fan_out = smaller(static_cast<int>(static_cast<double>(mean) * (level == 0 ? 1 : spare)),
                            most_fan_out);
  }
  return splits;
}

// Empty if the scratch is too small or the rows too long.
inline std::optional<RadixShape> radix_shape(int64_t length, const ItemSizes& sizes,
                                             const Budget& budget, int oversampling) {
  if (length > longest_radix_row) return std::nullopt;
  const int granule = budget.device.team_granule();
  const int largest = tile_team(budget.most_threads(sizes.entry()), sizes, budget);
  if (length <= int64_t{largest} * lane_items) {
    const int needed = round_up(divide_up(static_cast<int>(length), lane_items), granule);
    return RadixShape{sizes, clamped(budget.team_size / granule * granule, needed, largest), 0, {}};
  }

  RadixShape shape{sizes, tile_team(budget.preferred_team_size(), sizes, budget), 0, {}};
  const int sample_tile =
      tile_team(budget.most_threads(sizes.entry()), sample_sizes(sizes), budget) * lane_items;
  shape.split_team_size = budget.largest_team(
      smaller(budget.preferred_team_size(), usual_team_size), [&](int team_size) {
        return ScatterScratch(team_size, most_fan_out_per_thread * team_size, sizes).end;
      });
  if (sample_tile == 0 || shape.split_team_size == 0) return std::nullopt;

  // Half the oversampling is worth it if the sample then fits one tile, which saves four launches.
  const int tile = shape.team_size * lane_items;
  const auto sample_fits = [&](int each) {
    return (static_cast<double>(length) / (tile * tile_fill(each)) + 1) * each <= sample_tile;
  };
  for (int each = oversampling; 2 * each >= oversampling; each -= 2) {
    if (sample_fits(each)) {
      oversampling = each;
      break;
    }
  }
  shape.splits = plan_splits(length, tile * tile_fill(oversampling),
                             most_fan_out_per_thread * shape.split_team_size);
  for (SplitShape& split : shape.splits) {
    split.samples = static_cast<int>(split.segment_length / split.bucket_length + 1) * oversampling;
    Budget unhinted{budget.device};
    split.sample_sort.push_back(
        *radix_shape(split.samples, sample_sizes(sizes), unhinted, oversampling));
  }
  return shape;
}

// Splits alternate between two buffers, starting with buffers[0]. Keys alone use their own array as
// buffers[1].
struct RadixMemory {
  struct ForSplit {
    Source sample;
    uint32_t* counts;
    uint32_t* ends;
    Arena sample_sort;
  };

  Source buffers[2];
  Strided saved_values;
  std::vector<ForSplit> splits;

  RadixMemory(Arena& arena, int64_t rows, int64_t length, const RadixShape& shape) {
    if (shape.splits.empty()) return;
    const ItemSizes& sizes = shape.sizes;
    const size_t position = sizes.has_positions ? sizeof(uint32_t) : 0;
    buffers[0] = {arena.rows(rows, length, sizes.key), arena.rows(rows, length, position)};
    if (sizes.has_positions) {
      const bool alternates = shape.splits.size() > 1;
      buffers[1] = {arena.rows(rows, length, alternates || sizes.restores_keys ? sizes.key : 0),
                    arena.rows(rows, length, alternates ? position : 0)};
    }
    saved_values = arena.rows(rows, length, sizes.value);

    int64_t segments = rows;
    for (const SplitShape& split : shape.splits) {
      const Source sample{arena.rows(segments, split.samples, sizes.key),
                          arena.rows(segments, split.samples, sizeof(uint32_t))};
      uint32_t* const counts = arena.counters(2 * segments * split.fan_out);
      uint32_t* const ends = arena.counters(segments * split.fan_out);
      splits.push_back({sample, counts, ends, arena});
      const RadixMemory nested(arena, segments, split.samples, split.sample_sort.front());
      segments *= split.fan_out;
    }
  }
};

}  // namespace ordo::detail
