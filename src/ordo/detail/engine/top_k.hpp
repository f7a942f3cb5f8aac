// Top-k of rows: the first k keys of each row's stable order, and their columns.
#pragma once

#include <ordo/detail/engine/host_top_k.hpp>
#include <ordo/detail/engine/top_k_pieces.hpp>
#include <ordo/detail/kernels/select/lists.hpp>
#include <ordo/detail/kernels/select/minima.hpp>
#include <ordo/detail/kernels/select/staging.hpp>
#include <ordo/detail/kernels/select/threshold.hpp>
#include <ordo/detail/plan/select_schedule.hpp>

namespace ordo::ORDO_DETAIL {

// Selects from whole rows, in batches. The job's sink has the top indices, and the top keys unless
// problem.writes_keys is false.
template <class Codec, bool HasPolicy, class Device>
class RowSelection : public ScheduledWork<Device, SelectSchedule> {
 public:
  RowSelection(const NumberSort& sort, const Device& device)
      : RowSelection::ScheduledWork(device, sort.problem, sort.kept, sort.policy, device.limits()),
        sort_(sort) {}

  void run(char* memory, size_t bytes) const override {
    const TopBatches batches = this->schedule_.batches(bytes);
    const size_t own = this->schedule_.own_bytes(batches);
    const auto select = [&](const Job& batch, Arena arena) {
      if constexpr (!is_host_device<Device>) {
        if (select_without_argsort(batch, arena)) return;
      }
      // The argsort has the workspace behind the order.
      NumberSort argsort = sort_;
      argsort.problem = whole_order(sort_.problem);
      const Strided order = arena.rows(batch.rows, batch.length, argsort.problem.index_bytes);
      argsort.job = {batch.rows, batch.length, batch.source, {{}, order, {}, {}, {}}};
      RowSort<Codec, Positions, HasPolicy, Device>(argsort, this->device_)
          .run(memory + own, bytes - own);
      take_first<typename Codec::Bits>(this->device_, batch, order, sort_.kept);
    };
    for_batches(sort_.job.rows, batches.rows, [&](int64_t first, int64_t rows) {
      select_staged(this->device_, sort_.job.batch(first, rows), sort_.kept, batches.staging,
                    Arena(memory), select);
    });
  }

 private:
  // Returns false if the plan has no such method.
  bool select_without_argsort(Job batch, Arena arena) const {
    const Device& device = this->device_;
    const auto codec = sort_.codec<Codec>();
    const int64_t k = sort_.kept;
    const SelectShape& shape = this->schedule_.shape();
    const ItemSizes& sizes = sort_.problem.sizes;
    const WholeRows rows{static_cast<uint32_t>(batch.length)};
    if (!Codec::is_exact && batch.sink.keys.exists()) batch.sink.original_keys = batch.source.keys;
    if (const auto* lists = as<ShortlistShape>(shape)) {
      select_by_lists(device, batch, rows, codec, k, *lists);
    } else if (const auto* network = as<BitonicShape>(shape)) {
      bitonic_sort<Positions>(device, batch, codec, *network, CompiledKeysPerLane{},
                              static_cast<int>(k));
    } else if (const auto* minima = as<MinimaShape>(shape)) {
      select_by_minima(device, batch, rows, codec, k, sizes, *minima);
    } else if (const auto* filter = as<FilterShape>(shape)) {
      select_by_filter(device, batch, codec, k, sizes, *filter,
                       FilterMemory(arena, batch.rows, 0, sizes.key, *filter));
    } else if (const auto* threshold = as<ThresholdShape>(shape)) {
      select_by_threshold(device, batch, codec, k, *threshold, arena);
    } else if (const auto* sample = as<SampleSortShape>(shape)) {
      sample_sort<Positions>(device, batch, codec, *sample, arena, static_cast<uint32_t>(k));
    }
    return as<RowSchedule>(shape) == nullptr;
  }

  NumberSort sort_;
};

struct TopFamily : BasicMethod {
  static constexpr Operation operation = Operation::top_k;

  template <class Method>
  using Whole = InPiecesIfLong<Method>;

  static void check(const Description& call) {
    const Array& keys = call.arrays[0];
    const Array& top = *find(call, Role::top_keys);
    if (!have_same_extents(top, keys, call.axis))
      refuse_extents(call.name, top, keys, "; they need the same rows");
    if (top.extents[call.axis] > keys.extents[call.axis]) {
      refuse_extents(call.name, top, keys,
                     "; k is " + std::to_string(top.extents[call.axis]) + ", and must be at most " +
                         std::to_string(keys.extents[call.axis]));
    }
    for (const Array& array : call)
      check_same_extents(call.name, array, array.role == Role::keys ? keys : top);
    check_index_range(call);
  }

  template <class Codec, class Payload, bool HasPolicy, class Device>
  static WorkPointer plan_numbers(const NumberSort& sort, const Device& device) {
    if constexpr (may_run_teams<Device, HasPolicy>) {
      if (!is_host_device<Device> || is_forced(sort.policy))
        return WorkPointer(new RowSelection<Codec, HasPolicy, Device>(sort, device));
    }
    if constexpr (is_host_device<Device>) return plan_host_top_k<Codec>(sort, device);
    return nullptr;
  }
};

}  // namespace ordo::ORDO_DETAIL
