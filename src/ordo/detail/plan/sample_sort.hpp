// Plans the sample sort (kernels/sample_sort/sort.hpp). A row that fits a tile needs only the base
// case, and a small job of a few tiles a row is merged by ranking. For longer rows the base case's
// tile fixes the length of a bucket (sampling.hpp), which fixes the number of partition passes and
// their fan-outs. A sample too large to rank is sorted by a sample sort, planned recursively.
#pragma once

#include <optional>
#include <ordo/detail/plan/chunking.hpp>
#include <ordo/detail/plan/sampling.hpp>

namespace ordo::ORDO_DETAIL {

// A sample holds keys with their positions, and no values.
inline ItemSizes sample_sizes(const ItemSizes& sizes) { return {sizes.key, true, 0, false}; }

// The least scratch with which rows of this length can be sorted, by one tile or by partitioning.
inline size_t least_sample_sort_scratch(int64_t length, const ItemSizes& sizes,
                                        const Budget& budget) {
  const int warp = budget.device.team_granule();
  const size_t by_partitioning =
      larger(tile_sort_scratch(warp, sample_sizes(sizes), budget.device),
             ScatterScratch(warp, most_fan_out_per_thread * warp, sizes).end);
  const int64_t threads = round_up<int64_t>(divide_up<int64_t>(length, lane_items), warp);
  if (threads > budget.most_threads(sizes.entry())) return by_partitioning;
  return smaller(by_partitioning,
                 tile_sort_scratch(static_cast<int>(threads), sizes, budget.device));
}

// The fewest partition passes, of nearly equal fan-out, that bring a row down to buckets of
// `bucket_length` keys on average.
inline std::vector<PassShape> plan_passes(int64_t length, double bucket_length, int most_fan_out) {
  // The last of several passes meets segments of uneven length, so it has spare buckets for the
  // long ones.
  constexpr double spare = 1.5;
  const double buckets = static_cast<double>(length) / bucket_length;
  int levels = 1;
  while (buckets >= most_fan_out * std::pow(most_fan_out / spare, levels - 1)) ++levels;
  // The second of two passes is a little wider than the first, whose sample is sorted while most of
  // the device is idle and so should be small.
  const double later =
      smaller((levels == 2 ? 1.15 : 1) * std::pow(buckets, 1.0 / levels), most_fan_out / spare);
  std::vector<PassShape> passes(levels);
  for (int level = 0; level < levels; ++level) {
    PassShape& pass = passes[level];
    pass.is_first = level == 0;
    pass.segment_length = level == 0 ? length : passes[level - 1].bucket_length;
    pass.bucket_length = static_cast<uint32_t>(bucket_length * std::pow(later, levels - 1 - level));
    const int64_t mean = pass.segment_length / pass.bucket_length + 1;
    const double margin = level > 0 && level == levels - 1 ? spare : 1;
    pass.fan_out = smaller(static_cast<int>(static_cast<double>(mean) * margin), most_fan_out);
  }
  return passes;
}

// The most runs that are merged by ranking. A thread's searches of all runs are interleaved, so
// that their reads overlap. With more runs, a partition pass is faster.
inline constexpr int most_rank_merged_runs = 8;

// The length of the runs if rows are to be merged by ranking, or else 0. That suits jobs too small
// to pay for a partition pass's launches. Every key searches every run, so the job must be small.
inline int rank_merged_run_length(int64_t rows, int64_t length, int longest_tile,
                                  const Budget& budget) {
  constexpr int64_t most_searches = 1 << 19;
  const int64_t runs =
      divide_up<int64_t>(length, smaller(longest_tile, usual_team_size * lane_items));
  if (!budget.is_automatic || budget.device.is_host() || runs > most_rank_merged_runs ||
      rows * length * runs > most_searches)
    return 0;
  return static_cast<int>(round_up<int64_t>(divide_up(length, runs), 32));
}

// The largest team for a partition pass whose scatter fits the scratch at its widest fan-out, or 0.
inline int largest_pass_team(bool is_stable, const ItemSizes& sizes, const Budget& budget) {
  return budget.largest_team(smaller(budget.preferred_team_size(), usual_team_size), [&](int size) {
    const int fan_out = most_fan_out_per_thread * size;
    return is_stable ? StableScatterScratch(size, size, fan_out, sizes).end
                     : ScatterScratch(size, fan_out, sizes).end;
  });
}

// The team that is to sort a bucket. The more buckets a pass has, the smaller the groups of keys
// that its scatter writes. So long rows take the largest tiles of which two share a multiprocessor,
// although their base case is slower. On an idle device those allow a smaller sample.
inline int bucket_team_size(int64_t rows, int64_t length, const ItemSizes& sizes,
                            const Budget& budget) {
  if (budget.team_size > 0) return budget.team_size;
  const int usual = budget.device.tuning.tile_team_size;
  const bool has_many_buckets = length >= int64_t{64} * usual * lane_items;
  return has_many_buckets || leaves_idle(rows * length, budget.device)
             ? larger(usual, most_threads_for(sizes.entry()) / 2)
             : usual;
}

// Returns nothing if the scratch is too small or the rows too long. If the rows are themselves
// samples with stored positions, `sampled_length` is the bound on those positions.
inline std::optional<SampleSortShape> sample_sort_shape(
    int64_t rows, int64_t length, const ItemSizes& sizes, const Budget& budget,
    int oversampling = usual_oversampling, int64_t sampled_length = 0, bool is_strided = false) {
  if (length > longest_sample_sort_row) return std::nullopt;
  SampleSortShape shape{sizes, sampled_length > 0 ? sampled_length : length};
  const int granule = budget.device.team_granule();
  const int largest = largest_tile_team(sizes, budget);
  if (length <= int64_t{largest} * lane_items) {
    shape.base = whole_rows_shape(sampled_length > 0 ? 1 : rows, static_cast<int>(length),
                                  is_strided, sizes, budget);
    return shape;
  }

  if (largest == 0) return std::nullopt;
  shape.run_length = rank_merged_run_length(rows, length, largest * lane_items, budget);
  if (shape.run_length > 0) {
    shape.base = {round_up(shape.run_length / lane_items, granule), sizes, budget.device};
    return shape;
  }

  shape.base = {tile_team(bucket_team_size(rows, length, sizes, budget), sizes, budget), sizes,
                budget.device};
  const int sample_tile = largest_tile_team(sample_sizes(sizes), budget) * lane_items;
  Sampling sampling{rows,          length,      shape,
                    budget.device, sample_tile, largest_pass_team(false, sizes, budget)};
  if (sample_tile == 0 || sampling.pass_team_size == 0) return std::nullopt;

  const int each = sampling.oversampling(oversampling);
  shape.passes = plan_passes(length, sampling.bucket_length(each), sampling.most_fan_out());
  shape.is_stable = sizes.value > 0 && shape.passes.size() == 2;
  if (sizes.value > 0 && shape.passes.size() > 1) {
    // A stable scatter needs less scratch, so its teams may be larger and its passes wider. It is
    // used only with exactly two passes, which end in the caller's arrays.
    const int stable_team_size = largest_pass_team(true, sizes, budget);
    auto passes = plan_passes(length, sampling.bucket_length(each),
                              most_fan_out_per_thread * stable_team_size);
    if (passes.size() == 2) {
      shape.is_stable = true;
      sampling.pass_team_size = stable_team_size;
      shape.passes = std::move(passes);
    }
  }
  // Two narrow passes gain nothing from the largest team, and a classifier uses its whole table
  // only if the team size is a power of two.
  const int round_team_size = 1 << highest_bit(sampling.pass_team_size);
  if (shape.passes.size() == 2 && shape.passes.back().fan_out <= round_team_size)
    sampling.pass_team_size = round_team_size;

  int64_t segments = rows;
  for (PassShape& pass : shape.passes) {
    pass.sizes = sizes;
    pass.team_size = sampling.pass_team_size;
    pass.samples = sampling.samples_for(pass, each);
    if (!pass.is_first || !sampling.can_rank(pass.samples)) {
      pass.samples_by_index =
          sampled_length == 0 && (pass.is_first || !sizes.has_positions || shape.is_stable);
      pass.sort_of_sample.push_back(
          *sample_sort_shape(segments, pass.samples, sample_sizes(sizes),
                             Budget{budget.device, 0, 0, budget.is_automatic}, oversampling,
                             pass.samples_by_index ? 0 : shape.positions_end));
    }
    if (shape.is_stable) pass.chunking = plan_chunking(segments, pass, budget);
    // Classifiers are saved where they are few, or take at most 1% of the keys' memory. The stable
    // scatter cannot build its own.
    pass.saves_classifiers = shape.is_stable || segments <= 64 ||
                             100 * pass.classifier_size() <= pass.segment_length * sizes.key;
    pass.marks_uniform = shape.is_stable || (!sizes.has_positions && shape.passes.size() > 1);
    segments *= pass.fan_out;
  }
  return shape;
}

}  // namespace ordo::ORDO_DETAIL
