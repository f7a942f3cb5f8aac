// The library's function for the calls that follow a sort. It picks their kernels by the arrays'
// types.
#include <ordo/detail/engine/bounds.hpp>
#include <ordo/detail/engine/merge.hpp>
#include <ordo/detail/engine/runs.hpp>

namespace ordo::ORDO_DETAIL {
namespace {

// Calls f with a zero of the 32-bit or 64-bit type that stands for the array's numbers.
template <class F>
auto with_number(const Array& array, const F& f) {
  if (array.infinity != 0) return array.width == 4 ? f(float{}) : f(double{});
  return array.width == 4 ? f(uint32_t{}) : f(uint64_t{});
}

// Calls f with the NumberOrdering of the call's keys. Those of 16 bits are floats.
template <class F>
auto with_ordering(const Description& call, const F& f) {
  const Array& keys = call.arrays[0];
  if (keys.width == 2) {
    return keys.infinity == 0x7c00 ? f(NumberOrdering<HalfCodec<0x7c00, false>>{})
                                   : f(NumberOrdering<HalfCodec<0x7f80, false>>{});
  }
  return with_number(keys,
                     [&](auto zero) { return f(NumberOrdering<CodecOf<decltype(zero), true>>{}); });
}

struct AnyRuns : RunChecks {
  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    return with_ordering(call, [&](auto ordering) {
      using Ordering = decltype(ordering);
      const Array* const sums = find(call, Role::out_values);
      if (sums == nullptr) return FindRuns<Ordering, Absent>{}.plan(call, device);
      return with_number(*sums, [&](auto zero) {
        return FindRuns<Ordering, RunSums<decltype(zero), decltype(zero), Plus>>{}.plan(call,
                                                                                        device);
      });
    });
  }
};

struct AnyMerge : MergeChecks {
  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    return with_ordering(
        call, [&](auto ordering) { return MergeSorted<decltype(ordering)>{}.plan(call, device); });
  }
};

template <bool IsUpper>
struct AnyBounds : BoundChecks {
  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    return with_ordering(call, [&](auto ordering) {
      return FindBounds<decltype(ordering), decltype(ordering.key_at), IsUpper>{}.plan(call,
                                                                                       device);
    });
  }
};

}  // namespace
}  // namespace ordo::ORDO_DETAIL

namespace ordo::detail_shared {

template <>
Plan run_precompiled<void, 1>(Operation operation, const Description& call,
                              const Kokkos::DefaultExecutionSpace& space, Mode mode,
                              Grow<Kokkos::DefaultExecutionSpace> grow) {
  const auto run = [&](const auto& method) {
    return detail::execute(method, call, detail::device_of(space), mode, grow);
  };
  if (operation == Operation::runs) return run(detail::AnyRuns{});
  if (operation == Operation::merge) return run(detail::AnyMerge{});
  if (operation == Operation::lower_bound) return run(detail::AnyBounds<false>{});
  return run(detail::AnyBounds<true>{});
}

}  // namespace ordo::detail_shared
