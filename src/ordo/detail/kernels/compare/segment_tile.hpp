// Sorts the pieces (pieces.hpp) of one initial run of a segmented sort, in a team's scratch. It is
// the merge sort of TileRunsKernel, in which no item passes the start of a segment: a thread sorts
// each piece of its block by itself, and a merge takes only the piece that spans its middle.
#pragma once

#include <ordo/detail/kernels/compare/pieces.hpp>
#include <ordo/detail/kernels/compare/tile.hpp>

namespace ordo::ORDO_DETAIL {

// The slots of a tile at which segments start, in scratch that segment_starts_scratch() sizes:
//
//   bits    one for each slot
//   firsts  one for each thread    the first and last start in the sorted range that begins with
//   lasts   the same               that thread's block; the tile's end and 0 if it has none
template <int Block>
class SegmentStarts {
 public:
  ORDO_FUNCTION SegmentStarts(char* scratch, int threads)
      : firsts_(reinterpret_cast<uint16_t*>(scratch)),
        lasts_(firsts_ + threads),
        bits_(reinterpret_cast<uint32_t*>(lasts_ + threads)) {}

  // The caller adds a barrier.
  template <class Team>
  ORDO_FUNCTION void clear(const Team& team) const {
    for_strided(team, segment_start_words(team.size(), Block), [&](int i) { bits_[i] = 0; });
  }

  // Marks the starts among the `count` keys from column `begin` on, in initial run `run`. The
  // caller adds a barrier.
  template <class Team>
  ORDO_FUNCTION void mark(const Team& team, const Pieces& pieces, int64_t run, int64_t begin,
                          int count) const {
    const Segmented& segmented = pieces.segmented;
    // Each slot is marked at most once, so adding sets its bit.
    const auto mark_slot = [&](int64_t slot) {
      if (slot >= 0 && slot < count) team.add_scratch(&bits_[slot >> 5], 1U << (slot & 31));
    };
    const int64_t first = pieces.segment_at[run];
    const int64_t segments = pieces.segment_at[run + 1] - first + 1;
    if (segments <= most_read * count) {
      for_strided(team, static_cast<int>(segments), [&](int i) {
        const Extent segment = segmented[first + i];
        if (segment.length() > 0) mark_slot(segment.begin - begin);
      });
    } else {
      for_strided(team, count, [&](int slot) {
        if (segmented.around(begin + slot).begin == begin + slot) mark_slot(slot);
      });
    }
  }

  // Sets this thread's first and last start. Bit j of the result says that slots j and j + 1 of its
  // block are keys of one segment.
  template <class Team>
  ORDO_FUNCTION uint32_t read_block(const Team& team, int count) const {
    const int slot = team.rank() * Block;
    const uint64_t words = bits_[slot >> 5] | uint64_t{bits_[(slot >> 5) + 1]} << 32;
    const bool begins_with_start = (words >> (slot & 31) & 1) != 0;
    // Bit j of these masks is for slot j + 1, so that they fit 32 bits.
    const auto below = [](int slots) { return static_cast<uint32_t>(((1ULL << slots) - 1) >> 1); };
    const uint32_t later = static_cast<uint32_t>(words >> (slot & 31) >> 1) & below(Block);
    int first = later != 0 ? slot + 1 + lowest_bit(later) : count;
    int last = later != 0 ? slot + 1 + highest_bit(later) : 0;
    if (begins_with_start) {
      first = slot;
      last = larger(last, slot);
    }
    firsts_[team.rank()] = static_cast<uint16_t>(first);
    lasts_[team.rank()] = static_cast<uint16_t>(last);
    return below(clamped(count - slot, 0, Block)) & ~later;
  }

  // The piece that spans the sorted ranges which begin with the blocks of threads `left` and
  // `right`, cut to those ranges.
  ORDO_FUNCTION TileRuns spanning(int left, int right, int count) const {
    const int middle = right * Block;
    if (middle >= count || firsts_[right] == middle) return {};
    return adjacent_runs(larger<int>(lasts_[left], left * Block), middle,
                         smaller<int>(firsts_[right], (2 * right - left) * Block));
  }

  // Makes one range of the two.
  ORDO_FUNCTION void join(int left, int right) const {
    firsts_[left] = smaller(firsts_[left], firsts_[right]);
    lasts_[left] = larger(lasts_[left], lasts_[right]);
  }

 private:
  // Where a run has more segments than this for each key, nearly all are empty, and a search for
  // each key reads fewer offsets.
  static constexpr int most_read = 16;

  uint16_t* firsts_;
  uint16_t* lasts_;
  uint32_t* bits_;
};

// If a merge fails its check, the team writes its pieces in their input order. Keys outside all
// segments are not read. The team's size is a power of two.
template <class Comparison>
struct TilePiecesKernel {
  using Tile = MergeTile<Comparison>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = Tile::least_teams;

  Comparison comparison;
  Pieces pieces;
  MergeBuffers buffers;
  int starts_offset;  // in scratch

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Tile tile(comparison, team.scratch(), team.size());
    const SegmentStarts<Tile::block> starts(team.scratch() + starts_offset, team.size());
    const Extent keys = keys_of(team);
    const int64_t begin = keys.begin;
    const auto count = static_cast<int>(keys.length());
    if constexpr (Comparison::has_positions) keep_other_positions(team, keys);
    if (count == 0) return;
    starts.clear(team);
    tile.fill(team, count, [&](int first, int offset) {
      return comparison.input_at(0, begin + first + offset);
    });
    starts.mark(team, pieces, team.index(), begin, count);
    team.barrier();
    tile.sort_pieces_of_blocks(team, starts.read_block(team, count));

    bool is_whole = true;
    ORDO_NO_UNROLL
    for (int threads = 1; threads * Tile::block < count; threads *= 2) {
      const int left = team.rank() & -(2 * threads);
      team.barrier();
      is_whole &= tile.merge_anywhere(team, starts.spanning(left, left + threads, count));
      if (team.rank() == left) starts.join(left, left + threads);
    }
    const bool has_failed = team.any(!is_whole);
    write(team, tile, keys_of(team).begin, count, has_failed);
  }

 private:
  template <class Team>
  ORDO_FUNCTION Extent run_of(const Team& team) const {
    const int64_t first = team.index() * pieces.run;
    return {first, smaller(first + pieces.run, pieces.segmented.keys)};
  }

  // The columns of the team's run that belong to segments.
  template <class Team>
  ORDO_FUNCTION Extent keys_of(const Team& team) const {
    const Segmented& segmented = pieces.segmented;
    const Extent run = run_of(team);
    const auto begin = clamped<int64_t>(segmented.offsets[0], run.begin, run.end);
    return {begin, clamped<int64_t>(segmented.offsets[segmented.segments], begin, run.end)};
  }

  template <class Team>
  ORDO_FUNCTION void keep_other_positions(const Team& team, const Extent& keys) const {
    const Extent run = run_of(team);
    for_strided(team, static_cast<int>(run.length() - keys.length()), [&](int i) {
      const int64_t column = run.begin + i + (run.begin + i < keys.begin ? 0 : keys.length());
      put_position(buffers.result.positions, 0, column, column);
    });
  }

  // Writes three parts, each to its own buffer: the piece of a segment from an earlier run, the
  // whole segments, and the piece of a segment that goes on in the next run.
  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const Tile& tile, int64_t begin, int count,
                           bool has_failed) const {
    int from = 0;
    ORDO_NO_UNROLL
    for (int part = 0; part < 3; ++part) {
      const Extent segment = pieces.across(team.index() + (part == 0 ? 0 : 1));
      const int64_t end = part == 1 ? segment.begin : segment.end;
      const auto to = static_cast<int>(clamped<int64_t>(end - begin, from, count));
      if (to == from) continue;
      const Source sink = buffers.before(part == 1 ? 0 : pieces.rounds_of(segment));
      if (!has_failed) {
        tile.drain(team, from, to - from, sink, 0, begin + from,
                   [&](int place) { return begin + place; });
      } else {
        for_strided(team, to - from, [&](int i) {
          const int64_t column = begin + from + i;
          Comparison::put(sink, 0, column, comparison.input_at(0, column), column);
        });
      }
      from = to;
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
