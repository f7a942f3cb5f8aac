// A sort by key whose values have a higher rank than its keys: values(i, ...) follows keys(i). The
// keys are sorted with their own numbers as values, and the slices are then permuted by those.
#pragma once

#include <ordo/detail/engine/numbers.hpp>
#include <ordo/detail/engine/permute.hpp>
#include <ordo/detail/tile/flat.hpp>

namespace ordo::ORDO_DETAIL {

struct NumberItemsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  FlatItems items;
  Strided numbers;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    items.for_threads_of(team, [&](const FlatItems::Place* places, int count) {
      for_few_items<Team, FlatItems::each>(
          count, [&](int j) { store_index(numbers, 0, places[j].column, places[j].column); });
    });
  }
};

// The order takes the start of the workspace. The sort, and then the permute, have the rest.
template <class Device>
class SliceSort : public Work {
 public:
  SliceSort(const Description& call, const Device& device, Planner planner)
      : call_(call),
        arrays_(call.begin(), call.end()),
        device_(device),
        planner_(std::move(planner)),
        length_(call.arrays[0].extents[0]),
        order_bytes_(Arena::bytes_for(length_ * position_bytes(length_))) {
    for (const WorkPointer& step : steps(Arena::nowhere())) {
      least_bytes = larger(least_bytes, order_bytes_ + step->least_bytes);
      wanted_bytes = larger(wanted_bytes, order_bytes_ + step->wanted_bytes);
    }
  }

  Plan plan(size_t bytes) const override {
    const std::vector<WorkPointer> all = steps(Arena::nowhere());
    Plan plan = all.front()->plan(bytes_of(*all.front(), bytes));
    plan.launches +=
        1 + (all.size() > 1 ? all.back()->plan(bytes_of(*all.back(), bytes)).launches : 0);
    return plan;
  }

  void run(char* memory, size_t bytes) const override {
    const NumberItemsKernel number{{1, length_, false}, rows_of(order_in(Arena(memory)))};
    device_.launch("ordo::number", number.items.launch(), number);
    for (const WorkPointer& step : steps(Arena(memory)))
      step->run(memory + order_bytes_, bytes_of(*step, bytes));
  }

 private:
  size_t bytes_of(const Work& step, size_t bytes) const {
    return smaller(bytes - order_bytes_, step.wanted_bytes);
  }

  Array order_in(Arena arena) const {
    return array_of_row("order", Role::values, arena.rows(1, length_, position_bytes(length_)),
                        length_);
  }

  // The sort, and the permute unless the slices are empty.
  std::vector<WorkPointer> steps(const Arena& arena) const {
    ArrayList sorted;
    ArrayList moved{order_in(arena)};
    for (const Array& array : arrays_)
      (array.role == Role::values ? moved : sorted).push_back(array);
    sorted.push_back(moved.front());
    moved.front().role = Role::other;
    std::vector<WorkPointer> all;
    all.push_back(planner_(on_arrays(call_, sorted)));
    if (WorkPointer permute = Permute::plan(on_arrays(call_, moved), device_))
      all.push_back(std::move(permute));
    return all;
  }

  Description call_;
  ArrayList arrays_;
  const Device& device_;
  Planner planner_;
  int64_t length_;
  size_t order_bytes_;
};

// Wraps the Method of a sort by key whose values are 32-bit integers.
template <class Method>
struct WithSlices : Method {
  using Entry = void;

  template <class Device>
  static constexpr bool reads_apart() {
    return false;
  }

  static void check(const Description& call) {
    ArrayList others;
    const Array* out = find(call, Role::out_values);
    for (const Array& array : call) {
      if (array.role == Role::values) {
        if (array.extents[0] != call.arrays[0].extents[0])
          refuse_extents(call.name, array, call.arrays[0], "; they need the same first extent");
        if (out != nullptr) check_same_extents(call.name, *out++, array);
      } else if (array.role != Role::out_values) {
        others.push_back(array);
      }
    }
    Method::check(on_arrays(call, others));
  }

  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    if (is_empty_sort(call)) return nullptr;
    return WorkPointer(new SliceSort<Device>(call, device, planner_of<Method>(*this, device)));
  }
};

}  // namespace ordo::ORDO_DETAIL
