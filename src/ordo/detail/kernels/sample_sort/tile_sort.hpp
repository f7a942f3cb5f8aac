// Sorts one tile: a segment, or each of a few rows. This is the core of the base case, and a bucket
// sort:
//
//   1. Read the keys into registers, and find each row's range.
//   2. Map each key to one of about as many buckets as there are keys, and count with atomics.
//      If a bucket is crowded, count again with a map built from a sample (bucket_maps.hpp).
//   3. Scan the counters, and move each key to its bucket.
//   4. Run a block odd-even transposition sort.
//
// Step 4 sorts any input, and is quick when entries are near their places, so steps 2 and 3 decide
// only the speed. An entry's position breaks ties, so the order of the atomics does not matter.
//
// On a GPU the tile stays in registers, and scratch is only a window through which threads exchange
// it (tile/plane.hpp). A row's padding has the greatest code and position, and is sorted too.
#pragma once

#include <ordo/detail/kernels/sample_sort/bucket_maps.hpp>
#include <ordo/detail/layout/job.hpp>
#include <ordo/detail/tile/odd_even_blocks.hpp>
#include <ordo/detail/tile/odd_even_ring.hpp>

namespace ordo::ORDO_DETAIL {

// What a team sorts: the columns from `begin` on of the rows from `row` on.
struct TileKeys {
  int64_t row;
  int rows;  // that exist. A tile's further rows repeat the last of them
  uint32_t begin;
  uint32_t first_position;  // unless positions are stored
};

struct TileNeeds {
  int kept;             // only so many of a row's first entries need be right
  bool codes;           // whether the caller reads the sorted codes
  bool expects_copies;  // whether a crowded bucket most likely holds equal entries
  bool is_last;         // whether the kernel ends with this tile, so that idle warps may leave
};

template <class Team, class Codec, class Entry>
class TileSort {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  static constexpr int slots = item_slots<Team>;
  static constexpr bool has_positions = Entry::last_position > 0;

  // With more keys than this in a bucket, step 4 costs more than counting again with the sampled
  // map.
  static constexpr uint32_t crowded = 40;

  // Atomics on one counter are serialised. Once a bucket has `contended` keys, count_copies()
  // spreads each bucket over `spread_counters` counters.
  static constexpr uint32_t contended = 256;
  static constexpr uint32_t spread_counters = 8;

  // How many items a GPU thread counts before it first checks for a crowded bucket. An earlier
  // check wastes fewer serialised atomics, but catches fewer crowded tiles.
  static constexpr int probes = 4;

 public:
  ORDO_FUNCTION TileSort(const Team& team, const Codec& codec, const Source& source,
                         const TileRows& rows, const TileKeys& tile)
      : team_(team), codec_(codec), source_(source), rows_(rows), tile_(tile) {}

  // Sorts the tile, and gives each thread the items of its share for writing. All of the tile has
  // been read by then. Returns false to a warp that has left the team.
  ORDO_FUNCTION bool run(Code (&codes)[slots], uint32_t (&positions)[slots], const TileNeeds& needs,
                         uint32_t seed) const {
    ORDO_ITEMS(team_, uint32_t, places, slots);
    const Range<Code> range = read(codes);
    int to_sort = rows_.threads;  // blocks of each row
    if (rows_.count == 1 && range.low == range.high && !has_stored_positions()) {
      if (!has_positions) return true;
      for_few_items<Team>(is_host<Team> ? rows_.length : lane_items,
                          [&](int j) { places[j] = share_.column(j) * unit_; });
    } else {
      uint32_t latest = 0;
      if (count_linear(codes, range, latest, places)) {
        // A linear map is monotonic and no bucket is crowded, so the first `kept` entries all lie
        // in this prefix.
        const auto prefix = static_cast<int>(divide_up<uint32_t>(needs.kept + crowded, lane_items));
        if (rows_.count == 1) to_sort = smaller(to_sort, prefix);
      } else if (!needs.expects_copies || !count_copies(codes, range, latest, places)) {
        count_sampled(codes, range, seed, places);
      }
      find_slots(places);
    }
    if constexpr (is_host<Team>) {
      sort_in_scratch(codes, positions, places, to_sort);
    } else {
      take_blocks(codes, positions, places);
      if (Team::warps_may_leave && needs.is_last &&
          team_.warp() * Team::lanes >= rows_.count * to_sort)
        return false;
      sort_blocks(codes, positions, to_sort, needs.codes);
    }
    return true;
  }

  ORDO_FUNCTION static Plane<Team> plane_of(const Team& team) {
    return {team, team.scratch() + sizeof(TileHeader<Code>), team.size()};
  }

 private:
  // Loads and encodes the thread's keys, clears the counters, and returns the range of the row's
  // codes. Ends with a barrier.
  ORDO_FUNCTION Range<Code> read(Code (&codes)[slots]) const {
    const StridedRange mine = share_.range(source_row(), tile_.begin, rows_.length);
    load_items<Team, Bits>(source_.keys, mine, codes);
    if (has_stored_positions() && team_.rank() * lane_items < rows_.length)
      prefetch(source_.positions.at(tile_.row, tile_.begin + team_.rank() * lane_items));
    clear_counters<tile_counter_blocks>(team_, counters_, rows_.counting_threads);
    Range<Code> range;
    for_all_items<Team>(mine.count, [&](int j, bool exists) {
      codes[j] = exists ? codec_.encode(static_cast<Bits>(codes[j])) : all_ones<Code>;
      if (exists) range.include(codes[j]);
    });
    if constexpr (!is_host<Team>) {
      if (rows_.count > 1) {
        return row_range(team_, share_, rows_.reads_across ? rows_.count : 1, range,
                         reinterpret_cast<Range<Code>*>(maps()));
      }
    }
    return team_range(team_, range, header_->ranges);
  }

  ORDO_FUNCTION void read_positions(uint32_t (&positions)[slots]) const {
    const RowShare<Team> share(team_, rows_, rows_.reads_across);
    if (has_stored_positions()) {
      const StridedRange mine = share.range(tile_.row, tile_.begin, rows_.length);
      load_items<Team, uint32_t>(source_.positions, mine, positions);
      for_all_items<Team>(mine.count, [&](int j, bool exists) {
        if (!exists) positions[j] = Entry::last_position;
      });
    } else {
      for_few_items<Team>(is_host<Team> ? rows_.length : lane_items,
                          [&](int j) { positions[j] = tile_.first_position + share.column(j); });
    }
  }

  // A bucket's counter is named by its byte in the scratch, which is below 2^16.
  ORDO_FUNCTION uint32_t byte_of(uint32_t bucket) const { return first_counter_ + 4 * bucket; }
  ORDO_FUNCTION uint32_t* counter_at(uint32_t byte) const {
    return reinterpret_cast<uint32_t*>(team_.scratch() + byte);
  }

  // Counts a key, and returns its place: its rank in the bucket << 16 | the bucket's counter. The
  // rank is in the high half, so the greatest place shows how full the fullest bucket is.
  ORDO_FUNCTION uint32_t take_place(uint32_t bucket) const {
    const uint32_t byte = byte_of(bucket);
    return (team_.add_scratch(counter_at(byte), unit_) << 16) + byte;
  }

  // Counts with a linear map. Returns false if a map is unusable or a bucket is crowded. `latest`
  // becomes the thread's greatest place. Ends with a barrier.
  ORDO_FUNCTION bool count_linear(const Code (&codes)[slots], Range<Code> range, uint32_t& latest,
                                  uint32_t (&places)[slots]) const {
    begin_items<Team>(places);
    const uint32_t too_late = crowded * unit_ << 16;
    const auto count_with = [&](const auto& map) {
      const auto count = [&](int j) {
        places[j] = take_place(map(codes[j]));
        latest = larger(latest, places[j]);
      };
      // A thread stops early in a crowded bucket, since atomics on one counter are serialised.
      if (!map.is_usable()) {
        latest = too_late;
      } else if constexpr (is_host<Team>) {
        for (int j = 0; j < rows_.length && latest < too_late; ++j) count(j);
      } else {
        for_few_items<Team, probes>(probes, count);
        if (latest < too_late)
          for_few_items<Team, slots - probes>(slots - probes, [&](int j) { count(probes + j); });
      }
    };
    if (share_.is_active && spans_many_scales<Codec>(range, rows_.length)) {
      count_with(LinearMap<Team, IntegerCodec<Code>>(range, rows_.buckets, rows_.buckets));
    } else if (share_.is_active) {
      count_with(LinearMap<Team, Codec>(range, rows_.buckets, rows_.buckets));
    }
    return !team_.any(latest >= too_late);
  }

  // Counts one row with the linear map again, now accepting crowded buckets of equal keys, which
  // need no sorting. The high half of a counter sums hashes of its keys, so a key can tell whether
  // those before it were its equals. A collision costs only time. Returns false if a large bucket
  // holds different keys.
  ORDO_FUNCTION bool count_copies(const Code (&codes)[slots], Range<Code> range, uint32_t latest,
                                  uint32_t (&places)[slots]) const {
    // The last counters are left to the padding.
    const LinearMap<Team, Codec> map(range, rows_.buckets - int{spread_counters}, rows_.buckets);
    if (!map.is_usable()) return false;
    clear_counters<tile_counter_blocks>(team_, counters_, rows_.counting_threads);
    // This is also the barrier between the clearing and the counting.
    const bool is_contended = team_.any(latest >= contended * unit_ << 16);
    const uint32_t spread = is_contended ? spread_counters - 1 : 0;
    uint32_t mixed = 0;  // the highest rank in a bucket of different keys
    share_.for_places([&](int j) {
      const uint32_t byte = byte_of((map(codes[j]) & ~spread) | (team_.lane() & spread));
      const uint32_t hash = static_cast<uint32_t>(codes[j]) * 0x9e3779b1U & 0xffff0000U;
      const uint32_t step = (hash + 1) * unit_;
      const uint32_t before = team_.add_scratch(counter_at(byte), step);
      if (before != (before & 0xffff) * (hash + 1)) mixed = larger(mixed, before & 0xffff);
      places[j] = before << 16 | byte;
    });
    if (team_.any(mixed * (spread + 1) >= 2 * crowded * unit_)) return false;
    // Drop the hashes. No barrier follows, since in the scan a thread reads only these counters.
    for_threads(team_, rows_.counting_threads, [&](int thread) {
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
  ORDO_FUNCTION void count_sampled(const Code (&codes)[slots], Range<Code> range, uint32_t seed,
                                   uint32_t (&places)[slots]) const {
    clear_counters<tile_counter_blocks>(team_, counters_, rows_.counting_threads);
    const RowShare<Team> share(team_, rows_, rows_.reads_across);
    const int count = share.items_before(rows_.length);
    const int intervals =
        smaller(rows_.counting_threads, int{sampled_intervals_of_tile}) / rows_.count;
    const SampledMap<Team, Codec> map(
        maps(), share, smaller(intervals, wanted_intervals(rows_.threads)), rows_.buckets);
    const auto sample_at = [&](int i, uint32_t part) {
      const uint32_t column =
          tile_.begin + scaled(rows_.length, i * part + scaled(part, mix_bits(seed + i)));
      return codec_.encode(load<Bits>(source_.keys.at(source_row(), column)));
    };
    // The map takes positions that count from 0.
    Range<uint32_t> span{0, static_cast<uint32_t>(rows_.length)};
    const auto* const stored = has_stored_positions()
                                   ? source_.position_row(tile_.row) + tile_.begin + share.first
                                   : nullptr;
    if (has_stored_positions()) {
      Range<uint32_t> mine;
      for_items<Team>(count, [&](int j) { mine.include(stored[j * share.step]); });
      span = team_range(team_, mine, reinterpret_cast<Range<uint32_t>*>(header_->ranges));
    }
    map.build(team_, codec_, range, span.high - span.low, sample_at);
    if (share.is_active) {
      map.find_intervals(is_host<Team> ? count : lane_items, codes, places);
      for_few_items<Team>(is_host<Team> ? count : lane_items, [&](int j) {
        const uint32_t position = has_stored_positions() && j < count
                                      ? stored[j * share.step] - span.low
                                      : share.column(j);
        const uint32_t bucket = map(places[j], codes[j], position);
        places[j] = take_place(j < count ? bucket : rows_.buckets - 1);
      });
    }
    team_.barrier();
  }

  // Scans the counters, and replaces each place with its bucket's start plus its rank.
  ORDO_FUNCTION void find_slots(uint32_t (&places)[slots]) const {
    scan_counters<tile_counter_blocks, sizeof(Entry) == 8 && sizeof(Code) == 8>(
        team_, counters_, rows_.counting_threads, header_->sums);
    team_.barrier();
    share_.for_places(
        [&](int j) { places[j] = *counter_at(places[j] & 0xffff) + (places[j] >> 16); });
  }

  ORDO_FUNCTION void sort_in_scratch(Code (&codes)[slots], uint32_t (&positions)[slots],
                                     const uint32_t (&places)[slots], int to_sort) const {
    auto* const entries = reinterpret_cast<Entry*>(counters_);
    read_positions(positions);
    team_.barrier();
    share_.for_places(
        [&](int j) { entries[padded(places[j])] = Entry::make(codes[j], positions[j]); });
    for (int i = rows_.length; i % lane_items != 0; ++i) entries[padded(i)] = last_entry<Entry>();
    sort_by_odd_even_blocks(team_, entries, to_sort);
    share_.for_places([&](int j) {
      codes[j] = entries[padded(j)].code();
      positions[j] = entries[padded(j)].position();
    });
  }

  // Moves the items to their places, so that each thread holds a block of the tile.
  ORDO_FUNCTION void take_blocks(Code (&codes)[slots],
                                 [[maybe_unused]] uint32_t (&positions)[slots],
                                 const uint32_t (&places)[slots]) const {
    const Plane<Team> plane = plane_of(team_);
    plane.pass(codes, share_.is_active, AtBytes{places}, InOwnBlock{team_.rank()});
    if constexpr (has_positions) {
      read_positions(positions);
      plane.pass(positions, share_.is_active, AtBytes{places}, InOwnBlock{team_.rank()},
                 has_short_positions());
    }
  }

  // Sorts the first `to_sort` blocks of each row, and hands the items to the threads that write
  // them.
  ORDO_FUNCTION void sort_blocks(Code (&codes)[slots], uint32_t (&positions)[slots], int to_sort,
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
      for (int& start : window.starts)
        start +=
            static_cast<int>(scaled(static_cast<uint32_t>(start) / lane_items, rows_.inverse)) *
            spare;
    }
    const RowShare<Team> writing(team_, rows_, rows_.writes_across);
    const Spaced<Team> sorted =
        writing.is_active ? Spaced<Team>{writing.row * rows_.pitch + writing.first, writing.step}
                          : Spaced<Team>{0, Team::lanes};
    if constexpr (has_positions)
      plane.pass(positions, has_block, window, sorted, has_short_positions());
    if (needs_codes) plane.pass(codes, has_block, window, sorted);
  }

  ORDO_FUNCTION bool has_stored_positions() const {
    return has_positions && source_.positions.exists();
  }
  ORDO_FUNCTION bool has_short_positions() const {
    return !has_stored_positions() && tile_.first_position == 0;
  }
  ORDO_FUNCTION int64_t source_row() const {
    return tile_.row + smaller(share_.row, tile_.rows - 1);
  }
  ORDO_FUNCTION char* maps() const {
    return reinterpret_cast<char*>(counters_ + rows_.counting_threads * tile_buckets_per_thread);
  }

  const Team& team_;
  const Codec& codec_;
  const Source& source_;
  const TileRows& rows_;
  TileKeys tile_;
  RowShare<Team> share_{team_, rows_, rows_.reads_across};
  TileHeader<Code>* header_ = reinterpret_cast<TileHeader<Code>*>(team_.scratch());
  uint32_t* counters_ = reinterpret_cast<uint32_t*>(header_ + 1);
  // Each row has its own range of the counters.
  // Counters advance by this, so that on a GPU they count the bytes of the plane.
  uint32_t unit_ = is_host<Team> ? 1 : plane_of(team_).slot_bytes();
  uint32_t first_counter_ = sizeof(TileHeader<Code>) + 4 * share_.row * rows_.buckets;
};

}  // namespace ordo::ORDO_DETAIL
