// A sort that can only compare its keys: by a comparator, or because they have more than 64 bits.
// Short or few rows go through a sorting network, and all others through a merge sort.
#pragma once

#include <ordo/detail/engine/operands.hpp>
#include <ordo/detail/kernels/compare/sort.hpp>
#include <ordo/detail/plan/compared.hpp>

namespace ordo::ORDO_DETAIL {

// Traits are those of SortByOrdering.
template <class Traits, class Device>
class ComparedSort : public ScheduledWork<Device, ComparedSchedule> {
  using Ordering = typename Traits::Ordering;
  static constexpr bool has_positions = !Traits::is_keys_alone;
  using Compare = Comparison<Ordering, has_positions, Traits::is_segmented>;
  // Whether the merge's items are the keys, so that its last round can write them.
  static constexpr bool merges_keys =
      Traits::moves_one_key_array && (!has_positions || !Ordering::has_projection);

 public:
  ComparedSort(const Description& call, const Ordering& ordering, const Device& device)
      : ComparedSort(Operands<Ordering>(call, ordering, has_positions), device) {}

  void run(char* memory, size_t bytes) const override {
    const ComparedSchedule& schedule = this->schedule_;
    FirstException thrown;
    if constexpr (!Traits::is_segmented) {
      if (schedule.network()) {
        sort_by_network<Traits::moves>(this->device_, Compare{call_.ordering, &thrown},
                                       call_.problem.rows, sizes_of(call_), *schedule.network(),
                                       call_.outputs);
        return thrown.rethrow_any();
      }
    }
    for_batches(call_.problem.rows, schedule.batch(bytes), [&](int64_t first, int64_t rows) {
      Arena arena(memory);
      const ComparedMemory parts(arena, rows, schedule.merge());
      const Compare comparison{call_.ordering_from(first), &thrown};
      const MergeBuffers buffers = buffers_of<Compare>(
          parts, merges_keys ? comparison.ordering.key_at.arrays[0] : Strided{});
      if constexpr (Traits::is_segmented) {
        merge_sort_segments(this->device_, comparison, call_.segmented, schedule.merge(), parts,
                            buffers);
      } else {
        merge_sort_rows(this->device_, comparison, rows, schedule.merge(), parts, buffers);
      }
      if constexpr (has_positions) {
        reorder(this->device_, schedule.after().from_row(first), rows, call_.kept,
                {parts.buffers[1].positions, call_.segmented}, parts.after_order);
      }
      thrown.rethrow_any();
    });
  }

 private:
  ComparedSort(const Operands<Ordering>& call, const Device& device)
      : ComparedSort::ScheduledWork(
            device, call.problem, sizes_of(call), left_after_merge(call.outputs),
            Ordering::has_codes ? "keys of more than 64 bits" : "by a comparator", call.policy,
            device.limits()),
        call_(call) {}

  static ComparedSizes sizes_of(const Operands<Ordering>& call) {
    return {call.problem.length, call.kept, sizeof(typename Compare::Item), has_positions,
            Traits::is_segmented};
  }

  static Reordering left_after_merge(Reordering outputs) {
    if (merges_keys) outputs.moves.erase(outputs.moves.begin());
    return outputs;
  }

  Operands<Ordering> call_;
};

}  // namespace ordo::ORDO_DETAIL
