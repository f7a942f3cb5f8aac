// Top-k for a small k, by one team that reads its row once, a tile at a time.
//
// Each thread keeps the least code of two groups of its keys, and each warp finds its share of k
// among those. So at least k keys are no greater than the greatest of the warps' results, and few
// others are. The keys that pass this bound are collected in scratch, and sorted by counting. If
// they fill the scratch first, its best k stay, and the last of them becomes the bound.
//
// Ever fewer keys of a shuffled row pass, so only its first tile needs the minima. A later one
// takes them too if many of its keys pass, as where the row's keys improve.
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
    if (keys == 0) return;
    from.keys = {from.keys.at(row, 0), 0, from.keys.column_stride};
    auto* const header = reinterpret_cast<MinimaHeader<Code>*>(team.scratch());
    auto* entries = reinterpret_cast<Entry*>(header + 1);
    Entry* spare = entries + shape.capacity;
    if (team.rank() == 0) header->collected = 0;
    Bound<Code> bound;

    const uint32_t tile = team.size() * lane_items;
    uint32_t taken = 0;  // a bit for each of the thread's keys of the tile that has been collected
    bool is_again = false;
    ORDO_NO_UNROLL
    for (uint32_t begin = 0; begin < keys;) {
      const uint32_t first = begin + team.rank();
      const uint32_t next = begin + tile + team.rank() * lane_items;
      if (next < keys) prefetch(from.keys.at(0, next));
      Code codes[lane_items];
      const int count = read(team, from, first, keys, codes);
      const uint32_t fresh = ((1U << count) - 1) & ~taken;
      uint32_t waiting = begin == 0 ? 0 : passing(team, codes, begin, bound) & fresh;
      if (begin == 0 || team.any(is_again || count_ones(waiting) > lane_items / 3)) {
        const Bound<Code> of_tile = bound_from_minima(team, codes, first, *header);
        if (!of_tile.admits(bound.code, bound.position)) bound = of_tile;
        waiting = passing(team, codes, begin, bound) & fresh;
        if (begin > 0) drop_failing(team, bound, header->collected, entries, spare);
      }
      const uint32_t left = collect(team, from, first, waiting, header->collected, entries);
      is_again = team.any(left != 0);
      if (!is_again) {
        begin += tile;
        taken = 0;
        continue;
      }
      // The tile is read again, for the keys that found no room.
      taken |= waiting ^ left;
      for_first_k(team, from.k, entries, shape.capacity,
                  [&](int place, Entry entry) { spare[place] = entry; });
      if (team.rank() == 0) header->collected = from.k;
      exchange(entries, spare);
      team.barrier();
      bound = {entries[from.k - 1].code(), entries[from.k - 1].position()};
    }
    for_first_k(team, from.k, entries, static_cast<int>(header->collected),
                [&](int place, Entry entry) { from.write(row, place, entry); });
  }

 private:
  ORDO_FUNCTION static void exchange(Entry*& entries, Entry*& spare) {
    Entry* const emptied = entries;
    entries = spare;
    spare = emptied;
  }

  // Keeps only the collected entries that pass a new bound. Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION static void drop_failing(const Team& team, const Bound<Code>& bound,
                                         uint32_t& collected, Entry*& entries, Entry*& spare) {
    const auto count = static_cast<int>(collected);
    team.barrier();
    if (team.rank() == 0) collected = 0;
    team.barrier();
    for_strided(team, count, [&](int i) {
      const Entry entry = entries[i];
      if (bound.admits(entry.code(), entry.position()))
        spare[team.add_scratch(&collected, 1)] = entry;
    });
    exchange(entries, spare);
    team.barrier();
  }

  // Reads the thread's keys of a tile, from column `first` on, and returns how many there are.
  template <class Team>
  ORDO_FUNCTION static int read(const Team& team, const Selection<Codec>& from, uint32_t first,
                                uint32_t keys, Code (&codes)[lane_items]) {
    const auto threads = static_cast<uint32_t>(team.size());
    if (first + threads * (lane_items - 1) < keys) {
      const char* const address = from.keys.at(0, first);
      const int64_t step = threads * from.keys.column_stride;
      for_few_items<Team>(
          lane_items, [&](int j) { codes[j] = from.codec.encode(load<Bits>(address + j * step)); });
      return lane_items;
    }
    const auto count = static_cast<int>(divide_up(keys - smaller(first, keys), threads));
    begin_items<Team>(codes);
    visit_strided<Team>(from.keys, {0, first, 0, team.size(), count},
                        [&](int j, const char* address) { codes[j] = load<Bits>(address); });
    for_few_items<Team>(lane_items, [&](int j) {
      codes[j] = j < count ? from.codec.encode(static_cast<Bits>(codes[j])) : all_ones<Code>;
    });
    return count;
  }

  // A bound that k of the tile's keys pass, or else one that all pass. Where many keys tie with it,
  // it says how far into the tile they are needed.
  template <class Team>
  ORDO_FUNCTION Bound<Code> bound_from_minima(const Team& team, const Code (&codes)[lane_items],
                                              uint32_t first, MinimaHeader<Code>& header) const {
    bool has_ties = false;
    const Code code = limit_of(team, codes, header.limits, has_ties);
    if (!has_ties) return {code};
    const uint32_t last_tie = last_needed_tie(team, codes, first, code);
    const int leading = count_ones(team.ballot(codes[0] <= code));
    if (team.lane() == 0) {
      header.last_ties[team.warp()] = last_tie;
      header.leading[team.warp()] = leading;
    }
    team.barrier();
    // Where nearly all keys tie, the first warps have enough, and the others need not find a share.
    const uint32_t through = warp_scan(team, of_warp_at_lane(team, header.leading));
    const int too_few = count_ones(team.ballot(through < static_cast<uint32_t>(selection.k)));
    if (too_few < Team::lanes) return {code, first - team.rank() + (too_few + 1) * Team::lanes - 1};
    return {code, ~warp_min(team, ~of_warp_at_lane(team, header.last_ties))};
  }

  // The word of the warp that has this lane's number, or else 0.
  template <class Team, class Word>
  ORDO_FUNCTION static Word of_warp_at_lane(const Team& team, const Word* of_warps) {
    return team.lane() * Team::lanes < team.size() ? of_warps[team.lane()] : 0;
  }

  // The position of the key equal to `limit` that completes the warp's share of k, or 0 if lesser
  // keys fill that.
  template <class Team>
  ORDO_FUNCTION uint32_t last_needed_tie(const Team& team, const Code (&codes)[lane_items],
                                         uint32_t first, Code limit) const {
    uint32_t lesser = 0;
    for_few_items<Team>(lane_items, [&](int j) { lesser += codes[j] < limit ? 1 : 0; });
    int needed = shape.of_warp - static_cast<int>(team.warp_sum(lesser));
    uint32_t position = 0;
    for_few_items<Team>(lane_items, [&](int j) {
      if (needed <= 0) return;
      const uint64_t ties = team.ballot(codes[j] == limit);
      if (codes[j] == limit && count_ones(ties & ((uint64_t{1} << team.lane()) - 1)) < needed)
        position = first + j * team.size();
      needed -= count_ones(ties);
    });
    return ~team.warp_min(~position);
  }

  // A code that each warp's share of k does not exceed. Contains a barrier.
  template <class Team>
  ORDO_FUNCTION Code limit_of(const Team& team, const Code (&codes)[lane_items], Code* of_warps,
                              bool& has_ties) const {
    BareEntry<Code> least[2] = {{codes[0]}, {codes[1]}};
    ORDO_UNROLL
    for (int j = 2; j < lane_items; ++j) least[j % 2].word = smaller(least[j % 2].word, codes[j]);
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
    return ~warp_min(team, static_cast<Code>(~of_warp_at_lane(team, of_warps)));
  }

  // A bit for each of the thread's codes that passes the bound. The tile starts at column `begin`.
  template <class Team>
  ORDO_FUNCTION static uint32_t passing(const Team& team, const Code (&codes)[lane_items],
                                        uint32_t begin, const Bound<Code>& bound) {
    uint32_t bits = 0;
    if (bound.position - begin < static_cast<uint32_t>(team.size()) * lane_items) {
      for_few_items<Team>(lane_items, [&](int j) {
        bits |= bound.admits(codes[j], begin + team.rank() + j * team.size()) ? 1U << j : 0;
      });
    } else if (bound.position > begin || bound.code > 0) {
      // All ties with the bound pass, or none.
      const Code limit = bound.code - (bound.position < begin ? 1 : 0);
      for_few_items<Team>(lane_items, [&](int j) { bits |= codes[j] <= limit ? 1U << j : 0; });
    }
    return bits;
  }

  // Appends the thread's keys whose bits are set in `waiting`, and returns the bits of those that
  // found no room. They are few, so they are read again, from the cache.
  template <class Team>
  ORDO_FUNCTION uint32_t collect(const Team& team, const Selection<Codec>& from, uint32_t first,
                                 uint32_t waiting, uint32_t& collected, Entry* entries) const {
    if (waiting == 0) return 0;
    auto slot = static_cast<int>(team.add_scratch(&collected, count_ones(waiting)));
    ORDO_NO_UNROLL
    for (; waiting != 0 && slot < shape.capacity; ++slot) {
      const int j = highest_bit(waiting);
      const uint32_t column = first + j * team.size();
      entries[slot] = Entry::make(from.codec.encode(load<Bits>(from.keys.at(0, column))), column);
      waiting ^= 1U << j;
    }
    return waiting;
  }
};

template <class Device, class Map, class Codec>
void select_by_minima(const Device& device, const Job& job, const Map& map, const Codec& codec,
                      int64_t k, const ItemSizes& sizes, const MinimaShape& shape) {
  device.launch("ordo::top_k::minima", {job.rows, shape.team_size, shape.scratch_bytes(sizes)},
                MinimaKernel<Codec, Map>{Selection<Codec>(job, codec, k), map, shape});
}

}  // namespace ordo::ORDO_DETAIL
