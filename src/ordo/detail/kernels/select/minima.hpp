// Top-k for a small k, by one team that reads its short row once, a tile at a time.
//
// Each thread keeps the least code of two groups of its keys, and each warp finds its share of k
// among those. So at least k keys are no greater than the greatest of the warps' results, and few
// others are. The keys that pass this bound are collected in scratch, and sorted by counting. If
// they fill the scratch first, its best k stay, and the last of them becomes the bound.
//
// Entries are ordered by (code, position), so ties go to the earlier key.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/select/maps.hpp>
#include <ordo/detail/tile/warp_network.hpp>

namespace ordo::ORDO_DETAIL {

// Its scratch:  | MinimaHeader | entries | spare entries |
template <class Codec, class Map>
struct MinimaKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, true, short_position_bits>;
  static constexpr int most_threads = 512;
  static constexpr int least_teams = sizeof(Code) == 4 ? 2 : 1;

  Selection<Codec> selection;
  Map map;
  MinimaShape shape;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index();
    Selection<Codec> from = selection;
    const uint32_t keys = map.open_short(from, row, team.rank(), team.size());
    auto* const header = reinterpret_cast<MinimaHeader<Code>*>(team.scratch());
    auto* entries = reinterpret_cast<Entry*>(header + 1);
    Entry* spare = entries + shape.capacity;
    if (team.rank() == 0) header->collected = 0;
    Bound<Code> bound;

    const uint32_t tile = team.size() * lane_items;
    ORDO_NO_UNROLL
    for (uint32_t begin = 0; begin < keys; begin += tile) {
      const uint32_t first = begin + team.rank();
      const uint32_t next = begin + tile + team.rank() * lane_items;
      if (next < keys) prefetch(from.keys.at(row, next));
      Code codes[lane_items];
      const int count = read(team, from, row, first, keys, codes);
      const Bound<Code> of_tile = bound_from_minima(team, codes, first, header->limits);
      if (of_tile.code < bound.code || begin == 0) bound = of_tile;
      uint32_t waiting = (1U << count) - 1;
      while (team.any(!collect(team, codes, first, bound, waiting, header->collected, entries))) {
        for_first_k(team, from.k, entries, shape.capacity,
                    [&](int place, Entry entry) { spare[place] = entry; });
        if (team.rank() == 0) header->collected = from.k;
        team.barrier();
        bound = {spare[from.k - 1].code(), spare[from.k - 1].position()};
        Entry* const emptied = entries;
        entries = spare;
        spare = emptied;
      }
    }
    if (keys == 0) return;
    for_first_k(team, from.k, entries, static_cast<int>(header->collected),
                [&](int place, Entry entry) { from.write(row, place, entry); });
  }

 private:
  // Reads the thread's keys of a tile, from column `first` on, and returns how many there are.
  template <class Team>
  ORDO_FUNCTION static int read(const Team& team, const Selection<Codec>& from, int64_t row,
                                uint32_t first, uint32_t keys, Code (&codes)[lane_items]) {
    const auto threads = static_cast<uint32_t>(team.size());
    const uint32_t left = keys - smaller(first, keys);
    const int count =
        left > threads * (lane_items - 1) ? lane_items : static_cast<int>(divide_up(left, threads));
    load_items<Team, Bits, lane_items, usual_team_size>(from.keys,
                                                        {row, first, 0, team.size(), count}, codes);
    for_all_items<Team>(count, [&](int j, bool exists) {
      codes[j] = exists ? from.codec.encode(static_cast<Bits>(codes[j])) : all_ones<Code>;
    });
    return count;
  }

  // A bound that k of the tile's keys pass, or else one that all pass. Where many keys tie with it,
  // a second round finds how far into the tile they are needed.
  template <class Team>
  ORDO_FUNCTION Bound<Code> bound_from_minima(const Team& team, const Code (&codes)[lane_items],
                                              uint32_t first, Code* of_warps) const {
    bool has_ties = false;
    const Code code = limit_of(
        team, [&](int j) { return codes[j]; }, of_warps, has_ties);
    if (!has_ties) return {code};
    const auto position = [&](int j) {
      return codes[j] < code    ? Code{0}
             : codes[j] == code ? Code{first + j * team.size()}
                                : all_ones<Code>;
    };
    return {code, static_cast<uint32_t>(limit_of(team, position, of_warps + most_warps, has_ties))};
  }

  // A number that word_of(j) does not exceed for k of the team's items. Contains a barrier.
  template <class Team, class WordOf>
  ORDO_FUNCTION Code limit_of(const Team& team, const WordOf& word_of, Code* of_warps,
                              bool& has_ties) const {
    BareEntry<Code> least[2] = {{word_of(0)}, {word_of(1)}};
    ORDO_UNROLL
    for (int j = 2; j < lane_items; ++j) least[j % 2].word = smaller(least[j % 2].word, word_of(j));
    put_in_order(least[0], least[1]);
    ORDO_UNROLL
    for (int span = 2; span <= Team::lanes; span *= 2) {
      exchange_in_warp<true>(team, least, span - 1);
      ORDO_UNROLL
      for (int distance = span / 4; distance > 0; distance /= 2)
        exchange_in_warp<false>(team, least, distance);
      put_in_order(least[0], least[1]);
    }
    const int last = shape.of_warp - 1;
    const Code mine = (last % 2 == 0 ? least[0] : least[1]).word;
    const Code nearby = shuffle_entry(team, least[1], 1).word;
    const bool has_limit = team.lane() == last / 2;
    if (has_limit) of_warps[team.warp()] = mine;
    has_ties = team.any(has_limit && nearby == mine);
    const bool names_a_warp = team.lane() * Team::lanes < team.size();
    return ~warp_min(team, static_cast<Code>(~(names_a_warp ? of_warps[team.lane()] : 0)));
  }

  // Appends those of the waiting keys that pass the bound. Bit j of `waiting` stands for codes[j].
  // Returns whether there was room for all, and leaves the others waiting.
  template <class Team>
  ORDO_FUNCTION bool collect(const Team& team, const Code (&codes)[lane_items], uint32_t first,
                             const Bound<Code>& bound, uint32_t& waiting, uint32_t& collected,
                             Entry* entries) const {
    uint32_t passing = 0;
    for_few_items<Team>(lane_items,
                        [&](int j) { passing |= codes[j] <= bound.code ? 1U << j : 0; });
    waiting &= passing;
    if (waiting == 0) return true;
    if (bound.position != all_ones<uint32_t>) {
      for_few_items<Team>(lane_items, [&](int j) {
        if (!bound.admits(codes[j], first + j * team.size())) waiting &= ~(1U << j);
      });
    }
    uint32_t slot = team.add_scratch(&collected, count_ones(waiting));
    const auto capacity = static_cast<uint32_t>(shape.capacity);
    // Keys for which there is no room are taken out of this attempt, from the last on.
    uint32_t taken = waiting;
    while (taken != 0 && slot + count_ones(taken) > capacity) taken ^= 1U << highest_bit(taken);
    for_few_items<Team>(lane_items, [&](int j) {
      if ((taken >> j & 1) != 0) entries[slot++] = Entry::make(codes[j], first + j * team.size());
    });
    waiting ^= taken;
    return waiting == 0;
  }
};

template <class Device, class Map, class Codec>
void select_by_minima(const Device& device, const Job& job, const Map& map, const Codec& codec,
                      int64_t k, const ItemSizes& sizes, const MinimaShape& shape) {
  device.launch("ordo::top_k::minima", {job.rows, shape.team_size, shape.scratch_bytes(sizes)},
                MinimaKernel<Codec, Map>{Selection<Codec>(job, codec, k), map, shape});
}

}  // namespace ordo::ORDO_DETAIL
