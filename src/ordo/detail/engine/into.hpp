// A sort `into` other Views. Its arrays are the inputs, which it only reads, and then their
// outputs.
//
// Many kernels read one array and write another anyway. For the others, the inputs are copied to
// the outputs, which are then sorted in place.
#pragma once

#include <ordo/detail/engine/numbers.hpp>
#include <ordo/detail/tile/tensor_copy.hpp>

namespace ordo::ORDO_DETAIL {

template <class Device>
class CopyThenSort : public Work {
 public:
  CopyThenSort(const Description& call, const Device& device, const Planner& planner)
      : device_(device) {
    const auto inputs = static_cast<int>(find(call, Role::out_keys) - call.arrays);
    ArrayList arrays(call.arrays, call.arrays + inputs);
    const Array* output = call.arrays + inputs;
    for (Array& array : arrays) {
      if (array.role != Role::keys && array.role != Role::values) continue;
      if (size_of(array) > 0) copies_.emplace_back(array, *output, segments_of(call));
      const Role role = array.role;
      array = *output++;
      array.role = role;
      array.access = Access::read_write;
    }
    sort_ = planner(on_arrays(call, arrays));
    least_bytes = sort_->least_bytes;
    wanted_bytes = sort_->wanted_bytes;
  }

  Plan plan(size_t bytes) const override {
    Plan plan = sort_->plan(bytes);
    plan.launches += copies_.size();
    return plan;
  }

  void run(char* memory, size_t bytes) const override {
    for (const ArrayCopyKernel& copy : copies_)
      device_.launch("ordo::into::copy", copy.items.launch(), copy);
    sort_->run(memory, bytes);
  }

 private:
  const Device& device_;
  std::vector<ArrayCopyKernel> copies_;
  WorkPointer sort_;
};

// Wraps the Method of a sort. Its reads_apart<Device>() says whether it needs no copy.
template <class Method>
struct MaybeInto : Method {
  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    if (find(call, Role::out_keys) == nullptr || Method::template reads_apart<Device>())
      return Method::plan(call, device);
    if (is_empty_sort(call)) return nullptr;
    return WorkPointer(new CopyThenSort<Device>(call, device, planner_of<Method>(*this, device)));
  }
};

}  // namespace ordo::ORDO_DETAIL
