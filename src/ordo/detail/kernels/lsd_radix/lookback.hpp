// Tells a tile of a pass where its keys of each value go, within the one launch: the decoupled
// look-back of Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back".
//
// A tile publishes its own counts as soon as it has them. Later it adds up those of the tiles
// before, backwards, until it meets one that has published where its keys end, and then publishes
// the same. The first tile of a row knows that from the start. Tiles are taken in the order in
// which teams start, so a team waits only for teams that are already running.
//
// A word holds two values' numbers and their state, so no fence is needed:
//
//   | state: 2 bits | the odd value's: 31 bits | the even value's: 31 bits |
//
// The state rises by one with the counts, and by one more with the ends. It wraps round, so the
// ends of one pass read as nothing to the next, and the board is cleared only once.
#pragma once

#include <ordo/detail/plan/lsd_radix.hpp>

namespace ordo::ORDO_DETAIL {

// The numbers of two neighbouring values. Adding two such words adds both numbers.
ORDO_FUNCTION uint64_t both_numbers(uint32_t even, uint32_t odd) {
  return uint64_t{odd} << 31 | even;
}
ORDO_FUNCTION uint32_t even_number(uint64_t both) { return both & 0x7fffffffU; }
ORDO_FUNCTION uint32_t odd_number(uint64_t both) { return both >> 31 & 0x7fffffffU; }

// One thread's view of the board: the words of one pair of values.
template <class Team>
class DigitLookback {
  static constexpr uint64_t step = uint64_t{1} << 62;
  // The tiles whose words are read at once. More would wait less often, but spill registers.
  static constexpr int window = 4;

 public:
  // `word` is the tile's own, and `pitch` the number of words that a tile has.
  ORDO_FUNCTION DigitLookback(const Team& team, uint64_t* word, int pitch, int pass)
      : team_(team), word_(word), pitch_(pitch), stale_(step * 2 * pass) {}

  ORDO_FUNCTION void publish_counts(uint64_t counts) const {
    team_.publish(word_, stale_ + step + counts);
  }
  ORDO_FUNCTION void publish_ends(uint64_t ends) const {
    team_.publish(word_, stale_ + 2 * step + ends);
  }

  // Where the keys of the `earlier` tiles before this one end. There must be at least one.
  ORDO_FUNCTION uint64_t ends_before(uint32_t earlier) const {
    uint64_t sum = 0;
    ORDO_NO_UNROLL
    for (uint32_t distance = 1;;) {
      uint64_t words[window];
      ORDO_UNROLL
      for (int i = 0; i < window; ++i)
        words[i] = team_.peek(word_ - smaller(distance + i, earlier) * pitch_) - stale_;
      bool is_known = true;
      ORDO_UNROLL
      for (const uint64_t word : words) {
        is_known &= word >= step;
        sum += is_known ? word : 0;
        distance += is_known ? 1 : 0;
        if (is_known && word >= 2 * step) return sum % step;
      }
    }
  }

 private:
  const Team& team_;
  uint64_t* word_;
  uint32_t pitch_;
  uint64_t stale_;
};

}  // namespace ordo::ORDO_DETAIL
