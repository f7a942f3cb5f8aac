// An LSD radix sort of words within the cache, by which the host orders 32-bit codes where that
// beats its quicksort. The words arrive in the order of their numbers (order.hpp) and each pass is
// stable, so only the code needs passes, and only the bits of its distance from the least code.
#pragma once

#include <algorithm>
#include <ordo/detail/host/lookahead.hpp>
#include <ordo/detail/keys/codec.hpp>

namespace ordo::ORDO_DETAIL {

// Words have their codes above bit Shift.
template <int Shift>
class DigitSort {
  // Wider digits save passes, but write to more places than the level-1 cache holds.
  static constexpr int most_digit_bits = 12;
  // The wider the vectors, the faster the quicksort, and the fewer passes match it.
  static constexpr int most_passes = native_lanes<int64_t> > 4 ? 2 : 4;
  using Counter = uint16_t;

 public:
  // Fewer words do not repay clearing and scanning the counters.
  static bool may_suit(int count) {
    return count >= 512 * native_lanes<int64_t> && count <= all_ones<Counter>;
  }

  // Sorts, unless that takes too many passes. `spare` has room for `count` words.
  ORDO_OUT_OF_LINE bool try_sort(int64_t* words, int64_t* spare, int count, Lookahead& lookahead) {
    uint32_t least = all_ones<uint32_t>;
    uint32_t greatest = 0;
    for (int i = 0; i < count; ++i) {
      const auto code = static_cast<uint32_t>(static_cast<uint64_t>(word_at(words, i)) >> Shift);
      least = smaller(least, code);
      greatest = larger(greatest, code);
    }
    const int bits = highest_bit((greatest - least) | 1) + 1;
    const int widest = smaller(most_digit_bits, highest_bit(static_cast<uint32_t>(count)));
    const int passes = divide_up(bits, widest);
    if (passes > most_passes) return false;
    // Evenly spaced codes would make a pass write to places a power of two apart, which share a
    // few sets of the cache. So distances are stretched by about the golden ratio, if a bit is
    // free. The numbers are stretched too, but stay far below the digits.
    static_assert(Shift >= 8 * sizeof(Counter) + 8 && Shift + 2 * most_digit_bits + 8 < 64);
    const bool stretches = passes == 2 && bits < 2 * widest;
    const int width = divide_up(bits + (stretches ? 1 : 0), passes);
    Digit digit{int64_t{least} << Shift, stretches ? 207 : 1, stretches ? Shift + 7 : Shift,
                (1U << width) - 1};

    Counter* places = counters_[0];
    Counter* next_counts = counters_[1];
    std::fill_n(places, digit.mask + 1, 0);
    ORDO_UNROLL_BY_4
    for (int i = 0; i < count; ++i) ++places[digit.of(word_at(words, i))];
    Lookahead none;
    int64_t* from = words;
    int64_t* to = spare;
    for (int pass = 1; pass < passes; ++pass, digit.shift += width) {
      std::fill_n(next_counts, digit.mask + 1, 0);
      const Digit next{digit.origin, digit.scale, digit.shift + width, digit.mask};
      distribute(from, to, count, digit, places, none,
                 [=](int64_t word) { ++next_counts[next.of(word)]; });
      std::swap(from, to);
      std::swap(places, next_counts);
    }
    distribute(from, to, count, digit, places, lookahead, [](int64_t /*word*/) {});
    if (to != words) memcpy(words, to, count * sizeof(int64_t));
    return true;
  }

 private:
  struct Digit {
    int64_t origin;
    int64_t scale;
    int shift;
    uint32_t mask;

    ORDO_HOST_INLINE size_t of(int64_t word) const {
      return (word - origin) * scale >> shift & mask;
    }
  };

  // One pass. `places` starts with the count of each digit. It also calls visit(word).
  template <class Visit>
  ORDO_OUT_OF_LINE static void distribute(const int64_t* from, int64_t* to, int count, Digit digit,
                                          Counter* places, Lookahead& lookahead, Visit visit) {
    Counter start = 0;
    for (uint32_t i = 0; i <= digit.mask; ++i) start += std::exchange(places[i], start);
    lookahead.alongside(0, count, [=](int64_t first, int64_t end) {
      ORDO_UNROLL_BY_4
      for (int64_t i = first; i < end; ++i) {
        const int64_t word = word_at(from, i);
        put_word(to, places[digit.of(word)]++, word);
        visit(word);
      }
    });
  }

  Counter counters_[2][1 << most_digit_bits];
};

}  // namespace ordo::ORDO_DETAIL
