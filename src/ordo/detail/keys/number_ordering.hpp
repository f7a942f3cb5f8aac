// The Ordering of plain numbers, for the calls that follow a sort. It compares their codes, so all
// integers of one width share it, and the direction costs nothing in a comparison.
#pragma once

#include <ordo/detail/keys/ordering.hpp>

namespace ordo::ORDO_DETAIL {

// The codec is one that gives equal keys one code.
template <class CodecType>
struct NumberOrdering {
  using Codec = CodecType;
  using Key = typename Codec::Bits;
  using Compared = typename Codec::Code;
  static constexpr bool has_codes = true;
  static constexpr bool has_projection = false;
  static constexpr bool needs_one_thread = false;

  KeyReader<false, Key> key_at{};
  Codec codec{false, false};

  ORDO_FUNCTION Compared project(Key key) const { return codec.encode(key); }
  ORDO_FUNCTION static bool precedes(Compared a, Compared b) { return a < b; }
};

template <class Ordering>
inline constexpr bool orders_numbers = false;
template <class Codec>
inline constexpr bool orders_numbers<NumberOrdering<Codec>> = true;

}  // namespace ordo::ORDO_DETAIL
