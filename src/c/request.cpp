#include "request.hpp"

#include <ordo/detail/backend/foreign.hpp>

#include "context.hpp"

namespace ordo::c {

using detail::refuse;
using detail::refuse_value;

Request::Request(const char* name, Operation operation, const ordo_context* context,
                 const ordo_options* options)
    : name_(name),
      operation_(operation),
      space_(space_of(name, context)),
      options_(options != nullptr ? *options : ordo_options{}) {
  if (options_.direction < ORDO_DEFAULT_DIRECTION || options_.direction > ORDO_DESCENDING)
    refuse_value(name, "direction", options_.direction, "0, ORDO_ASCENDING or ORDO_DESCENDING");
  if (options_.index_base != 0 && options_.index_base != 1)
    refuse_value(name, "index_base", options_.index_base, "0 or 1");
  if (options_.key_bits < 0 || options_.key_bits > 64)
    refuse_value(name, "key_bits", options_.key_bits, "from 0 to 64");
  if (options_.workspace == nullptr && options_.workspace_bytes > 0)
    refuse(name,
           "workspace is NULL, but workspace_bytes is " + std::to_string(options_.workspace_bytes));
  arrays_.reserve(4);
}

void Request::add(const Argument& argument) {
  arrays_.push_back(array_of(name_, argument, options_.index_base));
}

void Request::add_moved(const ordo_array* arrays, int count, const char* name, Role role,
                        Access access, const ordo_array* models) {
  if (count < 1) refuse_value(name_, "count", count, "1 or more");
  if (arrays == nullptr) refuse(name_, name + std::string(" is NULL"));
  for (int i = 0; i < count; ++i) {
    add({arrays + i, name, role, access, any_type, 0, count > 1 ? i : -1,
         models != nullptr ? models + i : nullptr});
    // The engine moves slices along the first dimension.
    Array& array = arrays_.back();
    const int along = dimension_of(array, 0);
    std::swap(array.extents[0], array.extents[along]);
    std::swap(array.strides[0], array.strides[along]);
  }
}

int Request::dimension_of(const Array& array, int usual) const {
  if (options_.dimension < 0 || options_.dimension > array.rank) {
    refuse(name_, "the dimension is " + std::to_string(options_.dimension) + ", but " +
                      detail::name_of(array) + " has rank " + std::to_string(array.rank));
  }
  return options_.dimension > 0 ? options_.dimension - 1 : usual;
}

bool Request::is_for_host() const {
  const char* on_host = nullptr;
  const char* on_device = nullptr;
  const auto locate = [&](const char* name, const void* address) {
    if (address == nullptr) return;
    const detail::Reach reach = detail::reach_of(address, space_);
    if (!reach.by_default_space) on_host = name;
    if (!reach.by_host) on_device = name;
  };
  for (const Array& array : arrays_)
    locate(array.name, detail::size_of(array) > 0 ? array.data : nullptr);
  locate("workspace", options_.workspace_bytes > 0 ? options_.workspace : nullptr);
  if (on_host != nullptr && on_device != nullptr)
    refuse(name_, on_host + std::string(" is in the host's memory, but ") + on_device +
                      " is in the GPU's");
  return on_host != nullptr;
}

void Request::run() const {
  const bool moves = operation_ == Operation::permute || operation_ == Operation::gather;
  const bool selects = operation_ == Operation::top_k || operation_ == Operation::top_k_segments;
  const bool descends = options_.direction == ORDO_DEFAULT_DIRECTION
                            ? selects
                            : options_.direction == ORDO_DESCENDING;
  if (options_.key_bits > 0 && arrays_[0].infinity != 0)
    refuse(name_, "key_bits is given, but the keys are floats");
  detail::Storage workspace{static_cast<char*>(options_.workspace), options_.workspace_bytes, true,
                            nullptr};
  const Description call{
      name_,
      arrays_.data(),
      static_cast<int>(arrays_.size()),
      moves ? 0 : dimension_of(arrays_[0], arrays_[0].rank - 1),
      descends ? descending : ascending,
      Policy{},
      options_.key_bits > 0 ? options_.key_bits : KeyBits{}.bits,
      options_.workspace != nullptr && options_.query == nullptr ? &workspace : nullptr,
      options_.blocks != 0,
      options_.index_base};
  const bool on_host = is_for_host();
  const auto* const space = on_host ? nullptr : &space_;
  if (options_.query != nullptr) {
    const Plan plan = c::run(operation_, call, space, Mode::plan);
    *options_.query = {plan.min_workspace_bytes, plan.workspace_bytes};
    return;
  }
  if (on_host || call.waits) {
    const auto device = detail::device_of(space_);
    if (device.is_capturing())
      refuse(name_,
             "the stream is capturing a graph, but a call that blocks or is on host memory waits");
    // The stream may still be filling the arrays.
    if (on_host) device.fence();
  }
  c::run(operation_, call, space, call.waits ? Mode::block : Mode::queue);
}

}  // namespace ordo::c
