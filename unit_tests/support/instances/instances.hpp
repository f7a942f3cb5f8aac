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

template <class Target>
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

 private:
  template <Operation Which, class Key, class Carried>
  static void add() {
    Signature signature{Which, type_of(static_cast<Key*>(nullptr))};
    if constexpr (Which != Operation::sort) {
      signature.carried = type_of(static_cast<Carried*>(nullptr));
    }
    Target::handlers()[signature] = &handle<Which, Key, Carried>;
  }

  template <class Item>
  static auto view_of(const Array& array) {
    using Place = Kokkos::Device<typename Target::execution_space, typename Target::memory_space>;
    return Kokkos::View<Item**, Kokkos::LayoutStride, Place, Kokkos::MemoryUnmanaged>(
        reinterpret_cast<Item*>(array.data),
        Kokkos::LayoutStride(array.rows, array.row_stride, array.length, array.column_stride));
  }

  template <class Function, class... Views>
  static Plan with_options(Backend& backend, const Call& call, bool only_plans,
                           const Function& function, const Views&... views) {
    auto& target = static_cast<Target&>(backend);
    if (!call.workspace) {
      return target.apply(call, only_plans, function, views..., call.direction, call.policy);
    }
    return target.apply(call, only_plans, function, views..., call.policy,
                        Target::typed(call.workspace), call.direction);
  }

  template <Operation Which, class Key, class Carried>
  static Plan handle(Backend& backend, const Call& call, bool only_plans) {
    if constexpr (Which == Operation::sort) {
      return with_options(backend, call, only_plans, sort_rows, view_of<Key>(call.keys));
    } else if constexpr (Which == Operation::by_key) {
      return with_options(backend, call, only_plans, sort_rows_by_key, view_of<Key>(call.keys),
                          view_of<Carried>(call.carried));
    } else if constexpr (Which == Operation::argsort) {
      return with_options(backend, call, only_plans, argsort_rows, view_of<const Key>(call.keys),
                          view_of<Carried>(call.carried));
    } else {
      return with_options(backend, call, only_plans, sort_rows_with_indices,
                          view_of<Key>(call.keys), view_of<Carried>(call.carried));
    }
  }
};

using OnDefault = Instances<DefaultBackend>;

// Calls a function before main.
struct AtStart {
  explicit AtStart(void (*function)()) { function(); }
};

}  // namespace ordo::test
