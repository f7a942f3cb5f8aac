// Plans a top-k of ragged segments. Only the device reads the offsets, so the method is that for
// rows of the mean length, in a form that is never much slower than an argsort.
//
//   short on average   lists, minima or tiles -> a filter of the segments that were too long
//   long on average    one tournament tree over all keys -> a filter of each segment
//   and a large k      a threshold filter
#pragma once

#include <ordo/detail/plan/select.hpp>

namespace ordo::ORDO_DETAIL {

// For a large k. A team sorts a segment that fits `base`, or else the survivors of `filter`. A team
// whose tile lies in registers has no filter, and leaves all longer segments to the next launch.
struct TopTileShape {
  BaseCaseShape base;
  FilterShape filter;
};

struct SegmentSelectShape {
  OneOf<ShortlistShape, MinimaShape, TopTileShape, FilterShape, ThresholdShape> first;
  // After one of the first three, a launch for the long segments, if there can be any.
  LongSegments long_ones{};
  TopTileShape of_long{};  // its filter ranks the survivors unless `first` has tiles

  Plan plan(const ItemSizes& sizes, bool has_exact_codes) const {
    Plan plan;
    if (const auto* tiles = as<TopTileShape>(first)) {
      plan = summarise(Algorithm::radix, tiles->base.scratch_bytes, 1, tiles->base.team_size);
    } else if (const auto* lists = as<ShortlistShape>(first)) {
      plan = plan_of(*lists);
    } else if (const auto* minima = as<MinimaShape>(first)) {
      plan = plan_of(*minima, sizes);
    } else if (const auto* filter = as<FilterShape>(first)) {
      plan = plan_of(*filter, sizes);
    } else {
      const auto& threshold = *as<ThresholdShape>(first);
      plan = plan_of(threshold);
      const bool sorts_apart = !threshold.ranks() && !threshold.sorts_one_tile();
      plan.launches += sorts_apart && !has_exact_codes ? 1 : 0;
    }
    plan.launches += long_ones.exist() ? 1 : 0;
    plan.scratch_bytes = larger(plan.scratch_bytes, of_long.base.scratch_bytes);
    return plan;
  }
};

// The workspace, which this constructor both measures and lays out.
struct SegmentSelectMemory {
  LongSegments long_ones;
  std::optional<FilterMemory> filter;
  std::optional<ThresholdMemory> threshold;
  Arena of_finish;  // for a sample sort of the survivors

  const FilterMemory& for_filter() const { return threshold ? threshold->for_filter() : *filter; }

  SegmentSelectMemory(Arena& arena, const Segmented& segmented, size_t key_bytes,
                      const SegmentSelectShape& shape)
      : long_ones(shape.long_ones) {
    long_ones.stretches = reinterpret_cast<LongSegments::Stretch*>(
        arena.take(long_ones.count * sizeof(LongSegments::Stretch)));
    if (const auto* screen = as<ThresholdShape>(shape.first)) {
      threshold.emplace(arena, segmented.segments, *screen);
      of_finish = arena;
      const SampleSortMemory measured(arena, segmented.segments, screen->retry.capacity,
                                      screen->finish);
    } else if (const auto* whole = as<FilterShape>(shape.first)) {
      filter.emplace(arena, 1, 0, key_bytes, *whole);
    } else if (const auto* tiles = as<TopTileShape>(shape.first)) {
      filter.emplace(arena, 1, segmented.keys / tiles->base.capacity(), key_bytes,
                     long_ones.exist() ? shape.of_long.filter : tiles->filter);
    } else if (long_ones.exist()) {
      filter.emplace(arena, 1, 0, key_bytes, shape.of_long.filter);
    }
  }
};

// The functions below return nothing if k is too large or the scratch too small. `all` has the keys
// as one row, and `mean` as rows of the mean length.

// Teams of about `threads` that filter, and then sort up to `capacity` survivors as a tile.
inline std::optional<TopTileShape> top_tile_shape(const Tournament& tree, int threads, int capacity,
                                                  const ItemSizes& sizes, const Budget& budget) {
  const int size = tile_team(round_up(threads, budget.device.team_granule()), sizes, budget);
  if (size * lane_items < capacity) return std::nullopt;
  TopTileShape shape{scratch_tile_shape(size, sizes),
                     {tree, 1 << highest_bit(size), capacity, false}};
  shape.base.scratch_bytes = larger(shape.base.scratch_bytes, shape.filter.scratch_bytes(sizes));
  if (shape.base.scratch_bytes > budget.device.scratch_bytes) return std::nullopt;
  return shape;
}

// The tile has a margin over the mean, since a segment that is filtered first costs twice as much.
inline std::optional<TopTileShape> segment_tiles(const Problem& mean, int k, const Budget& budget) {
  const ItemSizes sizes = sample_sizes(mean.sizes);
  const int capacity = smaller(k + k / 2 + 32, largest_tile_team(sizes, budget) * lane_items);
  if (capacity < k + k / 8 + 1) return std::nullopt;
  const int keys = larger(static_cast<int>(mean.length + mean.length / 8), capacity);
  return top_tile_shape({1}, divide_up(keys, lane_items), capacity, sizes, budget);
}

// Completes a shape that has its `long_ones`.
inline std::optional<SegmentSelectShape> with_filter_of_long(SegmentSelectShape shape,
                                                             const Problem& all, int64_t k,
                                                             const Budget& budget) {
  // One level is enough to keep the longest segment ahead of an argsort.
  Tournament tree{static_cast<uint32_t>(all.length), 1, 3};
  while (tree.chunk_log2 < 8 && tree.length_of(1) > tree.longest_top(k)) ++tree.chunk_log2;
  std::optional<TopTileShape> of_long;
  if (const auto* tiles = as<TopTileShape>(shape.first)) {
    of_long = top_tile_shape(tree, larger(tiles->base.team_size, usual_team_size),
                             tiles->filter.capacity, sample_sizes(all.sizes), budget);
  } else if (const auto filter =
                 filter_within_scratch({tree, usual_team_size}, k, all.sizes, budget)) {
    of_long = {{filter->team_size, filter->scratch_bytes(all.sizes)}, *filter};
  }
  if (!of_long) return std::nullopt;
  shape.of_long = *of_long;
  return shape;
}

// Adds the launch for the segments that the first leaves: those of more than about `longest` keys.
inline std::optional<SegmentSelectShape> with_long_segments(SegmentSelectShape shape,
                                                            int64_t longest, const Problem& all,
                                                            const Problem& mean, int64_t k,
                                                            const Budget& budget) {
  // Each stretch costs a team, even if no segment is long.
  const int64_t most_stretches = larger<int64_t>(4096, mean.rows / 128);
  const int stretch = power_of_two_up(larger(longest, divide_up(all.length, most_stretches)));
  if (all.length <= 2 * stretch) return shape;
  shape.long_ones = {static_cast<uint32_t>(divide_up<int64_t>(all.length, stretch)),
                     highest_bit(stretch), static_cast<uint32_t>(stretch)};
  return with_filter_of_long(std::move(shape), all, k, budget);
}

// Tiles in registers, for segments that on average exceed one in scratch.
inline std::optional<SegmentSelectShape> segments_in_registers(const Problem& all,
                                                               const Problem& mean, int64_t k,
                                                               const Budget& budget) {
  const ItemSizes sizes = sample_sizes(mean.sizes);
  const int largest =
      smaller(largest_row_tile_team(sizes, budget), most_whole_entry_threads(sizes.entry()));
  if (mean.length > largest * lane_items) return std::nullopt;
  auto tiles = segment_tiles(mean, static_cast<int>(k), budget);
  if (!tiles || mean.length <= tiles->base.capacity()) return std::nullopt;
  // Many segments need two teams on each multiprocessor, which leaves less of a margin.
  const int most = fills_device(mean.rows, budget.device) ? largest / 2 : largest;
  if (mean.length > most * lane_items) return std::nullopt;
  const auto keys = static_cast<int>(mean.length + mean.length / 8);
  const int size =
      round_up(smaller(divide_up(keys, lane_items), most), budget.device.team_granule());
  tiles->base = {size, row_tile_scratch(size, sizes, budget.device), 1};
  SegmentSelectShape shape{*tiles};
  const int longest = tiles->base.capacity();
  if (all.length <= longest) return shape;
  const int stretch_log2 = highest_bit(longest);
  shape.long_ones = {static_cast<uint32_t>(divide_up(all.length, int64_t{1} << stretch_log2)),
                     stretch_log2, static_cast<uint32_t>(longest)};
  return with_filter_of_long(std::move(shape), all, k, budget);
}

// The tree for the mean length, with as many more levels as one segment of all keys would need.
inline std::optional<FilterShape> segment_filter(const Problem& all, const Problem& mean, int64_t k,
                                                 const Budget& budget) {
  Tournament tree = tournament_for(mean.length, k);
  const int team_size = filter_team_size(mean, tree, k, budget);
  // A thread reads this much of the top level in under half of an argsort's time.
  const int64_t of_thread = 256 + all.length / 8192;
  tree.length = static_cast<uint32_t>(all.length);
  while (tree.length_of(tree.levels) > team_size * of_thread) ++tree.levels;
  return filter_within_scratch({tree, team_size}, k, all.sizes, budget);
}

// The result is empty if an argsort must do. There is at least one key and one segment.
inline std::optional<SegmentSelectShape> segment_select_shape(const Problem& all, int64_t segments,
                                                              int64_t k, const Budget& budget) {
  if (all.length > longest_selected_row) return std::nullopt;
  Problem mean = all;
  mean.rows = segments;
  mean.length = larger(divide_up(all.length, segments), k);
  // A segment is short if its threads read it in so few steps that they hardly hold up the launch.
  const auto short_up_to = [&](const auto& first, int64_t longest) {
    return with_long_segments({first}, longest, all, mean, k, budget);
  };

  if (const auto lists = shortlist_shape(mean, k, budget);
      lists && prefers_lists(mean, *lists, budget.device))
    return short_up_to(*lists, int64_t{64} * lists->row_lanes * select_items);
  if (const auto minima = minima_shape(segments, mean.length, k, all.sizes, budget))
    return short_up_to(*minima, int64_t{16} * minima->team_size * lane_items);
  if (mean.length > longest_flat_row && k <= most_ranked) {
    if (const auto filter = segment_filter(all, mean, k, budget))
      return SegmentSelectShape{*filter};
  }
  if (auto shape = segments_in_registers(all, mean, k, budget)) return shape;
  // A threshold filter has as many teams for each segment as the mean length needs. If one segment
  // has all keys, they take a turn for each of the others, so those must be few or long.
  const bool turns_are_few = segments <= 64 || mean.length >= longest_flat_row;
  if (turns_are_few && mean.length > largest_tile_team(all.sizes, budget) * lane_items) {
    // Survivors that fit a team save launches, and a larger sample leaves fewer.
    for (const bool saves_draws : {true, false}) {
      const auto threshold = threshold_shape(mean, k, budget, saves_draws);
      if (threshold && (threshold->ranks() || threshold->sorts_one_tile()))
        return SegmentSelectShape{*threshold};
    }
    if (const auto threshold = threshold_shape(mean, k, budget, true, all.length))
      return SegmentSelectShape{*threshold};
  }
  if (mean.length > 4 * longest_flat_row || k > longest_flat_row) return std::nullopt;
  const auto tiles = segment_tiles(mean, static_cast<int>(k), budget);
  if (!tiles) return std::nullopt;
  return short_up_to(*tiles,
                     larger<int64_t>(4 * tiles->base.capacity(), mean.length + mean.length / 8));
}

}  // namespace ordo::ORDO_DETAIL
