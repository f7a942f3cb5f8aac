// Top-k of ragged segments. The host filters plain numbers as it does rows. Everything else is an
// argsort of the segments, of which the first k are taken.
#pragma once

#include <ordo/detail/engine/host_top_k.hpp>
#include <ordo/detail/engine/operands.hpp>
#include <ordo/detail/engine/segments.hpp>
#include <ordo/detail/kernels/select/segments.hpp>

namespace ordo::ORDO_DETAIL {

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
    if constexpr (is_host_device<Device> && !std::is_void_v<Plain>) {
      NumberSort sort = number_sort_of<Plain, Positions>(call);
      sort.kept = indices.extents[1];
      if (sort.job.length > 0 && sort.kept <= HostTopShape::most_kept && !is_forced(call.policy)) {
        return host_work<HostFilter<Plain>>(
            device, sort,
            HostTopShape::of_segments(indices.extents[0], sort.job.length, sort.kept,
                                      device.threads()));
      }
    }
    return WorkPointer(
        new SortedPrefixes<Device>(call, device, planner_of<Argsort>(*this, device)));
  }
};

}  // namespace ordo::ORDO_DETAIL
