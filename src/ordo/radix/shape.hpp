// The shape of a radix sort: how often a row is split, how widely, and from how large a sample.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <ordo/radix/draw.hpp>
#include <ordo/radix/stable_scatter.hpp>
#include <ordo/radix/tile_sort.hpp>
#include <ordo/tile/stash.hpp>
#include <vector>

namespace ordo::detail {

// Columns and positions are 32 bits wide here, and the greatest position marks padding.
inline constexpr int64_t longest_radix_row = (int64_t{1} << 32) - (1 << 16);

// Samples for each bucket. More make the buckets more even, so that tiles can be fuller, but the
// sample costs a memory sector for each key.
inline constexpr int usual_oversampling = 64;
inline constexpr int least_oversampling = 4;

struct RadixShape;

struct SplitShape {
  int64_t segment_length = 0;  // on average
  bool is_first = false;
  int fan_out = 0;
  uint32_t bucket_length = 0;
  int samples = 0;
  Turns turns;
  bool saves_classifiers = false;
  // One shape if the sample is sorted as any other row is; none if it is ranked as it is drawn.
  std::vector<RadixShape> sample_sort;

  bool is_stable() const { return turns.per_segment > 0; }
  int count_rows() const { return is_stable() ? turns.rows() : plain_count_rows; }

  size_t scatter_scratch(int team_size, const ItemSizes& sizes) const {
    return is_stable() ? StableScatterScratch(turns.team_size, team_size, fan_out, sizes).end
                       : ScatterScratch(team_size, fan_out, sizes).end;
  }
};

struct RadixShape {
  ItemSizes sizes;
  int team_size = 0;  // of the finish
  int split_team_size = 0;
  std::vector<SplitShape> splits;             // none if a row fits a tile
  int64_t positions_end = longest_radix_row;  // positions are below this
  int run_length = 0;  // if not 0, rows are sorted as runs of this length, which are then joined

  // Two stable splits take keys and values to the workspace and back, and the finish is in place.
  bool is_stable() const { return sizes.value > 0 && splits.size() == 2; }

  // With one split, a buffer is free for the stash from the start, so it shares the count's launch.
  bool stashes_early() const { return splits.size() == 1; }
  bool stashes_late() const { return splits.size() > 1 && !is_stable(); }

  int launches() const {
    int count = needs_stash(sizes) && stashes_late() ? 2 : 1;
    if (run_length > 0) ++count;
    for (const SplitShape& split : splits) {
      count += (split.is_stable() ? 4 : 3) +
               (split.sample_sort.empty() ? 0 : split.sample_sort.front().launches());
    }
    return count;
  }

  size_t scratch_bytes() const {
    size_t bytes = tile_sort_scratch(team_size, sizes);
    for (const SplitShape& split : splits) {
      bytes =
          std::max({bytes, split.scatter_scratch(split_team_size, sizes),
                    split.sample_sort.empty() ? rank_scratch(split.samples, split_team_size, sizes)
                                              : split.sample_sort.front().scratch_bytes()});
    }
    return bytes;
  }
};

// How full a tile may be on average if a bucket that is `deviations` too large is still to fit. A
// bucket's size follows a gamma distribution, whose quantile is here in the form of Wilson and
// Hilferty.
inline double tile_fill(double oversampling, double deviations) {
  return std::pow(1 - 1 / (9 * oversampling) + deviations / (3 * std::sqrt(oversampling)), -3);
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

// Equal fan-outs that bring a row down to buckets of `bucket_length`.
inline std::vector<SplitShape> plan_splits(int64_t length, double bucket_length, int most_fan_out) {
  // The last of several splits meets segments of uneven length, and keeps spare buckets for them.
  constexpr double spare = 1.5;
  const double buckets = static_cast<double>(length) / bucket_length;
  int levels = 1;
  while (buckets >= most_fan_out * std::pow(most_fan_out / spare, levels - 1)) ++levels;
  const double later = smaller(std::pow(buckets, 1.0 / levels), most_fan_out / spare);
  std::vector<SplitShape> splits(levels);
  for (int level = 0; level < levels; ++level) {
    SplitShape& split = splits[level];
    split.is_first = level == 0;
    split.segment_length = level == 0 ? length : splits[level - 1].bucket_length;
    split.bucket_length =
        static_cast<uint32_t>(bucket_length * std::pow(later, levels - 1 - level));
    const int64_t mean = split.segment_length / split.bucket_length + 1;
    split.fan_out = smaller(static_cast<int>(static_cast<double>(mean) *
                                             (level > 0 && level == levels - 1 ? spare : 1)),
                            most_fan_out);
  }
  return splits;
}

// The tiles, up to `most`, that a team should take for one set-up, when there are `tiles` in all.
// `occupancy` is the percentage of the device's threads that must first be busy.
inline int tiles_per_team(int64_t tiles, int team_size, int most, int occupancy,
                          const DeviceLimits& device) {
  return static_cast<int>(
      clamped<int64_t>(100 * tiles * team_size / (occupancy * device.threads), 1, most));
}

// How a kernel of a split trades its set-up against the number of its teams.
struct Appetite {
  int most_tiles;
  int occupancy;
};
inline constexpr Appetite count_appetite{8, 30};
inline Appetite scatter_appetite(bool moves_positions) { return {moves_positions ? 2 : 4, 100}; }

// The teams for each of `segments` segments. A later split has room for segments somewhat above the
// mean.
inline int split_teams(int64_t segments, const SplitShape& split, int team_size,
                       const Appetite& appetite, const DeviceLimits& device) {
  const int64_t tile = int64_t{team_size} * lane_items;
  const int64_t length = split.is_first ? split.segment_length : split.segment_length * 9 / 8;
  const int64_t room = device.threads / (8 * team_size * segments * divide_up(length, tile));
  // An idle device is quicker with part tiles, down to a quarter.
  if (!device.is_host() && room > 1)
    return static_cast<int>(divide_up(length, tile / smaller<int64_t>(room, 4)));
  return static_cast<int>(divide_up(
      length, tile * tiles_per_team(segments * divide_up(split.segment_length, tile), team_size,
                                    appetite.most_tiles, appetite.occupancy, device)));
}

// Each piece of a bucket that a tile writes costs memory the same as some dozens of keys. So a wide
// split of a long row takes tiles twice as large where they fit.
inline Turns plan_turns(int64_t segments, const SplitShape& split, int team_size,
                        const ItemSizes& sizes, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  const int64_t keys = segments * split.segment_length;
  const bool doubles = !device.is_host() && budget.team_size == 0 && has_narrow_words(sizes) &&
                       split.fan_out > 64 && keys >= lane_items * device.threads &&
                       StableScatterScratch(2 * team_size, team_size, split.fan_out, sizes).end <=
                           device.scratch_bytes;
  Turns turns;
  turns.team_size = doubles ? 2 * team_size : team_size;
  const int64_t tile = turns.tile();
  // A turn past a segment's end costs next to nothing, so a later split has many to spare.
  turns.per_segment = static_cast<int>(
      divide_up(split.is_first ? split.segment_length : split.segment_length * 7 / 5, tile));
  turns.per_group = tiles_per_team(keys / tile, team_size, count_appetite.most_tiles,
                                   count_appetite.occupancy, device);
  return turns;
}

// The choice of how to sample rows that must be split.
struct Sampling {
  // Ranking a sample beats drawing and sorting it while it takes this many comparisons or fewer for
  // each thread of the device.
  static constexpr int64_t most_rank_comparisons = 80;

  int64_t rows;
  int64_t length;
  const RadixShape& shape;
  const DeviceLimits& device;
  int sample_tile;  // the longest sample that one team sorts

  int most_fan_out() const { return most_fan_out_per_thread * shape.split_team_size; }

  static int64_t samples_for(int64_t buckets, int each) {
    return round_up<int64_t>(buckets * each, sample_granule);
  }

  // A full device hides the one bucket in 3000 that overflows. Where all run at once, the call
  // waits for it, so there it is one in 100,000.
  double bucket_length(int each) const {
    const double deviations = rows * length <= 8 * device.threads ? 4.3 : 3.4;
    return shape.team_size * lane_items * tile_fill(each, deviations);
  }

  bool can_rank(int64_t samples) const {
    return samples <= sample_tile &&
           rank_scratch(static_cast<int>(samples), shape.split_team_size, shape.sizes) <=
               device.scratch_bytes &&
           samples * samples <= most_rank_comparisons * device.threads / rows;
  }

  // Up to half of `most` is worth giving up if the sample can then be ranked, or else if it then
  // fits one tile, which saves several launches.
  int oversampling(int most) const {
    // If the buckets cannot fill the device anyway, emptier tiles cost nothing.
    if (rows * length <= 2 * device.threads) most = larger(most / 2, least_oversampling);
    for (const bool ranks : {true, false}) {
      for (int each = most; 2 * each >= most; each -= 2) {
        const auto buckets =
            static_cast<int64_t>(static_cast<double>(length) / bucket_length(each)) + 1;
        const int64_t samples = samples_for(buckets, each);
        if (buckets <= most_fan_out() && (ranks ? can_rank(samples) : samples <= sample_tile))
          return each;
      }
    }
    return most;
  }
};

// The length of the runs in which to sort rows that are too few and too short to be worth a split,
// or 0. A join's work grows with the number of runs.
inline int joined_run_length(int64_t rows, int64_t length, int longest_tile, const Budget& budget) {
  constexpr int most_runs = 16;
  constexpr int64_t most_searches = 1 << 20;
  const int64_t runs =
      divide_up<int64_t>(length, smaller(longest_tile, usual_team_size * lane_items));
  if (!budget.joins_runs || budget.device.is_host() || runs > most_runs ||
      rows * length * runs > most_searches)
    return 0;
  return static_cast<int>(round_up<int64_t>(divide_up(length, runs), 32));
}

inline int split_team_size(const ItemSizes& sizes, const Budget& budget) {
  return budget.largest_team(smaller(budget.preferred_team_size(), usual_team_size), [&](int size) {
    return ScatterScratch(size, most_fan_out_per_thread * size, sizes).end;
  });
}

// Empty if the scratch is too small or the rows too long. For a sample, `sampled_length` is
// the length of the rows that its positions refer to.
inline std::optional<RadixShape> radix_shape(int64_t rows, int64_t length, const ItemSizes& sizes,
                                             const Budget& budget,
                                             int oversampling = usual_oversampling,
                                             int64_t sampled_length = 0) {
  if (length > longest_radix_row) return std::nullopt;
  const int64_t positions_end = sampled_length > 0 ? sampled_length : length;
  const int granule = budget.device.team_granule();
  const int largest = tile_team(budget.most_threads(sizes.entry()), sizes, budget);
  if (length <= int64_t{largest} * lane_items) {
    const int needed = round_up(divide_up(static_cast<int>(length), lane_items), granule);
    return RadixShape{sizes,
                      clamped(budget.team_size / granule * granule, needed, largest),
                      0,
                      {},
                      positions_end};
  }

  if (largest == 0) return std::nullopt;
  if (const int run = joined_run_length(rows, length, largest * lane_items, budget)) {
    return RadixShape{sizes, round_up(run / lane_items, granule), 0, {}, positions_end, run};
  }

  // Beyond about 128 buckets a split, a tile's keys leave in groups too small for memory. Tiles
  // twice as large then pay for their poorer finish, where two such teams share a multiprocessor.
  const bool wants_large_tiles = budget.team_size == 0 && sizes.entry() == 4 && length > 40'000'000;
  const int team_size =
      wants_large_tiles ? largest : tile_team(budget.preferred_team_size(), sizes, budget);
  RadixShape shape{sizes, team_size, 0, {}, positions_end};
  const int sample_tile =
      tile_team(budget.most_threads(sizes.entry()), sample_sizes(sizes), budget) * lane_items;
  shape.split_team_size = split_team_size(sizes, budget);
  if (sample_tile == 0 || shape.split_team_size == 0) return std::nullopt;

  const Sampling sampling{rows, length, shape, budget.device, sample_tile};
  const int each = sampling.oversampling(oversampling);
  shape.splits = plan_splits(length, sampling.bucket_length(each), sampling.most_fan_out());
  int64_t segments = rows;
  for (SplitShape& split : shape.splits) {
    // Beside a large bucket, a full sample takes no room to speak of.
    const int of_level =
        clamped(static_cast<int>(split.bucket_length / 2048), each, int{usual_oversampling});
    split.samples = static_cast<int>(
        Sampling::samples_for(split.segment_length / split.bucket_length + 1, of_level));
    if (!split.is_first || !sampling.can_rank(split.samples)) {
      split.sample_sort.push_back(*radix_shape(segments, split.samples, sample_sizes(sizes),
                                               Budget{budget.device, 0, 0, budget.joins_runs},
                                               oversampling, positions_end));
    }
    if (shape.is_stable())
      split.turns = plan_turns(segments, split, shape.split_team_size, sizes, budget);
    const auto saved =
        static_cast<int64_t>(classifier_bytes(shape.split_team_size, split.fan_out, sizes));
    split.saves_classifiers = shape.is_stable() || segments <= 64 ||
                              100 * saved <= split.segment_length * static_cast<int64_t>(sizes.key);
    segments *= split.fan_out;
  }
  return shape;
}

}  // namespace ordo::detail
