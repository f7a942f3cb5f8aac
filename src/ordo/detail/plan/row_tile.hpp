// The shape and the scratch of a tile of whole rows that lies in a GPU team's registers
// (kernels/sample_sort/row_tile_sort.hpp). It costs more for each key than a tile in scratch, but
// it can hold several short rows, or one that is three times as long.
#pragma once

#include <optional>
#include <ordo/detail/plan/base_case.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr int most_tile_rows = 64;

// One team may fill a multiprocessor's registers.
inline constexpr int most_row_tile_threads = 1024;

// The same for a kernel that sorts whole entries, and never their prefixes.
constexpr int most_whole_entry_threads(size_t entry_bytes) {
  return least_teams_at_most_threads * most_threads_for(entry_bytes);
}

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

// The intervals that the sampled maps of all a team's rows may have.
ORDO_FUNCTION constexpr int most_tile_intervals(int threads) {
  return threads <= usual_team_size ? 2 * threads : usual_team_size;
}

ORDO_FUNCTION constexpr int tile_plane_bytes(int threads) {
  if (threads > most_whole_word_threads) return 2 * threads * lane_items;
  const int of_rows = smaller(threads, int{most_threads_of_rows}) * lane_items +
                      24 * smaller(threads / 4, int{most_tile_rows});
  return 4 * larger(threads * lane_items, of_rows);
}

// The scratch is used twice:
//
//   while counting  | TileHeader | counters | sampled maps |
//   afterwards      | TileHeader | a plane of words | two half blocks for each warp |
inline size_t row_tile_scratch(int team_size, const ItemSizes& sizes, const DeviceLimits& device) {
  const auto code = static_cast<int>(sizes.code());
  const auto counting = [&](int threads) {
    return smaller(threads, most_counting_threads(code)) * tile_buckets_per_thread * 4 +
           sampled_map_bytes(most_tile_intervals(threads), code);
  };
  const auto sorting = [&](int threads) {
    return tile_plane_bytes(threads) +
           threads / device.lanes * lane_items * static_cast<int>(sizes.entry());
  };
  // A smaller team never needs more.
  const int of_smaller = larger(counting(smaller(team_size, usual_team_size)),
                                sorting(smaller(team_size, most_whole_word_threads)));
  return tile_header_bytes(sizes) +
         larger(of_smaller, larger(counting(team_size), sorting(team_size)));
}

// The rows of a tile. Each has a thread for every lane_items keys.
struct TileRows {
  int count;  // a power of two if they are read or written across
  int length;
  int threads;           // of a row
  int counting_threads;  // of the team: those that have counters
  int buckets;           // of a row
  // 2^32 / threads, rounded up, to divide by multiplying. It is 0 for one row.
  uint32_t inverse = count > 1 ? all_ones<uint32_t> / threads + 1 : 0;
  // Whether neighbouring threads take neighbouring rows, as suits LayoutLeft.
  bool reads_across = false;
  bool writes_across = false;
  // The slots from one sorted row to the next, which put neighbouring threads into different banks.
  int pitch = threads * lane_items;

  ORDO_FUNCTION TileRows(int rows, int keys, size_t code_bytes, bool is_input_strided,
                         bool is_output_strided)
      : count(rows),
        length(keys),
        threads(divide_up(keys, lane_items)),
        counting_threads(smaller(round_up(rows * threads, 32), most_counting_threads(code_bytes))),
        buckets(counting_threads * tile_buckets_per_thread / count) {
    const bool can_go_across = count > 1 && count <= 32 && (count & (count - 1)) == 0;
    reads_across = can_go_across && is_input_strided;
    writes_across = can_go_across && is_output_strided;
    pitch += ((writes_across ? 8 : round_up(threads, 8)) - pitch) & 31;
  }
};

// 0 on the host, which has no such tile.
inline int largest_row_tile_team(const ItemSizes& sizes, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  if (device.is_host()) return 0;
  return budget.largest_team(smaller(most_row_tile_threads, device.team_threads),
                             [&](int size) { return row_tile_scratch(size, sizes, device); });
}

// Rows share a team so that few of its lanes are idle, or if they are strided so that it uses whole
// sectors. Returns nothing if a row does not fit.
inline std::optional<BaseCaseShape> row_tile_shape(int64_t rows, int64_t length, bool is_strided,
                                                   const ItemSizes& sizes, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  const int largest = largest_row_tile_team(sizes, budget);
  if (length > int64_t{largest} * lane_items) return std::nullopt;
  const int row_threads = divide_up(static_cast<int>(length), lane_items);
  if (row_threads < least_sampled_intervals) return std::nullopt;
  const auto threads_for = [&](int count) { return round_up(count * row_threads, device.lanes); };
  const int most = smaller(largest, int{most_threads_of_rows});
  const int preferred = smaller(budget.preferred_team_size(), most);

  // The share of a multiprocessor's threads that have keys. Each further row makes the barriers of
  // its team wait longer, and so must gain a little.
  const auto use = [&](int count) {
    const int teams = most_row_tile_threads / threads_for(count);
    return teams * count * row_threads / (1 + 0.04 * threads_for(count) / preferred);
  };
  int best = 1;
  if (const int least = sector_rows(sizes.key);
      is_strided && rows >= least && threads_for(least) <= most) {
    best = least;
    // Indices of 4 bytes need as many rows as keys of 4 do.
    while (best < 32 && threads_for(2 * best) <= (best < sector_rows(4) ? most : preferred))
      best *= 2;
  }
  for (int count = 2; count <= most_tile_rows && !is_strided; ++count) {
    const bool leaves_few_teams = rows / count < device.threads / 256;
    if (threads_for(count) > preferred || leaves_few_teams) break;
    if (use(count) > use(best)) best = count;
  }
  return BaseCaseShape{threads_for(best), row_tile_scratch(threads_for(best), sizes, device), best};
}

}  // namespace ordo::ORDO_DETAIL
