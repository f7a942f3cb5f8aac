// Sums the values of each run in one fixed order of association, so that every back end rounds
// alike. A sum starts with the run's first value. The rest are cut into the largest blocks of the
// RunTree that fit, which are added from left to right. A block's own sum is that of its 64 parts,
// from left to right. With blocks of 4 in place of 64:
//
//   blocks   |       |       |       |       |
//   run          a b  c d e f g h i j k l        a + b + (c + d + e + f) + (g + h + i + j) + k + l
//
// So a run of up to 64 is summed as by a serial loop, and a long one is shared among threads.
//
// A call may ask that longer runs, too, be summed as by a loop. Then, wherever a tile has at most
// `serial_sum` values to add to a run, they are added one by one. A tile needs to know nothing of
// the others for that, and a run of up to that length has no other kind of piece.
#pragma once

#include <new>
#include <ordo/detail/keys/ordering.hpp>
#include <ordo/detail/plan/runs.hpp>

namespace ordo::ORDO_DETAIL {

template <class Sum, class = void>
inline constexpr bool adds_in_place = false;
template <class Sum>
inline constexpr bool
    adds_in_place<Sum, std::void_t<decltype(std::declval<Sum&>() += std::declval<const Sum&>())>> =
        true;

// The operation if the caller gives none. A type needs only one of += and +.
struct Plus {
  template <class Sum, std::enable_if_t<adds_in_place<Sum>, int> = 0>
  ORDO_FUNCTION Sum operator()(Sum sum, const Sum& later) const {
    sum += later;
    return sum;
  }

  template <class Sum, std::enable_if_t<!adds_in_place<Sum>, int> = 0>
  ORDO_FUNCTION auto operator()(const Sum& sum, const Sum& later) const -> decltype(sum + later) {
    return sum + later;
  }
};

// Each Value is converted to Sum, and operation(earlier, later) makes one Sum of two.
template <class ValueType, class SumType, class Operation>
struct RunSums {
  using Value = ValueType;
  using Sum = SumType;

  Operation operation;
  Strided values{};
  Strided sums{};
  int serial_sum = 0;  // less than a tile, by more than a block

  ORDO_FUNCTION static Sum value_in(const char* address) {
    return static_cast<Sum>(*reinterpret_cast<const Value*>(address));
  }

  ORDO_FUNCTION Sum value_at(int64_t i) const { return value_in(values.at(0, i)); }
  ORDO_FUNCTION void put(int64_t place, const Sum& sum) const { new (sums.at(0, place)) Sum(sum); }

  ORDO_FUNCTION Sum add(const Sum& earlier, const Sum& later) const {
    return static_cast<Sum>(operation(earlier, later));
  }

  // Adds term_at(i) to `sum` for each i from `first` to before `end`.
  template <class Index, class TermAt>
  ORDO_FUNCTION Sum add_each(Sum sum, Index first, Index end, const TermAt& term_at) const {
    for (Index i = first; i < end; ++i) sum = add(sum, term_at(i));
    return sum;
  }
};

// A call without values has Absent in place of a RunSums.
template <class Sums>
inline constexpr bool has_sums = !std::is_same_v<Sums, Absent>;

template <class Sums>
using SumOf = typename std::conditional_t<has_sums<Sums>, Sums, RunSums<char, char, Plus>>::Sum;

template <class Sums>
inline constexpr size_t sum_bytes = has_sums<Sums> ? sizeof(SumOf<Sums>) : 0;

}  // namespace ordo::ORDO_DETAIL
