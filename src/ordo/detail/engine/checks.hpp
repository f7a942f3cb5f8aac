// The run-time checks of a call's arguments. None reads an item, and each names the bad value.
#pragma once

#include <ordo/detail/engine/description.hpp>
#include <ordo/detail/layout/overlap.hpp>
#include <ordo/detail/plan/problem.hpp>
#include <string>

namespace ordo::ORDO_DETAIL {

inline std::string name_of(const Array& array) {
  return array.name + (array.part < 0 ? "" : "[" + std::to_string(array.part) + "]");
}

// "keys is 4 x 100", or "keys is 100 long".
inline std::string shape_of(const Array& array) {
  std::string text = name_of(array) + " is ";
  for (int d = 0; d < array.rank; ++d)
    text += (d == 0 ? "" : " x ") + std::to_string(array.extents[d]);
  return array.rank == 1 ? text + " long" : text;
}

// "stride 0", or "strides 100, 0 and 1".
inline std::string strides_of(const Array& array) {
  std::string text = array.rank == 1 ? "stride" : "strides";
  for (int d = 0; d < array.rank; ++d) {
    text += d == 0 ? " " : d + 1 < array.rank ? ", " : " and ";
    text += std::to_string(array.strides[d] / array.width);
  }
  return text;
}

[[noreturn]] inline void refuse_value(const char* call, const char* name, int value,
                                      const std::string& allowed) {
  refuse(call, name + (" is " + std::to_string(value)) + ", but must be " + allowed);
}

inline void check_options(const Description& call) {
  const Policy& policy = call.policy;
  const int rank = call.arrays[0].rank;
  if (policy.algorithm < Algorithm::automatic || policy.algorithm > Algorithm::radix) {
    refuse_value(call.name, "policy.algorithm", static_cast<int>(policy.algorithm),
                 "automatic, bitonic, merge or radix");
  }
  if (policy.team_size < 0)
    refuse_value(call.name, "policy.team_size", policy.team_size, "0 or more");
  if (policy.keys_per_lane < 0)
    refuse_value(call.name, "policy.keys_per_lane", policy.keys_per_lane, "0 or more");
  if (call.key_bits < 0 || call.key_bits > 64)
    refuse_value(call.name, "KeyBits", call.key_bits, "from 0 to 64");
  if (call.index_base != 0 && call.index_base != 1)
    refuse_value(call.name, "IndexBase", call.index_base, "0 or 1");
  if (call.axis < 0 || call.axis >= rank) {
    refuse_value(
        call.name, "Axis", call.axis,
        "from 0 to " + std::to_string(rank - 1) + " for Views of rank " + std::to_string(rank));
  }
}

// Whether two arrays have the same extents, leaving aside dimension `ignored`.
inline bool have_same_extents(const Array& a, const Array& b, int ignored = -1) {
  bool are_same = a.rank == b.rank;
  for (int d = 0; d < a.rank; ++d)
    are_same = are_same && (d == ignored || a.extents[d] == b.extents[d]);
  return are_same;
}

[[noreturn]] inline void refuse_extents(const char* call, const Array& array, const Array& model,
                                        const std::string& more = "") {
  refuse(call, shape_of(array) + ", but " + shape_of(model) + more);
}

inline void check_same_extents(const char* call, const Array& array, const Array& model) {
  if (!have_same_extents(array, model)) refuse_extents(call, array, model);
}

// The call's indices, if it has any, must be able to name every key of a row.
inline void check_index_range(const Description& call) {
  const Array* const indices = find(call, Role::indices);
  const int64_t length = call.arrays[0].extents[call.axis];
  if (indices == nullptr || length <= most_counted(*indices)) return;
  refuse(call.name, "the type of indices holds up to " + std::to_string(greatest_item(*indices)) +
                        (indices->rank == 1 ? ", but " + std::to_string(length) + " keys"
                                            : ", but rows of " + std::to_string(length)) +
                        " need up to " + std::to_string(length - 1 + indices->base));
}

inline void check_apart(const char* call, const Array& first, const Array& second) {
  if (!share_a_byte(first, second)) return;
  refuse(call,
         name_of(first) + " shares memory with " + name_of(second) + ", but they must not overlap");
}

// Every array must have memory, and what is written must have it to itself.
inline void check_memory(const Description& call) {
  Array workspace{"workspace", -1, Role::other, Access::write, nullptr, 1, 1, false, 1, {0}, {1}};
  if (call.workspace != nullptr) {
    workspace.data = call.workspace->data;
    workspace.extents[0] = static_cast<int64_t>(call.workspace->bytes);
  }
  for (const Array& array : call) {
    if (array.data == nullptr && size_of(array) > 0)
      refuse(call.name, shape_of(array) + ", but its data pointer is null");
    if (is_written(array) && repeats_an_item(array)) {
      refuse(call.name, shape_of(array) + " with " + strides_of(array) +
                            ", so its elements overlap; an output needs distinct elements");
    }
    check_apart(call.name, workspace, array);
    for (const Array* earlier = call.arrays; earlier != &array; ++earlier) {
      if (is_written(array) || is_written(*earlier)) check_apart(call.name, array, *earlier);
    }
  }
}

}  // namespace ordo::ORDO_DETAIL
