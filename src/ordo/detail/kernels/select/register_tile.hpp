// Top-k of segments that are too long for a tile in scratch, for a large k. A team sorts its
// segment in registers, as it would a whole row (sample_sort/whole_rows.hpp), and writes the first
// k.
#pragma once

#include <ordo/detail/kernels/sample_sort/row_tile_sort.hpp>
#include <ordo/detail/kernels/select/maps.hpp>
#include <ordo/detail/tile/emit.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec>
struct TopRegisterTileKernel {
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, true, short_position_bits>;
  static constexpr int most_threads = most_whole_entry_threads(sizeof(Entry));
  static constexpr int least_teams = 1;

  Selection<Codec> selection;
  SegmentRows map;
  uint32_t seed;  // for RowTileSort's sample

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index();
    Selection<Codec> from = selection;
    const auto length = static_cast<int>(map.open_short(from, row, team.rank(), team.size()));
    if (length == 0) return;
    const TileRows rows(1, length, sizeof(Code), false, false);
    const int kept = smaller(from.k, length);

    Code codes[lane_items];
    uint32_t positions[lane_items];
    if (!RowTileSort<Team, Codec, Entry>(team, from.codec, from.keys, rows, 0, 1)
             .run(codes, positions, kept, true, seed + static_cast<uint32_t>(row)))
      return;
    const StridedRange range = RowShare<Team>(team, rows, false).range(row, kept);
    bool restores = false;
    for_items<Team>(range.count, [&](int j) { restores |= from.codec.is_ambiguous(codes[j]); });
    emit<Positions, Team>(
        team, {from.top_keys, from.top_indices, {}, {}, {}}, from.codec, range,
        [&](int j) { return codes[j]; }, [&](int j) { return positions[j]; });
    if (!restores) return;
    visit_strided<Team>(from.top_keys, range, [&](int j, char* address) {
      store(address, from.key_of(0, Entry::make(codes[j], positions[j])));
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
