// Schedules a top-k of rows by the method that select.hpp chose: the arrays to transpose, and the
// batches of rows that fit the workspace.
#pragma once

#include <ordo/detail/plan/select.hpp>

namespace ordo::ORDO_DETAIL {

// Chooses the arrays to transpose. The kernels that give a row, or a tile of one, to a team waste
// memory sectors on strided rows.
inline TopStaging choose_top_staging(const Problem& problem, int64_t k, const SelectShape& shape,
                                     const Budget& budget) {
  const auto* const filter = as<FilterShape>(shape);
  const auto* const radix = as<SampleSortShape>(shape);
  const bool team_reads_all =
      as<MinimaShape>(shape) != nullptr || (filter != nullptr && filter->tournament.levels == 0) ||
      (radix != nullptr && radix->is_one_tile() && !radix->base.fills_sectors(problem.sizes.key)) ||
      // Three more launches pay for a partition only if the device is busy, and a row has at most a
      // quarter of each sector.
      (radix != nullptr && !radix->is_one_tile() && problem.rows >= 4 &&
       problem.rows * problem.length > 2 * budget.device.threads);
  if (!team_reads_all && filter == nullptr && as<ThresholdShape>(shape) == nullptr) return {};
  const auto is_worth_a_launch = [&](int64_t length) {
    return length >= 64 && problem.rows * length >= budget.device.threads;
  };
  TopStaging staging;
  staging.input.team_size = staging.output.team_size = usual_team_size;
  if (problem.keys_are_strided && team_reads_all && is_worth_a_launch(problem.length))
    staging.input.key = problem.sizes.key;
  if (problem.payload_is_strided && is_worth_a_launch(k)) {
    staging.output.key = problem.writes_keys ? problem.sizes.key : 0;
    staging.output.index = staged_index_bytes(problem.index_bytes, problem.length);
  }
  return staging.scratch_bytes() <= budget.device.scratch_bytes ? staging : TopStaging{};
}

struct TopBatches {
  int64_t rows;  // in each but the last
  TopStaging staging;
};

class SelectSchedule {
 public:
  // The problem has at least one row, and 0 < k <= its length. Its `writes_keys` and its payload
  // describe the outputs.
  SelectSchedule(const Problem& problem, int64_t k, const Policy& policy,
                 const DeviceLimits& device)
      : problem_(whole_order(problem)),
        k_(k),
        shape_(choose_selection(problem, k, policy, device)),
        staging_(choose_top_staging(problem, k, shape_, budget_for(policy, device))) {}

  const SelectShape& shape() const { return shape_; }

  size_t least_bytes() const {
    return own_bytes({1, {}}) + (sort() != nullptr ? sort()->least_bytes() : 0);
  }

  size_t wanted_bytes() const {
    const size_t all =
        own_bytes({problem_.rows, staging_}) + (sort() != nullptr ? sort()->wanted_bytes() : 0);
    return larger(smaller(all, most_workspace(problem_)), least_bytes());
  }

  // The bytes that a batch takes at the start of the workspace. A full argsort has the rest.
  size_t own_bytes(const TopBatches& batches) const {
    Arena arena;
    const StagingMemory input(arena, batches.rows, problem_.length, batches.staging.input);
    const StagingMemory output(arena, batches.rows, k_, batches.staging.output);
    if (const auto* filter = as<FilterShape>(shape_)) {
      const FilterMemory memory(arena, batches.rows, 0, problem_.sizes.key, *filter);
    } else if (const auto* threshold = as<ThresholdShape>(shape_)) {
      const ThresholdMemory memory(arena, batches.rows, *threshold);
      const SampleSortMemory of_finish(arena, batches.rows, threshold->retry.capacity,
                                       threshold->finish);
    } else if (const auto* radix = as<SampleSortShape>(shape_)) {
      const SampleSortMemory memory(arena, batches.rows, problem_.length, *radix);
    } else if (sort() != nullptr) {
      arena.rows(batches.rows, problem_.length, problem_.index_bytes);
    }
    return arena.bytes_needed();
  }

  // `bytes` >= least_bytes().
  TopBatches batches(size_t bytes) const {
    if (staging_.launches() > 0) {
      // Staging pays only for batches that start on a memory sector and fill a fair part of a GPU.
      const int64_t rows = most_rows(staging_, bytes);
      if (rows == problem_.rows) return {rows, staging_};
      if (rows / 8 * 8 * problem_.length >= least_staged_keys) return {rows / 8 * 8, staging_};
    }
    return {most_rows({}, bytes), {}};
  }

  Plan plan(size_t bytes) const {
    const TopBatches chosen = batches(bytes);
    Plan plan;
    if (const auto* lists = as<ShortlistShape>(shape_)) {
      plan = plan_of(*lists);
    } else if (const auto* network = as<BitonicShape>(shape_)) {
      plan = plan_of(*network);
    } else if (const auto* minima = as<MinimaShape>(shape_)) {
      plan = plan_of(*minima, problem_.sizes);
    } else if (const auto* filter = as<FilterShape>(shape_)) {
      plan = plan_of(*filter, problem_.sizes);
    } else if (const auto* threshold = as<ThresholdShape>(shape_)) {
      plan = plan_of(*threshold);
    } else if (const auto* radix = as<SampleSortShape>(shape_)) {
      plan = sample_sort_plan(*radix);
    } else {
      // Each batch is one of the sort's, and one more launch takes its first k.
      const RowSchedule& whole = *as<RowSchedule>(shape_);
      const size_t rest = bytes - own_bytes(chosen);
      plan = whole.plan(rest);
      plan.launches = plan.launches / divide_up(problem_.rows, whole.batches(rest).rows) + 1;
    }
    plan.workspace_bytes = wanted_bytes();
    plan.min_workspace_bytes = least_bytes();
    plan.scratch_bytes = larger(plan.scratch_bytes, chosen.staging.scratch_bytes());
    plan.launches =
        (plan.launches + chosen.staging.launches()) * divide_up(problem_.rows, chosen.rows);
    return plan;
  }

 private:
  static constexpr int64_t least_staged_keys = int64_t{1} << 20;

  const RowSchedule* sort() const { return as<RowSchedule>(shape_); }

  // The largest batch that fits in `bytes`, or 0 if not even one row does.
  int64_t most_rows(const TopStaging& staging, size_t bytes) const {
    const auto fits = [&](int64_t rows) {
      const size_t own = own_bytes({rows, staging});
      if (sort() == nullptr) return own <= bytes;
      return own + sort()->least_bytes() <= bytes && sort()->batches(bytes - own).rows >= rows;
    };
    // The argsort's need is no plain number of bytes, so the search is on a cost of 0 or 1.
    return rows_that_fit(problem_.rows, 0,
                         [&](int64_t rows) -> size_t { return fits(rows) ? 0 : 1; });
  }

  Problem problem_;
  int64_t k_;
  SelectShape shape_;
  TopStaging staging_;
};

}  // namespace ordo::ORDO_DETAIL
