// The base case of the sample sort: one team sorts one segment in scratch memory (tile_sort.hpp)
// and writes it to the sink. A segment is a row that fits a tile, a bucket that the partition
// passes left, a run for merging by ranking, a segment or chunk of the segmented sort, or the
// survivors of a top-k.
//
// The team sorts entries of (code, position), so equal keys keep their input order. Without a
// payload an entry is only a code, since equal keys then cannot be told apart.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/tile_sort.hpp>
#include <ordo/detail/plan/sample_sort_shape.hpp>
#include <ordo/detail/tile/emit.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr uint32_t all_columns = all_ones<uint32_t>;

// The tiles in which a segment is sorted, which are normally one. Bucket sizes are random, so up to
// about one bucket in 150 exceeds a tile, usually by little. Such a bucket is bubble-sorted in
// place: a sweep sorts tiles that overlap by half, which carries the largest keys to the end, and
// the next sweep stops short of them. A column of the sink may be written several times, and the
// last write is right.
struct Sweeps {
  uint32_t capacity;  // the keys in a full tile
  uint32_t unsorted = all_columns;
  uint32_t first = 0;  // of this tile, in the segment

  ORDO_FUNCTION bool ends_sweep() const { return unsorted - first <= capacity; }
  ORDO_FUNCTION bool is_last() const { return ends_sweep() && first == 0; }
  ORDO_FUNCTION int length() const { return static_cast<int>(smaller(unsorted - first, capacity)); }

  ORDO_FUNCTION void advance() {
    const bool starts_anew = ends_sweep();
    if (starts_anew) unsorted = first + capacity / 2;
    first = starts_anew ? 0 : first + capacity / 2;
  }
};

// A tile that is a range of one row, as TileSort reads it.
template <class Codec>
struct RangeOfRow {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;

  const Codec& codec;
  const Source& source;
  int64_t row;
  uint32_t begin;
  uint32_t first_position;
  bool needs_positions;

  template <class Team, int Slots>
  ORDO_FUNCTION void load(const Stripe<Team>& stripe, Code (&words)[Slots]) const {
    load_items<Team, Bits>(source.keys, stripe.strided_range(row, begin), words);
    const int lane = stripe.first % Team::lanes;
    if (stores_positions() && stripe.count * Team::lanes > lane * lane_items)
      prefetch(source.positions.at(row, begin + stripe.first + lane * (lane_items - 1)));
  }

  ORDO_FUNCTION Code code_of(Code word) const { return codec.encode(static_cast<Bits>(word)); }
  ORDO_FUNCTION Code code_at(int place) const {
    return codec.encode(detail::load<Bits>(source.keys.at(row, begin + place)));
  }

  ORDO_FUNCTION bool stores_positions() const {
    return needs_positions && source.positions.exists();
  }

  template <class Team>
  ORDO_FUNCTION const uint32_t* positions(const Stripe<Team>& stripe) const {
    return source.position_row(row) + begin + stripe.first;
  }

  template <class Entry>
  ORDO_FUNCTION void put(int place, const Entry& entry) const {
    store(source.keys.at(row, begin + place), codec.decode(entry.code()));
    if (needs_positions) store(source.positions.at(row, begin + place), entry.position());
  }
};

// Stores a sorted tile of an oversized bucket back where it was read, for the next tile to read.
// Buckets lie in memory that the sort may write. Ends with a barrier.
template <class Team, class Keys, class Entry>
ORDO_FUNCTION void put_back(const Team& team, const Keys& keys, const Entry* entries, int length) {
  for_strided(team, length, [&](int i) { keys.put(i, entries[padded(i)]); });
  team.barrier();
}

// How many of a tile's entries, which start at column `begin`, lie before column `kept`.
ORDO_FUNCTION int kept_of_tile(uint32_t begin, int length, uint32_t kept) {
  return begin < kept ? static_cast<int>(smaller<uint32_t>(length, kept - begin)) : 0;
}

// The arguments of a launch of base cases. Source and sink are the same arrays, or lie apart.
struct BaseCases {
  Source source;
  Sink sink;
  uint32_t kept = all_columns;  // columns from this on are not written
  // Set after stable partition passes. The sink is then also the source, and each bucket is in
  // input order, so positions count from the start of the tile.
  bool in_place = false;
  UniformMarks finished{};  // buckets of equal keys that already lie in the sink
  // Set for buckets. A bucket covers so narrow a range of keys that many keys which land together
  // are most likely copies of one key.
  bool expects_copies = false;
};

// Sorts one segment of a Map with each team. Only those of Segments can be buckets.
template <class Codec, class Payload, int PositionBits, class Map = Segments>
struct BaseCaseKernel : BaseCases {
  using Code = typename Codec::Code;
  using Entry = TileEntryOf<Code, Payload::has_positions, PositionBits>;
  static constexpr int most_threads = most_threads_for(sizeof(Entry));
  static constexpr int least_teams = least_teams_at_most_threads;
  static constexpr bool has_buckets = std::is_same_v<Map, Segments>;

  Map segments;
  Codec codec;
  uint32_t capacity;  // the keys in a full tile
  uint32_t seed;      // for TileSort's sample

  template <class Whole>
  ORDO_FUNCTION void operator()(const Whole& whole) const {
    using Team = ForOneTurn<Whole>;
    const Team team{whole};
    uint32_t* const waiting = reinterpret_cast<TileHeader<Code>*>(team.scratch())->waiting;

    ORDO_NO_UNROLL
    for (Sweeps tile{capacity};; tile.advance()) {
      // The segment is cheaper to read again than to hold in registers.
      const bool is_finished = has_buckets && finished[team.index()];
      const Segment segment = segments[team.index()];
      if (segment.length == 0 || segment.begin >= kept || is_finished) return;
      tile.unsorted = smaller(tile.unsorted, segment.length);
      const uint32_t begin = segment.begin + tile.first;
      const int length = tile.length();
      const auto written = [&] { return kept_of_tile(begin, length, kept); };
      const auto recalled = [&] { return Sweeps{capacity, waiting[0], waiting[1]}; };
      if (has_buckets && team.rank() == 0) {
        waiting[0] = tile.unsorted;
        waiting[1] = tile.first;
      }
      if (holds_values<Team>() && team.rank() * lane_items < length)
        prefetch(sink.original_values.at(segment.row, begin + team.rank() * lane_items));
      const RangeOfRow<Codec> keys{codec,
                                   source,
                                   segment.row,
                                   begin,
                                   is_in_place() ? 0 : begin,
                                   has_buckets && Payload::has_positions};
      // Entries with positions are never equal, and those wider than 4 bytes leave no registers for
      // the path for copies.
      const Entry* const entries =
          TileSort<Team, Codec, Entry, RangeOfRow<Codec>, !has_buckets>(team, codec, keys, length)
              .run(seed + static_cast<uint32_t>(team.index()),
                   has_buckets && sizeof(Entry) == 4 && expects_copies,
                   [&] { return !has_buckets || recalled().is_last() ? written() : length; });
      if (has_buckets) tile = recalled();
      write(team, entries, segment, begin, written());
      if (!has_buckets || tile.is_last()) return;
      team.barrier();  // the source may be the sink
      // The entries are intact here: write() reuses the scratch only where no positions are stored,
      // and an oversized bucket with values then is in place.
      if (!in_place) put_back(team, keys, entries, length);
    }
  }

  ORDO_FUNCTION bool is_in_place() const { return has_buckets && in_place; }

  // Whether all values come from the tile's own columns and are one word wide. A GPU then reads
  // them in order and permutes them through scratch, which beats a gather from global memory.
  // PackedEntry<32> is meant for stored positions, so it is compiled without this path.
  template <class Team>
  ORDO_FUNCTION bool holds_values() const {
    constexpr bool can =
        Payload::has_values && !is_host<Team> && !std::is_same_v<Entry, PackedEntry<32>>;
    return can && !(has_buckets && source.positions.exists()) &&
           sink.values.width == int64_t{value_word_bytes<Payload>};
  }

  // Writes the first `length` sorted entries, with their payload, to the sink from column `begin`.
  // An item's origin is the column from which its value is fetched.
  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const Entry* entries, const Segment& segment,
                           uint32_t begin, int length) const {
    Stripe<Team> stripe(team, length);
    const auto position = [&](int j) { return entries[padded_slot(stripe, j)].position(); };
    const auto origin = [&](int j) { return (is_in_place() ? begin : 0) + position(j); };
    const StridedRange range = stripe.strided_range(segment.row, begin);
    emit<WithoutValues<Payload>, Team>(
        team, sink, codec, range, [&](int j) { return entries[padded_slot(stripe, j)].code(); },
        [&](int j) { return segment.first_index + position(j); }, origin);
    if constexpr (Payload::has_values) {
      using Word = typename Payload::Word;
      forget_value(stripe.first);
      if (!holds_values<Team>()) {
        emit_values<Word>(team, sink, range, origin);
        return;
      }
      ORDO_ITEMS(team, Word, words, item_slots<Team>);
      ORDO_ITEMS(team, uint32_t, places, item_slots<Team>);
      load_items<Team, Word>(sink.original_values, range, words);
      begin_items<Team>(places);
      for_items<Team>(stripe.count, [&](int j) { places[j] = origin(j) - begin; });
      exchange_items(team, stripe, team.scratch(), words, [&](int j) { return places[j]; });
      visit_range<Team, Word, lane_items, Team::lanes>(
          sink.values, range, [&](int j, char* address) { store(address, words[j]); });
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
