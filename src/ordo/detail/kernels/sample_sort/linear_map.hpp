// The first map with which a tile sort tries to distribute its keys over about as many buckets as
// there are keys. A map affects only the speed: the odd-even transposition sort that follows is
// correct for any order, and is fast when the buckets are small.
#pragma once

#include <ordo/detail/backend/instructions.hpp>
#include <ordo/detail/plan/base_case.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

// With more keys than this in a bucket of the linear map, the odd-even sort costs more than
// counting again with the sampled map.
inline constexpr uint32_t crowded = 64;

// How many items a GPU thread counts before it first checks for a crowded bucket. An earlier check
// wastes fewer serialised atomics, but catches fewer crowded tiles.
inline constexpr int probed_items = 4;

// Returns floor(value) give or take one for a value in 0..2^22, and an arbitrary number otherwise.
// Adding 2^23 leaves the integer in the low bits of the float, which avoids a conversion whose
// result could be undefined.
ORDO_FUNCTION uint32_t nearest_index(float value) {
  constexpr float shift = 8388608.0F;
  return bit_cast<uint32_t>(value + shift) - bit_cast<uint32_t>(shift);
}

// The bits of 2^31 times the least normal number. Dividing a count by less could overflow.
template <class Real>
inline constexpr auto least_divisor = 32 * (FloatFormat<Real>::mantissa + 1);

// Whether a number is finite, and at least that.
template <class Real>
ORDO_FUNCTION bool is_safe_divisor(Real number) {
  return bit_cast<typename FloatFormat<Real>::Bits>(number) - least_divisor<Real> <
         FloatFormat<Real>::infinity - least_divisor<Real>;
}

// Interpolates linearly between the tile's least and greatest key. This costs a few instructions,
// and suits smooth distributions, including the narrow slice of one that a bucket of a long row
// holds. A greater key never gets a lower bucket.
template <class Team, class Codec>
class LinearMap {
  using Code = typename Codec::Code;
  using Real = typename Codec::Real;
  using Format = FloatFormat<Real>;

 public:
  // Codes beyond the range, as of padding, get the last bucket.
  ORDO_FUNCTION LinearMap(Range<Code> range, int buckets)
      : origin_(range.low), scale_(scale_for(range, buckets)), last_(buckets - 1) {}

  // False if the keys are all equal, or their range is not finite.
  ORDO_FUNCTION bool is_usable() const {
    return bit_cast<typename Format::Bits>(scale_) - 1 < Format::infinity - 1;
  }

  ORDO_FUNCTION uint32_t operator()(Code code) const {
    return smaller(nearest_index(static_cast<float>(Codec::offset(code, origin_) * scale_)), last_);
  }

 private:
  // Returns the buckets per unit of key. A GPU has no floating-point traps, so it just divides, and
  // is_usable() spots a bad range in the result. The host must raise no floating-point exception.
  // It tests bits instead, and keeps the operands harmless even when the result is discarded,
  // because a compiler may divide before it branches.
  ORDO_FUNCTION static Real scale_for(Range<Code> range, int buckets) {
    const auto steps = static_cast<Real>(buckets - 1);
    if constexpr (is_host<Team>) {
      using Bits = typename Format::Bits;
      constexpr Bits least_span = least_divisor<Real>;
      constexpr Code harmless = top_bit<Code>;
      const Code kept =
          Codec::is_moderate(range.low) && Codec::is_moderate(range.high) ? all_ones<Code> : 0;
      const auto span = bit_cast<Bits>(Codec::offset((range.high & kept) | (harmless & ~kept),
                                                     (range.low & kept) | (harmless & ~kept))) &
                        ~Format::sign;
      const Real scale = steps / bit_cast<Real>(larger(span, least_span));
      return span < least_span ? 0 : scale;
    } else {
      return steps / Codec::offset(range.high, range.low);
    }
  }

  Code origin_;
  Real scale_;
  uint32_t last_;
};

// Whether a row's floats are better spread by their codes, and so by their logarithms, as
// probabilities are. That is taken to be so if the ratio of the extremes is well above the number
// of keys, but not so great as to suggest a zero or both signs.
template <class Codec>
ORDO_FUNCTION bool spans_many_scales([[maybe_unused]] Range<typename Codec::Code> range,
                                     [[maybe_unused]] int keys) {
  if constexpr (Codec::has_digits) {
    return false;
  } else {
    const auto doublings = static_cast<int>((range.high - range.low) /
                                            (FloatFormat<typename Codec::Real>::mantissa + 1));
    return doublings > highest_bit(keys) + 2 && doublings < 64;
  }
}

}  // namespace ordo::ORDO_DETAIL
