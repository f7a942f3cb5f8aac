// An LSD radix sort of words within the cache, by which the host orders 32-bit codes where that
// beats its quicksort. The words arrive in the order of their numbers (order.hpp) and each pass is
// stable, so only the code needs passes, and only the bits of its distance from the least code.
//
// Codes that are well spread differ, but for a few, within their two leading digits. Then only
// those get passes, and the few that tie in them are sorted afterwards.
#pragma once

#include <algorithm>
#include <ordo/detail/host/quicksort.hpp>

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
  ORDO_OUT_OF_LINE bool try_sort(int64_t* words, int64_t* spare, int count, Rng& rng,
                                 Lookahead& lookahead) {
    uint32_t least = all_ones<uint32_t>;
    uint32_t greatest = 0;
    for (int i = 0; i < count; ++i) {
      const auto code = static_cast<uint32_t>(static_cast<uint64_t>(word_at(words, i)) >> Shift);
      least = smaller(least, code);
      greatest = larger(greatest, code);
    }
    const int64_t origin = int64_t{least} << Shift;
    const int all_bits = highest_bit((greatest - least) | 1) + 1;
    const int widest = smaller(most_digit_bits, highest_bit(static_cast<uint32_t>(count)));
    if (divide_up(all_bits, widest) > most_passes) return false;
    const int bits =
        all_bits > 2 * widest ? bits_that_part(words, count, origin, all_bits, widest) : all_bits;
    const int lowest = Shift + all_bits - bits;
    const int passes = divide_up(bits, widest);
    // Evenly spaced codes would make a pass write to places a power of two apart, which share a
    // few sets of the cache. So distances are stretched by about the golden ratio, if a bit is
    // free. The numbers are stretched too, but stay far below the digits.
    static_assert(Shift >= 8 * sizeof(Counter) + 8 && Shift + 2 * most_digit_bits + 8 < 64);
    const bool stretches = passes == 2 && all_bits < 2 * widest;
    const int width = divide_up(bits + (stretches ? 1 : 0), passes);
    Digit digit{origin, stretches ? 207 : 1, stretches ? lowest + 7 : lowest, (1U << width) - 1};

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
    if (bits < all_bits) sort_ties(words, count, origin, lowest, rng);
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

  // How many leading bits tell most words apart, or `all_bits` if two digits do not.
  int bits_that_part(const int64_t* words, int count, int64_t origin, int all_bits, int widest) {
    for (const int bits : {round_up(log2_up(count) + 4, 2), 2 * widest}) {
      if (has_few_ties(words, count, origin, Shift + all_bits - bits)) return bits;
    }
    return all_bits;
  }

  // Whether, from bit `lowest` up, a word ties with half another or fewer on average. It hashes a
  // sample, and counts the pairs that collide beyond those which would by chance.
  bool has_few_ties(const int64_t* words, int count, int64_t origin, int lowest) {
    constexpr int share = 6;
    const int samples = count / share;
    std::fill_n(counters_[0], 1 << most_digit_bits, 0);
    int pairs = 0;
    for (int i = 0; i < samples; ++i) {
      const auto leading = static_cast<uint32_t>((word_at(words, i) - origin) >> lowest);
      pairs += counters_[0][leading * 0x9e3779b1U >> (32 - most_digit_bits)]++;
    }
    return pairs - (samples * samples / 2 >> most_digit_bits) <= samples / (4 * share);
  }

  // Sorts the runs of words whose distances from `origin` are equal from bit `lowest` up. Nearly
  // all are short, and take an insertion or two.
  ORDO_OUT_OF_LINE static void sort_ties(int64_t* words, int count, int64_t origin, int lowest,
                                         Rng& rng) {
    constexpr int farthest_insertion = 4;
    const auto run_of = [=](int i) { return (word_at(words, i) - origin) >> lowest; };
    for (int i = 1; i < count; ++i) {
      const int64_t word = word_at(words, i);
      if (word_at(words, i - 1) < word) continue;
      int hole = i;
      for (; hole > 0 && word < word_at(words, hole - 1); --hole)
        put_word(words, hole, word_at(words, hole - 1));
      put_word(words, hole, word);
      if (i - hole <= farthest_insertion) continue;
      while (hole > 0 && run_of(hole - 1) == run_of(i)) --hole;
      while (i + 1 < count && run_of(i + 1) == run_of(i)) ++i;
      Lookahead none;
      sort_words<NativeVector<int64_t>>(words + hole, i + 1 - hole, rng, none);
    }
  }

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
