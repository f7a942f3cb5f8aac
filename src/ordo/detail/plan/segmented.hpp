// The complete plan of a segmented sort: the host's own sort, or a SegmentedShape with the kernels
// that the policy and the scratch allow. Only the device knows the segments' lengths, so the plan
// depends on the numbers of keys and segments alone, and there are no batches.
#pragma once

#include <ordo/detail/plan/choose.hpp>
#include <ordo/detail/plan/segmented_shape.hpp>

namespace ordo::ORDO_DETAIL {

class SegmentedSchedule {
 public:
  // The problem has a single row, of all the keys. There is at least one key and one segment.
  SegmentedSchedule(const Problem& problem, int64_t segments, const Policy& policy,
                    const DeviceLimits& device) {
    const Budget budget = budget_for(policy, device);
    Algorithm algorithm = policy.algorithm;
    if (algorithm == Algorithm::automatic)
      host_ = host_shape(problem, budget.device, Lengths::segmented);
    if (host_) {
      Arena arena;
      reserve_on_host(arena, *host_, 1, problem.length, Lengths::segmented);
      plan_ = host_plan(*host_, problem.length, Lengths::segmented);
      plan_.workspace_bytes = plan_.min_workspace_bytes = arena.bytes_needed();
      return;
    }
    const size_t least_tile = tile_sort_scratch(device.team_granule(), problem.sizes);
    const bool has_tiles = least_tile <= budget.device.scratch_bytes;
    if (algorithm == Algorithm::radix && !has_tiles)
      refuse_scratch(problem, "radix", least_tile, budget);

    const bool uses_networks = algorithm != Algorithm::radix;
    if (algorithm == Algorithm::automatic)
      algorithm = has_tiles ? Algorithm::radix : Algorithm::merge;
    shape_ = segmented_shape(problem.length, segments, problem.sizes, budget, uses_networks,
                             algorithm == Algorithm::radix);
    plan_ =
        summarise(algorithm, shape_.scratch_bytes(), shape_.launches(), shape_.chunks.team_size);
    plan_.workspace_bytes = plan_.min_workspace_bytes =
        SegmentedMemory(Arena(), segments, problem.length, shape_).bytes;
  }

  // If this is set, the host's own sort runs, and shape() is not used.
  const std::optional<HostShape>& host() const { return host_; }
  const SegmentedShape& shape() const { return shape_; }
  size_t least_bytes() const { return plan_.workspace_bytes; }
  size_t wanted_bytes() const { return plan_.workspace_bytes; }
  Plan plan(size_t /*bytes*/) const { return plan_; }

 private:
  std::optional<HostShape> host_;
  SegmentedShape shape_;
  Plan plan_;
};

}  // namespace ordo::ORDO_DETAIL
