// Bitonic sort of rows that fit a team, with several rows to a team when they are short. A longer
// row comes out as sorted runs of the shape's width, which is how the merge sort starts.
//
// A GPU team reads its tile into scratch in the order of memory, whatever the layout. Each lane
// then sorts a block of one row in registers, and lanes merge their blocks by shuffles, or through
// scratch between warps. A host team sorts its rows one at a time. A bitonic network is not stable,
// so with a payload each entry includes its column, which breaks ties. Such wide entries are first
// tried with a cheaper network (prefixes.hpp).
#pragma once

#include <ordo/detail/backend/host_device.hpp>
#include <ordo/detail/kernels/bitonic/prefixes.hpp>
#include <ordo/detail/plan/bitonic.hpp>
#include <ordo/detail/tile/emit.hpp>
#include <ordo/detail/tile/grid.hpp>
#include <ordo/detail/tile/warp_network.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload, int Items>
struct BitonicKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, Payload::has_positions, short_position_bits>;
  static constexpr int most_threads = bitonic_bounds(Items, sizeof(Entry)).most_threads;
  static constexpr int least_teams = bitonic_bounds(Items, sizeof(Entry)).least_teams;

  // Padding has the greatest code and a position past the row's end, so it sorts after every key.
  static constexpr Code padding = all_ones<Code>;

  Grid grid;
  Strided keys;
  Sink sink;
  Codec codec;
  ThreadMapping reading;
  ThreadMapping writing;
  bool tries_prefixes;
  int kept;  // a GPU writes only so many columns of a tile

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Tile tile = grid[team.index()];
    if constexpr (is_host<Team>) {
      for (int row = 0; row < tile.rows; ++row) sort_row(team, tile, row);
    } else {
      sort_tile(team, tile);
    }
  }

  template <class Team>
  ORDO_FUNCTION void sort_tile(const Team& team, const Tile& tile) const {
    using Slots = TileSlots<Items>;
    const Slots slots(grid, skew());
    const int column = (team.rank() & (grid.row_lanes() - 1)) * Items;
    const int row = team.rank() >> grid.row_lanes_log2;
    const int my_block = slots.at(row, column);
    auto* const codes = reinterpret_cast<Code*>(team.scratch());
    auto* const entries = reinterpret_cast<Entry*>(team.scratch());

    read_codes<Team>(map_tile<Items>(reading, grid, tile, team.rank()), tile, slots, codes);
    team.barrier();

    Entry mine[Items];
    bool is_sorted = false;
    if constexpr (has_prefixes(Items, sizeof(Entry)) && affords_prefixes<Team>(sizeof(mine))) {
      is_sorted =
          tries_prefixes && sort_by_prefixes(team, mine, grid.row_lanes(), codes + my_block,
                                             [&](int at) { return codes[slots.at(row, at)]; });
    }
    if (!is_sorted) {
      ORDO_UNROLL
      for (int j = 0; j < Items; ++j) mine[j] = Entry::make(codes[my_block + j], column + j);
      bitonic_sort_in_team<Slots::block>(team, mine, grid.row_lanes(), entries);
    }

    // Wait before overwriting scratch that another thread may still read: entries wider than codes
    // overlap other threads' blocks, prefixes fetch from those, and rows wider than a warp are
    // merged through scratch.
    if (sizeof(Entry) != sizeof(Code) || (has_prefixes(Items, sizeof(Entry)) && tries_prefixes) ||
        grid.row_lanes() > Team::lanes)
      team.barrier();
    copy_entries<Items>(mine, entries + my_block);
    team.barrier();

    const Tile written{tile.row, tile.column, tile.rows, smaller(tile.length, kept)};
    const StridedRange range = map_tile<Items>(writing, grid, written, team.rank());
    write(team, tile, range, entries + slots.first(range), slots.step(range));
  }

  // The spare slots after each row. Threads that go across the rows meet no bank conflict if a row
  // has an odd number of slots. Even blocks would all start in a few banks without that, and a slot
  // more for each lane also parts the threads that go along neighbouring rows.
  ORDO_FUNCTION int skew() const {
    constexpr int block = TileSlots<Items>::block;
    if (block % 2 == 0) return grid.row_lanes() | 1;
    const bool goes_across = reading == ThreadMapping::across || writing == ThreadMapping::across;
    return goes_across && grid.row_lanes() > 1 ? 1 : 0;
  }

  // Reads and encodes the thread's keys into scratch, and pads what lies outside the rows.
  template <class Team>
  ORDO_FUNCTION void read_codes(const StridedRange& range, const Tile& tile,
                                const TileSlots<Items>& slots, Code* codes) const {
    Bits bits[Items];
    load_items<Team, Bits, Items, usual_team_size>(keys, placed_at(tile, range), bits);
    Code* const first = codes + slots.first(range);
    const int step = slots.step(range);
    if (range.count == Items) {
      for_few_items<Team, Items>(Items, [&](int j) { first[j * step] = codec.encode(bits[j]); });
    } else {
      for_few_items<Team, Items>(Items, [&](int j) {
        first[j * step] = codec.encode(bits[j]) | (j < range.count ? Code{0} : padding);
      });
    }
  }

  // The host's way: one row goes into scratch, is padded to whole blocks, and is sorted there.
  template <class Team>
  ORDO_FUNCTION void sort_row(const Team& team, const Tile& tile, int row) const {
    auto* const entries = reinterpret_cast<Entry*>(team.scratch());
    const StridedRange range{row, 0, 0, 1, tile.length};
    const int blocks = divide_up(tile.length, Items);
    visit_strided<Team>(keys, placed_at(tile, range), [&](int j, const char* address) {
      entries[j] = Entry::make(codec.encode(load<Bits>(address)), j);
    });
    for (int j = tile.length; j < blocks * Items; ++j) entries[j] = Entry::make(padding, j);
    bitonic_sort_blocks<Items>(entries, blocks);
    write(team, tile, range, entries, 1);
  }

  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const Tile& tile, const StridedRange& range,
                           const Entry* first, int step) const {
    emit<Payload, Team, Items, usual_team_size>(
        team, sink, codec, placed_at(tile, range), [&](int j) { return first[j * step].code(); },
        [&](int j) { return tile.column + first[j * step].position(); });
  }
};

// Launches the kernel that was compiled for shape.keys_per_lane, which must be one of `Items`.
template <class Payload, class Device, class Codec, int... Items>
void bitonic_sort(const Device& device, const Job& job, const Codec& codec,
                  const BitonicShape& shape, std::integer_sequence<int, Items...> /*compiled*/,
                  int kept = INT32_MAX) {
  const Grid grid(job.rows, job.length, shape.team_size, shape.row_lanes, shape.keys_per_lane);
  const ThreadMapping reading = mapping_for(job.source.keys, grid);
  const ThreadMapping writing =
      mapping_for(job.sink.keys.exists() ? job.sink.keys : job.sink.indices, grid);
  const Launch launch{grid.tiles(), shape.team_size, shape.scratch_bytes};
  const auto launch_with = [&](auto items) {
    using Kernel = BitonicKernel<Codec, Payload, decltype(items)::value>;
    constexpr size_t entry_bytes = sizeof(EntryOf<typename Codec::Code, Payload::has_positions>);
    if constexpr (is_compiled(decltype(items)::value, entry_bytes, is_host_device<Device>)) {
      if (shape.keys_per_lane == decltype(items)::value) {
        device.launch("ordo::bitonic", launch,
                      Kernel{grid, job.source.keys, job.sink, codec, reading, writing,
                             shape.tries_prefixes, kept});
      }
    }
  };
  (launch_with(std::integral_constant<int, Items>{}), ...);
}

}  // namespace ordo::ORDO_DETAIL
