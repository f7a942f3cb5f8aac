// Sorts of rows of equal length. An array is one row.
#pragma once

#include <ordo/detail/engine/numbers.hpp>
#include <ordo/detail/host/counting_sort.hpp>
#include <ordo/detail/kernels/lsd_radix/sort.hpp>
#include <ordo/detail/kernels/merge/sort.hpp>
#include <ordo/detail/kernels/nearly_sorted/sort.hpp>
#include <ordo/detail/kernels/sample_sort/sort.hpp>
#include <ordo/detail/plan/rows.hpp>
#include <ordo/detail/tile/staging.hpp>

namespace ordo::ORDO_DETAIL {

// Takes the rows through the workspace in batches. A batch of strided rows is first transposed, and
// then sorted by the algorithm that the schedule chose.
//
// Without a Policy, a call can reach only some of the kernels, and the others are not compiled.
// A lone row reaches fewer still.
template <class Codec, class Payload, bool HasPolicy, class Device, bool IsLone = false>
class RowSort : public ScheduledWork<Device, RowSchedule> {
  static constexpr bool is_on_host = is_host_device<Device>;
  static constexpr auto choose = HasPolicy    ? choose_shape
                                 : is_on_host ? automatic_host_shape
                                              : automatic_gpu_shape;
  static constexpr MergeForms merge_forms = HasPolicy    ? MergeForms::both
                                            : is_on_host ? MergeForms::direct
                                                         : MergeForms::tiled;
  static constexpr bool uses_scratch = merge_forms != MergeForms::direct;
  static constexpr bool may_stage = uses_scratch && !IsLone;
  static constexpr bool may_have_ids = !is_on_host && Codec::has_digits && Payload::has_positions &&
                                       sizeof(typename Codec::Bits) >= 4;
  using KeysPerLane = std::conditional_t<IsLone, UsualKeysPerLane, CompiledKeysPerLane>;

 public:
  RowSort(const NumberSort& sort, const Device& device)
      : RowSort::ScheduledWork(device, sort.problem, sort.policy, device.limits(), choose),
        sort_(sort) {}

  void run(char* memory, size_t bytes) const override {
    const Device& device = this->device_;
    const Job& job = sort_.job;
    const auto codec = sort_.codec<Codec>();
    const Batches batches = this->schedule_.batches(bytes);
    const Shape& shape = this->schedule_.shape(batches.staging);
    for (int64_t first = 0; first < job.rows; first += batches.rows) {
      Arena arena(memory);
      const StagedJob<Device> staged(device,
                                     job.batch(first, smaller(batches.rows, job.rows - first)),
                                     batches.staging, arena);
      if constexpr (may_stage) staged.copy_in();
      const Job& batch = staged.job();
      const uint32_t* lengths = nullptr;
      if constexpr (may_have_ids) {
        if (this->schedule_.tries_nearly_sorted())
          lengths = sort_if_nearly_sorted<Payload>(device, batch, codec, {arena, sort_.problem});
      }
      if (const auto* merge = as<MergeShape>(shape)) {
        merge_sort<Payload, merge_forms>(device, batch, codec, sort_.problem.sizes, *merge, arena);
      } else if (const auto* host = as<HostShape>(shape)) {
        if constexpr (is_on_host) {
          device.with_threads([&](const HostThreads& threads) {
            HostCall call = sort_.host_call(threads, arena.take(0));
            call.job = batch;
            call.shape = *host;
            run_on_host<HostEntry::rows, Codec, Payload>(call);
          });
        }
      } else if constexpr (uses_scratch) {
        if (const auto* bitonic = as<BitonicShape>(shape)) {
          bitonic_sort<Payload>(device, batch, codec, *bitonic, KeysPerLane{});
        } else if (const auto* sample = as<SampleSortShape>(shape)) {
          sample_sort<Payload, IsLone>(device, batch, codec, *sample, arena, all_columns, lengths);
        } else if constexpr (may_use_digits<Codec, Payload> && !is_on_host) {
          lsd_radix_sort<Payload>(device, batch, codec, *as<LsdRadixShape>(shape), arena, lengths);
        }
      }
      if constexpr (may_stage) staged.copy_back();
    }
  }

 private:
  NumberSort sort_;
};

// What a RowSort does for one array of plain words on the host, with half the code to compile.
template <class Codec, class Device>
class HostWordSort : public Work {
 public:
  HostWordSort(const NumberSort& sort, const Device& device)
      : device_(device),
        sort_(sort),
        shape_(*host_shape(sort.problem, device.limits(), Lengths::equal)) {
    Arena arena;
    reserve_on_host(arena, shape_, 1, sort.job.length, Lengths::equal);
    least_bytes = wanted_bytes = arena.bytes_needed();
  }

  Plan plan(size_t /*bytes*/) const override {
    return host_plan(shape_, sort_.job.length, Lengths::equal);
  }

  void run(char* memory, size_t /*bytes*/) const override {
    device_.with_threads([&](const HostThreads& threads) {
      HostCall call = sort_.host_call(threads, memory);
      call.shape = shape_;
      run_on_host<HostEntry::word_rows, Codec, NoPayload>(call);
    });
  }

 private:
  const Device& device_;
  NumberSort sort_;
  HostShape shape_;
};

template <bool IsLone>
struct FamilyOfRows : BasicMethod {
  static constexpr Operation operation = Operation::rows;

  template <class Method>
  using Whole = Method;

  static void check(const Description& call) {
    for (const Array& array : call) check_same_extents(call.name, array, call.arrays[0]);
    check_index_range(call);
  }

  template <class Codec, class Payload, bool HasPolicy, class Device>
  static WorkPointer plan_numbers(const NumberSort& sort, const Device& device) {
    if constexpr (is_host_device<Device> && std::is_same_v<Payload, Positions> &&
                  std::is_same_v<Codec, IntegerCodec<typename Codec::Bits>>) {
      const int bits = sort.problem.key_bits;
      using IdSort = HostIdSort<uint32_t>;
      if (!is_forced(sort.policy) && IdSort::suits(sort.job, bits, device.threads()))
        return host_work<IdSort>(device, sort.job, bits, sort.codec<Codec>().encode(0),
                                 device.threads());
    }
    if constexpr (IsLone && is_host_device<Device> && may_be_words<Payload, Codec>) {
      return WorkPointer(new HostWordSort<Codec, Device>(sort, device));
    } else {
      return WorkPointer(new RowSort<Codec, Payload, HasPolicy, Device, IsLone>(sort, device));
    }
  }
};

using RowsFamily = FamilyOfRows<false>;

template <>
struct OfPlainArray<RowsFamily> {
  using Family = FamilyOfRows<true>;
};

}  // namespace ordo::ORDO_DETAIL
