// Wraps the Views and options of a sort across ranks. From them it builds the local sort that each
// rank runs, the type-erased columns that are exchanged, and the new Views of a balanced sort.
#pragma once

#include <ordo/detail/api/rows.hpp>
#include <ordo/detail/mpi/columns.hpp>
#include <ordo/detail/mpi/options.hpp>

namespace ordo::ORDO_DETAIL {

// An option for tests. It stages messages in host buffers even on a host back end, so that this
// path can be tested without a GPU.
struct AlwaysStage {};

using MpiOptions = OptionList<Direction, Policy, KeyBits, AnyWorkspace, AnyProjection,
                              AnyComparator, mpi::Transport, mpi::Report*, AlwaysStage>;

// A sort on one rank that accepts, and ignores, the options that concern MPI.
template <class Sort>
struct LocalCall : Sort {
  using Options = MpiOptions;

  template <class Call, class... Arguments>
  static constexpr Mistake mistake = first_of({unless(!SortTraits<Call, Arguments...>::moves_slices,
                                                      Mistake::not_an_array),
                                               Sort::template mistake<Call, Arguments...>});
};

// One rank's keys and values. For keys alone, ValueViews is Zip<>.
template <class KeyViews, class ValueViews>
struct Items {
  static constexpr bool has_values = view_count<ValueViews> > 0;

  KeyViews keys;
  ValueViews values;

  int64_t count() const { return row_length(arrays().front()); }

  // Describes each View as a read-only Array, keys first.
  ArrayList arrays() const {
    ArrayList all;
    const auto add = [&](const char* name, const auto& views) {
      const Parameter input{name, Role::other, Access::read, Accepts::zip};
      for_each_view(views, [&](const auto& view) { all.push_back(array_of(view, input)); });
    };
    add("keys", keys);
    add("values", values);
    return all;
  }

  ColumnList columns() const {
    ColumnList all;
    for (const Array& array : arrays()) all.push_back({rows_of(array), array.word_bytes});
    return all;
  }

  // The Request that sorts them on this rank.
  template <class Space, class... Options>
  auto local_sort(const Options&... options) const {
    if constexpr (has_values) {
      return describe<Space>(LocalCall<SortByKey<1>>{}, keys, values, options...);
    } else {
      return describe<Space>(LocalCall<SortKeys<1>>{}, keys, options...);
    }
  }
};

// Allocates uninitialised Views with the same item types and labels, and `count` items each. A
// negative count keeps each View's extent, so that the local sort still refuses extents that
// differ.
template <class View>
auto views_like(const View& view, int64_t count) {
  return Kokkos::View<typename View::non_const_value_type*, typename View::device_type>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing,
                         view.label().empty() ? "ordo::mpi::balanced" : view.label()),
      count < 0 ? view.extent(0) : static_cast<size_t>(count));
}

template <class... Views>
auto views_like(const Zip<Views...>& zip, [[maybe_unused]] int64_t count) {
  return std::apply(
      [&](const auto&... views) {
        return Zip<decltype(views_like(views, count))...>{{views_like(views, count)...}};
      },
      zip.views);
}

// A hash of the item types that ranks can compare. It covers each type's size, and whether it is
// floating-point, signed or neither.
template <class Views>
uint64_t digest_of_types(const Views& views) {
  uint64_t digest = 0;
  for_each_view(views, [&](const auto& view) {
    using Item = typename std::decay_t<decltype(view)>::non_const_value_type;
    const uint64_t kind = std::is_floating_point_v<Item> ? 1 : std::is_signed_v<Item> ? 2 : 3;
    digest = digest * 0x100000001b3U + 4 * sizeof(Item) + kind;
  });
  return digest;
}

}  // namespace ordo::ORDO_DETAIL
