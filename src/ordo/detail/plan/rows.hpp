// The complete plan of a sort of rows: a shape from choose.hpp, and how the rows go through a
// workspace of a given size. If the workspace cannot serve all rows at once, they are sorted in
// batches, one after another.
#pragma once

#include <ordo/detail/plan/batches.hpp>
#include <ordo/detail/plan/choose.hpp>
#include <ordo/detail/plan/group_across.hpp>
#include <ordo/detail/plan/nearly_sorted.hpp>

namespace ordo::ORDO_DETAIL {

struct Batches {
  int64_t rows;  // in each but the last
  Staging staging;
};

inline Plan sample_sort_plan(const SampleSortShape& shape) {
  return summarise(Algorithm::radix, shape.scratch_bytes(), shape.launches(), shape.base.team_size);
}

// Whether a shape's kernels can take the length of the row from device memory, and so do nothing.
inline bool can_be_skipped(const Shape& shape) {
  const auto* const sample = as<SampleSortShape>(shape);
  return as<LsdRadixShape>(shape) != nullptr || (sample != nullptr && !sample->passes.empty());
}

class RowSchedule {
 public:
  // The problem has at least one key. A caller that knows which part of choose_shape applies may
  // pass that alone, so as not to compile the rest.
  RowSchedule(const Problem& problem, const Policy& policy, const DeviceLimits& device,
              decltype(&choose_shape) choose = choose_shape)
      : problem_(problem),
        shape_(choose(problem, policy, budget_for(policy, device))),
        staging_(choose_staging(problem, shape_, budget_for(policy, device))),
        tries_nearly_sorted_(can_be_skipped(shape_) &&
                             may_be_nearly_sorted(problem, budget_for(policy, device))) {
    if (tries_nearly_sorted_ && least_bytes() > most_workspace(problem))
      tries_nearly_sorted_ = false;
    if (staging_.key > 0) try_reading_across(budget_for(policy, device).device);
  }

  // The shape for batches with this staging.
  const Shape& shape(const Staging& staging = {}) const {
    return staging.copies_in ? shape_ : across_;
  }

  // Whether the shape's launches follow an attempt to sort the keys as nearly sorted ids.
  bool tries_nearly_sorted() const { return tries_nearly_sorted_; }

  size_t least_bytes() const { return bytes_for({1, {}}); }
  size_t wanted_bytes() const { return bytes_for(batches(most_workspace(problem_))); }

  // The fewest batches that fit `bytes`, with about equal numbers of rows. `bytes` must be at least
  // least_bytes().
  Batches batches(size_t bytes) const {
    if (staging_.launches() > 0 || !staging_.copies_in) {
      // Staging pays only if a batch has rows enough to use much of a memory sector, and keys
      // enough to occupy a fair part of a GPU.
      const Batches staged = batches_with(staging_, bytes);
      const bool is_large = staged.rows >= 4 && staged.rows * problem_.length >= least_staged_keys;
      if (staged.rows == problem_.rows || is_large) return staged;
    }
    return batches_with({}, bytes);
  }

  Plan plan(size_t bytes) const {
    const Batches chosen = batches(bytes);
    Plan plan = plan_of_batch(shape(chosen.staging));
    if (tries_nearly_sorted_) {
      plan.scratch_bytes = larger(plan.scratch_bytes, sizeof(MergeStraysScratch));
      plan.launches += nearly_sorted_launches;
    }
    plan.scratch_bytes = larger(plan.scratch_bytes, chosen.staging.scratch_bytes());
    plan.workspace_bytes = wanted_bytes();
    plan.min_workspace_bytes = least_bytes();
    plan.launches =
        (plan.launches + chosen.staging.launches()) * divide_up(problem_.rows, chosen.rows);
    return plan;
  }

 private:
  static constexpr int64_t least_staged_keys = int64_t{1} << 19;

  // Lets a grouping pass read the strided input itself, if it can. No output may then be an input.
  void try_reading_across(const DeviceLimits& device) {
    const auto* const sample = as<SampleSortShape>(shape_);
    if (sample == nullptr || staging_.value != problem_.sizes.value) return;
    auto across = grouped_across(*sample, problem_.rows, device);
    if (!across) return;
    across_ = *std::move(across);
    staging_.copies_in = false;
    if (!problem_.writes_keys) staging_.key = 0;
  }

  Plan plan_of_batch(const Shape& shape) const {
    if (const auto* bitonic = as<BitonicShape>(shape)) {
      return summarise(Algorithm::bitonic, bitonic->scratch_bytes, 1, bitonic->team_size,
                       bitonic->keys_per_lane);
    }
    if (const auto* merge = as<MergeShape>(shape)) {
      return summarise(Algorithm::merge, merge->scratch_bytes(), merge->launches(problem_.sizes),
                       merge->team_size, merge->tiles ? merge->tiles->keys_per_lane : lane_items);
    }
    if (const auto* digits = as<LsdRadixShape>(shape)) {
      return summarise(Algorithm::radix, digits->scratch_bytes(), digits->launches(),
                       digits->team_size);
    }
    if (const auto* radix = as<SampleSortShape>(shape)) return sample_sort_plan(*radix);
    return host_plan(*as<HostShape>(shape), problem_.length, Lengths::equal);
  }

  // The batches with this staging. They have 0 rows if not even one row fits.
  Batches batches_with(const Staging& staging, size_t bytes) const {
    const auto* const host = as<HostShape>(shape_);
    const int64_t most =
        smaller(problem_.rows, host != nullptr ? host->rows_at_once : problem_.rows);
    const auto needed = [&](int64_t rows) { return bytes_for({rows, staging}); };
    const int64_t fits = rows_that_fit(most, bytes, needed);
    if (fits == 0 || fits == problem_.rows) return {fits, staging};
    // Staged batches are multiples of 8 rows, so that each starts on a sector of the strided
    // arrays.
    const int64_t granule = staging.launches() > 0 && fits >= 8 ? 8 : 1;
    const int64_t count = divide_up(problem_.rows, fits / granule * granule);
    return {round_up(divide_up(problem_.rows, count), granule), staging};
  }

  size_t bytes_for(const Batches& batches) const {
    Arena arena;
    const StagingMemory copies(arena, batches.rows, problem_.length, batches.staging);
    const size_t of_attempt =
        tries_nearly_sorted_ ? NearlySortedMemory(arena, problem_).bytes_needed : 0;
    reserve(arena, shape(batches.staging), problem_, batches.rows);
    return larger(arena.bytes_needed(), of_attempt);
  }

  Problem problem_;
  Shape shape_;
  Shape across_;  // for a staging that does not copy in
  Staging staging_;
  bool tries_nearly_sorted_;
};

}  // namespace ordo::ORDO_DETAIL
