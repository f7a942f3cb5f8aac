// A value of one of several types, as in a std::variant. The planner's three variants would add a
// tenth to the time that a file takes to include Ordo, and their size does not matter.
#pragma once

#include <optional>
#include <ordo/detail/util/isa.hpp>
#include <utility>

namespace ordo::ORDO_DETAIL {

template <class... Types>
struct OneOf : std::optional<Types>... {
  OneOf() = default;

  template <class Type>
  OneOf(Type value) : std::optional<Type>(std::in_place, std::move(value)) {}
};

// The value, or null if it has another type.
template <class Type, class... Types>
const Type* as(const OneOf<Types...>& one) {
  const std::optional<Type>& value = one;
  return value.has_value() ? &*value : nullptr;
}

}  // namespace ordo::ORDO_DETAIL
