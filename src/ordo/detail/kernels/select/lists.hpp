// Top-k of short rows in registers, with no scratch. Its time does not depend on the keys.
//
// A few lanes hold the best entries so far as a sorted list. They sort as many new entries with a
// bitonic network, and compare each entry with its mirror image in the other list. The lesser of
// each pair are the best half of both lists and form a bitonic sequence, which one merge sorts. If
// a row has several lists, they are finally combined in the same way.
//
// Entries are ordered by (code, position), so ties go to the earlier key.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/select/maps.hpp>
#include <ordo/detail/tile/warp_transpose.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Map>
struct ShortlistKernel {
  using Bits = typename Codec::Bits;
  using Entry = EntryOf<typename Codec::Code, true, short_position_bits>;
  using List = Entry[select_items];
  static constexpr int most_threads = usual_team_size;
  // On HIP, a kernel that may abort gets only half of the registers.
  static constexpr int least_teams = sizeof(Entry) <= 8 && !Map::is_ragged ? 4 : 2;

  Selection<Codec> selection;
  int64_t rows;
  Map map;
  int list_lanes;  // as in ShortlistShape
  int row_lanes;
  int team_rows;    // the rows of one team
  bool transposes;  // before it writes

  // A shuffle needs the whole warp, so lanes past the last row stay, and all go on to the end of
  // the warp's longest row. Columns past a row's end get the greatest code, and their positions put
  // them after any key that has it too.
  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index() * team_rows + (team.rank() >> highest_bit(row_lanes));
    const int lane = team.lane() & (row_lanes - 1);
    const int keys_per_step = row_lanes * select_items;
    Selection<Codec> from = selection;
    const auto length = static_cast<int>(map.open_short(from, row, lane, row_lanes));
    char* address = from.keys.at(smaller(row, rows - 1), lane);
    Bits bits[select_items];
    read(address, lane, length, bits);

    List best = {};
    ORDO_NO_UNROLL
    for (int begin = 0; Map::is_ragged ? team.ballot(begin < length) != 0 : begin < length;
         begin += keys_per_step) {
      List fresh;
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) {
        const int column = begin + lane + j * row_lanes;
        const auto code = selection.codec.encode(bits[j]);
        fresh[j] = Entry::make(column < length ? code : all_ones<typename Codec::Code>, column);
      }
      // These loads are in flight while the network runs.
      if (begin + keys_per_step < length) read(address, begin + keys_per_step + lane, length, bits);
      bitonic_sort_in_warp(team, fresh, list_lanes);
      if (begin == 0) {
        copy_entries<select_items>(fresh, best);
      } else {
        keep_best(team, best, fresh, list_lanes - 1);
      }
    }

    ORDO_NO_UNROLL
    for (int distance = list_lanes; distance < row_lanes; distance *= 2) {
      List other;
      copy_entries<select_items>(best, other);
      keep_best(team, best, other, distance + list_lanes - 1);
    }
    if (transposes) return write_transposed(team, row < rows ? length : 0, best);
    if (row < rows && length > 0) write(row, lane, best);
  }

  // Loads this lane's next keys, and advances `address` past them.
  ORDO_FUNCTION void read(char*& address, int column, int length,
                          Bits (&bits)[select_items]) const {
    const int64_t step = row_lanes * selection.keys.column_stride;
    ORDO_UNROLL
    for (int j = 0; j < select_items; ++j) {
      bits[j] = column + j * row_lanes < length ? load<Bits>(address) : Bits{0};
      address += step;
      forget_origin(address);
    }
  }

  // Replaces `best` by the better half of two sorted lists. The mirror image of this lane's part of
  // `best` is `other` in lane ^ mask.
  template <class Team>
  ORDO_FUNCTION void keep_best(const Team& team, List& best, List& other, int mask) const {
    if (mask != 0) {
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) other[j] = shuffle_entry(team, other[j], mask);
    }
    ORDO_UNROLL
    for (int j = 0; j < select_items; ++j)
      best[j] = one_of_pair(true, best[j], other[select_items - 1 - j]);
    finish_merge(team, best, list_lanes / 2);
  }

  // All lists of the row are equal by now, so their lanes share the writing.
  ORDO_FUNCTION void write(int64_t row, int lane, const List& best) const {
    // A segment is cheaper to find again than to hold in registers.
    Selection<Codec> from = selection;
    const int kept = Map::is_ragged
                         ? smaller(from.k, static_cast<int>(map.locate(from.keys, row).length))
                         : from.k;
    const int first = (lane & (list_lanes - 1)) * select_items;
    const int count = smaller(kept - first, int{select_items});
    const int list_log2 = highest_bit(list_lanes);
    ORDO_NO_UNROLL
    for (int item = lane >> list_log2; item < count; item += row_lanes >> list_log2)
      from.write(row, first + item, entry_at(best, item));
  }

  // For a row with one list, and a large k. Entries that are not to be written are marked. After
  // the transposition, a lane has one from each of its neighbours, whose rows may differ.
  template <class Team>
  ORDO_FUNCTION void write_transposed(const Team& team, int length, List& best) const {
    static_assert(select_items == transposed_lanes);
    const int first = (team.lane() & (row_lanes - 1)) * select_items;
    const int count = smaller(selection.k, length) - first;
    for_few_items<Team, select_items>(
        select_items, [&](int j) { best[j] = either(j >= count, best[j], last_entry<Entry>()); });
    transpose_in_warp(team, best);
    ORDO_NO_UNROLL
    for (int j = 0; j < select_items; ++j) {
      const Entry entry = entry_at(best, j);
      if (entry.position() == Entry::last_position) continue;
      const int owner = (team.rank() & -select_items) + j;
      const int64_t row = team.index() * team_rows + (owner >> highest_bit(row_lanes));
      Selection<Codec> from = selection;
      if (from.codec.is_ambiguous(entry.code())) map.locate(from.keys, row);
      from.write(row, (owner & (row_lanes - 1)) * select_items + team.lane() % select_items, entry);
    }
  }

  ORDO_FUNCTION static Entry entry_at(const List& list, int item) {
    Entry entry = list[0];
    ORDO_UNROLL
    for (int j = 1; j < select_items; ++j) entry = either(j == item, entry, list[j]);
    return entry;
  }
};

template <class Device, class Map, class Codec>
void select_by_lists(const Device& device, const Job& job, const Map& map, const Codec& codec,
                     int64_t k, const ShortlistShape& shape) {
  const int team_rows = shape.team_size / shape.row_lanes;
  const bool transposes = 2 * k > select_items && shape.row_lanes == shape.list_lanes &&
                          !job.sink.indices.runs_across_rows(job.rows);
  device.launch(
      "ordo::top_k::lists", {divide_up<int64_t>(job.rows, team_rows), shape.team_size, 0},
      ShortlistKernel<Codec, Map>{Selection<Codec>(job, codec, k), job.rows, map, shape.list_lanes,
                                  shape.row_lanes, team_rows, transposes});
}

}  // namespace ordo::ORDO_DETAIL
