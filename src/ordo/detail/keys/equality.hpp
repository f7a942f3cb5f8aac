// Tells where runs start. Two keys are equal if neither precedes the other.
#pragma once

#include <ordo/detail/keys/number_ordering.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

// An Equality has keys(), which is their KeyReader, and differ(a, b).
template <class Ordering>
struct OrderedEquality {
  static constexpr bool may_throw = Ordering::has_projection || !Ordering::has_codes;

  Ordering ordering;

  ORDO_FUNCTION const auto& keys() const { return ordering.key_at; }

  ORDO_FUNCTION bool differ(const typename Ordering::Key& a,
                            const typename Ordering::Key& b) const {
    const auto first = ordering.project(a);
    const auto second = ordering.project(b);
    return ordering.precedes(first, second) || ordering.precedes(second, first);
  }
};

// Serves all numbers of one width. For integers, `magnitude` and `infinity` have all bits set.
template <class Word>
struct NumberEquality {
  static constexpr bool may_throw = false;

  KeyReader<false, Word> reader;
  Word magnitude;
  Word infinity;

  ORDO_FUNCTION const auto& keys() const { return reader; }

  ORDO_FUNCTION bool compares_bits() const { return magnitude == all_ones<Word>; }

  // Zeros are equal, and so are NaNs.
  ORDO_FUNCTION bool differ(Word a, Word b) const {
    const Word first = a & magnitude;
    const Word second = b & magnitude;
    return static_cast<bool>((a != b) & ((first | second) != 0) &
                             ((first <= infinity) | (second <= infinity)));
  }
};

template <class Equality>
inline constexpr bool compares_numbers = false;
template <class Word>
inline constexpr bool compares_numbers<NumberEquality<Word>> = true;

// `infinity` has the bits of the keys' infinity if they are plain floats, and is else 0.
template <class Ordering>
auto equality_of(const Ordering& ordering, [[maybe_unused]] uint64_t infinity) {
  if constexpr (orders_numbers<Ordering>) {
    using Word = typename Ordering::Key;
    if (infinity == 0) return NumberEquality<Word>{ordering.key_at, all_ones<Word>, all_ones<Word>};
    return NumberEquality<Word>{ordering.key_at, all_ones<Word> / 2, static_cast<Word>(infinity)};
  } else {
    return OrderedEquality<Ordering>{ordering};
  }
}

}  // namespace ordo::ORDO_DETAIL
