// The bucket sort of tile_sort.hpp for a tile of whole rows that stays in a GPU team's registers.
// Scratch is only a window through which threads exchange it (tile/plane.hpp), and the last step
// runs in a ring of threads (tile/odd_even_ring.hpp).
//
// Each row has its own map and its own range of the counters. Its padding has the greatest code and
// position, and is sorted too. A key's position is its column.
#pragma once

#include <ordo/detail/kernels/sample_sort/end_apart_map.hpp>
#include <ordo/detail/kernels/sample_sort/sampled_map.hpp>
#include <ordo/detail/tile/odd_even_ring.hpp>
#include <ordo/detail/tile/row_share.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team, class Codec, class Entry>
class RowTileSort {
 protected:
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Codes = Code[lane_items];
  using Words = uint32_t[lane_items];
  static constexpr bool has_positions = Entry::last_position > 0;

 public:
  // The tile starts at row `first`. Only `present` of its rows exist, and the others repeat the
  // last of those.
  ORDO_FUNCTION RowTileSort(const Team& team, const Codec& codec, const Strided& keys,
                            const TileRows& rows, int64_t first, int present)
      : team_(team), codec_(codec), keys_(keys), rows_(rows), first_(first), present_(present) {}

  // Sorts the tile, and gives each thread the items of its share for writing. Only the first `kept`
  // of a row are sure to be right. All of the tile has been read by then. Returns false to a warp
  // that has nothing more to do, and has left the team.
  ORDO_FUNCTION bool run(Codes& codes, Words& positions, int kept, bool needs_codes,
                         uint32_t seed) const {
    Words places;
    const Keys keys = read(codes);
    bool is_linear = false;
    if (keys.are_equal) {
      if (!has_positions) return true;
      for_few_items<Team>(lane_items, [&](int j) { places[j] = share_.column(j) * unit_; });
    } else {
      is_linear = count_linear(codes, keys, places);
      if (!is_linear)
        count_sampled(
            codec_, codes, keys.range, seed, [](Code code) { return code; }, places);
      find_slots(places);
    }
    take_blocks(codes, positions, places);
    const int to_sort = is_linear ? blocks_before(kept) : rows_.threads;  // blocks of each row
    if (Team::warps_may_leave && team_.warp() * Team::lanes >= rows_.count * to_sort) return false;
    Entry mine[lane_items];
    const InHalves window = sort_blocks(codes, positions, mine, to_sort).places;
    for_few_items<Team>(lane_items, [&](int j) {
      codes[j] = mine[j].code();
      positions[j] = mine[j].position();
    });
    const bool has_block = team_.rank() < rows_.count * to_sort;
    const InHalves from = with_pitch(window);
    const Spaced<Team> to = slots_to_write();
    if constexpr (has_positions) plane_of(team_).pass(positions, has_block, from, to, true);
    if (needs_codes) plane_of(team_).pass(codes, has_block, from, to);
    return true;
  }

  ORDO_FUNCTION static Plane<Team> plane_of(const Team& team) {
    return {team, team.scratch() + sizeof(TileHeader<Code>), team.size()};
  }

 protected:
  // What read() finds. Only the range is a row's own; the rest holds for the whole team.
  struct Keys {
    Range<Code> range;
    bool are_equal;
    bool have_odd_end;
  };

  // Loads and encodes the thread's keys, and clears the counters. Ends with a barrier.
  ORDO_FUNCTION Keys read(Codes& codes) const {
    const StridedRange mine = share_.range(source_row(share_.row), rows_.length);
    load_items<Team, Bits>(keys_, mine, codes);
    clear_counters<tile_counter_blocks>(team_, counters_, rows_.counting_threads);
    Range<Code> range;
    for_all_items<Team>(mine.count, [&](int j, bool exists) {
      codes[j] = exists ? codec_.encode(static_cast<Bits>(codes[j])) : all_ones<Code>;
      if (exists) range.include(codes[j]);
    });
    if (rows_.count == 1) {
      range = team_range(team_, range, header_->code_ranges);
      return {range, range.low == range.high, has_odd_end<Team, Codec>(range)};
    }
    bool is_odd = has_odd_end<Team, Codec>(range);
    range = range_of_row(range, [&] { is_odd = team_.any(is_odd); });
    return {range, false, is_odd};
  }

  template <class Barrier>
  ORDO_FUNCTION Range<Code> range_of_row(Range<Code> mine, const Barrier& barrier) const {
    return row_range(team_, share_, rows_.reads_across ? rows_.count : 1, mine,
                     reinterpret_cast<Range<Code>*>(maps()), barrier);
  }

  ORDO_FUNCTION uint32_t* counter_at(uint32_t byte) const {
    return reinterpret_cast<uint32_t*>(team_.scratch() + byte);
  }

  // Counts a key, and returns its place: its rank in the bucket << 16 | the byte of the bucket's
  // counter in the scratch. So the greatest place shows how full the fullest bucket is.
  ORDO_FUNCTION uint32_t take_place(uint32_t bucket) const {
    const uint32_t byte = first_counter_ + 4 * bucket;
    return (team_.add_scratch(counter_at(byte), unit_) << 16) + byte;
  }

  // Counts the thread's keys, and returns false if the map is unusable or a bucket is crowded. It
  // stops early when it sees one, since atomics on one counter are serialised.
  template <class BucketOf>
  ORDO_FUNCTION bool count_items(Words& places, const BucketOf& bucket_of) const {
    // Several rows put up with fuller buckets: one delays only its own warp, whereas giving up
    // counts every row again.
    const uint32_t too_late = (rows_.count == 1 ? crowded : 2 * crowded) * unit_ << 16;
    uint32_t latest = 0;
    const auto count = [&](int j) {
      places[j] = take_place(bucket_of(j));
      latest = larger(latest, places[j]);
    };
    for_few_items<Team, probed_items>(probed_items, count);
    constexpr int rest = lane_items - probed_items;
    if (latest < too_late) for_few_items<Team, rest>(rest, [&](int j) { count(probed_items + j); });
    return latest < too_late;
  }

  template <class Map, class Item>
  ORDO_FUNCTION bool count_with(const Map& map, const Item (&codes)[lane_items],
                                Words& places) const {
    return map.is_usable() && count_items(places, [&](int j) { return map(codes[j]); });
  }

  // Contains barriers.
  ORDO_FUNCTION EndApart<Codec> find_end(const Codes& codes, Range<Code> range) const {
    return EndApart<Codec>::template find<Team>(codes, lane_items, range, [&](Range<Code> mine) {
      team_.barrier();
      if (rows_.count == 1) return team_range(team_, mine, header_->code_ranges);
      return range_of_row(mine, [&] { team_.barrier(); });
    });
  }

  // Counts with a linear map, and returns whether all threads could. Ends with a barrier.
  ORDO_FUNCTION bool count_linear(const Codes& codes, const Keys& keys, Words& places) const {
    begin_items<Team>(places);
    bool is_done = true;
    if (keys.have_odd_end) {
      const EndApartMap<Team, Codec> map(find_end(codes, keys.range), rows_.buckets,
                                         rows_.threads * lane_items);
      const RowShare<Team> share(team_, rows_, rows_.reads_across);
      if (share.is_active)
        is_done = map.is_usable() &&
                  count_items(places, [&](int j) { return map(codes[j], share.column(j)); });
    } else if (share_.is_active && spans_many_scales<Codec>(keys.range, rows_.length)) {
      is_done =
          count_with(LinearMap<Team, IntegerCodec<Code>>(keys.range, rows_.buckets), codes, places);
    } else if (share_.is_active) {
      is_done = count_with(LinearMap<Team, Codec>(keys.range, rows_.buckets), codes, places);
    }
    return !team_.any(!is_done);
  }

  // The blocks of a row that hold its first `kept` entries after a linear map, which is monotonic
  // and left no bucket crowded.
  ORDO_FUNCTION int blocks_before(int kept) const {
    const auto blocks = static_cast<int>(divide_up<uint32_t>(kept + crowded, lane_items));
    return rows_.count == 1 ? smaller(rows_.threads, blocks) : rows_.threads;
  }

  // Counts with the sampled map, which suits any keys. The items are codes of `codec`, and
  // item_of(code) gives a key's. Ends with a barrier.
  template <class ItemCodec, class Item, class ItemOf>
  ORDO_FUNCTION void count_sampled(const ItemCodec& codec, const Item (&codes)[lane_items],
                                   Range<Item> range, uint32_t seed, const ItemOf& item_of,
                                   Words& places) const {
    clear_counters<tile_counter_blocks>(team_, counters_, rows_.counting_threads);
    const RowShare<Team> share(team_, rows_, rows_.reads_across);
    const int most = most_tile_intervals(rows_.counting_threads) / rows_.count;
    const int intervals = 1 << highest_bit(smaller(most, wanted_intervals(rows_.threads)));
    SampledMap<Team, ItemCodec> map(team_,
                                    maps() + share.row * sampled_map_bytes(intervals, sizeof(Code)),
                                    intervals, rows_.buckets);
    map.build({share.is_active ? share.number : intervals, share.threads}, codec, range,
              rows_.length, {rows_.length, seed},
              [&](int column) { return item_of(code_at(share.row, column)); });
    begin_items<Team>(places);
    if (share.is_active) {
      map.find_buckets(
          lane_items, codes, [&](int j) { return share.column(j); }, places);
      for_few_items<Team>(lane_items, [&](int j) {
        places[j] = take_place(share.column(j) < rows_.length ? places[j] : rows_.buckets - 1);
      });
    }
    team_.barrier();
  }

  // Scans the counters, and replaces each place with its bucket's start plus its rank.
  ORDO_FUNCTION void find_slots(Words& places) const {
    scan_counters<tile_counter_blocks, sizeof(Code) == 8>(team_, counters_, rows_.counting_threads,
                                                          header_->sums);
    team_.barrier();
    if (!share_.is_active) return;
    for_few_items<Team>(lane_items, [&](int j) {
      places[j] = *counter_at(places[j] & 0xffff) + (places[j] >> 16);
    });
  }

  // Moves the items to their places, so that each thread holds a block of the tile.
  template <class Item>
  ORDO_FUNCTION void take_blocks(Item (&codes)[lane_items], [[maybe_unused]] Words& positions,
                                 const Words& places) const {
    const Plane<Team> plane = plane_of(team_);
    plane.pass(codes, share_.is_active, AtBytes{places}, InOwnBlock{team_.rank()});
    if constexpr (has_positions) {
      const RowShare<Team> share(team_, rows_, rows_.reads_across);
      for_few_items<Team>(lane_items, [&](int j) { positions[j] = share.column(j); });
      plane.pass(positions, share_.is_active, AtBytes{places}, InOwnBlock{team_.rank()}, true);
    }
  }

  // Sorts the first `to_sort` blocks of each row as entries, which it leaves in `mine`.
  template <class Item, class Sorted>
  ORDO_FUNCTION RingWindow<Sorted> sort_blocks(const Item (&codes)[lane_items],
                                               const Words& positions, Sorted (&mine)[lane_items],
                                               int to_sort) const {
    ORDO_UNROLL
    for (int j = 0; j < lane_items; ++j)
      mine[j] = Sorted::make(codes[j], has_positions ? positions[j] : 0);
    char* const posts = team_.scratch() + sizeof(TileHeader<Code>) + tile_plane_bytes(team_.size());
    return sort_in_ring(team_, mine, rows_.count * to_sort,
                        RowShare<Team>(team_, rows_, false).number == 0,
                        reinterpret_cast<Neighbours<Sorted, half_block>*>(posts));
  }

  // The slots of a sorted window in the plane, whose rows are a pitch apart.
  ORDO_FUNCTION InHalves with_pitch(InHalves window) const {
    if (rows_.count == 1) return window;
    for (int& start : window.starts)
      start += row_of(start) * (rows_.pitch - rows_.threads * lane_items);
    return window;
  }

  // The slots there of the items that the thread writes.
  ORDO_FUNCTION Spaced<Team> slots_to_write() const {
    const RowShare<Team> writing(team_, rows_, rows_.writes_across);
    return writing.is_active ? Spaced<Team>{writing.row * rows_.pitch + writing.first, writing.step}
                             : Spaced<Team>{0, Team::lanes};
  }

  // The row of the tile that holds a place.
  ORDO_FUNCTION int row_of(int place) const {
    return static_cast<int>(scaled(static_cast<uint32_t>(place) / lane_items, rows_.inverse));
  }

  ORDO_FUNCTION int64_t source_row(int row) const { return first_ + smaller(row, present_ - 1); }
  ORDO_FUNCTION Code code_at(int row, uint32_t column) const {
    return codec_.encode(load<Bits>(keys_.at(source_row(row), column)));
  }
  ORDO_FUNCTION char* maps() const {
    return reinterpret_cast<char*>(counters_ + rows_.counting_threads * tile_buckets_per_thread);
  }

  const Team& team_;
  const Codec& codec_;
  const Strided& keys_;
  const TileRows& rows_;
  int64_t first_;
  int present_;
  RowShare<Team> share_{team_, rows_, rows_.reads_across};
  TileHeader<Code>* header_ = reinterpret_cast<TileHeader<Code>*>(team_.scratch());
  uint32_t* counters_ = reinterpret_cast<uint32_t*>(header_ + 1);
  // Counters advance by this, so that they count the bytes of the plane.
  uint32_t unit_ = plane_of(team_).slot_bytes();
  uint32_t first_counter_ = sizeof(TileHeader<Code>) + 4 * share_.row * rows_.buckets;
};

}  // namespace ordo::ORDO_DETAIL
