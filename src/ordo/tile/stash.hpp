// Saves the originals that a sort in global memory fetches by position, since the teams that write
// a row overwrite what the others would fetch.
#pragma once

#include <ordo/backend/limits.hpp>
#include <ordo/keys/payload.hpp>
#include <ordo/layout/job.hpp>
#include <ordo/tile/grid.hpp>

namespace ordo::detail {

template <class Codec, class Payload>
struct StashKernel {
  static constexpr int most_threads = 256;
  static constexpr int least_teams = 4;

  Grid grid;
  Codec codec;
  Strided keys;
  Strided values;
  Strided saved_keys;
  Strided saved_values;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Tile tile = grid[team.index()];
    for_threads(team, grid.team_size, [&](int rank) {
      const Walk walk = placed_at(tile, deal_tile<lane_items>(Deal::along, grid, tile, rank));
      if constexpr (!Codec::is_exact) {
        if (keys.exists()) {
          copy<Team, typename Codec::Bits>(walk, keys, saved_keys, [&](auto bits) {
            return codec.is_ambiguous(codec.encode(bits));
          });
        }
      }
      if constexpr (Payload::has_values) {
        copy<Team, typename Payload::Word>(walk, values, saved_values, [](auto) { return true; });
      }
    });
  }

  template <class Team, class Word, class IsWanted>
  ORDO_FUNCTION static void copy(const Walk& walk, const Strided& from, const Strided& to,
                                 const IsWanted& is_wanted) {
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < from.width; byte += sizeof(Word)) {
      Word words[lane_items] = {};
      load_items<Team, Word>(from.from_byte(byte), walk, words);
      walk_strided<Team>(to.from_byte(byte), walk, [&](int j, char* address) {
        if (is_wanted(words[j])) store(address, words[j]);
      });
    }
  }
};

inline bool needs_stash(const ItemSizes& sizes) { return sizes.restores_keys || sizes.value > 0; }

// Returns the job's sink with its originals moved to `saved_keys` and `saved_values`.
template <class Payload, class Device, class Codec>
Sink stash_originals([[maybe_unused]] const Device& device, const Job& job,
                     [[maybe_unused]] const Codec& codec,
                     [[maybe_unused]] const Strided& saved_keys,
                     [[maybe_unused]] const Strided& saved_values) {
  Sink sink = job.sink;
  if constexpr (Payload::has_values || !Codec::is_exact) {
    if (!sink.original_keys.exists() && !sink.original_values.exists()) return sink;
    using Kernel = StashKernel<Codec, Payload>;
    constexpr int team_size = Kernel::most_threads;
    const auto row_lanes =
        static_cast<int>(smaller<int64_t>(divide_up<int64_t>(job.length, lane_items), team_size));
    const Grid grid(job.rows, job.length, team_size, 1 << log2_up(row_lanes), lane_items);
    device.launch(
        "ordo::stash", {grid.tiles(), team_size, 0},
        Kernel{grid, codec, sink.original_keys, sink.original_values, saved_keys, saved_values});
    if (sink.original_keys.exists()) sink.original_keys = saved_keys;
    sink.original_values = saved_values;
  }
  return sink;
}

}  // namespace ordo::detail
