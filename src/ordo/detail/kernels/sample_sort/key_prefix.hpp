// Shortens the 64-bit codes of a row to 32 bits, so that a greater code never gets a lesser prefix.
// A prefix is the key's distance from the least of the row, in up to 2^32 steps to the greatest.
// Doubles are measured as numbers, unless they span many scales, and all else as codes.
#pragma once

#include <cmath>
#include <ordo/detail/kernels/sample_sort/linear_map.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec>
class KeyPrefix {
 public:
  // The row has `length` keys. Padding gets the greatest prefix.
  ORDO_FUNCTION KeyPrefix(Range<uint64_t> range, int length) : low_(range.low) {
    if (!Codec::has_digits && !spans_many_scales<Codec>(range, length)) {
      *this = by_distance(range, 0);
    } else {
      dropped_ = larger(bit_length(range.high - range.low) - 32, 0);
      last_ = static_cast<uint32_t>((range.high - range.low) >> dropped_);
    }
  }

  // Leaves the last `spare` prefixes unused.
  ORDO_FUNCTION static KeyPrefix by_distance(Range<uint64_t> range, uint32_t spare) {
    KeyPrefix prefix;
    prefix.low_ = range.low;
    prefix.last_ = all_ones<uint32_t> - spare;
    prefix.scale_ = (prefix.last_ - 1) / Codec::offset(range.high, range.low);
    return prefix;
  }

  // With the spare ones. It is 0 if the prefixes are of no use: the range is one key, or not
  // finite.
  ORDO_FUNCTION uint32_t greatest() const {
    if (!measures_numbers()) return last_;
    using Format = FloatFormat<typename Codec::Real>;
    const bool is_usable = bit_cast<typename Format::Bits>(scale_) - 1 < Format::infinity - 1;
    return is_usable ? all_ones<uint32_t> : 0;
  }

  ORDO_FUNCTION bool drops_nothing() const { return dropped_ == 0; }

  ORDO_FUNCTION uint32_t operator()(uint64_t code) const {
    return measures_numbers() ? of_number(code) : of_code(code);
  }

  ORDO_FUNCTION void of_each(const uint64_t (&codes)[lane_items],
                             uint32_t (&prefixes)[lane_items]) const {
    if (measures_numbers()) {
      ORDO_UNROLL
      for (int j = 0; j < lane_items; ++j) prefixes[j] = of_number(codes[j]);
    } else {
      ORDO_UNROLL
      for (int j = 0; j < lane_items; ++j) prefixes[j] = of_code(codes[j]);
    }
  }

 private:
  KeyPrefix() = default;

  ORDO_FUNCTION bool measures_numbers() const { return !Codec::has_digits && dropped_ < 0; }

  ORDO_FUNCTION uint32_t of_code(uint64_t code) const {
    return static_cast<uint32_t>(smaller<uint64_t>((code - low_) >> dropped_, last_));
  }

  ORDO_FUNCTION uint32_t of_number([[maybe_unused]] uint64_t code) const {
    if constexpr (Codec::has_digits) {
      return 0;
    } else {
      // Adding 2^52 leaves a number's integer in its low bits.
      const double shifted = fma(Codec::offset(code, low_), scale_, 0x1p52);
      // Only the code of NaNs and padding starts with this word.
      const bool is_last = code >> 32 == all_ones<uint32_t>;
      return is_last ? last_ : static_cast<uint32_t>(bit_cast<uint64_t>(shifted));
    }
  }

  uint64_t low_ = 0;
  uint32_t last_ = 0;
  int dropped_ = -1;  // the bits of a code, or -1 for numbers
  typename Codec::Real scale_ = 0;
};

}  // namespace ordo::ORDO_DETAIL
