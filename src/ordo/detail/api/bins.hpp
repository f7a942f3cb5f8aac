// The type of bin_by_key.
#pragma once

#include <ordo/detail/api/call.hpp>
#include <ordo/detail/engine/projected_bins.hpp>

namespace ordo::ORDO_DETAIL {

struct BinCall : BasicCall {
  using Options = OptionList<Policy, IndexBase, AnyWorkspace>;
  static constexpr const char* name = "bin_by_key";
  static constexpr Parameter parameters[] = {
      {"keys", Role::keys, Access::read, Accepts::integers},
      {"indices", Role::indices, Access::write, Accepts::integers},
      {"bin_offsets", Role::other, Access::write, Accepts::integers}};
  ORDO_CALL_OPERATORS(BinCall, keys, indices, bin_offsets)

  template <class Call, class Keys, class... Rest>
  static auto method(const Keys& /*keys*/, const Rest&... /*rest*/) {
    return BinByKey<KeyClass<typename Keys::non_const_value_type>,
                    (Options::count<Policy, Rest...>() > 0)>{};
  }
};

// The same call with a projection, whose first View has items of any type.
struct ProjectedBinCall : BasicCall {
  using Options = OptionList<Policy, IndexBase, AnyWorkspace, AnyProjection>;
  static constexpr const char* name = BinCall::name;
  static constexpr Parameter parameters[] = {
      {"items", Role::keys, Access::read, Accepts::view, any_rank},
      BinCall::parameters[1],
      BinCall::parameters[2]};

  // Stands for the result of a projection that cannot be called. It is no trait of the standard
  // library, since nvcc garbles std::decay<int> after the headers of Kokkos 5.0.
  struct NoResult {
    using type = int;
  };

  template <class Items, class... Rest>
  struct Types {
    using Reader = BinnedItem<typename Items::non_const_value_type, static_cast<int>(Items::rank),
                              typename Items::memory_space>;
    using Item = std::decay_t<decltype(Reader::at({}, 0, 0))>;
    using Projection =
        decltype(OptionType<Options, AnyProjection, By<Absent>, Rest...>::projection);
    static constexpr bool projects = is_callable<Projection, Item>;
    using Cell = std::decay_t<typename std::conditional_t<
        projects, std::invoke_result<const Projection&, const Item&>, NoResult>::type>;
  };

  template <class Call, class... Arguments>
  static constexpr Mistake mistake = unless(static_cast<int>(Nth<0, Arguments...>::rank) <= 2 &&
                                                Types<Arguments...>::projects &&
                                                is_index<typename Types<Arguments...>::Cell>,
                                            Mistake::cell);

  template <class Call, class... Arguments>
  static auto method(const Arguments&... arguments) {
    using Of = Types<Arguments...>;
    return BinByProjection<typename Of::Reader, typename Of::Projection,
                           Unsigned<sizeof(typename Of::Cell) == 8 ? 8 : 4>,
                           (Options::count<Policy, Arguments...>() > 0)>{
        {}, Options::get<AnyProjection>(By<Absent>{}, arguments...).projection};
  }
};

template <class Exec = void, class... Arguments,
          std::enable_if_t<(ProjectedBinCall::Options::count<AnyProjection, Arguments...>() > 0),
                           int> = 0>
auto describe(const BinCall& /*call*/, const Arguments&... arguments) {
  return describe<Exec>(ProjectedBinCall{}, arguments...);
}

}  // namespace ordo::ORDO_DETAIL
