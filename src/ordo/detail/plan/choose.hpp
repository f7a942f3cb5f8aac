// Chooses the algorithm and its shape for rows of equal length. A shape holds all the parameters of
// a sort's launches. The choice is a pure function of the problem, the policy and the device's
// limits, so ordo::plan reports exactly what a call does. A forced algorithm that cannot run throws
// an Error that says why.
#pragma once

#include <ordo/detail/plan/host.hpp>
#include <ordo/detail/plan/lsd_radix.hpp>
#include <ordo/detail/plan/merge.hpp>
#include <ordo/detail/plan/plan.hpp>
#include <ordo/detail/plan/sample_sort.hpp>
#include <ordo/detail/plan/staging.hpp>
#include <ordo/detail/util/one_of.hpp>
#include <string>

namespace ordo::ORDO_DETAIL {

using Shape = OneOf<BitonicShape, MergeShape, SampleSortShape, LsdRadixShape, HostShape>;

// The Plan of a shape's own launches. A schedule adds its workspace and its batches.
inline Plan summarise(Algorithm algorithm, size_t scratch_bytes, int launches, int team_size,
                      int keys_per_lane = lane_items) {
  return {algorithm, scratch_bytes, 0, 0, static_cast<size_t>(launches), team_size, keys_per_lane};
}

// Takes from `arena` the workspace that a batch of `rows` rows needs. The sorts lay out their
// memory with the same constructors, so size and layout cannot disagree.
inline void reserve(Arena& arena, const Shape& shape, const Problem& problem, int64_t rows) {
  if (const auto* merge = as<MergeShape>(shape)) {
    const SortBuffers memory(arena, rows, problem.length, problem.sizes, merge->rounds);
  } else if (const auto* radix = as<SampleSortShape>(shape)) {
    const SampleSortMemory memory(arena, rows, problem.length, *radix);
  } else if (const auto* digits = as<LsdRadixShape>(shape)) {
    const LsdRadixMemory memory(arena, rows, *digits);
  } else if (const auto* host = as<HostShape>(shape)) {
    reserve_on_host(arena, *host, rows, problem.length, Lengths::equal);
  }
}

// Whether the workspace for one row is within most_workspace().
inline bool keeps_bound(const Shape& shape, const Problem& problem) {
  Arena arena;
  reserve(arena, shape, problem, 1);
  return arena.bytes_needed() <= most_workspace(problem);
}

inline std::optional<LsdRadixShape> lsd_radix_within_bound(const Problem& problem,
                                                           const Budget& budget) {
  if (problem.shares_second_buffer) return std::nullopt;
  auto shape = lsd_radix_shape(problem, budget);
  if (shape && !keeps_bound(*shape, problem)) shape.reset();
  return shape;
}

// The sample sort's shape, if one keeps within most_workspace(). Beside narrow keys, the sample and
// the tables of a grouping pass can exceed that. So the sample is halved, at the cost of emptier
// tiles; then the tables go; and then the sample is halved until it fits.
inline std::optional<SampleSortShape> sample_sort_within_bound(const Problem& problem,
                                                               const Budget& budget) {
  RowsToSort job{problem.rows, problem.length, problem.sizes,
                 problem.keys_are_strided || problem.payload_is_strided};
  for (const int least : {usual_oversampling / 2, least_oversampling}) {
    for (int oversampling = usual_oversampling; oversampling >= least; oversampling /= 2) {
      auto shape = sample_sort_shape(job, budget, oversampling);
      if (shape && shape->has_second_values() && problem.shares_second_buffer) break;
      if (!shape || keeps_bound(*shape, problem)) return shape;
    }
    job.may_group = false;
  }
  return std::nullopt;
}

inline int64_t longest_network_row(const ItemSizes& sizes, const Tuning& tuning) {
  return sizes.entry() == 4   ? tuning.longest_network_row_4
         : sizes.entry() == 8 ? tuning.longest_network_row_8
                              : tuning.longest_network_row_12;
}

// Whether padding makes the network slower than a tile of narrow keys with a payload, which has
// none. Shorter rows are too few threads' work for a tile.
inline bool is_too_padded(const BitonicShape& shape, const Problem& problem) {
  return problem.sizes.has_positions && problem.sizes.code() == 4 &&
         problem.length > 8 * lane_items && 8 * problem.length < 7 * shape.width();
}

// Whether a team has enough rows to use whole memory sectors when the rows are strided.
inline bool fills_sectors(const BitonicShape& shape) {
  return shape.team_size / shape.row_lanes >= 8;
}

// The host's own sort or, for rows that are too long for it, the merge sort without scratch. So a
// host call without a Policy needs few kernels compiled.
inline Shape automatic_host_shape(const Problem& problem, const Policy& /*policy*/,
                                  const Budget& budget) {
  if (const auto host = host_shape(problem, budget.device, Lengths::equal)) return *host;
  Budget direct = budget;
  direct.device.scratch_bytes = 0;
  return merge_shape(problem.length, problem.sizes, direct);
}

// In order of preference: the bitonic network for short or strided rows; one base case for each
// row; the network for any row that it can hold; the LSD radix sort; the sample sort; and the merge
// sort, which always works.
ORDO_COLD inline Shape automatic_gpu_shape(const Problem& problem, const Policy& /*policy*/,
                                           const Budget& budget) {
  // A lone row waits only for its launch, so one kernel serves it, and a call compiles no other.
  const auto bitonic = problem.rows == 1 && budget.keys_per_lane == 0
                           ? bitonic_shape_for(problem.length, lane_items, problem.sizes, budget)
                           : bitonic_shape(problem.length, problem.sizes, budget);
  const bool bitonic_fits = bitonic && bitonic->scratch_bytes <= budget.device.scratch_bytes;
  if (bitonic_fits && problem.length <= longest_network_row(problem.sizes, budget.device.tuning) &&
      !is_too_padded(*bitonic, problem))
    return *bitonic;
  auto radix = sample_sort_within_bound(problem, budget);
  const bool fits_tile = radix && radix->is_one_tile();
  if (fits_tile && radix->base.fills_sectors(problem.sizes.key)) return *std::move(radix);
  if (bitonic_fits && problem.keys_are_strided && fills_sectors(*bitonic)) return *bitonic;
  if (fits_tile) return *std::move(radix);
  if (bitonic_fits) return *bitonic;
  if (auto digits = lsd_radix_within_bound(problem, budget)) return *std::move(digits);
  if (radix) return *std::move(radix);
  return merge_shape(problem.length, problem.sizes, budget);
}

[[noreturn]] inline void refuse_scratch(const Problem& problem, const char* algorithm,
                                        size_t needed, const Budget& budget) {
  refuse(problem.call, std::string("policy.algorithm is ") + algorithm + ", which needs " +
                           std::to_string(needed) + " bytes of team scratch for rows of " +
                           std::to_string(problem.length) + ", but " +
                           std::to_string(budget.device.scratch_bytes) + " are available");
}

inline Shape forced_bitonic(const Problem& problem, const Budget& budget) {
  const auto shape = bitonic_shape(problem.length, problem.sizes, budget);
  const size_t needed =
      shape ? shape->scratch_bytes : static_cast<size_t>(problem.length) * problem.sizes.entry();
  if (needed > budget.device.scratch_bytes) refuse_scratch(problem, "bitonic", needed, budget);
  if (!shape) {
    const int longest =
        (1 << highest_bit(most_bitonic_threads(lane_items, problem.sizes, budget))) * lane_items;
    refuse(problem.call, "policy.algorithm is bitonic, and rows of " +
                             std::to_string(problem.length) + " need " + std::to_string(needed) +
                             " bytes of registers, but a team has " +
                             std::to_string(longest * problem.sizes.entry()) + " available (" +
                             std::to_string(longest) + " keys)");
  }
  return *shape;
}

inline Shape forced_radix(const Problem& problem, const Budget& budget) {
  auto radix = sample_sort_within_bound(problem, budget);
  if (radix && radix->passes.empty()) return *std::move(radix);
  if (auto digits = lsd_radix_within_bound(problem, budget)) return *std::move(digits);
  if (radix) return *std::move(radix);
  if (problem.length > longest_sample_sort_row) {
    refuse(problem.call, "policy.algorithm is radix, which takes rows of up to " +
                             std::to_string(longest_sample_sort_row) + " keys, but these have " +
                             std::to_string(problem.length));
  }
  // Small tiles can need a sample that exceeds the bound on the workspace. So try without the
  // hints. If that fails too, find the least scratch that would do, for the error message.
  if (auto shape = sample_sort_within_bound(problem, Budget{budget.device}))
    return *std::move(shape);
  Budget enough{budget.device};
  size_t& bytes = enough.device.scratch_bytes;
  const size_t most =
      tile_sort_scratch(budget.most_threads(problem.sizes.entry()), {problem.sizes.key, true});
  for (bytes = least_sample_sort_scratch(problem.length, problem.sizes, budget); bytes <= most;
       bytes += 1024) {
    if (bytes > budget.device.scratch_bytes && sample_sort_within_bound(problem, enough))
      refuse_scratch(problem, "radix", bytes, budget);
  }
  refuse(problem.call, "policy.algorithm is radix, whose samples of rows of " +
                           std::to_string(problem.length) + " do not fit the " +
                           std::to_string(most_workspace(problem)) +
                           " bytes that a workspace may have");
}

// Applies the policy's scratch limit, tuning and hints to the device's limits.
inline Budget budget_for(const Policy& policy, DeviceLimits device) {
  device.scratch_bytes = smaller(device.scratch_bytes, policy.scratch_limit);
  for (const TuningField& field : tuning_fields) {
    if (const int value = policy.tuning.*field.member)
      device.tuning.*field.member = clamped(value, field.least, field.most);
  }
  return {device, policy.team_size, policy.keys_per_lane, policy.algorithm == Algorithm::automatic};
}

// Chooses which strided arrays to sort in a transposed copy (tile/staging.hpp). None is staged
// where a team's rows fill a memory sector anyway, or where the extra launches would cost more than
// they save.
inline Staging choose_staging(const Problem& problem, const Shape& shape, const Budget& budget) {
  if (budget.device.is_host() && budget.is_automatic) return {};
  const auto* bitonic = as<BitonicShape>(shape);
  if (bitonic != nullptr && (budget.device.is_host() || fills_sectors(*bitonic))) return {};
  const auto* radix = as<SampleSortShape>(shape);
  if (radix != nullptr && radix->base.fills_sectors(problem.sizes.key)) return {};
  if (problem.length < 64 || problem.rows * problem.length < budget.device.threads) return {};
  Staging staging;
  staging.writes_keys = problem.writes_keys;
  staging.value_word = problem.value_word_bytes;
  if (problem.keys_are_strided) staging.key = problem.sizes.key;
  if (problem.payload_is_strided) {
    staging.value = problem.sizes.value;
    staging.index = staged_index_bytes(problem.index_bytes, problem.length);
  }
  for (staging.team_size = usual_team_size; staging.team_size >= budget.device.team_granule();
       staging.team_size /= 2) {
    if (staging.scratch_bytes() <= budget.device.scratch_bytes) return staging;
  }
  return {};
}

inline Shape choose_shape(const Problem& problem, const Policy& policy, const Budget& budget) {
  if (policy.algorithm == Algorithm::bitonic) return forced_bitonic(problem, budget);
  if (policy.algorithm == Algorithm::radix) return forced_radix(problem, budget);
  if (policy.algorithm == Algorithm::merge)
    return merge_shape(problem.length, problem.sizes, budget);
  if (budget.device.is_host()) return automatic_host_shape(problem, policy, budget);
  return automatic_gpu_shape(problem, policy, budget);
}

}  // namespace ordo::ORDO_DETAIL
