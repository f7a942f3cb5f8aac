// The run-time checks of a call's arguments.
#pragma once

#include <ordo/layout/overlap.hpp>
#include <ordo/policy/choose.hpp>
#include <string>

namespace ordo::detail {

struct Argument {
  const char* name = "";
  Region region{};
  bool is_written = false;

  std::string extents() const {
    return std::to_string(region.rows) + " x " + std::to_string(region.length);
  }
};

template <class View>
Argument argument(const char* name, const View& view, bool is_written) {
  constexpr auto width = static_cast<int64_t>(sizeof(typename View::value_type));
  // Only arguments that the call may write are ever stored through.
  char* const data = const_cast<char*>(reinterpret_cast<const char*>(view.data()));
  const Strided array{data, static_cast<int64_t>(view.stride(0)) * width,
                      static_cast<int64_t>(view.stride(1)) * width, width};
  return {name,
          {array, static_cast<int64_t>(view.extent(0)), static_cast<int64_t>(view.extent(1))},
          is_written};
}

inline void check_storage(const char* call, const Argument& argument) {
  const Region& region = argument.region;
  if (!region.array.exists() && region.rows > 0 && region.length > 0) {
    refuse(call, std::string(argument.name) + " is " + argument.extents() +
                     ", but its data pointer is null");
  }
  if (argument.is_written && repeats_an_item(region)) {
    refuse(call, std::string(argument.name) + " is " + argument.extents() + " with strides " +
                     std::to_string(region.array.row_stride / region.array.width) + " and " +
                     std::to_string(region.array.column_stride / region.array.width) +
                     ", so its elements overlap; an output needs distinct elements");
  }
}

inline void check_apart(const char* call, const Argument& first, const Argument& second) {
  if (share_a_byte(first.region, second.region)) {
    refuse(call, std::string(first.name) + " shares memory with " + second.name +
                     ", but they must not overlap");
  }
}

inline void check_same_extents(const char* call, const Argument& other, const Argument& keys) {
  if (other.region.rows != keys.region.rows || other.region.length != keys.region.length) {
    refuse(call,
           std::string(other.name) + " is " + other.extents() + ", but keys is " + keys.extents());
  }
}

inline void check_index_range(const char* call, uint64_t greatest, int64_t length) {
  if (length > 0 && static_cast<uint64_t>(length - 1) > greatest) {
    refuse(call, "the type of indices holds up to " + std::to_string(greatest) + ", but rows of " +
                     std::to_string(length) + " need up to " + std::to_string(length - 1));
  }
}

inline void check_policy(const char* call, const Policy& policy) {
  if (policy.algorithm < Algorithm::automatic || policy.algorithm > Algorithm::radix) {
    refuse(call, "policy.algorithm is " + std::to_string(static_cast<int>(policy.algorithm)) +
                     ", but must be automatic, bitonic, merge or radix");
  }
  const auto check_hint = [&](const char* name, int hint) {
    if (hint < 0)
      refuse(call, std::string("policy.") + name + " is " + std::to_string(hint) +
                       ", but must be 0 or more");
  };
  check_hint("team_size", policy.team_size);
  check_hint("keys_per_lane", policy.keys_per_lane);
}

}  // namespace ordo::detail
