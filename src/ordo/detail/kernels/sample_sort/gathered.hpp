// The base case after a grouping pass (group.hpp). A team gathers its bucket's stretch from each of
// the segment's tiles, and then works as in base_case.hpp.
//
// Each thread reads where the stretch of one tile lies. A scan of the lengths lays the stretches
// end to end, and the sum of their starts is the number of keys in lower buckets. A key's column
// then takes two reads of scratch, however short the stretches are: each word of a bitmap marks
// where stretches start among 32 places, and names the stretch of the first of those.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/base_case.hpp>
#include <ordo/detail/kernels/sample_sort/partition.hpp>

namespace ordo::ORDO_DETAIL {

// Up to a tile's worth of a bucket, as TileSort reads it. The stretches that are not empty are
// numbered in order.
template <class Entry>
class Stretches {
  using Code = decltype(Entry{}.code());

  struct alignas(8) Word {
    uint32_t starts;  // a bit for each place but the first
    uint32_t stretch;
  };

  // The scan adds up the lengths in these low bits, and above them counts the stretches.
  static constexpr int length_bits = 22;
  static constexpr uint32_t length_mask = (1 << length_bits) - 1;
  static_assert(most_grouped_tiles < 1 << (32 - length_bits));
  static_assert(most_grouped_tiles * usual_team_size * lane_items <= length_mask);

 public:
  static constexpr uint32_t first_position = 0;

  // The scratch of TileSort ends at `scratch`, and stretch_table_bytes() follow.
  ORDO_FUNCTION Stretches(char* scratch, int threads)
      : table_(*reinterpret_cast<StretchTable*>(scratch)),
        words_(reinterpret_cast<Word*>(&table_ + 1)),
        waiting_(reinterpret_cast<uint32_t*>(scratch) - threads * lane_items) {}

  // Finds a bucket's keys from number `first` on. Its segment has the number `index`, and is not
  // empty. Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void find(const Team& team, const GroupedTiles& tiles, uint32_t index,
                          const Segment& segment, uint32_t bucket, uint32_t first) const {
    const int capacity = team.size() * lane_items;
    if (team.rank() < capacity / 32) words_[team.rank()] = {};
    if (team.rank() == 0) table_.entries = tiles.entries.at(segment.row, 0);
    if (!tiles.can_cut(segment)) {
      if (team.rank() == 0) {
        enter(team, 0, segment.begin + first, 0, capacity);
        table_.bucket = {segment.row, segment.begin, bucket == 0 ? segment.length : 0};
      }
      return team.barrier();
    }
    uint32_t begin = segment.begin;
    uint32_t so_far = 0;
    ORDO_NO_UNROLL
    for (uint32_t round = 0; round * tiles.length < segment.length; round += team.size()) {
      const uint32_t tile_begin = (round + team.rank()) * tiles.length;
      uint32_t start = 0;
      uint32_t length = 0;
      if (tile_begin < segment.length) {
        const uint16_t* const end = tiles.ends_of(index, segment, round + team.rank()) + bucket;
        start = bucket > 0 ? end[-1] : 0;
        length = *end - start;
      }
      const uint32_t mine = length + (length > 0 ? 1 << length_bits : 0);
      const uint32_t through_mine = warp_scan(team, mine);
      const uint32_t starts = team.warp_sum(start);
      if (team.lane() == Team::lanes - 1) {
        table_.lengths[team.warp()] = through_mine;
        table_.starts[team.warp()] = starts;
      }
      team.barrier();
      const bool names_a_warp = team.lane() * Team::lanes < team.size();
      const uint32_t of_warp = names_a_warp ? table_.lengths[team.lane()] : 0;
      const uint32_t before =
          so_far + through_mine - mine + team.warp_sum(team.lane() < team.warp() ? of_warp : 0);
      so_far += team.warp_sum(of_warp);
      begin += team.warp_sum(names_a_warp ? table_.starts[team.lane()] : 0);
      if (team.rank() == 0) table_.bucket = {segment.row, begin, so_far & length_mask};
      if (length > 0) {
        const auto place = static_cast<int>((before & length_mask) - first);
        enter(team, before >> length_bits, segment.begin + tile_begin + start, place,
              smaller(place + static_cast<int>(length), capacity));
      }
      team.barrier();
    }
  }

  // The whole bucket's range in the sorted row.
  ORDO_FUNCTION const Segment& bucket() const { return table_.bucket; }

  template <class Team>
  ORDO_FUNCTION void load(const Stripe<Team>& stripe, Code (&codes)[lane_items]) const {
    const Entry* const row = entries();
    Entry loaded[lane_items];
    for_columns(stripe, [&](int j, uint32_t column) { loaded[j] = row[column]; });
    for_few_items<Team>(lane_items, [&](int j) {
      codes[j] = loaded[j].code();
      if constexpr (Entry::last_position > 0)
        positions(stripe)[j * Team::lanes] = loaded[j].position();
    });
  }

  // The column of the key at a place.
  ORDO_FUNCTION uint32_t column_at(uint32_t place) const {
    return place + shift_at(place / 32, place % 32);
  }

  // Calls f(j, its column) for all of a thread's items. Those that it lacks repeat the tile's
  // first. A branch for each would make the last warp's reads, which the team awaits, take turns.
  template <class Team, class F>
  ORDO_FUNCTION void for_columns(const Stripe<Team>& stripe, const F& f) const {
    const auto first = static_cast<uint32_t>(stripe.first);
    const uint32_t stand_in = column_at(0);
    for_few_items<Team>(lane_items, [&](int j) {
      uint32_t column =
          first + j * Team::lanes + shift_at(first / 32 + j * (Team::lanes / 32), first % 32);
      forget_value(column);
      f(j, j < stripe.count ? column : stand_in);
    });
  }

  ORDO_FUNCTION static Code code_of(Code code) { return code; }
  ORDO_FUNCTION Code code_at(int place) const { return at(place).code(); }
  ORDO_FUNCTION static constexpr bool stores_positions() { return true; }

  template <class Team>
  ORDO_FUNCTION uint32_t* positions(const Stripe<Team>& stripe) const {
    return waiting_ + stripe.first;
  }

  template <class Sorted>
  ORDO_FUNCTION void put(int place, const Sorted& entry) const {
    at(place) = Entry::make(entry.code(), entry.position());
  }

 private:
  // Enters a stretch that starts at `column` in the row, and has the places from `place`, which may
  // be negative, to before `end`.
  template <class Team>
  ORDO_FUNCTION void enter(const Team& team, uint32_t stretch, uint32_t column, int place,
                           int end) const {
    table_.shifts[stretch] = column - place;
    if (place > 0 && place < end && place % 32 != 0)
      team.add_scratch(&words_[place / 32].starts, 1U << place % 32);
    ORDO_NO_UNROLL
    for (int word = (larger(place, 0) + 31) / 32; 32 * word < end; ++word)
      words_[word].stretch = stretch;
  }

  ORDO_FUNCTION uint32_t shift_at(uint32_t word, uint32_t bit) const {
    const Word marks = words_[word];
    return table_.shifts[marks.stretch + count_ones(marks.starts & ~0U >> (31 - bit))];
  }

  ORDO_FUNCTION Entry* entries() const {
    char* row = table_.entries;
    forget_origin(row);
    return reinterpret_cast<Entry*>(row);
  }

  ORDO_FUNCTION Entry& at(uint32_t place) const { return entries()[column_at(place)]; }

  StretchTable& table_;
  Word* words_;
  // Until the entries fill TileSort's scratch, the positions wait at its end, to spare registers.
  uint32_t* waiting_;
};

template <class Codec, class Payload>
struct GatheredBaseCaseKernel {
  using Keys =
      Stretches<EntryOf<typename Codec::Code, Payload::has_positions, short_position_bits>>;
  using Entry = TileEntryOf<typename Codec::Code, Payload::has_positions, short_position_bits>;
  static constexpr int most_threads = most_threads_for(sizeof(Entry));
  static constexpr int least_teams = least_teams_at_most_threads;

  Segments segments;
  UniformMarks uniform;  // of the segments; only keys without a payload are marked
  GroupedTiles tiles;
  Sink sink;
  Codec codec;
  uint32_t kept;     // columns from this on are not written
  uint32_t seed;     // for TileSort's sample
  int table_offset;  // in scratch
  // Teams go from the last bucket to the first, as the cache still holds the last segments.
  uint32_t last_bucket;

  template <class Whole>
  ORDO_FUNCTION void operator()(const Whole& whole) const {
    using Team = ForOneTurn<Whole>;
    const uint32_t index = last_bucket - static_cast<uint32_t>(whole.index());
    const Keys keys(whole.scratch() + table_offset, whole.size());
    const Segment& bucket = keys.bucket();

    ORDO_NO_UNROLL
    for (Sweeps tile{static_cast<uint32_t>(whole.size() * lane_items)};; tile.advance()) {
      Team team{whole};
      const uint32_t of_segment = index / tiles.fan_out;
      const uint32_t number = index - of_segment * tiles.fan_out;
      const bool is_uniform = !Payload::has_positions && uniform[of_segment];
      const Segment segment = segments[of_segment];
      if (segment.length == 0 || number >= tiles.buckets_of(segment)) return;
      if (is_uniform) return fill(team, segment, number);
      keys.find(team, tiles, of_segment, segment, number, tile.first);
      if (bucket.length == 0 || bucket.begin >= kept) return;
      tile.unsorted = smaller(tile.unsorted, bucket.length);
      const int length = tile.length();
      if (tile.is_last() && team.leaves(length)) return;
      const auto written = [&] { return kept_of_tile(bucket.begin + tile.first, length, kept); };
      const Entry* const entries = TileSort<Team, Codec, Entry, Keys>(team, codec, keys, length)
                                       .run(seed + index, sizeof(Entry) == 4,
                                            [&] { return tile.is_last() ? written() : length; });
      const Stripe<Team> stripe(team, written());
      emit<Payload, Team>(
          team, sink, codec, stripe.strided_range(bucket.row, bucket.begin + tile.first),
          [&](int j) { return entries[padded_slot(stripe, j)].code(); },
          [&](int j) { return entries[padded_slot(stripe, j)].position(); });
      if (tile.is_last()) return;
      put_back(team, keys, entries, length);
    }
  }

  // Writes part `number` of a segment whose keys are all equal, and were left as they are.
  template <class Team>
  ORDO_FUNCTION void fill(const Team& team, const Segment& segment, uint32_t number) const {
    const uint64_t part = segment.length / tiles.buckets_of(segment) + 1;
    const uint32_t begin = column_in(segment, number * part);
    fill_columns(team, sink.keys, segment.row, begin,
                 column_in(segment, (number + 1) * part) - begin,
                 load<typename Codec::Bits>(tiles.entries.at(segment.row, segment.begin)));
  }
};

}  // namespace ordo::ORDO_DETAIL
