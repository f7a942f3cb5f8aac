// A chosen shape with its memory: how many rows go at once in a workspace of a given size.
#pragma once

#include <ordo/policy/choose.hpp>
#include <ordo/policy/plan.hpp>

namespace ordo::detail {

class Schedule {
 public:
  // The problem has at least one key.
  Schedule(const Problem& problem, const Policy& policy, const DeviceLimits& device)
      : problem_(problem), shape_(choose_shape(problem, policy, device)) {}

  const Shape& shape() const { return shape_; }

  size_t least_bytes() const { return bytes_for(1); }
  size_t wanted_bytes() const { return bytes_for(batch_rows(most_workspace(problem_))); }

  // The rows of each batch: as few batches as fit `bytes`, made even. `bytes` >= least_bytes().
  int64_t batch_rows(size_t bytes) const {
    if (bytes_for(problem_.rows) <= bytes) return problem_.rows;
    int64_t fits = 1;
    for (int64_t too_many = problem_.rows; too_many - fits > 1;) {
      const int64_t middle = fits + (too_many - fits) / 2;
      (bytes_for(middle) <= bytes ? fits : too_many) = middle;
    }
    return divide_up(problem_.rows, divide_up(problem_.rows, fits));
  }

  Plan plan(size_t bytes) const {
    Plan plan;
    if (const auto* bitonic = std::get_if<BitonicShape>(&shape_)) {
      plan = {Algorithm::bitonic, bitonic->scratch_bytes, 0, 0, 1,
              bitonic->team_size, bitonic->keys_per_lane};
    } else if (const auto* merge = std::get_if<MergeShape>(&shape_)) {
      plan = {Algorithm::merge,
              merge->scratch_bytes(),
              0,
              0,
              static_cast<size_t>(merge->launches(problem_.sizes)),
              merge->team_size,
              merge->tiles ? merge->tiles->keys_per_lane : lane_items};
    } else if (const auto* radix = std::get_if<RadixShape>(&shape_)) {
      plan = {Algorithm::radix,
              radix->scratch_bytes(),
              0,
              0,
              static_cast<size_t>(radix->launches()),
              radix->team_size,
              lane_items};
    }
    plan.workspace_bytes = wanted_bytes();
    plan.min_workspace_bytes = least_bytes();
    plan.launches *= static_cast<size_t>(divide_up(problem_.rows, batch_rows(bytes)));
    return plan;
  }

 private:
  size_t bytes_for(int64_t rows) const {
    Arena arena;
    reserve(arena, shape_, problem_, rows);
    return arena.bytes_needed();
  }

  Problem problem_;
  Shape shape_;
};

}  // namespace ordo::detail
