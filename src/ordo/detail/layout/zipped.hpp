// Zip is a tuple of Views that are passed as one argument. The traits and loops here treat a single
// View as a zip of one, so that other code need not tell them apart.
#pragma once

#include <ordo/detail/util/compiler.hpp>
#include <tuple>

namespace ordo::ORDO_DETAIL {

template <class... Views>
struct Zip {
  static_assert((... && Kokkos::is_view<Views>::value), "ordo: zip takes Kokkos::Views");

  std::tuple<Views...> views;
};

// What ordo::into gives. Without values, they are a zip of none.
template <class Keys, class Values = Zip<>>
struct Into {
  using OutKeys = Keys;
  using OutValues = Values;

  Keys keys;
  Values values;
};

template <class T>
inline constexpr bool is_zip = false;
template <class... Views>
inline constexpr bool is_zip<Zip<Views...>> = true;

template <class T>
inline constexpr bool is_views = Kokkos::is_view<T>::value || is_zip<T>;

template <class T>
inline constexpr size_t view_count = 1;
template <class... Views>
inline constexpr size_t view_count<Zip<Views...>> = sizeof...(Views);

template <class T>
struct FirstView {
  using type = T;
};
template <class First, class... Rest>
struct FirstView<Zip<First, Rest...>> {
  using type = First;
};

template <class View, class F>
void for_each_view(const View& view, const F& f) {
  f(view);
}

template <class... Views, class F>
void for_each_view(const Zip<Views...>& zip, [[maybe_unused]] const F& f) {
  if constexpr (sizeof...(Views) > 0)
    std::apply([&](const auto&... view) { (f(view), ...); }, zip.views);
}

}  // namespace ordo::ORDO_DETAIL
