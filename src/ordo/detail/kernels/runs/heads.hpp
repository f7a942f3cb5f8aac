// Finds the heads of runs (layout/heads.hpp) on a GPU. One launch marks and counts them tile by
// tile, and one team then sums the tiles' counts. No team waits for another.
#pragma once

#include <ordo/detail/backend/abort.hpp>
#include <ordo/detail/keys/number_ordering.hpp>
#include <ordo/detail/layout/heads.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

struct MarkScratch {
  uint32_t counts[Heads::tile_words];
  uint32_t segment_starts[Heads::tile_words];
  uint32_t partials[most_warps];
};

// A team takes a tile, and each of its threads ends with one word.
template <class Ordering>
struct MarkHeadsKernel {
  static constexpr int most_threads = Heads::tile_words;
  static constexpr int least_teams = 4;

  Ordering ordering;
  Heads heads;

  Launch launch() const { return {heads.tile_count(), most_threads, sizeof(MarkScratch)}; }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto& scratch = *reinterpret_cast<MarkScratch*>(team.scratch());
    const int64_t word = team.index() * Heads::tile_words + team.rank();
    uint32_t bits = word_of_thread(team) | (word == 0 ? 1 : 0);
    if (heads.is_segmented) {
      scratch.segment_starts[team.rank()] = 0;
      team.barrier();
      heads.for_segments_in(team.index(), team.rank(), most_threads, [&](uint32_t start) {
        team.add_scratch(&scratch.segment_starts[start / 32], 1U << start % 32);
      });
      team.barrier();
      bits |= scratch.segment_starts[team.rank()];
    }
    bits &= Heads::bits_within(word, heads.covered());

    scratch.counts[team.rank()] = count_ones(bits);
    team.barrier();
    scan_counters<1>(team, scratch.counts, most_threads / 4, scratch.partials);
    team.barrier();
    const uint32_t before = scratch.counts[team.rank()];
    if (word < heads.word_count()) heads.words[word] = {bits, before};
    if (team.rank() == most_threads - 1) heads.tiles[team.index()] = before + count_ones(bits);
  }

  // A warp reads its keys in 32 rounds, so that neighbouring lanes read neighbouring keys. The
  // ballot of a round is the word of one lane, or with 64 lanes of two. Places beyond the keys
  // repeat the last, which spares the loads a branch.
  template <class Team>
  ORDO_FUNCTION uint32_t word_of_thread(const Team& team) const {
    const int64_t first =
        team.index() * Heads::tile_keys + team.warp() * Team::lanes * Heads::word_keys;
    if (heads.length < 2 || first >= heads.length) return 0;
    if constexpr (orders_numbers<Ordering>) {
      // Dense keys that have others on both sides lie at constant offsets.
      using Key = typename Ordering::Key;
      const Strided& keys = ordering.key_at.arrays[0];
      if (keys.column_stride == sizeof(Key) && first > 0 &&
          first + Team::lanes * Heads::word_keys <= heads.length) {
        const auto* const mine = reinterpret_cast<const Key*>(keys.data) + first + team.lane();
        return gather_ballots<lane_items>(
            team, [&](int i) { return !are_equal(ordering, mine[i - 1], mine[i]); });
      }
    }
    return gather_ballots<8>(team, [&](int place) {
      const auto i = clamped<int64_t>(first + place + team.lane(), 1, heads.length - 1);
      return !are_equal(ordering, ordering.key_at(0, i - 1), ordering.key_at(0, i));
    });
  }

  // The loads of Together rounds are in flight at once. is_head gets the first place of a round.
  template <int Together, class Team, class IsHead>
  ORDO_FUNCTION static uint32_t gather_ballots(const Team& team, const IsHead& is_head) {
    uint32_t mine = 0;
    ORDO_NO_UNROLL
    for (int round = 0; round < Heads::word_keys; round += Together) {
      bool differs[Together];
      ORDO_UNROLL
      for (int j = 0; j < Together; ++j) differs[j] = is_head((round + j) * Team::lanes);
      ORDO_UNROLL
      for (int j = 0; j < Together; ++j) {
        constexpr int words = Team::lanes / 32;
        const uint64_t ballot = team.ballot(differs[j]);
        if (team.lane() / words == round + j)
          mine = static_cast<uint32_t>(ballot >> (team.lane() % words * 32));
      }
    }
    return mine;
  }
};

// Turns the count of each tile into the count before it. Each thread has a range of the tiles.
struct CountHeadsKernel {
  static constexpr int most_threads = 2 * usual_team_size;
  static constexpr int least_teams = 1;

  Heads heads;
  Strided count;
  int64_t room;
  bool host_checks_room;

  static Launch launch() { return {1, most_threads, most_warps * sizeof(int64_t)}; }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto* const sums = reinterpret_cast<int64_t*>(team.scratch());
    const int64_t tiles = heads.tile_count();
    const auto each = divide_up<int64_t>(tiles, most_threads);
    const int64_t first = smaller(team.rank() * each, tiles);
    const int64_t end = smaller(first + each, tiles);
    int64_t sum = 0;
    for (int64_t tile = first; tile < end; ++tile) sum += heads.tiles[tile];
    // An inclusive scan within each warp, and then the totals of the warps before.
    const int64_t through_mine = warp_scan(team, sum);
    if (team.lane() == Team::lanes - 1) sums[team.warp()] = through_mine;
    team.barrier();
    if (first == end) return;

    sum = through_mine - sum;
    for (int earlier = 0; earlier < team.warp(); ++earlier) sum += sums[earlier];
    for (int64_t tile = first; tile < end; ++tile) {
      const int64_t own = heads.tiles[tile];
      heads.tiles[tile] = sum;
      sum += own;
    }
    if (end < tiles) return;
    heads.tiles[tiles] = sum;
    if (sum > room && !host_checks_room)
      abort_with("ordo: the keys have more runs than an output has room for");
    if (sum <= room && count.exists()) store_index(count, 0, 0, sum);
  }
};

}  // namespace ordo::ORDO_DETAIL
