// What the calls that follow a sort share: their options, and the Ordering of their keys.
#pragma once

#include <ordo/detail/api/call.hpp>
#include <ordo/detail/engine/sorted.hpp>

namespace ordo::ORDO_DETAIL {

template <class... MoreOptions>
struct SortedCall : BasicCall {
  using Options =
      OptionList<Direction, IndexBase, AnyWorkspace, AnyProjection, AnyComparator, MoreOptions...>;

  template <class Call, class... Arguments>
  using Order = OrderTraits<Options, typename ReaderFor<Nth<Call::keys_at, Arguments...>>::type,
                            Arguments...>;

  template <class Call, class... Arguments>
  static auto ordering([[maybe_unused]] const Arguments&... arguments) {
    using Traits = Order<Call, Arguments...>;
    if constexpr (Traits::has_plain_keys) {
      return NumberOrdering<CodecOf<typename Traits::Key, true>>{};
    } else {
      return Traits::ordering(arguments...);
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
