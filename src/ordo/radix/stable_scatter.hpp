// A scatter that keeps each bucket in input order, and moves values with their keys.
//
// Fetching values by position at the end costs a memory sector for each once a row outgrows the
// cache. A stable split needs no positions at all: within a bucket, a key's column breaks ties.
#pragma once

#include <ordo/radix/scatter.hpp>

namespace ordo::detail {

template <class Codec, class Word>
struct StableScatterKernel : Scatter<Codec> {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Share = typename Split<Codec>::Share;
  // Its code is the key's bits, and its position the column that it goes to.
  using Staged = EntryOf<Code, true>;
  using Scatter<Codec>::split;
  using Scatter<Codec>::destination;
  using Scatter<Codec>::layout;
  static constexpr int least_teams = 3;

  Strided values;
  Strided value_destination;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    this->run(
        team, [&](const Share& mine) { find_cursors(team, mine); },
        [&](const Share& mine, const Classifier<Code>& classifier, uint32_t begin, int length) {
          const Stripe<Team> stripe(team, length);
          const Walk walk = stripe.walk(mine.segment.row, begin);
          if (team.rank() * lane_items < length)
            prefetch(values.at(walk.row, begin + team.rank() * lane_items));
          Code bits[item_slots<Team>];
          uint32_t places[item_slots<Team>];
          load_items<Team, Bits>(split.source.keys, walk, bits);
          split.template classify<Team>(classifier, walk, bits, places);
          find_slots(team, mine, stripe, length, places);
          move(team, stripe, walk, bits, places);
        });
  }

  // Turns each bucket's start into the column where this team's keys of it go.
  template <class Team>
  ORDO_FUNCTION void find_cursors(const Team& team, const Share& mine) const {
    const CountRows& rows = split.count_rows;
    team.barrier();  // the starts have been read
    for_strided(team, mine.buckets, [&](int bucket) {
      const uint32_t* const column = mine.counts + bucket;
      uint32_t before = mine.segment.begin;
      const auto add = [&](int first, int end) {
        for (int row = first; row < end; row += 8) {
          ORDO_UNROLL
          for (int k = 0; k < 8; ++k)
            before += row + k < end ? column[(row + k) * split.fan_out] : 0;
        }
      };
      const uint32_t turn = mine.turn;
      add(CountRows::of_1024(0), CountRows::of_1024(turn));
      add(rows.of_32(turn - turn % 1024), rows.of_32(turn));
      add(rows.of_team(turn - turn % 32), rows.of_team(turn));
      in_scratch<uint32_t>(team, layout.starts)[bucket] += before;
    });
  }

  // How many earlier items of this warp have the bucket whose counter this is. Lanes find their
  // peers by setting their bits in the bucket's masks, which lie `pitch` words apart after the
  // counter. All lanes must call this.
  template <class Team>
  ORDO_FUNCTION static uint32_t turn_in_warp(const Team& team, uint32_t* counter, int pitch,
                                             bool is_item) {
    if constexpr (is_host<Team>) {
      return team.add_scratch(counter, 1);
    } else {
      using Mask = Unsigned<Team::lanes / 8>;
      if (is_item)
        team.add_scratch(counter + (1 + team.lane() / 32) * pitch, 1U << team.lane() % 32);
      team.warp_barrier();
      const uint32_t before = counter[0];
      Mask peers = counter[pitch];
      if constexpr (Team::lanes == 64) peers |= Mask{counter[2 * pitch]} << 32;
      team.warp_barrier();
      const int earlier = count_ones(static_cast<Mask>(peers & ((Mask{1} << team.lane()) - 1)));
      if (is_item && earlier == 0) {
        counter[0] = before + count_ones(peers);
        for (int word = 1; word <= Team::lanes / 32; ++word) counter[word * pitch] = 0;
      }
      team.warp_barrier();
      return before + earlier;
    }
  }

  // Turns each item's bucket into (bucket << 16 | its slot in the grouped tile), and sets the
  // buckets' shifts. Each warp's counters and masks lie where the tile is staged afterwards.
  template <class Team, int Slots>
  ORDO_FUNCTION void find_slots(const Team& team, const Share& mine, const Stripe<Team>& stripe,
                                int length, uint32_t (&places)[Slots]) const {
    const int warps = team.size() / Team::lanes;
    auto* const of_warps = in_scratch<uint32_t>(team, layout.staged);
    uint32_t* const of_my_warp = of_warps + team.warp() * mine.buckets;
    auto* const firsts = in_scratch<uint32_t>(team, layout.counters);
    team.barrier();  // the last tile has left
    const int pitch = warps * mine.buckets;
    for_strided(team, divide_up(pitch * (1 + Team::lanes / 32), 4),
                [&](int i) { reinterpret_cast<CounterBlock*>(of_warps)[i] = {}; });
    team.barrier();
    const bool warp_has_items = stripe.first - team.lane() < length;
    if (warp_has_items) {
      for_few_items<Team>(is_host<Team> ? stripe.count : Slots, [&](int j) {
        places[j] =
            places[j] << 16 | turn_in_warp(team, of_my_warp + places[j], pitch, j < stripe.count);
      });
    }
    team.barrier();

    const int threads = divide_up(mine.buckets, 4);
    for_strided(team, 4 * threads, [&](int bucket) {
      uint32_t count = 0;
      for (int warp = 0; warp < warps && bucket < mine.buckets; ++warp)
        count += of_warps[warp * mine.buckets + bucket];
      firsts[bucket] = count;
    });
    team.barrier();
    scan_counters<1>(team, firsts, threads, in_scratch<uint32_t>(team, 0));
    team.barrier();
    for_strided(team, mine.buckets, [&](int bucket) {
      uint32_t slot = firsts[bucket];
      uint32_t& cursor = in_scratch<uint32_t>(team, layout.starts)[bucket];
      const uint32_t shift = cursor - slot;
      for (int warp = 0; warp < warps; ++warp) {
        uint32_t& counter = of_warps[warp * mine.buckets + bucket];
        const uint32_t count = counter;
        counter = slot;
        slot += count;
      }
      in_scratch<uint32_t>(team, layout.shifts)[bucket] = shift;
      cursor = shift + slot;
    });
    team.barrier();
    for_items<Team>(stripe.count, [&](int j) { places[j] += of_my_warp[places[j] >> 16]; });
    team.barrier();
  }

  // Keys, and then each word of the values, pass through scratch in the grouped order.
  template <class Team, int Slots>
  ORDO_FUNCTION void move(const Team& team, const Stripe<Team>& stripe, const Walk& walk,
                          const Code (&bits)[Slots], const uint32_t (&places)[Slots]) const {
    auto* const staged = in_scratch<Staged>(team, layout.staged);
    for_items<Team>(stripe.count, [&](int j) {
      const uint32_t slot = places[j] & 0xffff;
      staged[slot] =
          Staged::make(bits[j], slot + in_scratch<uint32_t>(team, layout.shifts)[places[j] >> 16]);
    });
    team.barrier();
    uint32_t columns[Slots];
    begin_items<Team>(columns);
    const LongRow keys_out(destination.keys, walk.row);
    for_items<Team>(stripe.count, [&](int j) {
      const Staged entry = staged[stripe[j]];
      columns[j] = entry.position();
      store(keys_out[columns[j]], static_cast<Bits>(entry.code()));
    });

    auto* const staged_words = in_scratch<Word>(team, layout.staged);
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < values.width; byte += sizeof(Word)) {
      Word words[Slots];
      load_items<Team, Word>(values.from_byte(byte), walk, words);
      team.barrier();
      for_items<Team>(stripe.count, [&](int j) { staged_words[places[j] & 0xffff] = words[j]; });
      team.barrier();
      const LongRow out(value_destination.from_byte(byte), walk.row);
      for_items<Team>(stripe.count,
                      [&](int j) { store(out[columns[j]], staged_words[stripe[j]]); });
    }
  }
};

}  // namespace ordo::detail
