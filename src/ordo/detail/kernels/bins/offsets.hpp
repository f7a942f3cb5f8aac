// The last step of bin_by_key: finds where each bin starts in the sorted keys.
//
// A key that differs from the one before starts its own bin, and the empty bins between the two. So
// that no thread has to write a long run of those, the bins are cut into groups, and a key writes
// only within its own. That leaves the bins after the last key of each group. They start where the
// group's keys end, which one binary search for each group finds.
#pragma once

#include <ordo/detail/backend/abort.hpp>
#include <ordo/detail/layout/integers.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// The first teams take the groups, since their searches take longest, and the others the keys.
struct BinOffsetsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 5;
  // Larger groups need fewer searches, but lengthen the run of bins that one key may write.
  static constexpr int group_bins = 32;
  static constexpr int team_bins = most_threads * group_bins;
  static constexpr int thread_keys = 8;
  static constexpr int team_keys = most_threads * thread_keys;

  // The bins at the end of a group that its keys do not write.
  struct Tail {
    int64_t first_bin;
    int64_t start;
  };
  static constexpr size_t scratch_bytes = most_threads * sizeof(Tail);

  Integers keys;
  int64_t count;
  Strided offsets;
  int64_t bins;

  ORDO_FUNCTION int64_t group_teams() const { return bins / team_bins + 1; }
  int64_t teams() const { return group_teams() + divide_up<int64_t>(count, team_keys); }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    with_word(keys.array.width, [&](auto zero) {
      const auto* const sorted = reinterpret_cast<const decltype(zero)*>(keys.array.data);
      if (team.index() < group_teams()) return write_tails(team, sorted);
      const int64_t first = (team.index() - group_teams()) * team_keys;
      const auto length = static_cast<int>(smaller<int64_t>(count - first, team_keys));
      for_threads(team, smaller(length, int{most_threads}), [&](int rank) {
        write_starts(sorted, first + rank, divide_up(length - rank, int{most_threads}));
      });
    });
  }

 private:
  template <class Team, class Word>
  ORDO_FUNCTION void write_tails(const Team& team, const Word* sorted) const {
    auto* const tails = reinterpret_cast<Tail*>(team.scratch());
    const int64_t first = team.index() * team_bins;
    const auto length = static_cast<int>(smaller<int64_t>(bins + 1 - first, team_bins));
    const auto bin_at = [&](int64_t i) { return uint64_t{sorted[i]} - keys.array.base; };
    for_threads(team, divide_up(length, int{group_bins}), [&](int group) {
      const auto end = static_cast<uint64_t>(first + (group + 1) * group_bins);
      const int64_t start =
          partition_point_by_halves(count, [&](int64_t i) { return bin_at(i) < end; });
      tails[group] = {start > 0 ? static_cast<int64_t>(bin_at(start - 1) + 1) : 0, start};
    });
    team.barrier();
    for_strided(team, length, [&](int i) {
      const Tail tail = tails[i / group_bins];
      if (first + i >= tail.first_bin) store_index(offsets, 0, first + i, tail.start);
    });
  }

  // Checks that `number` keys, a team's width apart, name bins, and writes the bins that they
  // start.
  template <class Word>
  ORDO_FUNCTION void write_starts(const Word* sorted, int64_t first, int number) const {
    using Bin = Unsigned<larger(sizeof(Word), size_t{4})>;
    const auto base = static_cast<Bin>(keys.array.base);
    const Bin greatest = keys.is_signed ? top_bit<Word> - 1 : all_ones<Word>;
    const auto last = static_cast<Bin>(smaller<uint64_t>(bins - 1, greatest - base));
    Bin own[thread_keys];
    Bin steps[thread_keys];  // from the key before
    bool is_bad = false;
    ORDO_UNROLL
    for (int j = 0; j < thread_keys; ++j) {
      const Word* const key = sorted + first + (j < number ? j * most_threads : 0);
      own[j] = key[0] - base;
      steps[j] = key > sorted ? Bin{key[0]} - key[-1] : Bin{group_bins};
      is_bad |= own[j] > last;
    }
    if (is_bad) abort_with("ordo::bin_by_key: a key lies outside the bins");
    with_word(offsets.width, [&](auto zero) {
      ORDO_UNROLL
      for (int j = 0; j < thread_keys; ++j) {
        if (j >= number || steps[j] == 0) continue;
        const auto start = from_base<decltype(zero)>(offsets.base, first + j * most_threads);
        char* address = offsets.at(0, own[j]);
        ORDO_NO_UNROLL
        for (Bin left = smaller(steps[j], own[j] % group_bins + 1); left > 0; --left) {
          store(address, start);
          address -= offsets.column_stride;
        }
      }
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
