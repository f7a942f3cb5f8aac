// Plans the sample sort (kernels/sample_sort/sort.hpp). A row that fits a tile needs only the base
// case, and a small job of a few tiles a row is merged by ranking. For longer rows the base case's
// tile fixes the length of a bucket (sampling.hpp), which fixes the number of partition passes and
// their fan-outs. A sample too large for one launch gets a sample sort of its own.
#pragma once

#include <optional>
#include <ordo/detail/plan/chunking.hpp>
#include <ordo/detail/plan/row_tile.hpp>
#include <ordo/detail/plan/sampling.hpp>

namespace ordo::ORDO_DETAIL {

// A sample holds no values.
inline ItemSizes sample_sizes(const ItemSizes& sizes) {
  return {sizes.key, sizes.has_positions, 0, false};
}

// The least scratch with which rows of this length can be sorted, by one tile or by partitioning.
inline size_t least_sample_sort_scratch(int64_t length, const ItemSizes& sizes,
                                        const Budget& budget) {
  const int warp = budget.device.team_granule();
  const size_t by_partitioning =
      larger(tile_sort_scratch(warp, sizes),
             ScatterScratch(warp, most_fan_out_per_thread * warp, sizes).end);
  const int64_t threads = round_up<int64_t>(divide_up<int64_t>(length, lane_items), warp);
  if (threads > budget.most_threads(sizes.entry())) return by_partitioning;
  return smaller(by_partitioning, tile_sort_scratch(static_cast<int>(threads), sizes));
}

// The fewest partition passes, from `levels` on and of nearly equal fan-out, that bring a row down
// to buckets of `bucket_length` keys on average. If it can, a second and last pass gets segments of
// at most `longest_second` keys.
inline std::vector<PassShape> plan_passes(int64_t length, double bucket_length, int most_fan_out,
                                          int64_t longest_second, int levels) {
  // The last of several passes meets segments of uneven length, so it has spare buckets for the
  // long ones.
  constexpr double spare = 1.5;
  const double buckets = static_cast<double>(length) / bucket_length;
  while (buckets >= most_fan_out * std::pow(most_fan_out / spare, levels - 1)) ++levels;
  // The second of two passes is a little wider than the first, whose sample is sorted while most of
  // the device is idle and so should be small.
  double later =
      smaller((levels == 2 ? 1.15 : 1) * std::pow(buckets, 1.0 / levels), most_fan_out / spare);
  if (levels == 2 && length < longest_second * (most_fan_out - 1))
    later = smaller(later, static_cast<double>(longest_second) / bucket_length);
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
  // A lone row waits for the sort of one run, so it takes several short ones.
  const int64_t runs = larger<int64_t>(
      divide_up<int64_t>(length, smaller(longest_tile, usual_team_size * lane_items)),
      rows == 1 ? 4 : 1);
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

struct RowsToSort {
  int64_t rows;
  int64_t length;
  ItemSizes sizes;
  bool is_strided = false;
  int64_t stored_positions = 0;  // if the keys come with positions, the bound on those
  bool may_group = true;
};

// The shape for rows that each fit one team, if they do. A tile in scratch is the faster, unless
// rows are so short or so strided that several should share a team.
inline std::optional<BaseCaseShape> one_tile_shape(const RowsToSort& job, const Budget& budget) {
  constexpr int longest_shared_row = 768;
  std::optional<BaseCaseShape> in_registers;
  if (job.stored_positions == 0)
    in_registers = row_tile_shape(job.rows, job.length, job.is_strided, job.sizes, budget);
  // A narrow row that nearly fills one warp gains nothing by sharing.
  const int64_t of_warp = budget.device.lanes * lane_items;
  const bool fills_warp =
      job.sizes.code() == 4 && job.length <= of_warp && 4 * job.length > 3 * of_warp;
  const bool is_shared = in_registers && in_registers->rows > 1 &&
                         (job.is_strided || (job.length <= longest_shared_row && !fills_warp));
  const int largest = largest_tile_team(job.sizes, budget);
  if (is_shared || job.length > int64_t{largest} * lane_items) return in_registers;
  const int granule = budget.device.team_granule();
  const int needed = round_up(divide_up(static_cast<int>(job.length), lane_items), granule);
  return scratch_tile_shape(clamped(budget.team_size / granule * granule, needed, largest),
                            job.sizes);
}

// The team that is to sort a bucket. Larger tiles have a slower base case, but need fewer buckets
// and a smaller sample.
inline int bucket_team_size(const RowsToSort& job, const Budget& budget) {
  if (budget.team_size > 0) return budget.team_size;
  const int64_t keys = job.rows * job.length;
  const int usual = budget.device.tuning.tile_team_size;
  const size_t entry = job.sizes.entry();
  const int largest = most_threads_for(entry);
  if (leaves_idle(keys, budget.device)) return largest;
  // Four teams share a multiprocessor, with the widest entries too.
  if (job.length <= int64_t{128} * usual * lane_items) return smaller(usual, largest / 2);
  if (entry == 4) return largest;
  // With entries of 8 bytes, three teams of 320 on a multiprocessor do nearly as well as four usual
  // ones, and a short call gains more from the smaller sample.
  return entry == 8 && keys <= 32 * budget.device.threads ? 320 : usual;
}

// The longest segment that a grouping pass takes. The segments of a second pass vary in length, and
// even the longest should have few enough tiles, so their mean has a wide margin.
inline int64_t longest_grouped(int pass_team_size, bool is_first) {
  const int64_t longest = int64_t{most_grouped_tiles} * pass_team_size * lane_items;
  return is_first ? longest : longest / 5 * 2;
}

// Whether a second pass may group values, which it moves a word at a time.
inline bool groups_values(const ItemSizes& sizes) { return sizes.value > 0 && sizes.value <= 8; }

// Whether a lone pass may group keys with their positions. Its base case takes only short ones.
inline bool groups_positions(int64_t length, int pass_team) {
  return length <= smaller<int64_t>(longest_grouped(pass_team, true), 1 << short_position_bits);
}

// Whether the last pass may group.
inline bool may_group(const RowsToSort& job, int bucket_team, int pass_team, const Budget& budget) {
  const ItemSizes& sizes = job.sizes;
  return job.may_group && !budget.device.is_host() && sizes.key >= least_grouped_key &&
         job.stored_positions == 0 &&
         (!sizes.has_positions || groups_positions(job.length, pass_team) ||
          groups_values(sizes)) &&
         tile_team(bucket_team, sizes, budget, true) > 0;
}

// A grouping pass needs less scratch than a scatter, and makes do with one counter for each bucket.
// Takes such a wider pass if it is then the only one, and returns whether it did.
inline bool group_widely(SampleSortShape& shape, Sampling& sampling, double bucket_length,
                         const Budget& budget) {
  const auto most_fan_out = [](int size) { return 1 << highest_bit(4 * size); };
  const int team_size = budget.largest_team(
      smaller(budget.preferred_team_size(), usual_team_size),
      [&](int size) { return GroupScratch(size, most_fan_out(size), shape.sizes).end; });
  if (team_size < sampling.pass_team_size) return false;
  auto passes =
      plan_passes(sampling.length, bucket_length, most_fan_out(team_size), sampling.length, 1);
  if (passes.size() > 1) return false;
  sampling.pass_team_size = team_size;
  shape.passes = std::move(passes);
  return true;
}

// Chooses the passes' fan-outs and team size, and whether they are stable. `each` is the
// oversampling factor.
inline void choose_passes(SampleSortShape& shape, Sampling& sampling, int each, bool groups,
                          const Budget& budget) {
  const ItemSizes& sizes = shape.sizes;
  const int64_t length = sampling.length;
  const double bucket_length = sampling.bucket_length(each);
  const int64_t longest_second =
      groups && !sizes.has_positions ? longest_grouped(sampling.pass_team_size, false) : length;
  const bool groups_alone = groups && groups_positions(length, sampling.pass_team_size);
  // With values, two passes of which the second groups are faster than one that cannot.
  const int least = groups && sizes.value > 0 && !groups_alone ? 2 : 1;
  shape.passes = plan_passes(length, bucket_length, sampling.most_fan_out(), longest_second, least);
  if (groups_alone && sizes.has_positions && shape.passes.size() > 1 &&
      group_widely(shape, sampling, bucket_length, budget))
    return;
  shape.is_stable = sizes.value > 0 && shape.passes.size() == 2;
  if (sizes.value > 0 && shape.passes.size() > 1) {
    // A stable scatter needs less scratch, so its teams may be larger and its passes wider. It is
    // used with two passes, which end in the caller's arrays, or with three of which the last
    // groups.
    const int stable_team_size = largest_pass_team(true, sizes, budget);
    auto passes = plan_passes(length, bucket_length, most_fan_out_per_thread * stable_team_size,
                              length, least);
    const bool groups_third =
        passes.size() == 3 && groups && groups_values(sizes) &&
        passes.back().segment_length <= longest_grouped(stable_team_size, false);
    if (passes.size() == 2 || groups_third) {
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
}

// Returns nothing if the scratch is too small or the rows too long.
ORDO_COLD inline std::optional<SampleSortShape> sample_sort_shape(
    const RowsToSort& job, const Budget& budget, int oversampling = usual_oversampling) {
  const ItemSizes& sizes = job.sizes;
  const DeviceLimits& device = budget.device;
  if (job.length > longest_sample_sort_row) return std::nullopt;
  SampleSortShape shape{sizes, job.stored_positions > 0 ? job.stored_positions : job.length};
  const int largest = largest_tile_team(sizes, budget);
  const int run_length =
      largest > 0 ? rank_merged_run_length(job.rows, job.length, largest * lane_items, budget) : 0;
  // A long row of 64-bit codes takes one team more time than several teams and a merge.
  const bool prefers_runs = run_length > 0 && sizes.code() == 8 && job.length > 10240;
  if (const auto tile = one_tile_shape(job, budget); tile && !prefers_runs) {
    shape.base = *tile;
    return shape;
  }

  if (largest == 0) return std::nullopt;
  if (run_length > 0) {
    shape.run_length = run_length;
    shape.base =
        scratch_tile_shape(round_up(shape.run_length / lane_items, device.team_granule()), sizes);
    return shape;
  }

  const int pass_team = largest_pass_team(false, sizes, budget);
  if (pass_team == 0) return std::nullopt;
  const int bucket_team = bucket_team_size(job, budget);
  const bool groups = may_group(job, bucket_team, pass_team, budget);
  shape.base = scratch_tile_shape(tile_team(bucket_team, sizes, budget, groups), sizes);
  Sampling sampling{job.rows, job.length, shape, device, largest * lane_items, pass_team};
  const int each = sampling.oversampling(oversampling);
  choose_passes(shape, sampling, each, groups, budget);

  int64_t segments = job.rows;
  for (PassShape& pass : shape.passes) {
    pass.sizes = sizes;
    pass.team_size = sampling.pass_team_size;
    pass.samples = sampling.samples_for(pass, each);
    pass.samples_pairs = pass.is_first && sampling.takes_pairs();
    if (!pass.is_first || !sampling.can_rank(pass.samples)) {
      pass.samples_by_index =
          job.stored_positions == 0 && (pass.is_first || !sizes.has_positions || shape.is_stable);
      RowsToSort sample{segments, pass.samples, sample_sizes(sizes)};
      sample.stored_positions = pass.samples_by_index ? 0 : shape.positions_end;
      sample.may_group = job.may_group;
      const Budget of_sample{device, 0, 0, budget.is_automatic};
      const int threads = round_up(divide_up(pass.samples, lane_items), device.team_granule());
      if (pass.samples_by_index && !device.is_host() &&
          threads <= largest_tile_team(sample.sizes, of_sample)) {
        pass.sample_tile = scratch_tile_shape(threads, sample.sizes);
      } else {
        pass.sort_of_sample.push_back(*sample_sort_shape(sample, of_sample, oversampling));
      }
    }
    if (groups && &pass == &shape.passes.back() && (shape.passes.size() <= 2 || shape.is_stable) &&
        (!sizes.has_positions ||
         (pass.is_first ? groups_positions(job.length, pass_team) : groups_values(sizes))) &&
        pass.segment_length <= longest_grouped(pass.team_size, pass.is_first)) {
      pass.grouping = plan_grouping(segments, pass, device);
      shape.base.scratch_bytes = tile_sort_scratch(shape.base.team_size, sizes, true);
      break;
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
