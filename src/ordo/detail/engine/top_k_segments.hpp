// Top-k of ragged segments. Plain numbers are selected as in rows, on the host and on a GPU. Other
// keys, and a k that is too large for that, take an argsort of the segments and keep its first k.
#pragma once

#include <ordo/detail/engine/host_top_k.hpp>
#include <ordo/detail/engine/operands.hpp>
#include <ordo/detail/engine/segments.hpp>
#include <ordo/detail/kernels/select/segments.hpp>
#include <ordo/detail/kernels/select/take_segments.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Device>
class SegmentSelection : public Work {
 public:
  SegmentSelection(const NumberSort& sort, SegmentSelectShape shape, const Device& device)
      : sort_(sort), shape_(std::move(shape)), device_(device) {
    Arena arena;
    lay_out(arena);
    least_bytes = wanted_bytes = arena.bytes_needed();
  }

  Plan plan(size_t /*bytes*/) const override {
    return shape_.plan(sort_.problem.sizes, Codec::is_exact);
  }

  void run(char* memory, size_t /*bytes*/) const override {
    Arena arena(memory);
    select_from_segments(device_, sort_.job, sort_.segmented, sort_.codec<Codec>(), sort_.kept,
                         sort_.problem.sizes, shape_, lay_out(arena));
  }

 private:
  SegmentSelectMemory lay_out(Arena& arena) const {
    return {arena, sort_.segmented, sort_.problem.sizes.key, shape_};
  }

  NumberSort sort_;
  SegmentSelectShape shape_;
  const Device& device_;
};

template <class Device>
class SortedPrefixes : public Work {
 public:
  SortedPrefixes(const Description& call, const Device& device, Planner planner)
      : call_(call),
        arrays_(call.begin(), call.end()),
        device_(device),
        planner_(std::move(planner)),
        outputs_(outputs_of(call)),
        segmented_(segments_of(call)),
        items_{segmented_.segments, find(call, Role::indices)->extents[1],
               outputs_.indices.runs_across_rows(segmented_.segments)},
        order_bytes_(Arena::bytes_for(segmented_.keys * position_bytes(segmented_.keys))) {
    const WorkPointer argsort = argsort_to(order_in(Arena::nowhere()));
    least_bytes = order_bytes_ + (argsort ? argsort->least_bytes : 0);
    wanted_bytes = order_bytes_ + (argsort ? argsort->wanted_bytes : 0);
  }

  Plan plan(size_t bytes) const override {
    const WorkPointer argsort = argsort_to(order_in(Arena::nowhere()));
    Plan plan = argsort ? argsort->plan(bytes - order_bytes_) : Plan{};
    plan.launches += outputs_.launches();
    return plan;
  }

  void run(char* memory, size_t bytes) const override {
    const Strided order = order_in(Arena(memory));
    if (const WorkPointer argsort = argsort_to(order))
      argsort->run(memory + order_bytes_, bytes - order_bytes_);
    const std::vector<Move>& moves = outputs_.moves;
    for (size_t first = 0; first < moves.size(); first += most_gathered_arrays) {
      TakeOfSegmentsKernel take{items_, segmented_, {order}, outputs_.indices};
      take.count = static_cast<int>(smaller<size_t>(moves.size() - first, most_gathered_arrays));
      for (int m = 0; m < take.count; ++m) take.moves[m] = moves[first + m];
      device_.launch("ordo::top_k::take", items_.launch(), take);
    }
  }

 private:
  Strided order_in(Arena arena) const {
    return arena.rows(1, segmented_.keys, position_bytes(segmented_.keys));
  }

  // The argsort has the call's keys and offsets. It is null if there are no keys.
  WorkPointer argsort_to(const Strided& order) const {
    ArrayList arrays;
    for (Array array : arrays_) {
      if (array.role == Role::indices)
        array = array_of_row(array.name, Role::indices, order, segmented_.keys);
      if (array.role != Role::top_keys) arrays.push_back(array);
    }
    return planner_(on_arrays(call_, arrays));
  }

  Description call_;
  ArrayList arrays_;
  const Device& device_;
  Planner planner_;
  Reordering outputs_;
  Segmented segmented_;
  FlatItems items_;
  size_t order_bytes_;
};

template <class Method>
struct NumbersOf {
  using Codec = void;
  using Entry = void;
};
template <class Key, bool HasPolicy>
struct NumbersOf<SortNumbers<SegmentsFamily, Key, Positions, HasPolicy>> {
  using Codec = CodecOf<Key, true>;
  using Entry = LibraryEntry<Operation::top_k_segments, Key, Positions>;
};

// Wraps the Method of an argsort of segments.
template <class Argsort>
struct TopOfSegments : Argsort {
  using Entry = typename NumbersOf<Argsort>::Entry;

  static void check(const Description& call) {
    const Array& indices = *find(call, Role::indices);
    const int64_t segments = segments_of(call).segments;
    if (indices.extents[0] != segments) {
      refuse(call.name, shape_of(indices) + ", but must have a row for each of the " +
                            std::to_string(segments) + " segments");
    }
    for (const Array& array : call) {
      if (array.role != Role::offsets)
        check_same_extents(call.name, array, array.role == Role::keys ? call.arrays[0] : indices);
    }
    SegmentsFamily::check_count(call);
  }

  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    const Array& indices = *find(call, Role::indices);
    if (size_of(indices) == 0) return nullptr;
    using Plain = typename NumbersOf<Argsort>::Codec;
    if constexpr (!std::is_void_v<Plain>) {
      if (size_of(call.arrays[0]) > 0 && !is_forced(call.policy)) {
        if (WorkPointer selection = plan_selection<Plain>(call, device)) return selection;
      }
    }
    return WorkPointer(
        new SortedPrefixes<Device>(call, device, planner_of<Argsort>(*this, device)));
  }

 private:
  // Null if k is too large.
  template <class Plain, class Device>
  static WorkPointer plan_selection(const Description& call, const Device& device) {
    NumberSort sort = number_sort_of<Plain, Positions>(call);
    const int64_t segments = sort.segmented.segments;
    sort.kept = find(call, Role::indices)->extents[1];
    if constexpr (is_host_device<Device>) {
      if (sort.kept > HostTopShape::most_kept) return nullptr;
      return host_work<HostFilter<Plain>>(
          device, sort,
          HostTopShape::of_segments(segments, sort.job.length, sort.kept, device.threads()));
    } else {
      const auto shape = segment_select_shape(sort.problem, segments, sort.kept,
                                              budget_for(call.policy, device.limits()));
      if (!shape) return nullptr;
      return WorkPointer(new SegmentSelection<Plain, Device>(sort, *shape, device));
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
