// The last step of bin_by_key: finds where each bin starts in the sorted keys.
//
// A tile of keys answers for the bins after the key before it, up to its own last. A team puts the
// tile into scratch, and searches it for each of those. Where most bins are empty, that could be
// nearly all of them. So the bins are cut into groups, and a tile's own team stops at the end of
// the first whole group. Each later group has a team, which finds the tile and reads it again.
//
//   groups      |   0   |   1   |   2   |   3   |
//   a tile's bins    [-----------------------)
//   written by       [ its own  | 2's   | 3's)
#pragma once

#include <ordo/detail/backend/abort.hpp>
#include <ordo/detail/layout/integers.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// The first teams take the groups, and the others the tiles.
struct BinOffsetsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 5;
  static constexpr int tile_keys = most_threads * lane_items;
  // Larger groups need fewer teams, but leave more bins to one.
  static constexpr int group_bins = 4096;
  // The searches that a thread interleaves, so that their reads overlap.
  static constexpr int batch = 4;
  // A key is kept as its reach: how many of the team's bins are not above it. A team has fewer bins
  // than this.
  static constexpr uint16_t beyond = 2 * group_bins;
  static constexpr size_t scratch_bytes = tile_keys * sizeof(uint16_t);

  Integers keys;
  int64_t count;
  Strided offsets;
  int64_t bins;

  ORDO_FUNCTION int64_t groups() const { return bins / group_bins + 1; }
  ORDO_FUNCTION int64_t tiles() const {
    return larger<int64_t>(divide_up<int64_t>(count, tile_keys), 1);
  }
  int64_t teams() const { return groups() + tiles(); }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const bool has_group = team.index() < groups();
    const int64_t tile =
        has_group ? tile_for(team, team.index() * group_bins) : team.index() - groups();
    int64_t begin = tile > 0 ? end_of(tile - 1) : 0;
    int64_t end = round_up<int64_t>(begin, group_bins) + group_bins;
    if (has_group) {
      begin = team.index() * group_bins;
      if (begin < end) return;
      end = begin + group_bins;
    }
    end = smaller(end, end_of(tile));

    auto* const reaches = reinterpret_cast<uint16_t*>(team.scratch());
    with_word(keys.array.width, [&](auto zero) {
      for_threads(team, most_threads,
                  [&](int rank) { read<decltype(zero)>(tile, rank, begin, reaches); });
    });
    team.barrier();
    const auto length = static_cast<int>(clamped<int64_t>(end - begin, 0, beyond));
    for_threads(team, most_threads, [&](int rank) {
      ORDO_NO_UNROLL
      for (int first = rank; first < length; first += batch * most_threads)
        write(reaches, tile, begin, first, length);
    });
  }

 private:
  // One past the last bin that a tile answers for. The last offset counts as a bin.
  ORDO_FUNCTION int64_t end_of(int64_t tile) const {
    if (tile == tiles() - 1) return bins + 1;
    uint64_t key = 0;
    with_word(keys.array.width, [&](auto zero) {
      key = reinterpret_cast<const decltype(zero)*>(keys.array.data)[(tile + 1) * tile_keys - 1];
    });
    return static_cast<int64_t>(smaller<uint64_t>(key - keys.array.base, bins)) + 1;
  }

  // The tile that answers for a bin. In each step, every lane of a warp probes one.
  template <class Team>
  ORDO_FUNCTION int64_t tile_for(const Team& team, int64_t bin) const {
    int64_t low = 0;
    for (int64_t high = tiles() - 1; low < high;) {
      const int64_t step = (high - low) / (Team::lanes + 1) + 1;
      const int64_t probe = low + (team.lane() + 1) * step - 1;
      low += step * count_ones(team.ballot(probe < high && end_of(probe) <= bin));
      high = smaller(high, low + step - 1);
    }
    return low;
  }

  // Checks that a thread's keys of the tile name bins, and stores their reaches.
  template <class Word>
  ORDO_FUNCTION void read(int64_t tile, int rank, int64_t begin, uint16_t* reaches) const {
    using Bin = Unsigned<larger(sizeof(Word), size_t{4})>;
    const auto base = static_cast<Bin>(keys.array.base);
    const Bin greatest = keys.is_signed ? top_bit<Word> - 1 : all_ones<Word>;
    const auto last = static_cast<Bin>(smaller<uint64_t>(bins - 1, greatest - base));
    const bool is_past_keys = static_cast<uint64_t>(begin) > last;
    const auto origin = static_cast<Bin>(begin);
    const int64_t first = tile * tile_keys + rank;
    const auto left = static_cast<int>(clamped<int64_t>(count - first, 0, tile_keys));
    const auto* const sorted = reinterpret_cast<const Word*>(keys.array.data);
    bool is_bad = false;
    ORDO_UNROLL
    for (int j = 0; j < lane_items; ++j) {
      const bool exists = j * most_threads < left;
      const Bin bin = exists ? sorted[first + j * most_threads] - base : 0;
      is_bad |= bin > last;
      const Bin reach = is_past_keys || bin < origin ? 0 : smaller<Bin>(bin - origin, beyond) + 1;
      reaches[rank + j * most_threads] = exists ? static_cast<uint16_t>(reach) : beyond;
    }
    if (is_bad) abort_with("ordo::bin_by_key: a key lies outside the bins");
  }

  // Writes a batch of the team's `length` bins, a team's width apart from number `first` on. The
  // keys before a bin are those that do not reach it.
  ORDO_FUNCTION void write(const uint16_t* reaches, int64_t tile, int64_t begin, int first,
                           int length) const {
    int before[batch] = {};
    const auto advance = [&](int step) {
      ORDO_UNROLL
      for (int j = 0; j < batch; ++j)
        before[j] += reaches[before[j] + step - 1] <= first + j * most_threads ? step : 0;
    };
    ORDO_UNROLL
    for (int step = tile_keys / 2; step > 0; step /= 2) advance(step);
    advance(1);
    ORDO_UNROLL
    for (int j = 0; j < batch; ++j) {
      const int bin = first + j * most_threads;
      if (bin < length) store_index(offsets, 0, begin + bin, tile * tile_keys + before[j]);
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
