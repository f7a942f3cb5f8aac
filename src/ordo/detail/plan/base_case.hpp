// The shape and the scratch of the sample sort's base case (kernels/sample_sort/tile_sort.hpp). The
// largest team decides the largest tile, and so how far a row must be partitioned.
#pragma once

#include <ordo/detail/layout/segments.hpp>
#include <ordo/detail/plan/teams.hpp>

namespace ordo::ORDO_DETAIL {

// The intervals of a tile's sampled maps. More would shrink the fullest bucket, but lengthen each
// key's search, and sorting the sample by ranking takes quadratic time.
inline constexpr int least_sampled_intervals = 4;

ORDO_FUNCTION int wanted_intervals(int row_threads) { return larger(row_threads / 2, 64); }

// Each interval has three codes and three 4-byte words.
ORDO_FUNCTION constexpr int sampled_map_bytes(int intervals, int code_bytes) {
  return 3 * intervals * (code_bytes + 4);
}

// A thread has three blocks of four counters, which makes 12 buckets for its 16 keys. More buckets
// hold fewer keys each but take longer to scan, and an odd number of blocks avoids bank conflicts.
inline constexpr int tile_counter_blocks = 3;
inline constexpr int tile_buckets_per_thread = 4 * tile_counter_blocks;

// The partial results of a tile's reductions and scans. The scratch behind them is used twice:
//
//   while counting  | TileHeader | counters | sampled map |
//   afterwards      | TileHeader | entries, padded        |
template <class Code>
struct alignas(16) TileHeader {
  Range<Code> code_ranges[most_warps];
  Range<uint32_t> position_ranges[most_warps];
  uint32_t sums[most_warps];
  uint32_t waiting[2];  // words that the kernel needs only after the sort, to spare registers
};

inline size_t tile_header_bytes(const ItemSizes& sizes) {
  return sizes.code() == 8 ? sizeof(TileHeader<uint64_t>) : sizeof(TileHeader<uint32_t>);
}

// The most tiles of a segment that is grouped (kernels/sample_sort/group.hpp).
inline constexpr int most_grouped_tiles = 704;

// The further scratch of a team that gathers its bucket from those (gathered.hpp). A bitmap of two
// words for each 32 keys follows.
struct StretchTable {
  char* entries;  // of the row; like `bucket`, it is kept here to spare registers
  Segment bucket;
  uint32_t lengths[most_warps];  // the warps' partial sums
  uint32_t starts[most_warps];
  uint32_t shifts[most_grouped_tiles];  // of each stretch: a key's column less its place
};

inline size_t stretch_table_bytes(int team_size) {
  return sizeof(StretchTable) + team_size * lane_items / 32 * sizeof(uint64_t);
}

// A team that gathers has that table last, and while it counts keeps its positions just before.
inline size_t tile_sort_scratch(int team_size, const ItemSizes& sizes, bool gathers = false) {
  const size_t counting =
      team_size * tile_counter_blocks * sizeof(CounterBlock) +
      sampled_map_bytes(wanted_intervals(team_size), static_cast<int>(sizes.code())) +
      (gathers && sizes.has_positions ? team_size * lane_items * sizeof(uint32_t) : 0);
  const size_t entries = padded(team_size * lane_items) * sizes.entry();
  return tile_header_bytes(sizes) + round_up<size_t>(larger(counting, entries), 16) +
         (gathers ? stretch_table_bytes(team_size) : 0);
}

// The largest team of up to `most` threads whose base case fits the scratch, or 0 if none does.
inline int tile_team(int most, const ItemSizes& sizes, const Budget& budget, bool gathers = false) {
  return budget.largest_team(smaller(most, budget.most_threads(sizes.entry())),
                             [&](int size) { return tile_sort_scratch(size, sizes, gathers); });
}

inline int largest_tile_team(const ItemSizes& sizes, const Budget& budget) {
  return tile_team(budget.most_threads(sizes.entry()), sizes, budget);
}

// The strided rows that a team needs to read whole memory sectors. Keys of under 4 bytes make do
// with a part.
inline int sector_rows(size_t key_bytes) { return key_bytes == 8 ? 4 : 8; }

struct BaseCaseShape {
  int team_size = 0;
  size_t scratch_bytes = 0;
  int rows = 0;  // of a tile that lies in registers (row_tile.hpp); 0 for one in scratch

  int capacity() const { return team_size * lane_items; }

  // Whether a team has enough rows to use whole memory sectors when the rows are strided.
  bool fills_sectors(size_t key_bytes) const { return rows >= sector_rows(key_bytes); }
};

inline BaseCaseShape scratch_tile_shape(int team_size, const ItemSizes& sizes) {
  return {team_size, tile_sort_scratch(team_size, sizes)};
}

}  // namespace ordo::ORDO_DETAIL
