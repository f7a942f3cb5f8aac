// What the sorts and top-k share: their options, the checks of their order, and the choice of a
// Method from the types of their arguments.
#pragma once

#include <ordo/detail/api/call.hpp>
#include <ordo/detail/engine/axis.hpp>
#include <ordo/detail/engine/into.hpp>
#include <ordo/detail/engine/ordering.hpp>
#include <ordo/detail/engine/slices.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr Parameter sorted_keys{"keys", Role::keys, Access::read_write, Accepts::zip};
inline constexpr Parameter read_keys{"keys", Role::keys, Access::read, Accepts::zip};
inline constexpr Parameter moved_values{"values", Role::values, Access::read_write, Accepts::zip};
inline constexpr Parameter moved_slices{"values", Role::values, Access::read_write, Accepts::zip,
                                        rank_of_slices};
inline constexpr Parameter written_indices{"indices", Role::indices, Access::write,
                                           Accepts::integers};

template <class View>
inline constexpr bool has_slices = static_cast<int>(View::rank) > 1;
template <class... Views>
inline constexpr bool has_slices<Zip<Views...>> = (... || has_slices<Views>);

template <class Call, class... Arguments>
struct SortTraits : CallTraits<Call, Arguments...> {
  using Base = CallTraits<Call, Arguments...>;
  using Options = typename Call::Options;
  using Keys = typename Base::Keys;
  using Reader = typename ReaderFor<Keys>::type;
  using Key = typename Reader::Key;
  using Order = OrderTraits<Options, Reader, Arguments...>;

  // The parameter after the keys, if there is one, has the values, the top keys or the indices.
  using Given = Nth<Call::keys_at + 1, Arguments...>;
  static constexpr Role carried = Base::parameter(Call::keys_at + 1).role;
  static constexpr bool moves_slices =
      carried == Role::values && Base::rank == 1 &&
      has_slices<std::conditional_t<carried == Role::values, Given, Zip<>>>;
  using Carried = std::conditional_t<moves_slices, Kokkos::View<uint32_t*>, Given>;
  static constexpr bool has_indices = Base::parameter(Base::parameter_count).role == Role::indices;
  static constexpr bool moves_keys = Call::parameters[Call::keys_at].access != Access::read;
  static constexpr size_t moves =
      (moves_keys ? view_count<Keys> : 0) +
      (carried == Role::values || carried == Role::top_keys ? view_count<Carried> : 0);
  static constexpr bool has_into = Base::template has<AnyInto>;

  static constexpr Mistake mistake_in_outputs() {
    using OutValues = typename Base::Outputs::OutValues;
    if constexpr (!has_into) {
      return Mistake::none;
    } else if constexpr (!moves_keys || (carried == Role::values) != (view_count<OutValues> > 0)) {
      return Mistake::into;
    } else {
      return first_of(
          {mistake_in_copy<Keys, typename Base::Outputs::OutKeys>,
           mistake_in_copy<std::conditional_t<carried == Role::values, Given, Zip<>>, OutValues>});
    }
  }

  // The Method for rows of rank 2, an array or segments.
  static auto method([[maybe_unused]] const Arguments&... arguments) {
    constexpr bool has_policy = Base::template has<Policy>;
    using Family = std::conditional_t<Base::rank == 1 && !has_policy,
                                      typename OfPlainArray<typename Call::Family>::Family,
                                      typename Call::Family>;
    if constexpr (!Order::has_plain_keys || is_zip<Carried>) {
      constexpr bool descends = Call::direction == descending;
      // With other arrays to move, keys that go elsewhere are gathered there with them.
      constexpr bool is_gathered = has_into && !moves_slices && (moves > 1 || has_indices);
      constexpr bool moves_one_key_array = moves_keys && !is_zip<Keys> && !is_gathered;
      return SortByOrdering<Family, typename Order::template OrderingType<descends>, moves,
                            moves_one_key_array, has_indices, has_policy>{
          {}, Order::template ordering<descends>(arguments...)};
    } else if constexpr (carried == Role::values) {
      return SortNumbers<Family, KeyClass<Key>, ValuesOf<typename Carried::value_type>,
                         has_policy>{};
    } else {
      using Payload = std::conditional_t<has_indices, Positions, NoPayload>;
      return SortNumbers<Family, KeyClass<Key>, Payload, has_policy>{};
    }
  }
};

template <class FamilyType, class... MoreOptions>
struct SortCall : BasicCall {
  using Family = FamilyType;
  using Options = OptionList<Direction, Policy, KeyBits, IndexBase, AnyInto, AnyWorkspace,
                             AnyProjection, AnyComparator, MoreOptions...>;

  template <class Call, class... Arguments>
  static constexpr Mistake mistake =
      first_of({SortTraits<Call, Arguments...>::Order::mistake,
                SortTraits<Call, Arguments...>::mistake_in_outputs()});

  template <class Call, class... Arguments>
  static auto method(const Arguments&... arguments) {
    using Traits = SortTraits<Call, Arguments...>;
    using Whole = typename Family::template Whole<decltype(Traits::method(arguments...))>;
    using Along = std::conditional_t<Traits::has_any_rank, AlongAxis<Whole>, Whole>;
    using Sliced = std::conditional_t<Traits::moves_slices, WithSlices<Along>, Along>;
    return std::conditional_t<Traits::has_into, MaybeInto<Sliced>, Sliced>{
        Sliced{Along{Whole{Traits::method(arguments...)}}}};
  }
};

}  // namespace ordo::ORDO_DETAIL
