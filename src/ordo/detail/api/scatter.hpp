// The type of scatter.
#pragma once

#include <ordo/detail/api/call.hpp>
#include <ordo/detail/engine/scatter.hpp>

namespace ordo::ORDO_DETAIL {

struct ScatterCall : BasicCall {
  using Options = OptionList<Policy, KeyBits, IndexBase, AnyWorkspace>;
  static constexpr const char* name = "scatter";
  // The indices are what it sorts.
  static constexpr Parameter parameters[] = {
      {"indices", Role::keys, Access::read, Accepts::integers},
      {"updates", Role::other, Access::read, Accepts::view},
      {"out", Role::other, Access::write, Accepts::view}};
  ORDO_CALL_OPERATORS(ScatterCall, indices, updates, out)

  template <class Call, class... Arguments>
  static constexpr Mistake mistake = mistake_in_copy<Nth<1, Arguments...>, Nth<2, Arguments...>>;

  template <class Call, class Indices, class... Rest>
  static auto method(const Indices& /*indices*/, const Rest&... /*rest*/) {
    return Scatter<KeyClass<typename Indices::non_const_value_type>,
                   (Options::count<Policy, Rest...>() > 0)>{};
  }
};

}  // namespace ordo::ORDO_DETAIL
