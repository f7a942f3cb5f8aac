// A GPU's sort of a long array of tuples that are wider than 64 bits. It finds their order from
// words of their bits, and then the call's arrays follow. With too little workspace it merges.
#pragma once

#include <ordo/detail/engine/operands.hpp>
#include <ordo/detail/kernels/words/sort.hpp>
#include <ordo/detail/tile/reorder.hpp>

namespace ordo::ORDO_DETAIL {

template <class Ordering, class Device>
class WordSort : public Work {
 public:
  // `compared` is the call's ComparedSort, which is returned if words do not suit the call.
  static WorkPointer instead_of(WorkPointer compared, const Description& call,
                                const Ordering& ordering, const Device& device) {
    using Parts = PartsOf<typename Ordering::Compared>;
    if (compared->wanted_bytes == 0) return compared;  // it fits a team
    Operands<Ordering> operands(call, ordering, true);
    auto shape = word_sort_shape(operands.problem, Parts::numbers, Parts::bits,
                                 budget_for(call.policy, device.limits()));
    if (!shape || word_sort_bytes(*shape, operands.outputs) > most_workspace(operands.problem))
      return compared;
    return WorkPointer(
        new WordSort(std::move(compared), std::move(operands), *std::move(shape), device));
  }

  Plan plan(size_t bytes) const override {
    if (bytes < wanted_bytes) return compared_->plan(bytes);
    Plan plan = sample_sort_plan(shape_.sort);
    plan.scratch_bytes = larger(plan.scratch_bytes, tie_scratch(shape_.words));
    plan.launches = shape_.launches() + left_to_write().launches();
    return plan;
  }

  void run(char* start, size_t bytes) const override {
    if (bytes < wanted_bytes) return compared_->run(start, bytes);
    Arena arena(start);
    const WordSortMemory memory(arena, shape_, call_.outputs.indices);
    sort_by_words(device_, call_.ordering, shape_, memory);
    reorder(device_, left_to_write(), 1, shape_.length, {memory.order, {}}, memory.after_order);
  }

 private:
  WordSort(WorkPointer compared, Operands<Ordering> call, WordSortShape shape, const Device& device)
      : compared_(std::move(compared)),
        call_(std::move(call)),
        shape_(std::move(shape)),
        device_(device) {
    wanted_bytes = word_sort_bytes(shape_, call_.outputs);
    least_bytes = smaller(wanted_bytes, compared_->least_bytes);
  }

  Reordering left_to_write() const {
    const auto& [moves, indices] = call_.outputs;
    return {moves, can_hold_order(indices) ? Strided{} : indices};
  }

  WorkPointer compared_;
  Operands<Ordering> call_;
  WordSortShape shape_;
  const Device& device_;
};

}  // namespace ordo::ORDO_DETAIL
