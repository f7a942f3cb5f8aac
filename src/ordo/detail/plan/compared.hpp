// Plans a sort of keys that can only be compared. Rows that fit a team are sorted in one launch and
// with no workspace, by a bitonic network or in the merge sort's tiles. Anything else takes the
// whole merge sort, in batches of as many rows as the workspace holds.
#pragma once

#include <ordo/detail/plan/batches.hpp>
#include <ordo/detail/plan/choose.hpp>
#include <ordo/detail/plan/compared_shape.hpp>
#include <ordo/detail/plan/plan.hpp>
#include <ordo/detail/plan/reorder.hpp>

namespace ordo::ORDO_DETAIL {

inline Plan network_plan(const NetworkShape& shape) {
  return {Algorithm::bitonic, shape.scratch_bytes, 0, 0, 1, shape.team_size, shape.keys_per_lane};
}

class ComparedSchedule {
 public:
  // `after` has the arrays that must be gathered once a merge sort has found the order. `obstacle`
  // completes the error message for a policy that forces radix.
  ComparedSchedule(const Problem& problem, const ComparedSizes& sizes, Reordering after,
                   const char* obstacle, const Policy& policy, const DeviceLimits& device)
      : problem_(problem), after_(std::move(after)), algorithm_(policy.algorithm) {
    const Budget budget = budget_for(policy, device);
    if (algorithm_ == Algorithm::radix)
      refuse(problem.call, std::string("policy.algorithm is radix, which cannot sort ") + obstacle);
    if (!sizes.is_segmented && algorithm_ != Algorithm::merge) {
      network_ = fitting_network(sizes.length, sizes.item, budget);
      if (!network_ && algorithm_ == Algorithm::bitonic) refuse_network(sizes, budget);
    }
    merge_ = sizes.is_segmented
                 ? merge_shape_of_segments(sizes, algorithm_ == Algorithm::bitonic, budget)
                 : merge_shape_of_rows(problem.rows, sizes, budget);
    if (algorithm_ == Algorithm::automatic && tiles_beat_network(budget.device)) network_.reset();
    if (algorithm_ == Algorithm::automatic) algorithm_ = Algorithm::merge;
  }

  const std::optional<NetworkShape>& network() const { return network_; }
  const ComparedMergeShape& merge() const { return merge_; }
  const Reordering& after() const { return after_; }

  size_t least_bytes() const { return network_ ? 0 : bytes_for(1); }
  size_t wanted_bytes() const { return network_ ? 0 : bytes_for(batch(most_workspace(problem_))); }

  // The number of rows to sort at once in a workspace of this size.
  int64_t batch(size_t bytes) const {
    return larger<int64_t>(
        rows_that_fit(problem_.rows, bytes, [&](int64_t rows) { return bytes_for(rows); }), 1);
  }

  Plan plan(size_t bytes) const {
    if (network_) return network_plan(*network_);
    Plan plan{algorithm_, merge_.start_scratch, wanted_bytes(), least_bytes()};
    if (merge_.rounds > 0) plan.scratch_bytes = larger(plan.scratch_bytes, merge_.round_scratch);
    plan.launches =
        (merge_.launches() + after_.launches()) * divide_up(problem_.rows, batch(bytes));
    plan.team_size = merge_.start_team_size;
    plan.keys_per_lane = merge_.partition / larger(merge_.team_size, 1);
    return plan;
  }

 private:
  // A tile does less work than the network, unless a row leaves most of a thread's block empty.
  // Narrow keys have long blocks, which pay only if there are enough to keep the device busy.
  // Positions would need a workspace.
  bool tiles_beat_network(const DeviceLimits& device) const {
    const ComparedSizes& sizes = merge_.sizes;
    if (merge_.start != ComparedMergeShape::Start::tiles || merge_.rounds > 0) return false;
    if (sizes.has_positions || 3 * sizes.length <= merge_items(sizes.item, false)) return false;
    return sizes.item > 8 || 16 * problem_.rows * merge_.run_threads >= device.threads;
  }

  [[noreturn]] void refuse_network(const ComparedSizes& sizes, const Budget& budget) const {
    const auto shape = network_shape(sizes.length, sizes.item, budget);
    if (shape) refuse_scratch(problem_, "bitonic", shape->scratch_bytes, budget);
    refuse(problem_.call, "policy.algorithm is bitonic, which takes rows of up to " +
                              std::to_string(most_network_threads * network_items(sizes.item)) +
                              " such keys, but these have " + std::to_string(sizes.length));
  }

  size_t bytes_for(int64_t rows) const {
    Arena arena;
    Arena reordering = ComparedMemory(arena, rows, merge_).after_order;
    after_.buffers(reordering, rows, merge_.sizes.kept);
    return larger(arena.bytes_needed(), reordering.bytes_needed());
  }

  Problem problem_;
  Reordering after_;
  Algorithm algorithm_;
  std::optional<NetworkShape> network_;
  ComparedMergeShape merge_;
};

}  // namespace ordo::ORDO_DETAIL
