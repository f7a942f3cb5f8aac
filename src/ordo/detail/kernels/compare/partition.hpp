// The kernels that merge the partitions of a two-way round. A right item goes first only if it
// strictly precedes the left one, so the round is stable. They serve rows (round.hpp) and segments
// (segment_round.hpp) through a Round with these members:
//
//   comparison, number            the round's number counts from 0
//   partitions()                  how many there are, including empty ones
//   partition_for(team, index)    all threads of the team must call it
//   partition_at(team, index)     for one thread
//   source_of(p), sink_of(p)      the buffers that a partition reads and writes
//   fail()                        records that a merge did not take each item once
#pragma once

#include <ordo/detail/kernels/compare/tile.hpp>
#include <ordo/detail/tile/sample.hpp>

namespace ordo::ORDO_DETAIL {

// A merge of `from_left` items of one run with count - from_left of the next.
struct ComparedPartition {
  int64_t row = 0;
  int64_t left = 0;  // the columns at which the inputs and the output begin
  int64_t right = 0;
  int64_t out = 0;
  int from_left = 0;
  int count = 0;
  int rounds_left = 0;  // of a segment, including this one
};

// The merge-path splits before and after a partition: how many items of the left run precede each.
struct Splits {
  int64_t first;
  int64_t last;

  ORDO_FUNCTION bool fit(int count) const { return first <= last && last <= first + count; }
};

// Partitions that find their own splits search twice for the one between them, and an inconsistent
// comparator may give two answers. So each adds a hash of its last split (side 1) to a checksum,
// and subtracts a hash of its first (side 0). A sum other than 0 means that the round failed.
// `place` tells the round's splits apart.
template <class Team>
ORDO_FUNCTION void add_to_checksum(const Team& team, uint32_t& checksum, int side, int64_t place,
                                   int64_t split) {
  const uint32_t hash =
      mix_bits(mix_bits(static_cast<uint32_t>(place)) + static_cast<uint32_t>(split));
  team.add_global(&checksum, side == 0 ? 0 - hash : hash);
}

// Has a warp call find(side) for each of a partition's splits. The answers of their first lanes
// pass through scratch, so all threads get the same.
template <class Team, class Find>
ORDO_FUNCTION Splits splits_by_warps(const Team& team, const Find& find) {
  auto* const found = reinterpret_cast<int64_t*>(team.scratch());
  for (int side = team.warp(); side < 2; side += team.size() / Team::lanes) {
    const int64_t split = find(side);
    if (team.lane() == 0) found[side] = split;
  }
  team.barrier();
  const Splits both{found[0], found[1]};
  team.barrier();  // the tile is about to overwrite `found`
  return both;
}

// Each team merges one partition in scratch. Its vote on the merge is also the barrier before it
// reads the result.
template <class Comparison, class Round>
struct TiledRoundKernel {
  using Tile = MergeTile<Comparison>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = Tile::least_teams;

  Round round;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    merge(team, team.index());
  }

  template <class Team>
  ORDO_FUNCTION void merge(const Team& team, int64_t index) const {
    // Rounds alternate their direction, so that each starts on what is still in the cache.
    const ComparedPartition in =
        round.partition_for(team, round.number % 2 == 0 ? round.partitions() - 1 - index : index);
    if (in.count == 0) return;
    // Slot s is loaded from column in.left + s if it is below `middle`, and else from right + s.
    const int middle = in.from_left;
    const int64_t right = in.right - middle;
    const Tile tile(round.comparison, team.scratch(), team.size());
    const Strided items = round.source_of(in).keys;
    Tile::with_stride(items, [&](int64_t stride) {
      tile.fill(team, in.count, [&](int first, int offset) {
        const char* const run = offset < middle - first ? items.at(in.row, in.left + first)
                                                        : items.at(in.row, right + first);
        return *reinterpret_cast<const typename Comparison::Item*>(run + offset * stride);
      });
    });
    if (team.any(!tile.template merge<false>(team, adjacent_runs(0, middle, in.count)))) {
      round.fail();
      return;
    }
    tile.drain(team, 0, in.count, round.sink_of(in), in.row, in.out, [&](int place) {
      return Comparison::position_at(round.source_of(in), in.row,
                                     (place < middle ? in.left : right) + place);
    });
  }
};

// Each thread merges one partition in global memory. This serves the host, and a GPU with too
// little scratch for a tile.
template <class Comparison, class Round>
struct DirectRoundKernel {
  static constexpr int most_threads = 64;
  static constexpr int least_teams = 4;

  Round round;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t index = team.index() * team.size() + team.rank();
    if (index >= round.partitions()) return;
    const ComparedPartition in = round.partition_at(team, index);
    const Source source = round.source_of(in);
    const Source sink = round.sink_of(in);
    const auto item = [&](int64_t column) { return Comparison::item_in(source, in.row, column); };
    for (int a = 0, b = 0; a + b < in.count;) {
      const int64_t to = in.out + a + b;
      const bool takes_right =
          b < in.count - in.from_left &&
          (a == in.from_left || round.comparison.precedes(item(in.right + b), item(in.left + a)));
      const int64_t from = takes_right ? in.right + b++ : in.left + a++;
      Comparison::put(sink, in.row, to, item(from), Comparison::position_at(source, in.row, from));
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
