// Chooses the method and the shape of a top-k of rows. docs/top_k.md says when each is used.
//
//   ShortlistShape   sorted lists in registers
//   BitonicShape     a network that sorts the whole row, and writes its first k
//   MinimaShape      one team reads the row, and sorts the keys that pass a bound
//   FilterShape      a tournament tree, and a sort of the survivors
//   ThresholdShape   a threshold filter, and a sort of the survivors
//   SampleSortShape  a sample sort that sorts only the buckets with the first k
//   RowSchedule      a full argsort, whose first k are copied out
#pragma once

#include <cmath>
#include <optional>
#include <ordo/detail/plan/rows.hpp>
#include <ordo/detail/plan/select_shape.hpp>

namespace ordo::ORDO_DETAIL {

// A position has 32 bits, with room to step past a row's end.
inline constexpr int64_t longest_selected_row = int64_t{1} << 31;

// Up to this length, one team reads a row several times in less time than a launch that builds a
// tournament tree would take. A row without a tree is called flat.
inline constexpr int64_t longest_flat_row = 8192;

// Up to this length, a row is too little work for a team of its own.
inline constexpr int64_t longest_short_row = 256;

inline int power_of_two_up(int64_t value) {
  return 1 << log2_up(static_cast<int>(smaller<int64_t>(value, 1 << 30)));
}

// Empty if k is too large for a warp's registers, or the row too long.
inline std::optional<ShortlistShape> shortlist_shape(const Problem& problem, int64_t k,
                                                     const Budget& budget) {
  const DeviceLimits& device = budget.device;
  if (k > device.lanes * select_items || problem.length > longest_flat_row) return std::nullopt;
  const int list_lanes = power_of_two_up(divide_up<int64_t>(k, select_items));
  // More lanes cost merges of their lists. They pay if the rows are few, or if four can read half a
  // memory sector at once and still have a few iterations each.
  const auto gains_by_more = [&](int lanes) {
    if (lanes >= (problem.keys_are_strided ? 16 : device.lanes)) return false;
    if (problem.rows * lanes < device.threads / 4) return lanes * select_items < problem.length;
    return !problem.keys_are_strided && lanes < 4 && 4 * lanes * select_items <= problem.length;
  };
  int row_lanes = list_lanes;
  while (gains_by_more(row_lanes)) row_lanes *= 2;
  const int team_size =
      clamped(power_of_two_up(budget.preferred_team_size()), device.lanes, int{usual_team_size});
  return ShortlistShape{list_lanes, row_lanes, team_size};
}

// A list's cost for each key grows with k, but it has no fixed costs, and reads strided rows as
// fast as dense ones.
inline bool prefers_lists(const Problem& problem, const ShortlistShape& shape,
                          const DeviceLimits& device) {
  if (problem.length <= longest_short_row) return true;
  if (problem.rows * shape.row_lanes < device.threads / 8) return false;
  if (!problem.keys_are_strided) return shape.list_lanes <= 2 && problem.length < 512;
  return shape.list_lanes <= (problem.length <= 4096 ? 8 : 2);
}

// Whether short rows are better sorted whole. Lists gain only if they are much shorter than the
// row, or if the device is idle and only latency counts.
inline bool sorts_faster(const Problem& problem, int64_t k, const ShortlistShape& lists,
                         const DeviceLimits& device) {
  const int64_t list = lists.list_lanes == 1 ? k : lists.list_lanes * select_items;
  return problem.length <= longest_short_row &&
         problem.rows * problem.length >= device.threads / 2 &&
         (problem.keys_are_strided ? 3 : 4) * list > problem.length;
}

// Sorting the survivors by counting takes k^2 comparisons. Beyond these k, a tile sort is faster:
// in a row that fits it, and in a longer row, where it takes launches of its own.
inline constexpr int64_t most_ranked_in_tile = 128;
inline constexpr int64_t most_ranked = 256;

// Whether one team for each row is enough to keep the device busy.
inline bool fills_device(int64_t rows, const DeviceLimits& device) {
  return rows * 1024 >= device.threads;
}

// Empty unless the row is short, and k a small part of what the team reads at once.
inline std::optional<MinimaShape> minima_shape(int64_t rows, int64_t length, int64_t k,
                                               const ItemSizes& sizes, const Budget& budget) {
  const int lanes = budget.device.lanes;
  // A tournament tree costs a team for each row too, so with many rows it pays only for longer
  // ones.
  if (length > longest_flat_row && (length > 2 * longest_flat_row || k > most_ranked_in_tile / 4 ||
                                    !fills_device(rows, budget.device)))
    return std::nullopt;
  // A smaller team finds a tighter bound and ranks fewer entries, but takes longer over its row.
  int usual = rows * usual_team_size < budget.device.threads / 2 ? 512 : usual_team_size;
  while (usual > lanes && rows * usual / 2 >= 2 * budget.device.threads && 3 * k <= usual / 2)
    usual /= 2;
  const int most = clamped(budget.preferred_team_size(usual) / lanes, 1, 512 / lanes);
  const auto warps =
      static_cast<int>(smaller<int64_t>(divide_up<int64_t>(length, lanes * lane_items), most));
  if (k > smaller<int64_t>(most_ranked_in_tile, warps * lanes)) return std::nullopt;
  const auto of_warp = static_cast<int>(divide_up<int64_t>(k, warps));
  const MinimaShape shape{warps * lanes, of_warp, warps * (2 * of_warp + 12) + 16};
  if (shape.scratch_bytes(sizes) > budget.device.scratch_bytes) return std::nullopt;
  return shape;
}

// Chooses the tree's depth and chunk size. A further level costs a launch, and is added only
// when the chunks would otherwise grow too large.
inline Tournament tournament_for(int64_t length, int64_t k) {
  Tournament tournament{static_cast<uint32_t>(length)};
  if (length <= longest_flat_row) return tournament;
  const int64_t largest_chunk = clamped<int64_t>(longest_flat_row / k, 16, 256);
  for (tournament.levels = 1;; ++tournament.levels) {
    for (tournament.chunk_log2 = 3; 1 << tournament.chunk_log2 <= largest_chunk;
         ++tournament.chunk_log2) {
      if (tournament.length_of(tournament.levels) <= tournament.longest_top(k)) return tournament;
    }
  }
}

// The size of a team that finds the k-th of `keys` keys.
inline int radix_select_team_size(const Problem& problem, int64_t keys, int64_t k,
                                  const Budget& budget) {
  const DeviceLimits& device = budget.device;
  int size = power_of_two_up(larger(keys / (2 * lane_items), k));
  // Few rows leave the GPU idle, and then only latency counts.
  while (size * 4 < keys && problem.rows * size * 4 <= device.threads) size *= 2;
  if (budget.team_size > 0) size = power_of_two_up(budget.team_size);
  return clamped(size, device.team_granule(), int{most_filter_threads});
}

inline int filter_team_size(const Problem& problem, const Tournament& tournament, int64_t k,
                            const Budget& budget) {
  const int64_t top = tournament.length_of(tournament.levels);
  const int64_t chunks = tournament.levels > 0 ? k << tournament.chunk_log2 : 0;
  return radix_select_team_size(problem, larger(top, chunks), k, budget);
}

// Sets the capacity. Room for more than k survivors saves passes of the radix select. If scratch is
// short, that room is given up first, and then threads. Empty if that is not enough.
inline std::optional<FilterShape> filter_within_scratch(FilterShape shape, int64_t k,
                                                        const ItemSizes& sizes,
                                                        const Budget& budget) {
  for (int64_t spare = k / 2 + 32;; spare /= 2) {
    shape.capacity = static_cast<int>(smaller<int64_t>(k + spare, shape.tournament.length));
    if (shape.scratch_bytes(sizes) <= budget.device.scratch_bytes) return shape;
    if (spare > 0) continue;
    if (shape.team_size == budget.device.team_granule()) return std::nullopt;
    shape.team_size /= 2;
  }
}

// The next two finish a threshold filter in one launch, if a team's scratch holds `least`
// survivors.

// Each of a row's teams reads all its survivors, so the rows must be few.
inline std::optional<ThresholdShape> with_many_teams(ThresholdShape shape, int least, int64_t rows,
                                                     int64_t k, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  const ItemSizes& sizes = shape.finish.sizes;
  if (rows > 1 && rows * k > device.threads / 16) return std::nullopt;
  shape.ranked_retry =
      filter_within_scratch({shape.retry.tournament, usual_team_size}, k, sizes, budget);
  if (!shape.ranked_retry) return std::nullopt;
  shape.retry.capacity = static_cast<int>(smaller<size_t>(
      shape.retry.capacity, (device.scratch_bytes - sizeof(RankHeader)) / sizes.entry()));
  if (shape.retry.capacity < least) return std::nullopt;
  return shape;
}

inline std::optional<ThresholdShape> with_one_team(ThresholdShape shape, int least,
                                                   const Budget& budget) {
  const int threads =
      round_up(divide_up(shape.retry.capacity, lane_items), budget.device.team_granule());
  const int size = tile_team(threads, shape.finish.sizes, budget);
  if (size * lane_items < larger(least, 1)) return std::nullopt;
  shape.finish.base = scratch_tile_shape(size, shape.finish.sizes);
  shape.retry.team_size = 1 << highest_bit(size);
  shape.retry.capacity = smaller(shape.retry.capacity, size * lane_items);
  return shape;
}

// Empty if the scratch is too small, or so many keys would survive that a full sort is faster.
// Unless it `saves_draws`, the sample may cost half of the row's memory sectors. Segments
// give the `longest` that one can be.
//
// A bound that a share f of the row passes is passed by a group's least key with the probability
// p = 1 - (1 - f)^draws. The share of the groups that do so is binomial, so its angle,
// asin(sqrt(p)), is about normal, with a deviation that does not depend on p.
inline std::optional<ThresholdShape> threshold_shape(const Problem& problem, int64_t k,
                                                     const Budget& budget, bool saves_draws = true,
                                                     int64_t longest = 0) {
  if (4 * k > 3 * problem.length || problem.length > longest_selected_row) return std::nullopt;
  const auto length = static_cast<double>(problem.length);
  const double per_draw = -std::log1p(-static_cast<double>(k) / length);
  // About a third of the groups should have one of the first k. Fewer are enough if that saves a
  // launch, or if the sample would cost more than a quarter of the row's memory sectors.
  const double affordable =
      !saves_draws
          ? length / 16
          : smaller(length / 32, larger(length / 64, 131072.0 / static_cast<double>(problem.rows)));
  double draws = smaller(0.4 / per_draw, affordable / threshold_groups);
  if (most_draws_at_once * per_draw > 0.1) draws = smaller<double>(draws, most_draws_at_once);
  draws = std::floor(larger(draws, 1.0));
  // After a bad bound one team reads the whole row, so a long row keeps more deviations of margin.
  const double deviation = 1 / (2 * std::sqrt(threshold_groups));
  const double margin = (problem.length <= 1 << 21 ? 4 : 6) * deviation;
  const double angle = std::asin(std::sqrt(-std::expm1(-draws * per_draw))) + margin;
  const auto survivors = [&](double more) {
    return length * (1 - std::pow(std::cos(smaller(angle + more, 1.5)), 2 / draws));
  };
  const double capacity = survivors(margin);
  // A full sort of long segments takes many rounds of merging, and loses to any filter.
  const bool would_be_merged = longest > 0 && problem.length > 2 * longest_flat_row;
  if (capacity > length / 2 && !would_be_merged) return std::nullopt;

  ThresholdShape shape;
  shape.threshold = {static_cast<uint32_t>(draws),
                     static_cast<int>(threshold_groups * std::pow(std::sin(angle), 2))};
  shape.retry = {{static_cast<uint32_t>(problem.length)},
                 radix_select_team_size(problem, problem.length, k, budget),
                 static_cast<int>(capacity),
                 false};
  shape.finish.sizes = sample_sizes(problem.sizes);
  // Some of the room may be given up for a shorter finish, but not in the longest rows.
  const auto least =
      static_cast<int>(problem.length <= 1 << 23 ? survivors(4 * deviation) : capacity);
  auto at_once = with_many_teams(shape, least, problem.rows, k, budget);
  if (!at_once) at_once = with_one_team(shape, least, budget);
  if (at_once && at_once->scratch_bytes() <= budget.device.scratch_bytes) return at_once;

  // Only the device knows how many survive, and a merge by ranking would have to. A team that is
  // too small is only slow, so one that can nearly always hold them is enough.
  RowsToSort likely{problem.rows, static_cast<int64_t>(survivors(3 * deviation)),
                    sample_sizes(problem.sizes), false, larger(problem.length, longest)};
  if (!one_tile_shape(likely, Budget{budget.device})) likely.length = shape.retry.capacity;
  auto finish = sample_sort_shape(likely, Budget{budget.device});
  if (!finish) return std::nullopt;
  shape.finish = *std::move(finish);
  if (shape.scratch_bytes() > budget.device.scratch_bytes) return std::nullopt;
  return shape;
}

// Empty if k or the row is too large, or the scratch too small.
inline std::optional<FilterShape> filter_shape(const Problem& problem, int64_t k,
                                               const Budget& budget) {
  if (k > most_ranked || problem.length > longest_selected_row) return std::nullopt;
  const Tournament tournament = tournament_for(problem.length, k);
  return filter_within_scratch({tournament, filter_team_size(problem, tournament, k, budget)}, k,
                               problem.sizes, budget);
}

// The argsort that can replace a top-k. It writes only indices, to a dense array in the workspace.
inline Problem whole_order(Problem problem) {
  problem.sizes.restores_keys = false;
  problem.index_bytes = smaller(problem.index_bytes, position_bytes(problem.length));
  problem.writes_keys = false;
  problem.payload_is_strided = false;
  return problem;
}

using SelectShape = OneOf<ShortlistShape, BitonicShape, MinimaShape, FilterShape, ThresholdShape,
                          SampleSortShape, RowSchedule>;

// Takes the first method that suits, from the cheapest. A forced algorithm means a full argsort,
// which is the only way that the host comes here.
inline SelectShape choose_selection(const Problem& problem, int64_t k, const Policy& policy,
                                    const DeviceLimits& device) {
  if (policy.algorithm == Algorithm::automatic) {
    const Budget budget = budget_for(policy, device);
    const auto lists = shortlist_shape(problem, k, budget);
    const int64_t keys = problem.rows * problem.length;
    if (lists && sorts_faster(problem, k, *lists, device)) {
      const Shape whole = automatic_gpu_shape(whole_order(problem), policy, budget);
      if (const auto* network = as<BitonicShape>(whole)) return *network;
      if (const auto* tile = as<SampleSortShape>(whole); tile != nullptr && tile->is_one_tile())
        return *tile;
    }
    if (lists && prefers_lists(problem, *lists, device)) return *lists;
    auto radix = sample_sort_within_bound(whole_order(problem), budget);
    const bool fits_tile = radix && radix->is_one_tile();
    if (fits_tile && problem.keys_are_strided && keys >= device.threads &&
        radix->base.fills_sectors(problem.sizes.key))
      return *std::move(radix);
    // Strided rows would need a copy, which a tournament tree does not.
    if (problem.length <= longest_flat_row || !problem.keys_are_strided) {
      if (const auto minima = minima_shape(problem.rows, problem.length, k, problem.sizes, budget))
        return *minima;
    }
    // The largest tiles are slow for each key, so with many rows a filter's launches pay.
    if (fits_tile && (problem.length <= longest_flat_row || !fills_device(problem.rows, device)))
      return *std::move(radix);
    if (const auto filter = filter_shape(problem, k, budget)) return *filter;
    auto threshold = threshold_shape(problem, k, budget);
    if (threshold && threshold->ranks()) return *std::move(threshold);
    // On an idle device, the launches are most of the time, and a sample sort has fewer. Survivors
    // that exceed a tile need a sample sort of their own, which pays only if they are far fewer.
    const bool sorts_twice = threshold && !threshold->sorts_one_tile();
    const bool is_idle = keys <= (sorts_twice ? 10 : 2) * device.threads;
    if (radix && radix->is_grouped() && is_idle) return *std::move(radix);
    if (radix && sorts_twice &&
        (fits_tile || 4 * int64_t{threshold->retry.capacity} > problem.length))
      return *std::move(radix);
    if (threshold) return *std::move(threshold);
    if (fits_tile) return *std::move(radix);
    if (lists) return *lists;
    if (radix) return *std::move(radix);
  }
  return RowSchedule(whole_order(problem), policy, device);
}

inline Plan plan_of(const ShortlistShape& shape) {
  return {Algorithm::bitonic, 0, 0, 0, 1, shape.team_size, select_items};
}

inline Plan plan_of(const BitonicShape& shape) {
  return summarise(Algorithm::bitonic, shape.scratch_bytes, 1, shape.team_size,
                   shape.keys_per_lane);
}

inline Plan plan_of(const MinimaShape& shape, const ItemSizes& sizes) {
  return summarise(Algorithm::radix, shape.scratch_bytes(sizes), 1, shape.team_size);
}

inline Plan plan_of(const FilterShape& shape, const ItemSizes& sizes) {
  return summarise(Algorithm::radix, shape.scratch_bytes(sizes), shape.tournament.levels + 1,
                   shape.team_size, select_items);
}

inline Plan plan_of(const ThresholdShape& shape) {
  return summarise(Algorithm::radix, shape.scratch_bytes(), shape.launches(), usual_team_size);
}

}  // namespace ordo::ORDO_DETAIL
