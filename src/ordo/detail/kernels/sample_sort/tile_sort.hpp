// Sorts one tile in a team's scratch memory. This is the core of the base case, and a bucket sort:
//
//   1. Read the keys into registers, and find their range.
//   2. Map each key to one of about as many buckets as there are keys, and count with atomics.
//      If a bucket is crowded, count again with a map built from a sample (sampled_map.hpp).
//   3. Scan the counters, and scatter the entries into scratch.
//   4. Run a block odd-even transposition sort (tile/odd_even_blocks.hpp).
//
// Step 4 sorts any input, and is quick when entries are near their places, so steps 2 and 3 decide
// only the speed. An entry's position breaks ties, so the order of the atomics does not matter.
#pragma once

#include <ordo/detail/kernels/sample_sort/end_apart_map.hpp>
#include <ordo/detail/kernels/sample_sort/sampled_map.hpp>
#include <ordo/detail/tile/odd_even_blocks.hpp>

namespace ordo::ORDO_DETAIL {

// Keys says where the tile lies in global memory. A place is a key's number in the tile.
//   load(stripe, words)          starts to read the thread's keys
//   code_of(word), code_at(place)
//   stores_positions()           if not, the positions count from first_position
//   positions(stripe)            the stored position of the thread's item j is at j * lanes there
// IsInput says that the tile is a row or a run of the input, which may suit an EndApartMap.
template <class Team, class Codec, class Entry, class Keys, bool IsInput = false>
class TileSort {
  using Code = typename Codec::Code;
  static constexpr int slots = item_slots<Team>;
  using Codes = Code[slots];
  using Words = uint32_t[slots];

  // Atomics on one counter are serialised. Once a bucket has `contended` keys, count_copies()
  // spreads each bucket over `spread_counters` counters.
  static constexpr uint32_t contended = 256;
  static constexpr uint32_t spread_counters = 8;
  // A bucket that gets so many of the threads' first keys will most likely be crowded.
  static constexpr uint32_t crowded_at_first = 16;

 public:
  ORDO_FUNCTION TileSort(const Team& team, const Codec& codec, const Keys& keys, int length)
      : team_(team), codec_(codec), keys_(keys), length_(length) {}

  // Sorts the tile and returns its entries, of which the i-th is at padded(i). Only the first
  // kept() are sure to be right; asking for that late saves a register. `expects_copies` says that
  // a crowded bucket most likely holds equal entries. Ends with a barrier.
  template <class Kept>
  ORDO_FUNCTION const Entry* run(uint32_t seed, bool expects_copies, const Kept& kept) const {
    ORDO_ITEMS(team_, Code, codes, slots);
    ORDO_ITEMS(team_, uint32_t, places, slots);
    const Range<Code> range = read(codes);
    auto* const entries = reinterpret_cast<Entry*>(counters_);
    if (range.low == range.high && !has_stored_positions()) {
      for_items<Team>(stripe_.count, [&](int j) {
        entries[padded_slot(stripe_, j)] =
            Entry::make(range.low, keys_.first_position + stripe_[j]);
      });
      team_.barrier();
      return entries;
    }
    uint32_t latest = 0;  // see count_linear()
    const bool by_codes = (has_stored_positions() && range.low == range.high) ||
                          spans_many_scales<Codec>(range, length_);
    const bool sets_apart = IsInput && has_odd_end<Team, Codec>(range);
    bool is_linear = !by_codes && !sets_apart && count_linear<Codec>(codes, range, latest, places);
    // The rare cases lie together, since a short launch waits for instructions after each jump.
    if (!is_linear) {
      is_linear = by_codes ? count_by_codes(codes, range, latest, places)
                           : sets_apart && count_end_apart(codes, range, places);
      if (!is_linear && (!expects_copies || !count_copies(codes, range, latest, places)))
        count_sampled(codes, range, seed, places);
    }
    // Bare 64-bit codes fill the registers, so their scan reads the counters twice.
    constexpr bool is_tight = sizeof(Entry) == 8 && sizeof(Code) == 8;
    scan_counters<tile_counter_blocks, is_tight>(team_, counters_, threads_, header_->sums);
    scatter(codes, places, entries);
    // A linear map is monotonic and left no bucket crowded, so this prefix has the first entries.
    const int to_sort = is_linear ? smaller(length_, kept() + int{crowded}) : length_;
    sort_by_odd_even_blocks(team_, entries, divide_up(to_sort, lane_items));
    return entries;
  }

 private:
  // Loads the thread's keys, clears the counters, and returns the tile's range of codes. Ends with
  // a barrier.
  ORDO_FUNCTION Range<Code> read(Codes& codes) const {
    keys_.load(stripe_, codes);
    clear_counters<tile_counter_blocks>(team_, counters_, threads_);
    Range<Code> range;
    for_items<Team>(stripe_.count, [&](int j) {
      codes[j] = keys_.code_of(codes[j]);
      range.include(codes[j]);
    });
    return team_range(team_, range, header_->code_ranges);
  }

  // The range of the stored positions. Contains one barrier.
  ORDO_FUNCTION Range<uint32_t> position_range() const {
    Range<uint32_t> mine;
    for_few_items<Team>(stripe_.count, [&](int j) { mine.include(stored_position(j)); });
    return team_range(team_, mine, header_->position_ranges);
  }

  // Counts a key, and returns its place: its rank in the bucket << 16 | the bucket. The rank is in
  // the high half, so the greatest place shows how full the fullest bucket is.
  ORDO_FUNCTION uint32_t take_place(uint32_t bucket, uint32_t keys = 1) const {
    return team_.add_scratch(counters_ + bucket, keys) << 16 | bucket;
  }

  // Counts with the linear map of a codec. Returns false if the map is unusable or a bucket is
  // crowded. A warp stops if its first keys foretell that, since atomics on one counter are
  // serialised. `latest` becomes the thread's greatest place. Ends with a barrier.
  template <class Measure>
  ORDO_FUNCTION bool count_linear(const Codes& codes, Range<Code> range, uint32_t& latest,
                                  Words& places) const {
    const LinearMap<Team, Measure> map(range, buckets());
    constexpr uint32_t too_late = crowded << 16;
    const auto count = [&](int j) {
      places[j] = take_place(map(codes[j]));
      latest = larger(latest, places[j]);
    };
    begin_items<Team>(places);
    if (!map.is_usable()) {
      latest = too_late;
    } else if constexpr (is_host<Team>) {
      for (int j = 0; j < stripe_.count && latest < too_late; ++j) count(j);
    } else {
      if (stripe_.count > 0) count(0);
      if (team_.ballot(latest >= crowded_at_first << 16) != 0) latest = larger(latest, too_late);
      constexpr int rest = slots - 1;
      if (latest < too_late && stripe_.count == slots) {
        for_few_items<Team, rest>(rest, [&](int j) { count(1 + j); });
      } else if (latest < too_late && stripe_.count > 1) {
        // Missing items add nothing to a counter of the lane's own. With a branch for each, the
        // atomics of the last warp would take turns.
        for_few_items<Team, rest>(rest, [&](int later) {
          const int j = 1 + later;
          const bool exists = j < stripe_.count;
          places[j] = take_place(exists ? map(codes[j]) : team_.lane(), exists ? 1 : 0);
          latest = larger(latest, places[j]);
        });
      }
    }
    return !team_.any(latest >= too_late);
  }

  // The same with a map of the codes themselves. If those are all equal, the stored positions stand
  // in for them meanwhile.
  ORDO_FUNCTION bool count_by_codes(Codes& codes, Range<Code> range, uint32_t& latest,
                                    Words& places) const {
    const Code low = range.low;
    const bool by_positions = has_stored_positions() && low == range.high;
    if (by_positions) {
      const Range<uint32_t> span = position_range();
      range = {span.low, span.high};
      for_few_items<Team>(stripe_.count, [&](int j) { codes[j] = stored_position(j); });
    }
    const bool is_done = count_linear<IntegerCodec<Code>>(codes, range, latest, places);
    if (by_positions) for_few_items<Team>(stripe_.count, [&](int j) { codes[j] = low; });
    return is_done;
  }

  // The same with an EndApartMap.
  ORDO_FUNCTION bool count_end_apart(const Codes& codes, Range<Code> range, Words& places) const {
    const auto end =
        EndApart<Codec>::template find<Team>(codes, stripe_.count, range, [&](Range<Code> mine) {
          team_.barrier();
          return team_range(team_, mine, header_->code_ranges);
        });
    const EndApartMap<Team, Codec> map(end, buckets(), length_);
    if (!map.is_usable()) return false;
    uint32_t latest = 0;
    begin_items<Team>(places);
    for_few_items<Team>(stripe_.count, [&](int j) {
      if (j >= probed_items && latest >= crowded << 16) return;
      places[j] = take_place(map(codes[j], stripe_[j]));
      latest = larger(latest, places[j]);
    });
    return !team_.any(latest >= crowded << 16);
  }

  // Counts with the linear map again, now accepting crowded buckets of equal keys, which need no
  // sorting. The high half of a counter sums hashes of its keys, so a key can tell whether those
  // before it were its equals. A collision costs only time. Returns false if a large bucket holds
  // different keys.
  ORDO_FUNCTION bool count_copies(const Codes& codes, Range<Code> range, uint32_t latest,
                                  Words& places) const {
    const LinearMap<Team, Codec> map(range, buckets());
    if (!map.is_usable()) return false;
    clear_counters<tile_counter_blocks>(team_, counters_, threads_);
    // This is also the barrier between the clearing and the counting.
    const bool is_contended = team_.any(latest >= contended << 16);
    const uint32_t spread = is_contended ? spread_counters - 1 : 0;
    uint32_t mixed = 0;  // the highest rank in a bucket of different keys
    begin_items<Team>(places);
    for_few_items<Team>(stripe_.count, [&](int j) {
      const uint32_t bucket = (map(codes[j]) & ~spread) | (team_.lane() & spread);
      const uint32_t step = (static_cast<uint32_t>(codes[j]) * 0x9e3779b1U & 0xffff0000U) + 1;
      const uint32_t before = team_.add_scratch(counters_ + bucket, step);
      if (before != (before & 0xffff) * step) mixed = larger(mixed, before & 0xffff);
      places[j] = before << 16 | bucket;
    });
    if (team_.any(mixed * (spread + 1) >= 2 * crowded)) return false;
    // Drop the hashes. No barrier follows, since in the scan a thread reads only these counters.
    for_threads(team_, threads_, [&](int thread) {
      auto* const share = reinterpret_cast<CounterBlock*>(counters_) + thread * tile_counter_blocks;
      ORDO_UNROLL
      for (int i = 0; i < tile_counter_blocks; ++i) {
        CounterBlock block = share[i];
        for (uint32_t& counter : block.counts) counter &= 0xffff;
        share[i] = block;
      }
    });
    return true;
  }

  // Counts with the sampled map, which suits any keys. Ends with a barrier.
  ORDO_FUNCTION void count_sampled(const Codes& codes, Range<Code> range, uint32_t seed,
                                   Words& places) const {
    clear_counters<tile_counter_blocks>(team_, counters_, threads_);
    const Range<uint32_t> span = has_stored_positions()
                                     ? position_range()
                                     : Range<uint32_t>{0, static_cast<uint32_t>(length_)};
    SampledMap<Team, Codec> map(team_, reinterpret_cast<char*>(counters_ + buckets()),
                                smaller(threads_, wanted_intervals(threads_)), buckets());
    map.build({team_.rank(), team_.size()}, codec_, range, span.high - span.low, {length_, seed},
              [&](int place) { return keys_.code_at(place); });
    const auto position_of = [&](int j) -> uint32_t {
      // Without a payload, equal keys may lie in any order. So they are spread by lane, and a
      // warp's atomics do not collide.
      if (Entry::last_position == 0) return team_.lane() * span.high / Team::lanes;
      return has_stored_positions() ? stored_position(smaller(j, stripe_.count - 1)) - span.low
                                    : stripe_[j];
    };
    map.find_buckets(stripe_.count, codes, position_of, places);
    for_items<Team>(stripe_.count, [&](int j) { places[j] = take_place(places[j]); });
    team_.barrier();
  }

  // Writes each entry at its bucket's start plus its rank, and pads the last block. The entries
  // overwrite the counters, so all slots are computed first. Ends with a barrier.
  ORDO_FUNCTION void scatter(const Codes& codes, Words& places, Entry* entries) const {
    team_.barrier();
    // The places of missing items name some bucket too.
    for_items_by_groups<Team, 8>(stripe_.count, [&](int j) {
      places[j] = padded(static_cast<int>(counters_[places[j] & 0xffff] + (places[j] >> 16)));
    });
    if (has_stored_positions()) {
      ORDO_ITEMS(team_, uint32_t, positions, slots);
      begin_items<Team>(positions);
      for_items<Team>(stripe_.count, [&](int j) { positions[j] = stored_position(j); });
      team_.barrier();
      for_items<Team>(stripe_.count,
                      [&](int j) { entries[places[j]] = Entry::make(codes[j], positions[j]); });
    } else {
      team_.barrier();
      for_items<Team>(stripe_.count, [&](int j) {
        entries[places[j]] = Entry::make(codes[j], keys_.first_position + stripe_[j]);
      });
    }
    for_threads(team_, -length_ & (lane_items - 1),
                [&](int i) { entries[padded(length_ + i)] = last_entry<Entry>(); });
    team_.barrier();
  }

  ORDO_FUNCTION bool has_stored_positions() const {
    return Entry::last_position > 0 && keys_.stores_positions();
  }

  ORDO_FUNCTION uint32_t stored_position(int j) const {
    return keys_.positions(stripe_)[j * Team::lanes];
  }

  ORDO_FUNCTION int buckets() const { return threads_ * tile_buckets_per_thread; }

  const Team& team_;
  const Codec& codec_;
  const Keys& keys_;
  int length_;
  Stripe<Team> stripe_{team_, length_};
  // The threads that have a share of the counters. A warp with at most four threads' keys has none.
  int threads_ = round_up(larger(divide_up(length_, lane_items) - 4, 1), 32);
  TileHeader<Code>* header_ = reinterpret_cast<TileHeader<Code>*>(team_.scratch());
  uint32_t* counters_ = reinterpret_cast<uint32_t*>(header_ + 1);
};

}  // namespace ordo::ORDO_DETAIL
