// Finds a call's options, which come in any order. It also works in device code.
#pragma once

#include <ordo/detail/layout/value.hpp>
#include <ordo/detail/layout/zipped.hpp>
#include <ordo/options.hpp>
#include <ordo/workspace.hpp>

namespace ordo::ORDO_DETAIL {

// Most options are their own kind. These are the kinds that have many types.
struct AnyViews;
struct AnyWorkspace;
struct AnyProjection;
struct AnyComparator;
struct AnyCombine;
struct AnyInto;
struct AnyInteger;  // a count, or an end of a range

template <class Argument>
struct KindOf {
  using type = std::conditional_t<is_views<Argument>, AnyViews,
                                  std::conditional_t<is_index<Argument>, AnyInteger, Argument>>;
};
template <class MemorySpace>
struct KindOf<Workspace<MemorySpace>> {
  using type = AnyWorkspace;
};
template <class Projection>
struct KindOf<By<Projection>> {
  using type = AnyProjection;
};
template <class Operation>
struct KindOf<Combine<Operation>> {
  using type = AnyCombine;
};

template <class Keys, class Values>
struct KindOf<Into<Keys, Values>> {
  using type = AnyInto;
};

// The kinds of option that a call takes. An argument of any other kind is taken for a comparator.
template <class... Kinds>
struct OptionList {
  template <class Kind>
  static constexpr bool takes = (std::is_same_v<Kind, AnyViews> || ... ||
                                 std::is_same_v<Kind, Kinds>);

  template <class Argument, class Kind = typename KindOf<Argument>::type>
  using KindHere = std::conditional_t<takes<Kind>, Kind, AnyComparator>;

  template <class Kind, class... Arguments>
  ORDO_FUNCTION static constexpr int count() {
    return (0 + ... + int{std::is_same_v<KindHere<Arguments>, Kind>});
  }

  template <class... Arguments>
  ORDO_FUNCTION static constexpr bool has_repeats() {
    return (... || (count<Kinds, Arguments...>() > 1 && !std::is_same_v<Kinds, AnyInteger>));
  }

  // The first argument of a kind, or else `fallback`.
  template <class Kind, class Fallback>
  ORDO_FUNCTION static const Fallback& get(const Fallback& fallback) {
    return fallback;  // NOLINT(bugprone-return-const-ref-from-parameter): callers copy it at once
  }

  template <class Kind, class Fallback, class First, class... Rest>
  ORDO_FUNCTION static const auto& get([[maybe_unused]] const Fallback& fallback,
                                       [[maybe_unused]] const First& first,
                                       [[maybe_unused]] const Rest&... rest) {
    if constexpr (std::is_same_v<KindHere<First>, Kind>) {
      return first;  // NOLINT(bugprone-return-const-ref-from-parameter): as above
    } else {
      return get<Kind>(fallback, rest...);
    }
  }
};

// The type of what Options::get<Kind> finds.
template <class Options, class Kind, class Fallback, class... Arguments>
using OptionType = std::decay_t<decltype(Options::template get<Kind>(
    std::declval<const Fallback&>(), std::declval<const Arguments&>()...))>;

}  // namespace ordo::ORDO_DETAIL
