// The base case for whole rows that a GPU team sorts in its registers (row_tile_sort.hpp): several
// short ones, or one that is too long for its scratch. A long segment counts as such a row.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/prefix_tile_sort.hpp>
#include <ordo/detail/tile/emit.hpp>
#include <ordo/detail/tile/row_permutation.hpp>

namespace ordo::ORDO_DETAIL {

// Sorts a team's rows and writes them.
template <class Codec, class Payload>
struct RowsInRegisters {
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, Payload::has_positions, short_position_bits>;
  static constexpr int most_threads = most_row_tile_threads;
  static constexpr int least_teams = 1;
  static constexpr bool is_wide = sizeof(Entry) > 8;  // its sort then yields only positions

  Strided keys;
  Sink sink;
  Codec codec;
  uint32_t seed;  // for RowTileSort's sample

  // The tile starts at `row`, and only `present` of its rows exist. Their first `columns` are
  // written.
  template <class Team>
  ORDO_FUNCTION void sort(const Team& team, const TileRows& rows, int64_t row, int present,
                          int columns) const {
    const int line = team.rank() * lane_items;
    if (holds_values() && rows.count == 1 && line < rows.length)
      prefetch(sink.original_values.at(row, line));

    uint32_t positions[lane_items] = {};
    const auto position = [&](int j) { return positions[j]; };
    const uint32_t own_seed = seed + static_cast<uint32_t>(team.index());
    const auto first_columns = [&](int count) {
      const RowShare<Team> share(team, rows, rows.writes_across);
      return share.range(row + share.row, share.row < present ? count : 0);
    };
    StridedRange written;
    if constexpr (is_wide) {
      const PrefixTileSort<Team, Codec, Entry> tile(team, codec, keys, rows, row, present);
      if (!tile.run(positions, own_seed)) return;
      written = first_columns(columns);
      emit_indices<Team>(sink.indices, written, position);
    } else {
      Code codes[lane_items];
      const RowTileSort<Team, Codec, Entry> tile(team, codec, keys, rows, row, present);
      if (!tile.run(codes, positions, columns, sink.keys.exists(), own_seed)) return;
      written = first_columns(columns);
      // A top-k writes few of a thread's items.
      constexpr int group = std::is_same_v<Payload, Positions> ? 4 : lane_items;
      emit<WithoutValues<Payload>, Team, lane_items, Team::lanes, group>(
          team, sink, codec, written, [&](int j) { return codes[j]; }, position);
    }
    if constexpr (Payload::has_values) {
      if (!holds_values()) emit_values<typename Payload::Word>(team, sink, written, position);
    }

    const bool moves_keys = is_wide && sink.keys.exists();
    if (!moves_keys && !holds_values()) return;
    const RowPermutation<Team> permutation(RowTileSort<Team, Codec, Entry>::plane_of(team),
                                           RowShare<Team>(team, rows, rows.writes_across), rows,
                                           positions);
    if constexpr (is_wide) {
      if (moves_keys)
        permutation.template move<Code>(keys, first_columns(rows.length), sink.keys, written);
    }
    if constexpr (Payload::has_values) {
      if (holds_values())
        permutation.template move<typename Payload::Word>(sink.original_values, written,
                                                          sink.values, written);
    }
  }

  // Whether the values are one word wide, and so can pass through scratch.
  ORDO_FUNCTION bool holds_values() const {
    return Payload::has_values && sink.values.width == int64_t{value_word_bytes<Payload>};
  }
};

template <class Codec, class Payload>
struct WholeRowsKernel : RowsInRegisters<Codec, Payload> {
  TileRows rows;
  int64_t all_rows;
  int kept;   // columns from this on are not written
  int ahead;  // the row so many further on is prefetched, if this is not 0

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index() * rows.count;
    const int line = team.rank() * lane_items;
    // Few teams of a large size share a multiprocessor, so nothing else would hide the wait for
    // keys.
    if (ahead > 0 && row + ahead < all_rows && line < rows.length)
      prefetch(this->keys.at(row + ahead, line));
    this->sort(team, rows, row, static_cast<int>(smaller<int64_t>(rows.count, all_rows - row)),
               kept);
  }
};

// The job has no stored positions. Only the first `kept` columns of its sink are written.
template <class Payload, class Device, class Codec>
void sort_whole_rows(const Device& device, const Job& job, const Codec& codec,
                     const BaseCaseShape& shape, uint32_t kept) {
  using Kernel = WholeRowsKernel<Codec, Payload>;
  const Strided& written = job.sink.keys.exists() ? job.sink.keys : job.sink.indices;
  const TileRows rows(shape.rows, static_cast<int>(job.length), sizeof(typename Codec::Code),
                      job.source.keys.runs_across_rows(job.rows),
                      written.runs_across_rows(job.rows));
  const bool is_alone = 2 * shape.team_size > Kernel::most_threads;  // on its multiprocessor
  const int ahead = is_alone ? static_cast<int>(device.limits().threads / 2048) : 0;
  device.launch("ordo::radix::rows",
                {divide_up<int64_t>(job.rows, shape.rows), shape.team_size, shape.scratch_bytes},
                Kernel{{job.source.keys, job.sink, codec, device.seed()},
                       rows,
                       job.rows,
                       static_cast<int>(smaller<int64_t>(job.length, kept)),
                       ahead});
}

}  // namespace ordo::ORDO_DETAIL
