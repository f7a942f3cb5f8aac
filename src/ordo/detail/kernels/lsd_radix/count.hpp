// The first kernel of the LSD radix sort (sort.hpp). It reads the keys once, and finds for every
// pass the column at which each value of its digit starts.
//
// A team counts its share of a row's tiles in scratch, with the passes' counters one after another.
// Prefix sums add up, so each team scans its own counters and adds them to the row's.
#pragma once

#include <ordo/detail/plan/lsd_radix.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

// The prefix sums of each row's counters.
struct DigitStarts {
  uint32_t* sums;
  int passes;
  int radix;  // of the widest digit
  uint32_t length;

  ORDO_FUNCTION int per_row() const { return passes * radix; }
  ORDO_FUNCTION uint32_t* of_row(uint32_t row) const { return sums + int64_t{row} * per_row(); }

  // A sum includes the counters of the earlier passes, each of which has counted the whole row.
  ORDO_FUNCTION uint32_t start_of(uint32_t row, int pass, int value) const {
    return of_row(row)[pass * radix + value] - pass * length;
  }
};

template <class Codec>
struct CountDigitsKernel {
  using Bits = typename Codec::Bits;
  static constexpr int most_threads = most_digit_threads(4);
  static constexpr int least_teams = 2;
  // The CounterBlocks that a thread clears and scans.
  static constexpr int blocks = (most_digit_passes * most_fan_out_per_thread + 3) / 4;

  Segments rows;
  Strided keys;
  Codec codec;
  DigitStarts starts;
  uint32_t teams_per_row;
  Digit digits[most_digit_passes];

  ORDO_FUNCTION int threads() const { return divide_up(starts.per_row(), 4 * blocks); }
  size_t scratch_bytes() const {
    return most_warps * sizeof(uint32_t) + sizeof(CounterBlock) * blocks * threads();
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const uint32_t row = static_cast<uint32_t>(team.index()) / teams_per_row;
    const uint32_t length = rows[row].length;
    if (length == 0) return;
    auto* const partials = reinterpret_cast<uint32_t*>(team.scratch());
    uint32_t* const counters = partials + most_warps;
    clear_counters<blocks>(team, counters, threads());
    team.barrier();

    // The last tiles go first, which leaves the first ones in the cache for the first pass.
    const uint32_t tile = team.size() * lane_items;
    const int64_t step = int64_t{tile} * teams_per_row;
    const int64_t mine = team.index() - int64_t{row} * teams_per_row;
    ORDO_NO_UNROLL
    for (int64_t begin = ((length - 1) / tile - mine) * tile; begin >= 0; begin -= step) {
      const Stripe<Team> stripe(team, static_cast<int>(smaller<int64_t>(length - begin, tile)));
      if (begin >= step) prefetch(keys.at(row, begin - step + team.rank() * lane_items));
      count(team, stripe.strided_range(row, begin), counters);
    }
    team.barrier();
    scan_counters<blocks>(team, counters, threads(), partials);
    team.barrier();
    for_strided(team, starts.per_row(),
                [&](int i) { team.add_global(starts.of_row(row) + i, counters[i]); });
  }

 private:
  template <class Team>
  ORDO_FUNCTION void count(const Team& team, const StridedRange& range, uint32_t* counters) const {
    uint32_t codes[lane_items];  // their low halves, which hold every digit
    begin_items<Team>(codes);
    visit_range<Team, Bits, lane_items, Team::lanes>(keys, range, [&](int j, const char* address) {
      codes[j] = static_cast<uint32_t>(load<Bits>(address));
    });
    ORDO_UNROLL
    for (uint32_t& code : codes)
      code = static_cast<uint32_t>(codec.encode(static_cast<Bits>(code)));
    ORDO_UNROLL
    for (int pass = 0; pass < most_digit_passes; ++pass) {
      if (pass >= starts.passes) continue;
      for_items<Team>(range.count, [&](int j) {
        team.add_scratch(counters + pass * starts.radix + digits[pass].of(codes[j]), 1);
      });
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
