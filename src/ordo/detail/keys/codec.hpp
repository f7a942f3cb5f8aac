// A codec maps a key's bits to an unsigned integer, its code, such that ascending codes give the
// requested order. Kernels for numeric keys compare only codes, so they need not know the key's
// type or the direction. Every codec is constructed from (is_signed, descending), and has:
//
//   Bits, Code      the key as it is stored, and its code of 32 or 64 bits
//   encode, decode  decode(encode(bits)) == bits, unless is_ambiguous(code)
//   is_ambiguous    whether several bit patterns share this code, as zeros or NaNs may
//   is_exact        true if no code is ambiguous
//   has_digits      whether keys of n bits differ only in the low n bits of their codes, as an
//                   LSD radix sort needs
//   Real, offset    offset(code, origin) is a distance that never falls as the code grows; it is
//                   used to interpolate a key's bucket
//   is_moderate     whether offset() between such codes is safe from floating-point exceptions
#pragma once

#include <ordo/detail/backend/half.hpp>
#include <ordo/detail/backend/instructions.hpp>
#include <ordo/detail/util/arithmetic.hpp>
#include <type_traits>

namespace ordo::ORDO_DETAIL {

template <size_t Bytes>
using Unsigned = std::conditional_t<
    Bytes == 1, uint8_t,
    std::conditional_t<Bytes == 2, uint16_t, std::conditional_t<Bytes == 4, uint32_t, uint64_t>>>;

// Flips the sign bit of a signed integer, and every bit for descending order. The mask is run-time
// data, so all integers of one width share their kernels.
template <class Word>
class IntegerCodec {
 public:
  using Bits = Word;
  using Code = std::conditional_t<sizeof(Bits) == 8, uint64_t, uint32_t>;
  using Real = float;
  static constexpr bool has_digits = true;
  static constexpr bool is_exact = true;

  ORDO_FUNCTION IntegerCodec(bool is_signed, bool descending)
      : flip_(Code{is_signed ? top_bit<Bits> : Bits{0}} ^
              Code{descending ? all_ones<Bits> : Bits{0}}) {}

  ORDO_FUNCTION Code encode(Bits bits) const { return bits ^ flip_; }
  ORDO_FUNCTION Bits decode(Code code) const { return static_cast<Bits>(code ^ flip_); }
  ORDO_FUNCTION static bool is_ambiguous(Code /*code*/) { return false; }

  ORDO_FUNCTION static bool is_moderate(Code /*code*/) { return true; }
  ORDO_FUNCTION static Real offset(Code code, Code origin) {
    return static_cast<Real>(code - origin);
  }

 private:
  Code flip_;
};

// Floats are handled as bits throughout, so that fast-math flags cannot change a result.
template <class Float>
struct FloatFormat {
  using Bits = Unsigned<sizeof(Float)>;
  static constexpr Bits sign = top_bit<Bits>;
  static constexpr Bits mantissa = (Bits{1} << (sizeof(Float) == 4 ? 23 : 52)) - 1;
  static constexpr Bits infinity = ~sign & ~mantissa;

  // Flips bits so that unsigned order is the order of the numbers, with -0 just below +0.
  ORDO_FUNCTION static Bits to_ordered(Bits bits) { return bits ^ (sign_fill(bits) | sign); }
  ORDO_FUNCTION static Bits from_ordered(Bits word) { return word ^ (~sign_fill(word) | sign); }

  // Subtracts two numbers that are given as to_ordered() returns them.
  ORDO_FUNCTION static Float difference(Bits ordered, Bits origin) {
    // The negated number takes one instruction less to recover.
    const auto negated = [](Bits word) {
      return bit_cast<Float>(word ^ (~sign_fill(word) & ~sign));
    };
    return negated(origin) - negated(ordered);
  }

  // Whether the magnitude is at most half of the greatest finite number, so that the difference of
  // two such numbers cannot overflow.
  ORDO_FUNCTION static bool is_moderate(Bits ordered) {
    return (from_ordered(ordered) & ~sign) < infinity - (mantissa + 1);
  }

  // All ones if the sign bit is set, else 0.
  ORDO_FUNCTION static Bits sign_fill(Bits bits) {
    return Bits{0} - (bits >> (8 * sizeof(Bits) - 1));
  }
};

// For float and double in sorts that carry positions. Keys that count as equal must share a code
// for the sort to be stable, so -0 and +0 have one code, and all NaNs have the greatest. The bits
// of those keys are later fetched from the input by position.
template <class Float>
class StableFloatCodec {
  using Format = FloatFormat<Float>;

 public:
  using Bits = typename Format::Bits;
  using Code = Bits;
  using Real = Float;
  static constexpr bool has_digits = false;
  static constexpr bool is_exact = false;

  ORDO_FUNCTION StableFloatCodec(bool /*is_signed*/, bool descending)
      : flip_(descending ? Format::sign : 0) {}

  ORDO_FUNCTION Code encode(Bits bits) const {
    return Format::to_ordered(canonical_float(bits, flip_, Format::infinity));
  }

  ORDO_FUNCTION Bits decode(Code code) const { return Format::from_ordered(code) ^ flip_; }
  ORDO_FUNCTION static bool is_ambiguous(Code code) { return code == zero || code == nan; }
  ORDO_FUNCTION static bool is_moderate(Code code) { return Format::is_moderate(code); }
  ORDO_FUNCTION static Real offset(Code code, Code origin) {
    return Format::difference(code, origin);
  }

 private:
  static constexpr Code zero = Format::sign;
  static constexpr Code nan = all_ones<Code>;

  Bits flip_;
};

// For float and double without a payload, where there is no position by which to fetch a key, so
// every bit pattern has its own code. Numbers come first, with -0 counted as less than +0. NaNs
// follow, in the same order in both directions.
template <class Float>
class ExactFloatCodec {
  using Format = FloatFormat<Float>;

 public:
  using Bits = typename Format::Bits;
  using Code = Bits;
  using Real = Float;
  static constexpr bool has_digits = false;
  static constexpr bool is_exact = true;

  ORDO_FUNCTION ExactFloatCodec(bool /*is_signed*/, bool descending)
      : mirrored_(descending ? numbers : 0) {}

  // The usual flip puts negative NaNs first; subtracting their count wraps them round to the end.
  ORDO_FUNCTION Code encode(Bits bits) const {
    return mirror(Format::to_ordered(bits) - Format::mantissa);
  }

  ORDO_FUNCTION Bits decode(Code code) const {
    return Format::from_ordered(mirror(code) + Format::mantissa);
  }
  ORDO_FUNCTION static bool is_ambiguous(Code /*code*/) { return false; }

  ORDO_FUNCTION static bool is_moderate(Code code) {
    return Format::is_moderate(code + Format::mantissa);
  }
  ORDO_FUNCTION static Real offset(Code code, Code origin) {
    return Format::difference(code + Format::mantissa, origin + Format::mantissa);
  }

 private:
  // How many bit patterns are not NaNs. They get the lowest codes.
  static constexpr Code numbers = 2 * (Format::infinity + 1);

  ORDO_FUNCTION Code mirror(Code code) const {
    return code < mirrored_ ? numbers - 1 - code : code;
  }

  Code mirrored_;  // codes below this are reversed
};

// For 16-bit floats whose infinity has the bits Infinity. It orders as ExactFloatCodec does if
// IsExact, and otherwise as StableFloatCodec does.
template <uint32_t Infinity, bool IsExact>
class HalfCodec {
 public:
  using Bits = uint16_t;
  using Code = uint32_t;
  using Real = float;
  static constexpr bool has_digits = true;
  static constexpr bool is_exact = IsExact;

  ORDO_FUNCTION HalfCodec(bool /*is_signed*/, bool descending) : flip_(descending ? sign : 0) {}

  ORDO_FUNCTION Code encode(Bits bits) const {
    const Code magnitude = bits & ~sign;
    if (!IsExact && magnitude == 0) return zero;
    if (!IsExact && magnitude > Infinity) return last;
    // As in ExactFloatCodec, flip the bits, and then wrap the negative NaNs round to the end.
    const Code word = negated(bits);
    return ((word ^ (word >= sign ? last : sign)) - mantissa) & last;
  }

  ORDO_FUNCTION Bits decode(Code code) const {
    const Code word = (code + mantissa) & last;
    return static_cast<Bits>(negated(word ^ (word >= sign ? sign : last)));
  }

  ORDO_FUNCTION static bool is_ambiguous(Code code) {
    return !IsExact && (code == zero || code == last);
  }
  ORDO_FUNCTION static bool is_moderate(Code /*code*/) { return true; }
  ORDO_FUNCTION static Real offset(Code code, Code origin) {
    return static_cast<Real>(code - origin);
  }

 private:
  static constexpr Code sign = 0x8000;
  static constexpr Code last = 0xffff;
  static constexpr Code mantissa = sign - 1 - Infinity;
  static constexpr Code zero = sign - mantissa;

  // Numbers change sign if the order is descending. NaNs keep theirs.
  ORDO_FUNCTION Code negated(Code bits) const {
    return (bits & ~sign) > Infinity ? bits : bits ^ flip_;
  }

  Code flip_;
};

// The underlying type of an enum, and any other type itself.
template <class Key>
using IntegerOf = typename std::conditional_t<std::is_enum_v<Key>, std::underlying_type<Key>,
                                              std::remove_cv<Key>>::type;

template <class Key>
inline constexpr bool is_signed_key = std::is_signed_v<IntegerOf<Key>>;

template <class Key>
inline constexpr bool is_integer_key = std::is_integral_v<IntegerOf<Key>> && sizeof(Key) <= 8;

// Whether Key has a codec.
template <class Key>
inline constexpr bool is_key = is_integer_key<Key> || std::is_same_v<Key, float> ||
                               std::is_same_v<Key, double> || half_infinity<Key> != 0;

// The bits of infinity, for a float that has a codec, and else 0.
template <class Key>
inline constexpr uint64_t infinity_of = half_infinity<Key>;
template <>
inline constexpr uint64_t infinity_of<float> = FloatFormat<float>::infinity;
template <>
inline constexpr uint64_t infinity_of<double> = FloatFormat<double>::infinity;

template <class Key, bool CarriesPositions>
using CodecOf = std::conditional_t<
    std::is_floating_point_v<Key>,
    std::conditional_t<CarriesPositions, StableFloatCodec<Key>, ExactFloatCodec<Key>>,
    std::conditional_t<half_infinity<Key> != 0, HalfCodec<half_infinity<Key>, !CarriesPositions>,
                       IntegerCodec<Unsigned<sizeof(Key)>>>>;

template <class Key, bool CarriesPositions>
ORDO_FUNCTION CodecOf<Key, CarriesPositions> codec_of(bool descending) {
  return {is_signed_key<Key>, descending};
}

}  // namespace ordo::ORDO_DETAIL
