// A payload says what a sort must move besides the keys: nothing, indices, or values. For the last
// two, kernels carry each key's position in its row, which also breaks ties. Most kernels fetch the
// values by that position only at the end, so the size of a value does not affect their tiles.
#pragma once

#include <ordo/detail/keys/codec.hpp>

namespace ordo::ORDO_DETAIL {

struct NoPayload {
  static constexpr bool has_positions = false;
  static constexpr bool has_values = false;
};

struct Positions {
  static constexpr bool has_positions = true;
  static constexpr bool has_values = false;
};

// Values of any type are moved as one or more words, so types of equal alignment share kernels.
template <class ValueWord>
struct Values {
  using Word = ValueWord;
  static constexpr bool has_positions = true;
  static constexpr bool has_values = true;
};

template <class Payload>
inline constexpr size_t value_word_bytes = 0;
template <class Word>
inline constexpr size_t value_word_bytes<Values<Word>> = sizeof(Word);

// Whether a GPU may sort such keys by the digits of their codes. Floats gain only where a key and
// its payload make one 64-bit word.
template <class Codec, class Payload>
inline constexpr bool may_use_digits = Codec::has_digits ||
                                       (sizeof(typename Codec::Bits) == 4 &&
                                        Payload::has_positions && value_word_bytes<Payload> <= 4);

// The low bits of a code that such a sort must cover, for keys of `bits` bits by their type and
// `declared` by a KeyBits option. It is 64 if there is no such sort.
template <class Codec, class Payload>
constexpr int digit_bits(int bits, int declared) {
  return Codec::has_digits ? smaller(bits, declared) : may_use_digits<Codec, Payload> ? 32 : 64;
}

// How the precompiled library names a payload: 0 for none, -1 for positions, and else the bytes of
// the words that values move in. PayloadOf is the inverse.
template <class Payload>
inline constexpr int payload_number = Payload::has_values
                                          ? static_cast<int>(value_word_bytes<Payload>)
                                          : -int{Payload::has_positions};

template <int Number>
using PayloadOf = std::conditional_t<
    Number == 0, NoPayload,
    std::conditional_t<Number == -1, Positions, Values<Unsigned<Number == 4 ? 4 : 8>>>>;

// For the steps of a sort that leave the values where they are.
template <class Payload>
using WithoutValues = std::conditional_t<Payload::has_values, Positions, Payload>;

template <class Value>
using ValuesOf = Values<Unsigned<(alignof(Value) < 8 ? alignof(Value) : 8)>>;

inline size_t position_bytes(int64_t length) { return length <= int64_t{1} << 32 ? 4 : 8; }

// The sizes in bytes that follow from a codec and a payload, so that planning needs no templates.
struct ItemSizes {
  size_t key = 0;
  bool has_positions = false;
  size_t value = 0;
  bool restores_keys = false;  // keys are written, and some cannot be decoded from their codes

  ORDO_FUNCTION constexpr size_t code() const { return key == 8 ? 8 : 4; }
  ORDO_FUNCTION constexpr size_t entry() const { return code() + (has_positions ? 4 : 0); }
};

}  // namespace ordo::ORDO_DETAIL
