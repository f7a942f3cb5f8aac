// The shape and the scratch of the sample sort's base case (kernels/sample_sort/tile_sort.hpp). The
// largest team decides the largest tile, and so how far a row must be partitioned.
#pragma once

#include <ordo/detail/plan/teams.hpp>

namespace ordo::ORDO_DETAIL {

// The intervals of the sampled maps of a tile's rows. More would shrink the fullest bucket, but
// lengthen each key's search, and sorting the sample by ranking takes quadratic time.
inline constexpr int least_sampled_intervals = 4;
inline constexpr int sampled_intervals_of_tile = 256;
inline constexpr int most_tile_rows = sampled_intervals_of_tile / least_sampled_intervals;

ORDO_FUNCTION int wanted_intervals(int row_threads) { return larger(row_threads / 4, 64); }

// Each interval has three codes and three 4-byte words, and a map has one more edge than intervals.
ORDO_FUNCTION constexpr int sampled_map_bytes(int intervals, int maps, int code_bytes) {
  return 3 * intervals * (code_bytes + 4) + maps * code_bytes;
}

// A thread has three blocks of four counters, which makes 12 buckets for its 16 keys. More buckets
// hold fewer keys each but take longer to scan, and an odd number of blocks avoids bank conflicts.
inline constexpr int tile_counter_blocks = 3;
inline constexpr int tile_buckets_per_thread = 4 * tile_counter_blocks;

// In a larger team only this many threads have counters, so that they fit 48 KB beside the maps.
ORDO_FUNCTION constexpr int most_counting_threads(size_t code_bytes) {
  return code_bytes == 4 ? 832 : 768;
}

// A tile passes through scratch one word of each item at a time. That fits 48 KB up to this many
// threads, and a larger team passes half words.
inline constexpr int most_whole_word_threads = 672;

// The plane has up to 24 more slots for each row (TileRows::pitch). Only teams of up to this size
// have several rows.
inline constexpr int most_threads_of_rows = 512;

ORDO_FUNCTION constexpr int tile_plane_bytes(int threads) {
  const int of_rows = smaller(threads, int{most_threads_of_rows}) * lane_items +
                      24 * smaller(threads / 4, int{most_tile_rows});
  return 4 * larger(smaller(threads, int{most_whole_word_threads}) * lane_items, of_rows);
}

// The partial results of TileSort's reductions and scans. Its scratch is used twice:
//
//   while counting         | TileHeader | counters | sampled maps |
//   afterwards, on a GPU   | TileHeader | a plane of words | two half blocks for each warp |
//   afterwards, on a host  | TileHeader | entries, padded |
template <class Code>
struct alignas(16) TileHeader {
  Range<Code> ranges[most_warps];
  uint32_t sums[most_warps];
};

inline size_t tile_sort_scratch(int team_size, const ItemSizes& sizes, const DeviceLimits& device) {
  const auto code = static_cast<int>(sizes.code());
  const auto entry = static_cast<int>(sizes.entry());
  const int intervals = smaller(team_size, int{sampled_intervals_of_tile});
  const int counting =
      smaller(team_size, most_counting_threads(code)) * tile_buckets_per_thread * 4 +
      sampled_map_bytes(intervals, intervals / least_sampled_intervals, code);
  const int sorting = device.is_host() ? padded(team_size * lane_items) * entry
                                       : tile_plane_bytes(team_size) +
                                             team_size / device.lanes * lane_items * entry;
  return (code == 8 ? sizeof(TileHeader<uint64_t>) : sizeof(TileHeader<uint32_t>)) +
         larger(counting, sorting);
}

// The rows of a tile: one segment, or several whole rows. Each has a thread for every lane_items
// keys.
struct TileRows {
  int count;  // a power of two if they are read or written across
  int length;
  int threads;           // of a row
  int counting_threads;  // of the team: those that have counters
  int buckets;           // of a row
  // 2^32 / threads, rounded up, to divide by multiplying. It is 0 for one row.
  uint32_t inverse = 0;
  // Whether neighbouring threads take neighbouring rows, as suits LayoutLeft.
  bool reads_across = false;
  bool writes_across = false;
  // The slots from one sorted row to the next, which put neighbouring threads into different banks.
  int pitch = threads * lane_items;

  ORDO_FUNCTION TileRows(uint32_t rows, uint32_t keys, size_t code_bytes)
      : count(static_cast<int>(rows)),
        length(static_cast<int>(keys)),
        threads(static_cast<int>(divide_up<uint32_t>(keys, lane_items))),
        counting_threads(smaller(static_cast<int>(round_up<uint32_t>(rows * threads, 32)),
                                 most_counting_threads(code_bytes))),
        buckets(counting_threads * tile_buckets_per_thread / count) {
    if (count > 1) inverse = all_ones<uint32_t> / threads + 1;
  }

  void follow_layouts(bool is_input_strided, bool is_output_strided) {
    const bool can_go_across = count > 1 && count <= 32 && (count & (count - 1)) == 0;
    reads_across = can_go_across && is_input_strided;
    writes_across = can_go_across && is_output_strided;
    pitch += ((writes_across ? 8 : round_up(threads, 8)) - pitch) & 31;
  }
};

// The largest team of up to `most` threads whose base case fits the scratch, or 0 if none does.
inline int tile_team(int most, const ItemSizes& sizes, const Budget& budget) {
  return budget.largest_team(smaller(most, budget.most_threads(sizes.entry())), [&](int size) {
    return tile_sort_scratch(size, sizes, budget.device);
  });
}

inline int largest_tile_team(const ItemSizes& sizes, const Budget& budget) {
  return tile_team(budget.most_threads(sizes.entry()), sizes, budget);
}

struct BaseCaseShape {
  int team_size = 0;
  size_t scratch_bytes = 0;
  int rows = 1;  // in a tile

  BaseCaseShape() = default;
  BaseCaseShape(int threads, const ItemSizes& sizes, const DeviceLimits& device, int tile_rows = 1)
      : team_size(threads),
        scratch_bytes(tile_sort_scratch(threads, sizes, device)),
        rows(tile_rows) {}

  int capacity() const { return team_size * lane_items; }

  // Whether a team has enough rows to use whole memory sectors when the rows are strided.
  bool fills_sectors() const { return rows >= 8; }
};

// The shape for whole rows, which must fit the largest tile. Rows share a team so that few of its
// lanes are idle, or if they are strided so that it uses whole sectors.
inline BaseCaseShape whole_rows_shape(int64_t rows, int length, bool is_strided,
                                      const ItemSizes& sizes, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  const int granule = device.team_granule();
  const int row_threads = divide_up(length, lane_items);
  const int largest = largest_tile_team(sizes, budget);
  const auto threads_for = [&](int count) { return round_up(count * row_threads, granule); };
  if (device.is_host() || row_threads < least_sampled_intervals) {
    return {clamped(budget.team_size / granule * granule, threads_for(1), largest), sizes, device};
  }
  const int preferred =
      smaller(smaller(budget.preferred_team_size(), largest), int{most_threads_of_rows});
  if (is_strided && rows >= 8 && threads_for(8) <= smaller(largest, int{most_threads_of_rows})) {
    int count = 8;
    while (count < 32 && threads_for(2 * count) <= preferred) count *= 2;
    return {threads_for(count), sizes, device, count};
  }
  // The share of a multiprocessor's threads that have keys. Each further row makes the barriers of
  // its team wait longer, and so must gain a little.
  const auto use = [&](int count) {
    const int teams = most_threads_for(sizes.entry()) / threads_for(count);
    return teams * count * row_threads / (1 + 0.04 * threads_for(count) / preferred);
  };
  int best = 1;
  for (int count = 2; count <= most_tile_rows && !is_strided; ++count) {
    const bool leaves_few_teams = rows / count < device.threads / 256;
    if (threads_for(count) > preferred || leaves_few_teams) break;
    if (use(count) > use(best)) best = count;
  }
  const int hinted = best == 1 ? budget.team_size / granule * granule : 0;
  return {clamped(hinted, threads_for(best), largest), sizes, device, best};
}

}  // namespace ordo::ORDO_DETAIL
