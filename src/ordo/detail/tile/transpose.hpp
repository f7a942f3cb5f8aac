// Copies a matrix between a layout in which columns are contiguous and one in which rows are. The
// sorts use it to bring long strided rows into the workspace and back. A team reads a tile into
// scratch with the thread mapping that suits the source, and writes it with the one that suits the
// target, so both sides are coalesced.
#pragma once

#include <ordo/detail/plan/staging.hpp>
#include <ordo/detail/tile/grid.hpp>

namespace ordo::ORDO_DETAIL {

// One side of the copy. An item is moved in words, and an integer may be widened on the way.
struct TransposeSide {
  Strided array;
  int word_bytes;
  ThreadMapping mapping;
};

template <class Slot>
struct TransposeKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Slot) == 4 ? 5 : 4;

  Grid grid;
  int64_t last_tile;
  TransposeSide from;
  TransposeSide to;
  uint32_t down;  // 1, or the tiles of a column, which are then taken one after another

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    // Go from the last tile to the first. The previous kernel is likely to have left the last rows
    // in cache, and the next kernel starts with the first rows.
    const auto number = static_cast<uint32_t>(last_tile - team.index());
    const Tile tile = grid[number % down * grid.pieces + number / down];
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < from.array.width; byte += from.word_bytes) {
      const auto read = [&](auto zero, const StridedRange& range, Slot* first, int step) {
        // with_word() also compiles words wider than a slot, which transpose() never asks for.
        if constexpr (sizeof(zero) <= sizeof(Slot)) {
          Slot words[lane_items] = {};
          visit_strided<Team>(from.array.from_byte(byte), range, [&](int j, const char* address) {
            words[j] = load<decltype(zero)>(address);
          });
          for_few_items<Team>(lane_items, [&](int j) { first[j * step] = words[j]; });
        }
      };
      const auto write = [&](auto zero, const StridedRange& range, const Slot* first, int step) {
        Slot words[lane_items];
        for_few_items<Team>(lane_items, [&](int j) { words[j] = first[j * step]; });
        visit_strided<Team>(to.array.from_byte(byte), range, [&](int j, char* address) {
          store(address, from_base<decltype(zero)>(to.array.base, words[j]));
        });
      };
      if (byte > 0) team.barrier();  // the last word has left the scratch
      for_side(team, tile, from, read);
      team.barrier();
      for_side(team, tile, to, write);
    }
  }

  // Calls f(a zero of the side's word type, the thread's items in the array, their first slot in
  // scratch, the step between their slots).
  template <class Team, class F>
  ORDO_FUNCTION void for_side(const Team& team, const Tile& tile, const TransposeSide& side,
                              const F& f) const {
    const TileSlots<lane_items> slots(grid, 1);
    for_threads(team, grid.team_size, [&](int rank) {
      const StridedRange range = map_tile<lane_items>(side.mapping, grid, tile, rank);
      Slot* const first = reinterpret_cast<Slot*>(team.scratch()) + slots.first(range);
      const auto move = [&](auto zero) {
        f(zero, placed_at(tile, range), first, slots.step(range));
      };
      if constexpr (sizeof(Slot) == 8) {
        move(Slot{});
      } else {
        with_word(side.word_bytes, move);
      }
    });
  }
};

// Copies `from` to `to`. `word_bytes` must divide the width of an item of `from`. If it equals that
// width, the items of `to` may be wider integers.
template <class Device>
void transpose(const Device& device, int64_t rows, int64_t length, const Strided& from,
               const Strided& to, size_t word_bytes, int team_size) {
  // Where rows are long, the cache loses a line of the strided side between the two tiles that
  // share it. So the tiles are higher. If even sectors are shared, they are written column by
  // column.
  const bool is_long = length > 4096;
  const bool splits_sectors = is_long && rows % 8 != 0;
  // A height of 64 gives a full team a square tile.
  int height = smaller(1 << log2_up(static_cast<int>(smaller<int64_t>(rows, is_long ? 128 : 64))),
                       team_size / 2);
  // Slots are evenly spaced under the mapping `along` only if a row has at least lane_items lanes.
  // With fewer, make the tile narrow enough for the mapping `flat`.
  if (team_size / height < lane_items) height = larger(height, lane_items);
  const Grid grid(rows, length, team_size, team_size / height, lane_items);
  const TransposeSide in{from, static_cast<int>(word_bytes), mapping_for(from, grid)};
  const TransposeSide out{to, static_cast<int>(from.width == to.width ? word_bytes : to.width),
                          mapping_for(to, grid)};
  const Launch launch{grid.tiles(), team_size, transpose_scratch(team_size, word_bytes)};
  const auto down = static_cast<uint32_t>(
      splits_sectors && out.mapping == ThreadMapping::across ? launch.teams / grid.pieces : 1);
  if (word_bytes == 8) {
    device.launch("ordo::transpose", launch,
                  TransposeKernel<uint64_t>{grid, launch.teams - 1, in, out, down});
  } else {
    device.launch("ordo::transpose", launch,
                  TransposeKernel<uint32_t>{grid, launch.teams - 1, in, out, down});
  }
}

}  // namespace ordo::ORDO_DETAIL
