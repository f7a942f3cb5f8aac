// A rank-1 array of integers with its type erased: offsets, or the indices of a scatter.
#pragma once

#include <ordo/detail/layout/strided.hpp>
#include <type_traits>

namespace ordo::ORDO_DETAIL {

struct Integers {
  Strided array;
  bool is_signed = false;

  // The integer, counted from 0. An unsigned value of 2^63 or more comes out negative, which no
  // caller accepts.
  ORDO_FUNCTION int64_t operator[](int64_t i) const {
    int64_t value = 0;
    with_word(array.width, [&](auto zero) {
      const auto word = load<decltype(zero)>(array.at(0, i));
      value = is_signed ? int64_t{static_cast<std::make_signed_t<decltype(zero)>>(word)}
                        : static_cast<int64_t>(word);
    });
    return static_cast<int64_t>(static_cast<uint64_t>(value) - array.base);
  }
};

}  // namespace ordo::ORDO_DETAIL
