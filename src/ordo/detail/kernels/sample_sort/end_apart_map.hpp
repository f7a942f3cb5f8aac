// Floats often have many copies of one key at an end of their range: zeros after a ReLU, or the
// infinities of a mask. Those would crowd one bucket of a tile's linear map, or stretch its range.
// This map sets an eighth of the buckets aside for them, and spreads them by position. That is
// enough for a whole row of copies, and costs little if there is only one.
#pragma once

#include <ordo/detail/kernels/sample_sort/linear_map.hpp>

namespace ordo::ORDO_DETAIL {

// The code of a float's zero. Where the two zeros have a code each, this is the later.
template <class Codec>
inline constexpr auto zero_code = static_cast<typename Codec::Code>(
    FloatFormat<typename Codec::Real>::sign -
    (Codec::is_exact ? FloatFormat<typename Codec::Real>::mantissa : 0));

template <class Codec>
ORDO_FUNCTION bool is_zero(typename Codec::Code code) {
  return zero_code<Codec> - code <= (Codec::is_exact ? 1U : 0U);
}

// Whether a range of codes ends in a zero, or in a key too large to measure from.
template <class Team, class Codec>
ORDO_FUNCTION bool has_odd_end([[maybe_unused]] Range<typename Codec::Code> range) {
  if constexpr (is_host<Team> || Codec::has_digits) {
    return false;
  } else {
    using Format = FloatFormat<typename Codec::Real>;
    constexpr auto far = Format::infinity - (Format::mantissa + 1);
    const bool has_zero = is_zero<Codec>(range.low) || is_zero<Codec>(range.high);
    return has_zero | (range.low < zero_code<Codec> - far) | (range.high >= zero_code<Codec> + far);
  }
}

// The key that is set apart, and the range of the others.
template <class Codec>
struct EndApart {
  using Code = typename Codec::Code;

  bool is_first;
  Code key;
  Range<Code> others;  // without the greatest code, which NaNs and padding have

  // The thread has `count` of the row's codes, and unite(range) gives the union over the row's
  // threads.
  template <class Team, int Slots, class Unite>
  ORDO_FUNCTION static EndApart find(const Code (&codes)[Slots], int count, Range<Code> range,
                                     const Unite& unite) {
    const bool is_first = !Codec::is_moderate(range.low) ||
                          (is_zero<Codec>(range.low) && Codec::is_moderate(range.high));
    const Code key = is_first ? range.low : range.high;
    Range<Code> mine;
    for_few_items<Team>(lane_items, [&](int j) {
      if (j < count && codes[j] != key && codes[j] != all_ones<Code>) mine.include(codes[j]);
    });
    return {is_first, key, unite(mine)};
  }
};

// A greater entry never gets a lower bucket.
template <class Team, class Codec>
class EndApartMap {
  using Code = typename Codec::Code;

 public:
  // Positions are below `positions`.
  ORDO_FUNCTION EndApartMap(const EndApart<Codec>& end, int buckets, int positions)
      : others_(end.others, buckets - buckets / 8),
        key_(end.key),
        // Padding follows the copies if they come last, and so goes with them.
        beyond_key_(end.is_first ? 0 : ~end.key),
        first_of_copies_(end.is_first ? 0 : buckets - buckets / 8),
        first_of_others_(end.is_first ? buckets / 8 : 0),
        per_position_((static_cast<uint32_t>(buckets / 8) << 16) / positions) {}

  ORDO_FUNCTION bool is_usable() const { return others_.is_usable(); }

  ORDO_FUNCTION uint32_t operator()(Code code, uint32_t position) const {
    return code - key_ <= beyond_key_ ? first_of_copies_ + (position * per_position_ >> 16)
                                      : first_of_others_ + others_(code);
  }

 private:
  LinearMap<Team, Codec> others_;
  Code key_;
  Code beyond_key_;
  uint32_t first_of_copies_;
  uint32_t first_of_others_;
  uint32_t per_position_;  // in 2^-16 buckets
};

}  // namespace ordo::ORDO_DETAIL
