// The last step of bin_by_key: finds where each bin starts, by a binary search in the sorted keys.
// Each thread searches for one bin, so its work does not depend on how full the bins are or on how
// many are empty.
#pragma once

#include <ordo/detail/backend/abort.hpp>
#include <ordo/detail/layout/integers.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// Each team also checks that its share of the keys name bins, which the searches would not notice.
// If the bins are about evenly filled, that brings the keys of its searches into the cache.
struct BinOffsetsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 6;

  Integers keys;
  int64_t count;
  Strided offsets;
  int64_t bins;

  ORDO_FUNCTION int64_t teams() const {
    return larger(bins / most_threads + 1, count / (4 * most_threads * lane_items));
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    with_word(keys.array.width, [&](auto zero) {
      const auto* const sorted = reinterpret_cast<const decltype(zero)*>(keys.array.data);
      check(team, sorted);
      const int64_t first = team.index() * most_threads;
      for_threads(team, static_cast<int>(clamped<int64_t>(bins + 1 - first, 0, most_threads)),
                  [&](int rank) {
                    const auto bin = static_cast<uint64_t>(first + rank + keys.array.base);
                    const auto key = static_cast<decltype(zero)>(bin);
                    store_index(offsets, 0, first + rank,
                                key < bin ? count
                                : count >> 32 == 0
                                    ? start_of(key, sorted, static_cast<uint32_t>(count))
                                    : start_of(key, sorted, count));
                  });
    });
  }

 private:
  template <class Word, class Index>
  ORDO_FUNCTION static int64_t start_of(Word key, const Word* sorted, Index length) {
    return partition_point_by_halves(length, [&](Index i) { return sorted[i] < key; });
  }

  template <class Team, class Word>
  ORDO_FUNCTION void check(const Team& team, const Word* sorted) const {
    const int64_t share = round_up<int64_t>(count / teams() + 1, 32);
    const int64_t end = smaller((team.index() + 1) * share, count);
    Range<Word> found;
    for (int64_t i = team.index() * share + team.rank(); i < end; i += team.size())
      found.include(sorted[i]);
    if (found.low > found.high) return;
    const auto base = static_cast<uint64_t>(keys.array.base);
    const bool is_negative = keys.is_signed && found.high >= top_bit<Word>;
    if (is_negative || found.low < base || found.high - base >= static_cast<uint64_t>(bins))
      abort_with("ordo::bin_by_key: a key lies outside the bins");
  }
};

}  // namespace ordo::ORDO_DETAIL
