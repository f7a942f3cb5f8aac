// Sorts a warp's rows of wide entries with a network on 32-bit words, whose compare-exchange takes
// two instructions and not five or more. A word holds an entry's column, and above it a prefix: as
// many leading bits as fit of the code's distance from the least of its row.
//
//   word  | prefix | column |
//
// A greater code never has a lesser prefix, so the sorted words leave out of order only different
// codes that share one. Those are few, and lie side by side. The entries are fetched by column, and
// rounds of odd-even transposition follow until no entry is less than the one before it. That check
// compares whole entries, so the prefixes decide only the speed.
#pragma once

#include <ordo/detail/tile/warp_network.hpp>

namespace ordo::ORDO_DETAIL {

// A round moves an entry two places. Rows that need more have many close keys beside a far one.
inline constexpr int most_transposition_rounds = 6;

// Whether the back end has room for a second network, if a lane's entries fill `lane_bytes`.
template <class Team>
ORDO_FUNCTION constexpr bool affords_prefixes(size_t lane_bytes) {
  if (Team::compiles_at_launch) return false;   // that would take minutes
  return Team::lanes < 64 || lane_bytes < 192;  // AMD's 64-lane GPUs would spill
}

// The range of a row's codes. The greatest code, which padding has, counts as one more than the
// next greatest, so that it does not stretch the range.
template <class Team, class Code, int Items>
ORDO_FUNCTION Range<Code> range_of_row(const Team& team, const Code (&codes)[Items],
                                       int row_lanes) {
  Range<Code> range;
  ORDO_UNROLL
  for (const Code code : codes)
    range = {smaller(range.low, code), larger<Code>(range.high, code + 1)};
  ORDO_NO_UNROLL
  for (int mask = 1; mask < row_lanes; mask *= 2) {
    const Range<Code> other = shuffle_entry(team, range, mask);
    range = {smaller(range.low, other.low), larger(range.high, other.high)};
  }
  return range;
}

// Returns false if the rounds did not suffice for every row of the warp.
template <class Team, class Entry, int Items>
ORDO_FUNCTION bool finish_by_transposition(const Team& team, Entry (&mine)[Items], int row_lanes) {
  const int in_row = team.lane() & (row_lanes - 1);
  const auto from_below = [&](const Entry& entry) {
    return shuffled(entry, [&](uint32_t word) { return team.shuffle_up(word, 1); });
  };
  const auto mirrored = [&](const Entry& entry) {
    return shuffle_entry(team, entry, Team::lanes - 1);
  };
  ORDO_NO_UNROLL
  for (int round = 0;; ++round) {
    const Entry before = from_below(mine[Items - 1]);
    const bool takes_before = in_row > 0 && mine[0] < before;
    bool falls = takes_before;
    ORDO_UNROLL
    for (int j = 1; j < Items; ++j) falls |= mine[j] < mine[j - 1];
    if (team.ballot(falls) == 0) return true;
    if (round == most_transposition_rounds) return false;

    const Entry after = mirrored(from_below(mirrored(mine[0])));
    const bool takes_after = in_row < row_lanes - 1 && after < mine[Items - 1];
    mine[0] = either(takes_before, mine[0], before);
    mine[Items - 1] = either(takes_after, mine[Items - 1], after);
    ORDO_UNROLL
    for (int j = 2; j < Items; j += 2) put_in_order(mine[j - 1], mine[j]);
    ORDO_UNROLL
    for (int j = 1; j < Items; j += 2) put_in_order(mine[j - 1], mine[j]);
  }
}

// A row has `row_lanes` lanes of one warp. This lane's codes start at `block`, and code_at(column)
// is any of its row. Returns whether the warp's rows are sorted in `mine`.
template <class Team, class Entry, int Items, class Code, class CodeAt>
ORDO_FUNCTION bool sort_by_prefixes(const Team& team, Entry (&mine)[Items], int row_lanes,
                                    const Code* block, const CodeAt& code_at) {
  Code codes[Items];
  copy_entries<Items>(block, codes);
  const Range<Code> range = range_of_row(team, codes, row_lanes);
  const int column_bits = highest_bit(row_lanes * Items - 1) + 1;
  const Code span = range.high - range.low;
  const int dropped = larger(bit_length(span) + column_bits - 32, 0);
  const uint32_t columns = 1U << column_bits;
  const uint32_t first = (team.lane() & (row_lanes - 1)) * Items;

  BareEntry<uint32_t> words[Items];
  ORDO_UNROLL
  for (int j = 0; j < Items; ++j) {
    const auto prefix = static_cast<uint32_t>(smaller<Code>(codes[j] - range.low, span) >> dropped);
    words[j] = {prefix * columns + first + j};
  }
  bitonic_sort_in_warp(team, words, row_lanes);
  ORDO_UNROLL
  for (int j = 0; j < Items; ++j) {
    const uint32_t column = words[j].word & (columns - 1);
    mine[j] = Entry::make(code_at(static_cast<int>(column)), column);
  }
  return finish_by_transposition(team, mine, row_lanes);
}

}  // namespace ordo::ORDO_DETAIL
