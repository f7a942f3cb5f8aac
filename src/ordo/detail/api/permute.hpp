// The types of the calls that move the rows of Views by indices.
#pragma once

#include <ordo/detail/api/call.hpp>
#include <ordo/detail/engine/permute.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr Parameter read_indices{"indices", Role::other, Access::read, Accepts::integers};

// These calls move bytes, so one Method serves all types.
template <class Method>
struct MoveCall : BasicCall {
  using Options = OptionList<Policy, IndexBase, AnyWorkspace>;

  template <class Call, class... Arguments>
  static Method method(const Arguments&... /*arguments*/) {
    return {};
  }
};

struct PermuteCall : MoveCall<Permute> {
  static constexpr const char* name = "permute";
  static constexpr bool repeats_last_parameter = true;
  static constexpr Parameter parameters[] = {
      read_indices, {"views", Role::values, Access::read_write, Accepts::view, any_rank}};
  ORDO_CALL_OPERATORS(PermuteCall, indices, views)
};

struct GatherCall : MoveCall<Gather> {
  static constexpr const char* name = "gather";
  static constexpr Parameter parameters[] = {
      read_indices,
      {"in", Role::values, Access::read, Accepts::zip, any_rank},
      {"out", Role::other, Access::write, Accepts::zip, any_rank}};
  ORDO_CALL_OPERATORS(GatherCall, indices, in, out)

  template <class Call, class... Arguments>
  static constexpr Mistake mistake = mistake_in_copy<Nth<1, Arguments...>, Nth<2, Arguments...>>;
};

struct InvertCall : MoveCall<Invert> {
  static constexpr const char* name = "invert_permutation";
  static constexpr Parameter parameters[] = {
      read_indices, {"inverse", Role::indices, Access::write, Accepts::integers}};
  ORDO_CALL_OPERATORS(InvertCall, indices, inverse)
};

}  // namespace ordo::ORDO_DETAIL
