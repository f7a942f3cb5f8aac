// Top-k for a k that is too large to sort by counting, by one team for each row. It sorts one tile
// in scratch, as the sample sort's base case does, and writes the first k. The tile is a segment
// that is short enough, or else the survivors of a filter.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/base_case.hpp>
#include <ordo/detail/kernels/select/filter.hpp>
#include <ordo/detail/kernels/select/stretches.hpp>

namespace ordo::ORDO_DETAIL {

// The rows that a launch has. Only segments are short or long.
enum class TopTileRows { screened, short_ones, long_ones };

// The filter and the sort use the same scratch in turn.
template <class Codec, class Map>
struct TopTileKernel {
  using Entry = EntryOf<typename Codec::Code, true>;
  static constexpr int most_threads = most_threads_for(sizeof(Entry));
  static constexpr int least_teams = least_teams_at_most_threads;

  Filter<Codec, Map::is_ragged> filter;
  Map map;
  TopTileRows rows;
  uint32_t tile;  // a longer segment is filtered
  uint32_t seed;  // for TileSort's sample

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = row_of(team);
    if (row == LongSegments::none) return;
    Selection<Codec> from = filter.selection;
    const Span keys = map.open(from, row, team.rank(), team.size());
    const bool is_screened = !Map::is_ragged || rows == TopTileRows::screened;
    if constexpr (Map::is_ragged) {
      if (rows == TopTileRows::short_ones &&
          map.is_left_for_later(keys, row, team.rank(), team.size()))
        return;
      if (rows == TopTileRows::long_ones && !completes_tree(team, map.long_ones, keys, filter))
        return;
    }
    if (keys.length == 0) return;

    // No two segments that are longer than a tile start in the same one.
    const bool has_list = is_screened || keys.length > tile;
    const uint32_t list = is_screened ? static_cast<uint32_t>(row) : keys.begin / tile;
    uint32_t count = is_screened ? filter.memory.passed(row) : keys.length;
    if (is_screened ? !will_do(count, from.k, keys.length, filter.shape.capacity) : has_list) {
      count = filter.descend(team, from, row, keys, list);
      team.barrier();
    }

    // The sort needs all registers, so nothing that is known by now should be kept for it.
    TileKeys range{filter, has_list, has_list ? list : keys.begin};
    forget_value(range.where);
    forget_value(count);
    const auto kept = [&] { return smaller(static_cast<int>(count), filter.selection.k); };
    const ForOneTurn<Team> anew{team};
    const Entry* const entries = TileSort<ForOneTurn<Team>, Codec, Entry, TileKeys>(
                                     anew, filter.selection.codec, range, static_cast<int>(count))
                                     .run(seed + static_cast<uint32_t>(team.index()), false, kept);
    write(anew, entries, kept());
  }

 private:
  // The tile as TileSort reads it. It is kept small, since the sort leaves few registers.
  struct TileKeys {
    using Bits = typename Codec::Bits;
    using Code = typename Codec::Code;
    static constexpr uint32_t first_position = 0;

    const Filter<Codec, Map::is_ragged>& filter;
    bool is_list;
    uint32_t where;  // the list's number, or the segment's first key

    ORDO_FUNCTION Strided row() const {
      const Strided& all = filter.selection.keys;
      return is_list ? Strided{filter.memory.survivors.keys.at(where, 0), 0, sizeof(Bits)}
                     : Strided{all.at(0, where), 0, all.column_stride};
    }

    template <class Team, int Slots>
    ORDO_FUNCTION void load(const Stripe<Team>& stripe, Code (&words)[Slots]) const {
      load_items<Team, Bits>(row(), stripe.strided_range(0, 0), words);
    }

    ORDO_FUNCTION Code code_of(Code word) const {
      return filter.selection.codec.encode(static_cast<Bits>(word));
    }
    ORDO_FUNCTION Code code_at(int place) const {
      return code_of(detail::load<Bits>(row().at(0, place)));
    }
    ORDO_FUNCTION bool stores_positions() const { return is_list; }

    template <class Team>
    ORDO_FUNCTION const uint32_t* positions(const Stripe<Team>& stripe) const {
      return filter.memory.survivors.position_row(where) + stripe.first;
    }
  };

  template <class Team>
  ORDO_FUNCTION int64_t row_of(const Team& team) const {
    if constexpr (Map::is_ragged) {
      if (rows == TopTileRows::long_ones) return map.long_ones.stretches[team.index()].owner;
    }
    return team.index();
  }

  // The row is cheaper to find again than to hold in registers.
  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const Entry* entries, int count) const {
    const int64_t row = row_of(team);
    Selection<Codec> from = filter.selection;
    map.locate(from.keys, row);
    // A team is whole warps, so a thread's entries lie evenly among the padding.
    const auto write_each = [&](const Strided& array, const auto& item_of) {
      char* address = array.at(row, team.rank());
      const int64_t step = team.size() * array.column_stride;
      const Entry* const end = entries + padded(count);
      ORDO_NO_UNROLL
      for (const Entry* entry = entries + padded(team.rank()); entry < end;
           entry += padded(team.size()), address += step)
        store(address, item_of(*entry));
    };
    with_word(from.top_indices.width, [&](auto zero) {
      write_each(from.top_indices, [&](const Entry& entry) {
        return from_base<decltype(zero)>(from.top_indices.base, entry.position());
      });
    });
    if (from.top_keys.exists())
      write_each(from.top_keys, [&](const Entry& entry) { return from.key_of(row, entry); });
  }
};

// `base` has the team. Its scratch must hold the filter's too.
template <class Device, class Codec, class Map>
void select_by_tile(const Device& device, int64_t teams, const BaseCaseShape& base,
                    const Filter<Codec, Map::is_ragged>& filter, const Map& map, TopTileRows rows,
                    int tile = 1) {
  device.launch(
      "ordo::top_k::tile", {teams, base.team_size, base.scratch_bytes},
      TopTileKernel<Codec, Map>{filter, map, rows, static_cast<uint32_t>(tile), device.seed()});
}

}  // namespace ordo::ORDO_DETAIL
