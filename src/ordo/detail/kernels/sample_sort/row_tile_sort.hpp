// The bucket sort of tile_sort.hpp for a tile of whole rows that stays in a GPU team's registers.
// Scratch is only a window through which threads exchange it (tile/plane.hpp), and the last step
// runs in a ring of threads (tile/odd_even_ring.hpp).
//
// Each row has its own map and its own range of the counters. Its padding has the greatest code and
// position, and is sorted too. A key's position is its column.
#pragma once

#include <ordo/detail/kernels/sample_sort/bucket_maps.hpp>
#include <ordo/detail/tile/odd_even_ring.hpp>
#include <ordo/detail/tile/row_share.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team, class Codec, class Entry>
class RowTileSort {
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
    const Range<Code> range = read(codes);
    int to_sort = rows_.threads;  // blocks of each row
    if (rows_.count == 1 && range.low == range.high) {
      if (!has_positions) return true;
      for_few_items<Team>(lane_items, [&](int j) { places[j] = share_.column(j) * unit_; });
    } else {
      if (!count_linear(codes, range, places)) {
        count_sampled(codes, range, seed, places);
      } else if (rows_.count == 1) {
        // A linear map is monotonic and no bucket is crowded, so the first `kept` entries all lie
        // in this prefix.
        to_sort =
            smaller(to_sort, static_cast<int>(divide_up<uint32_t>(kept + crowded, lane_items)));
      }
      find_slots(places);
    }
    take_blocks(codes, positions, places);
    if (Team::warps_may_leave && team_.warp() * Team::lanes >= rows_.count * to_sort) return false;
    sort_blocks(codes, positions, to_sort, needs_codes);
    return true;
  }

  ORDO_FUNCTION static Plane<Team> plane_of(const Team& team) {
    return {team, team.scratch() + sizeof(TileHeader<Code>), team.size()};
  }

 private:
  // Loads and encodes the thread's keys, clears the counters, and returns the range of the row's
  // codes. Ends with a barrier.
  ORDO_FUNCTION Range<Code> read(Codes& codes) const {
    const StridedRange mine = share_.range(source_row(), rows_.length);
    load_items<Team, Bits>(keys_, mine, codes);
    clear_counters<tile_counter_blocks>(team_, counters_, rows_.counting_threads);
    Range<Code> range;
    for_all_items<Team>(mine.count, [&](int j, bool exists) {
      codes[j] = exists ? codec_.encode(static_cast<Bits>(codes[j])) : all_ones<Code>;
      if (exists) range.include(codes[j]);
    });
    if (rows_.count == 1) return team_range(team_, range, header_->code_ranges);
    return row_range(team_, share_, rows_.reads_across ? rows_.count : 1, range,
                     reinterpret_cast<Range<Code>*>(maps()));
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

  // Counts with a linear map. Returns false if a map is unusable or a bucket is crowded; a thread
  // stops early when it sees one, since atomics on one counter are serialised. Ends with a barrier.
  ORDO_FUNCTION bool count_linear(const Codes& codes, Range<Code> range, Words& places) const {
    begin_items<Team>(places);
    const uint32_t too_late = crowded * unit_ << 16;
    uint32_t latest = 0;
    const auto count_with = [&](const auto& map) {
      const auto count = [&](int j) {
        places[j] = take_place(map(codes[j]));
        latest = larger(latest, places[j]);
      };
      if (!map.is_usable()) {
        latest = too_late;
        return;
      }
      for_few_items<Team, probed_items>(probed_items, count);
      constexpr int rest = lane_items - probed_items;
      if (latest < too_late)
        for_few_items<Team, rest>(rest, [&](int j) { count(probed_items + j); });
    };
    if (share_.is_active && spans_many_scales<Codec>(range, rows_.length)) {
      count_with(LinearMap<Team, IntegerCodec<Code>>(range, rows_.buckets));
    } else if (share_.is_active) {
      count_with(LinearMap<Team, Codec>(range, rows_.buckets));
    }
    return !team_.any(latest >= too_late);
  }

  // Counts with the sampled map, which suits any keys. Ends with a barrier.
  ORDO_FUNCTION void count_sampled(const Codes& codes, Range<Code> range, uint32_t seed,
                                   Words& places) const {
    clear_counters<tile_counter_blocks>(team_, counters_, rows_.counting_threads);
    const RowShare<Team> share(team_, rows_, rows_.reads_across);
    const int count = share.items_before(rows_.length);
    const int most = smaller(rows_.counting_threads, int{sampled_intervals_of_tile}) / rows_.count;
    const int intervals = 1 << highest_bit(smaller(most, wanted_intervals(rows_.threads)));
    const SampledMap<Team, Codec> map(
        maps() + share.row * sampled_map_bytes(intervals, 1, sizeof(Code)), intervals,
        rows_.buckets);
    map.build(team_, {share.is_active ? share.number : intervals, share.threads}, codec_, range,
              rows_.length, {rows_.length, seed}, [&](int column) {
                return codec_.encode(load<Bits>(keys_.at(source_row(), column)));
              });
    if (share.is_active) {
      map.find_intervals(lane_items, codes, places);
      for_few_items<Team>(lane_items, [&](int j) {
        const uint32_t bucket = map(places[j], codes[j], share.column(j));
        places[j] = take_place(j < count ? bucket : rows_.buckets - 1);
      });
    }
    team_.barrier();
  }

  // Scans the counters, and replaces each place with its bucket's start plus its rank.
  ORDO_FUNCTION void find_slots(Words& places) const {
    scan_counters<tile_counter_blocks, sizeof(Entry) == 8 && sizeof(Code) == 8>(
        team_, counters_, rows_.counting_threads, header_->sums);
    team_.barrier();
    if (!share_.is_active) return;
    for_few_items<Team>(lane_items, [&](int j) {
      places[j] = *counter_at(places[j] & 0xffff) + (places[j] >> 16);
    });
  }

  // Moves the items to their places, so that each thread holds a block of the tile.
  ORDO_FUNCTION void take_blocks(Codes& codes, [[maybe_unused]] Words& positions,
                                 const Words& places) const {
    const Plane<Team> plane = plane_of(team_);
    plane.pass(codes, share_.is_active, AtBytes{places}, InOwnBlock{team_.rank()});
    if constexpr (has_positions) {
      const RowShare<Team> share(team_, rows_, rows_.reads_across);
      for_few_items<Team>(lane_items, [&](int j) { positions[j] = share.column(j); });
      plane.pass(positions, share_.is_active, AtBytes{places}, InOwnBlock{team_.rank()}, true);
    }
  }

  // Sorts the first `to_sort` blocks of each row, and hands the items to the threads that write
  // them.
  ORDO_FUNCTION void sort_blocks(Codes& codes, Words& positions, int to_sort,
                                 bool needs_codes) const {
    const Plane<Team> plane = plane_of(team_);
    const int blocks = rows_.count * to_sort;
    const bool has_block = team_.rank() < blocks;
    Entry mine[lane_items];
    ORDO_UNROLL
    for (int j = 0; j < lane_items; ++j)
      mine[j] = Entry::make(codes[j], has_positions ? positions[j] : 0);
    char* const posts = team_.scratch() + sizeof(TileHeader<Code>) + tile_plane_bytes(team_.size());
    InHalves window =
        sort_in_ring(team_, mine, blocks, to_sort, RowShare<Team>(team_, rows_, false).number,
                     reinterpret_cast<Neighbours<Entry, half_block>*>(posts));
    ORDO_UNROLL
    for (int j = 0; j < lane_items; ++j) {
      codes[j] = mine[j].code();
      positions[j] = mine[j].position();
    }

    if (rows_.count > 1) {
      const int spare = rows_.pitch - rows_.threads * lane_items;
      for (int& start : window.starts) {
        const uint32_t row = scaled(static_cast<uint32_t>(start) / lane_items, rows_.inverse);
        start += static_cast<int>(row) * spare;
      }
    }
    const RowShare<Team> writing(team_, rows_, rows_.writes_across);
    const Spaced<Team> sorted =
        writing.is_active ? Spaced<Team>{writing.row * rows_.pitch + writing.first, writing.step}
                          : Spaced<Team>{0, Team::lanes};
    if constexpr (has_positions) plane.pass(positions, has_block, window, sorted, true);
    if (needs_codes) plane.pass(codes, has_block, window, sorted);
  }

  ORDO_FUNCTION int64_t source_row() const { return first_ + smaller(share_.row, present_ - 1); }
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
