// Sorts of the segments of one array. Only the device reads the offsets, so the launches depend on
// the numbers of keys and of segments alone.
#pragma once

#include <ordo/detail/engine/numbers.hpp>
#include <ordo/detail/engine/search.hpp>
#include <ordo/detail/kernels/segmented/sort.hpp>
#include <ordo/detail/plan/segmented.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload, class Device>
class SegmentSort : public ScheduledWork<Device, SegmentedSchedule> {
 public:
  SegmentSort(const NumberSort& sort, const Device& device)
      : SegmentSort::ScheduledWork(device, sort.problem, sort.segmented.segments, sort.policy,
                                   device.limits()),
        sort_(sort) {}

  void run(char* memory, size_t /*bytes*/) const override {
    if constexpr (is_host_device<Device>) {
      if (const auto& host = this->schedule_.host()) {
        return this->device_.with_threads([&](const HostThreads& threads) {
          HostCall call = sort_.host_call(threads, memory);
          call.shape = *host;
          run_on_host<HostEntry::segments, Codec, Payload>(call);
        });
      }
    }
    SegmentedSort<Payload, Device, Codec>(this->device_, sort_.segmented, sort_.job,
                                          sort_.codec<Codec>(), this->schedule_.shape(), memory)
        .run();
  }

 private:
  NumberSort sort_;
};

struct IsBadSegment {
  Segmented segmented;

  ORDO_FUNCTION bool operator()(int64_t segment) const {
    return !segmented.allows(segmented[segment]);
  }

  bool may_hold_in(int64_t first, int64_t end) const {
    return may_have_bad_segment(segmented, first, end);
  }
};

[[noreturn]] inline void refuse_segment(const char* call, const Segmented& segmented,
                                        int64_t segment, const Extent& extent) {
  const int base = segmented.offsets.array.base;
  const auto offset = [base](int64_t i, int64_t value) {
    return "offsets(" + std::to_string(i) + ") is " + std::to_string(value + base);
  };
  const std::string range =
      std::string(base == 0 ? ", but must be from 0 to the number of keys, "
                            : ", but must be from 1 to the number of keys and 1 more, ") +
      std::to_string(segmented.keys + base);
  if (extent.begin < 0 || extent.begin > segmented.keys)
    refuse(call, offset(segment, extent.begin) + range);
  if (extent.end < 0 || extent.end > segmented.keys)
    refuse(call, offset(segment + 1, extent.end) + range);
  if (extent.end < extent.begin) {
    refuse(call, offset(segment + 1, extent.end) + ", but " + offset(segment, extent.begin) +
                     "; offsets must not fall");
  }
  refuse(call, "the type of indices holds up to " + std::to_string(segmented.longest - 1 + base) +
                   ", but segment " + std::to_string(segment) + " has " +
                   std::to_string(extent.length()) + " keys, which need up to " +
                   std::to_string(extent.length() - 1 + base));
}

struct SegmentsFamily : BasicMethod {
  static constexpr Operation operation = Operation::segments;

  template <class Method>
  using Whole = Method;

  static void check(const Description& call) {
    for (const Array& array : call) {
      if (array.role != Role::offsets) check_same_extents(call.name, array, call.arrays[0]);
    }
    check_count(call);
  }

  static void check_count(const Description& call) {
    const int64_t segments = segments_of(call).segments;
    if (segments > all_ones<uint32_t>) {
      refuse(call.name, "offsets has " + std::to_string(segments) + " segments, but at most " +
                            std::to_string(all_ones<uint32_t>) + " are allowed");
    }
  }

  template <class Device>
  static void check_data(const Description& call, const Device& device) {
    const Segmented segmented = segments_of(call);
    const int64_t bad = first_bad(device.space(), segmented.segments, IsBadSegment{segmented});
    if (bad == segmented.segments) return;
    refuse_segment(call.name, segmented, bad,
                   {read_integer(device.space(), segmented.offsets, bad),
                    read_integer(device.space(), segmented.offsets, bad + 1)});
  }

  template <class Codec, class Payload, bool HasPolicy, class Device>
  static WorkPointer plan_numbers(const NumberSort& sort, const Device& device) {
    return WorkPointer(new SegmentSort<Codec, Payload, Device>(sort, device));
  }
};

}  // namespace ordo::ORDO_DETAIL
