// The natural order, which keys have when the caller gives no comparator. Numbers are ordered by
// their codes, and other types by their own operator<. Pairs, arrays and tuples, which may be
// nested, are ordered lexicographically.
#pragma once

#include <ordo/detail/keys/codec.hpp>
#include <ordo/detail/keys/tuple.hpp>

namespace ordo::ORDO_DETAIL {

template <class Key, class = void>
inline constexpr bool has_own_less = false;
template <class Key>
inline constexpr bool has_own_less<
    Key, std::void_t<decltype(static_cast<bool>(std::declval<Key&>() < std::declval<Key&>()))>> =
    true;

// Calls a key's operator< on copies, since it need not be const.
struct OwnLess {
  template <class Key>
  ORDO_FUNCTION bool operator()(const Key& a, const Key& b) const {
    Key first = a;
    Key second = b;
    return static_cast<bool>(first < second);
  }
};

// Describes a key's parts. `bits` is the total width of its numbers, or 0 if a part has no code,
// and `numbers` counts them. A composite key has `count` parts, and get<Index>().
template <class Key>
struct PartsOf {
  static constexpr bool has_order = is_key<Key> || has_own_less<Key>;
  static constexpr size_t bits = is_key<Key> ? 8 * sizeof(Key) : 0;
  static constexpr size_t numbers = 1;
  static constexpr size_t count = 0;
};

template <class... Parts>
inline constexpr size_t bits_of_all = (... && (PartsOf<Parts>::bits > 0))
                                          ? (0 + ... + PartsOf<Parts>::bits)
                                          : 0;

template <class First, class Second>
struct PartsOf<Kokkos::pair<First, Second>> {
  static constexpr bool has_order = PartsOf<First>::has_order && PartsOf<Second>::has_order;
  static constexpr size_t bits = bits_of_all<First, Second>;
  static constexpr size_t numbers = PartsOf<First>::numbers + PartsOf<Second>::numbers;
  static constexpr size_t count = 2;

  template <size_t Index>
  ORDO_FUNCTION static const auto& get(const Kokkos::pair<First, Second>& key) {
    if constexpr (Index == 0) {
      return key.first;
    } else {
      return key.second;
    }
  }
};

template <class Part, size_t Count>
struct PartsOf<Kokkos::Array<Part, Count>> {
  static constexpr bool has_order = Count > 0 && PartsOf<Part>::has_order;
  static constexpr size_t bits = Count * PartsOf<Part>::bits;
  static constexpr size_t numbers = Count * PartsOf<Part>::numbers;
  static constexpr size_t count = Count;

  template <size_t Index>
  ORDO_FUNCTION static const Part& get(const Kokkos::Array<Part, Count>& key) {
    return key[Index];
  }
};

template <class... Parts>
struct PartsOf<Tuple<Parts...>> {
  static constexpr bool has_order = (... && PartsOf<Parts>::has_order);
  static constexpr size_t bits = bits_of_all<Parts...>;
  static constexpr size_t numbers = (0 + ... + PartsOf<Parts>::numbers);
  static constexpr size_t count = sizeof...(Parts);

  template <size_t Index>
  ORDO_FUNCTION static const auto& get(const Tuple<Parts...>& key) {
    return key.template get<Index>();
  }
};

// The key's number of index Wanted, counted through all its parts from Index on.
template <size_t Wanted, size_t Index = 0, class Key>
ORDO_FUNCTION auto number_in(const Key& key) {
  if constexpr (is_key<Key>) {
    return key;
  } else {
    const auto& part = PartsOf<Key>::template get<Index>(key);
    constexpr size_t numbers = PartsOf<std::decay_t<decltype(part)>>::numbers;
    if constexpr (Wanted < numbers) {
      return number_in<Wanted>(part);
    } else {
      return number_in<Wanted - numbers, Index + 1>(key);
    }
  }
}

template <class Number>
ORDO_FUNCTION auto code_of(const Number& number, bool descending) {
  return codec_of<Number, true>(descending).encode(bit_cast<Unsigned<sizeof(Number)>>(number));
}

// Whether a precedes b, comparing their parts from Index on; `if_equal` is the result for a tie.
// The direction applies to each number on its own, so NaNs come last in every part.
template <size_t Index = 0, class Key>
ORDO_FUNCTION bool precedes_naturally(const Key& a, const Key& b, bool descending,
                                      bool if_equal = false) {
  if constexpr (is_key<Key>) {
    const auto first = code_of(a, descending);
    const auto second = code_of(b, descending);
    return first == second ? if_equal : first < second;
  } else if constexpr (PartsOf<Key>::count == 0) {
    if constexpr (std::is_floating_point_v<Key>) {
      if (a != a || b != b) return b != b && (a == a || if_equal);
    }
    const Key& first = descending ? b : a;
    const Key& second = descending ? a : b;
    return if_equal ? !OwnLess{}(second, first) : OwnLess{}(first, second);
  } else {
    using Of = PartsOf<Key>;
    if constexpr (Index + 1 < Of::count)
      if_equal = precedes_naturally<Index + 1>(a, b, descending, if_equal);
    return precedes_naturally(Of::template get<Index>(a), Of::template get<Index>(b), descending,
                              if_equal);
  }
}

// Packs a key of up to 64 bits into one code with the same order, so that the kernels for numbers
// can sort it. The codes of the parts from Index on are appended below `before`.
template <size_t Index = 0, class Key>
ORDO_FUNCTION uint64_t packed_code(const Key& key, bool descending, uint64_t before = 0) {
  if constexpr (is_key<Key>) {
    return before << (8 * sizeof(Key) % 64) | code_of(key, descending);
  } else {
    using Of = PartsOf<Key>;
    uint64_t code = packed_code(Of::template get<Index>(key), descending, before);
    if constexpr (Index + 1 < Of::count) code = packed_code<Index + 1>(key, descending, code);
    return code;
  }
}

}  // namespace ordo::ORDO_DETAIL
