// Compiles signatures for a backend, and adds them to its handlers. Integers of one width share
// their kernels, as do all index types and all values of one alignment, so each file here has the
// signatures of one kind of key.
#pragma once

#include "support/space_backend.hpp"

namespace ordo::test {

template <class Word, int Words>
struct Record {
  Word words[Words];
};

template <class T>
constexpr Type type_of(const T* /*tag*/) {
  const Kind kind = std::is_same_v<T, bool>       ? Kind::boolean
                    : std::is_floating_point_v<T> ? Kind::floating
                    : std::is_signed_v<T>         ? Kind::signed_integer
                    : std::is_unsigned_v<T>       ? Kind::unsigned_integer
                                                  : Kind::record;
  return {kind, sizeof(T), alignof(T)};
}

template <class Real>
constexpr Type type_of(const Kokkos::complex<Real>* /*tag*/) {
  return {Kind::complex, sizeof(Kokkos::complex<Real>), alignof(Kokkos::complex<Real>)};
}

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return type_of(static_cast<T*>(nullptr));
  }
}

struct Less {
  template <class Key>
  KOKKOS_FUNCTION bool operator()(Key a, Key b) const {
    return a < b;
  }
};

struct AsDouble {
  KOKKOS_FUNCTION double operator()(int32_t key) const { return key; }
};

// Arrays and scatters share the kernels of rows. Segments have their own, whatever Offset is.
template <class Target, Form Family = Form::rows, class Offset = void>
class Instances {
 public:
  template <class... Keys>
  static void sort() {
    (add<Operation::sort, Keys, void>(), ...);
  }

  template <class Key, class... Values>
  static void by_key() {
    (add<Operation::by_key, Key, Values>(), ...);
  }

  template <class Key, class... Indices>
  static void indexed() {
    (add<Operation::argsort, Key, Indices>(), ...);
    (add<Operation::with_indices, Key, Indices>(), ...);
  }

  template <class Key, class Index>
  static void with_indices() {
    add<Operation::with_indices, Key, Index>();
  }

 private:
  static constexpr bool is_on_rows = Family == Form::rows || Family >= Form::top;

  template <Operation Which, class Key>
  static constexpr bool has_into = can_go_into(Which, Family, std::is_floating_point_v<Key>,
                                               sizeof(Key));

  template <Operation Which, class Key, class Carried>
  static void add() {
    const Signature signature{Which, type_of<Key>(), type_of<Carried>(), Family, type_of<Offset>()};
    Target::handlers()[signature] = &handle<Which, Key, Carried>;
  }

  template <class Item>
  static auto view_of(const Array& array) {
    using Place = Kokkos::Device<typename Target::execution_space, typename Target::memory_space>;
    auto* const data = reinterpret_cast<Item*>(array.data);
    if constexpr (is_on_rows) {
      return Kokkos::View<Item**, Kokkos::LayoutStride, Place, Kokkos::MemoryUnmanaged>(
          data,
          Kokkos::LayoutStride(array.rows, array.row_stride, array.length, array.column_stride));
    } else {
      return Kokkos::View<Item*, Kokkos::LayoutStride, Place, Kokkos::MemoryUnmanaged>(
          data, Kokkos::LayoutStride(array.length, array.column_stride));
    }
  }

  template <Operation Which>
  static constexpr auto public_call() {
    constexpr auto at = static_cast<size_t>(Which);
    if constexpr (is_on_rows) {
      return std::get<at>(
          std::make_tuple(sort_rows, sort_rows_by_key, argsort_rows, sort_rows_with_indices));
    } else if constexpr (Family == Form::array) {
      return std::get<at>(std::make_tuple(ordo::sort, sort_by_key, argsort, sort_with_indices));
    } else {
      return std::get<at>(std::make_tuple(sort_segments, sort_segments_by_key, argsort_segments,
                                          sort_segments_with_indices));
    }
  }

  template <class Function, class... Arguments>
  static Plan with_options(Backend& backend, const Call& call, bool only_plans,
                           const Function& function, const Arguments&... arguments) {
    auto& target = static_cast<Target&>(backend);
    if (!call.workspace)
      return target.apply(call, only_plans, function, arguments..., call.index_base, call.policy);
    return target.apply(call, only_plans, function, arguments..., call.index_base, call.policy,
                        Target::typed(call.workspace));
  }

  template <Operation Which, class Key, class... Views>
  static Plan with_views(Backend& backend, const Call& call, bool only_plans,
                         const Views&... views) {
    const auto function = public_call<Which>();
    if constexpr (Family <= Form::array && std::is_integral_v<Key>) {
      if (call.key_bits) {
        return with_options(backend, call, only_plans, function, views..., *call.key_bits,
                            call.direction);
      }
    }
    if constexpr (Family == Form::segments) {
      return with_options(backend, call, only_plans, function, view_of<const Offset>(call.offsets),
                          views..., call.direction);
    } else if constexpr (Family == Form::compared) {
      return with_options(backend, call, only_plans, function, views..., Less{}, call.direction);
    } else if constexpr (Family == Form::projected) {
      return with_options(backend, call, only_plans, function, views..., by(AsDouble{}),
                          call.direction);
    } else {
      return with_options(backend, call, only_plans, function, views..., call.direction);
    }
  }

  template <Operation Which, class Key, class Carried>
  static Plan handle(Backend& backend, const Call& call, bool only_plans) {
    if constexpr (Family == Form::scatter) {
      return with_options(backend, call, only_plans, scatter, view_of<const Key>(call.keys),
                          view_of<const Carried>(call.carried), view_of<Carried>(call.out));
    } else if constexpr (Family == Form::top) {
      return with_options(backend, call, only_plans, top_k_rows, view_of<const Key>(call.keys),
                          view_of<Key>(call.out), view_of<Carried>(call.carried), call.direction);
    } else if constexpr (Which == Operation::sort) {
      if constexpr (has_into<Which, Key>) {
        if (call.goes_into)
          return with_views<Which, Key>(backend, call, only_plans, view_of<const Key>(call.keys),
                                        into(view_of<Key>(call.out)));
      }
      return with_views<Which, Key>(backend, call, only_plans, view_of<Key>(call.keys));
    } else {
      if constexpr (has_into<Which, Key>) {
        if (call.goes_into) {
          return with_views<Which, Key>(
              backend, call, only_plans, view_of<const Key>(call.keys),
              view_of<const Carried>(call.carried),
              into(view_of<Key>(call.out), view_of<Carried>(call.out_values)));
        }
      }
      using Item = std::conditional_t<Which == Operation::argsort, const Key, Key>;
      return with_views<Which, Key>(backend, call, only_plans, view_of<Item>(call.keys),
                                    view_of<Carried>(call.carried));
    }
  }
};

using OnDefault = Instances<DefaultBackend>;
using ArraysOnDefault = Instances<DefaultBackend, Form::array>;
template <class Offset>
using SegmentsOnDefault = Instances<DefaultBackend, Form::segments, Offset>;

// Calls a function before main.
struct AtStart {
  explicit AtStart(void (*function)()) { function(); }
};

}  // namespace ordo::test
