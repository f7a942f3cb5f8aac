// Finds how few bits each number of the keys needs. Many teams measure their shares of the keys,
// and in a second launch one team joins their results and lays out the fields (pack.hpp).
#pragma once

#include <ordo/detail/kernels/words/pack.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

// Enough for warps of any width from 8.
inline constexpr size_t spread_scratch = 2 * sizeof(Range<uint64_t>) * usual_team_size / 8;
static_assert(spread_scratch <= sizeof(uint64_t) * usual_team_size, "see tie_scratch");

ORDO_FUNCTION Spread joined(const Spread& a, const Spread& b) {
  return {{smaller(a.codes.low, b.codes.low), larger(a.codes.high, b.codes.high)},
          a.shared_bits & b.shared_bits};
}

// Returns to every thread the join of all threads' spreads. Its two barriers let it be called again
// at once.
template <class Team>
ORDO_FUNCTION Spread team_spread(const Team& team, const Spread& mine) {
  auto* const partials = reinterpret_cast<Range<uint64_t>*>(team.scratch());
  const Range<uint64_t> codes = team_range(team, mine.codes, partials);
  const Range<uint64_t> shared{mine.shared_bits, 0};
  return {codes, team_range(team, shared, partials + team.size() / Team::lanes).low};
}

template <class Ordering>
struct MeasureKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 2;
  static constexpr size_t fields = KeyWords<Ordering>::fields;

  KeyWords<Ordering> keys;
  int64_t length;
  int teams;
  Spread* spreads;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    Spread mine[fields];
    ORDO_NO_UNROLL
    for (int64_t first = team.index() * FlatItems::per_team + team.rank(); first < length;
         first += int64_t{teams} * FlatItems::per_team) {
      ORDO_UNROLL
      for (int j = 0; j < FlatItems::each; ++j)
        include(static_cast<uint32_t>(smaller(first + j * usual_team_size, length - 1)), mine);
    }
    ORDO_UNROLL
    for (size_t field = 0; field < fields; ++field) {
      const Spread all = team_spread(team, mine[field]);
      if (team.rank() == 0) spreads[field * teams + team.index()] = all;
    }
  }

  // The bits that all keys share are those that each shares with the first.
  template <size_t Number = 0>
  ORDO_FUNCTION void include(uint32_t position, Spread (&mine)[fields]) const {
    const uint64_t code = keys.template code_at<Number>(position);
    const uint64_t differing = code ^ keys.template code_at<Number>(0);
    mine[Number] = joined(mine[Number], {{code, code}, (differing - 1) & ~differing});
    if constexpr (Number + 1 < fields) include<Number + 1>(position, mine);
  }
};

struct LayOutFieldsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 1;

  const Spread* spreads;
  int fields;
  int teams;  // that measured
  Packing* packing;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    int bits = 0;
    ORDO_NO_UNROLL
    for (int field = 0; field < fields; ++field) {
      Spread mine;
      for_strided(team, teams, [&](int i) { mine = joined(mine, spreads[field * teams + i]); });
      const Spread all = team_spread(team, mine);
      const int top = bit_length(all.codes.high - all.codes.low);
      const int width = larger(top - bit_length(all.shared_bits), 0);
      if (team.rank() == 0) packing->fields[field] = {all.codes.low, 64 - top, bits, bits + width};
      bits += width;
    }
    if (team.rank() == 0) {
      packing->words = divide_up(bits, 64);
      packing->sorts = 1;
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
