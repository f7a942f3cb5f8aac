// The base case of the sample sort: one team sorts one tile (tile_sort.hpp) and writes it to the
// sink. A tile is a few whole rows, or one segment: a bucket that the partition passes left, a run
// for merging by ranking, a segment or chunk of the segmented sort, or the survivors of a top-k.
//
// The team sorts entries of (code, position), so equal keys keep their input order. Without a
// payload an entry is only a code, since equal keys then cannot be told apart.
#pragma once

#include <ordo/detail/backend/host_device.hpp>
#include <ordo/detail/kernels/sample_sort/tile_sort.hpp>
#include <ordo/detail/plan/sample_sort_shape.hpp>
#include <ordo/detail/tile/emit.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr uint32_t all_columns = all_ones<uint32_t>;

// What the base case's two kernels share. Source and sink are the same arrays, or lie apart.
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

template <class Codec, class Payload, int PositionBits>
struct TileKernel : BaseCases {
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, Payload::has_positions, PositionBits>;
  static constexpr int most_threads = most_threads_for(sizeof(Entry));
  static constexpr int least_teams = 1;

  Codec codec;
  uint32_t seed;  // for TileSort's sample

  // Sorts a tile, and writes it with its payload to the sink. `first_index` is added to the
  // indices. An item's origin is the column from which its value is fetched.
  template <class Team>
  ORDO_FUNCTION void sort(const Team& team, const TileRows& shared, const TileKeys& tile,
                          int64_t first_index, bool writes_back, bool is_last) const {
    if (holds_values<Team>() && shared.count == 1 && team.rank() * lane_items < shared.length)
      prefetch(sink.original_values.at(tile.row, tile.begin + team.rank() * lane_items));
    const int written = tile.begin < kept
                            ? static_cast<int>(smaller<uint32_t>(shared.length, kept - tile.begin))
                            : 0;
    ORDO_ITEMS(team, Code, codes, item_slots<Team>);
    ORDO_ITEMS(team, uint32_t, positions, item_slots<Team>);
    // Entries with positions are never equal, and those wider than 4 bytes leave no registers for
    // the path for copies.
    const bool stays =
        TileSort<Team, Codec, Entry>(team, codec, source, shared, tile)
            .run(codes, positions,
                 {writes_back ? shared.length : written, writes_back || sink.keys.exists(),
                  sizeof(Entry) == 4 && expects_copies, is_last},
                 seed + static_cast<uint32_t>(team.index()));
    if (!stays) return;

    const RowShare<Team> share(team, shared, shared.writes_across);
    if (writes_back)
      write_back(share.range(tile.row, tile.begin, shared.length), team, codes, positions);
    const StridedRange range =
        share.range(tile.row + share.row, tile.begin, share.row < tile.rows ? written : 0);
    const auto origin = [&](int j) { return (in_place ? tile.begin : 0) + positions[j]; };
    emit<WithoutValues<Payload>, Team>(
        team, sink, codec, range, [&](int j) { return codes[j]; },
        [&](int j) { return first_index + positions[j]; }, origin);
    if constexpr (Payload::has_values) {
      if (holds_values<Team>()) {
        permute_values(team, shared, share, range, positions, tile.first_position);
      } else {
        emit_values<typename Payload::Word>(team, sink, range, origin);
      }
    }
  }

  // Whether all values come from the tile's own columns and are one word wide. A GPU then reads
  // them in order and permutes them through scratch, which beats a gather from global memory.
  // PackedEntry<32> is meant for stored positions, so it is compiled without this path.
  template <class Team>
  static constexpr bool may_hold_values =
      Payload::has_values && !is_host<Team> && !std::is_same_v<Entry, PackedEntry<32>>;

  template <class Team>
  ORDO_FUNCTION bool holds_values() const {
    return may_hold_values<Team> && !source.positions.exists() &&
           sink.values.width == int64_t{value_word_bytes<Payload>};
  }

  template <class Team, int Slots>
  ORDO_FUNCTION void permute_values([[maybe_unused]] const Team& team,
                                    [[maybe_unused]] const TileRows& shared,
                                    [[maybe_unused]] const RowShare<Team>& share,
                                    [[maybe_unused]] const StridedRange& range,
                                    [[maybe_unused]] uint32_t (&positions)[Slots],
                                    [[maybe_unused]] uint32_t first_position) const {
    if constexpr (may_hold_values<Team>) {
      using Word = typename Payload::Word;
      using Sort = TileSort<Team, Codec, Entry>;
      Unsigned<sizeof(Word) == 8 ? 8 : 4> words[lane_items];
      load_items<Team, Word>(sink.original_values, range, words);
      const Plane<Team> plane = Sort::plane_of(team);
      // Threads that go across the rows find them interleaved.
      const int spacing = shared.writes_across ? shared.count : 1;
      const int start = shared.writes_across ? share.row : share.row * shared.pitch;
      const uint32_t first_byte =
          share.is_active ? (start - first_position * spacing) * plane.slot_bytes() : 0;
      const uint32_t apart = share.is_active ? spacing * plane.slot_bytes() : 0;
      for_few_items<Team>(lane_items,
                          [&](int j) { positions[j] = first_byte + positions[j] * apart; });
      plane.pass(words, share.is_active,
                 Spaced<Team>{start + share.first * spacing, share.step * spacing},
                 AtBytes{positions});
      visit_range<Team, Word, lane_items, Team::lanes>(
          sink.values, range,
          [&](int j, char* address) { store(address, static_cast<Word>(words[j])); });
    }
  }

  // Stores a sorted tile of an oversized bucket back in the source, for the next tile to read. Only
  // a bucket can be oversized, and buckets lie in memory that the sort may write.
  template <class Team, int Slots>
  ORDO_FUNCTION void write_back(const StridedRange& range, const Team& /*team*/,
                                const Code (&codes)[Slots],
                                [[maybe_unused]] const uint32_t (&positions)[Slots]) const {
    visit_strided<Team>(source.keys, range,
                        [&](int j, char* address) { store(address, codec.decode(codes[j])); });
    if constexpr (Payload::has_positions) {
      visit_strided<Team>(source.positions, range,
                          [&](int j, char* address) { store(address, positions[j]); });
    }
  }
};

// Sorts whole rows without stored positions, on a GPU. All that describes its tiles is constant.
template <class Codec, class Payload>
struct WholeRowsKernel {
  using Tiles = TileKernel<Codec, Payload, short_position_bits>;
  static constexpr int most_threads = Tiles::most_threads;
  static constexpr int least_teams = Tiles::least_teams;

  Strided keys;
  Sink sink;
  uint32_t kept;
  Codec codec;
  uint32_t seed;
  TileRows rows;
  int64_t all_rows;
  int ahead;  // the row so many further on is prefetched, if this is not 0

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index() * rows.count;
    const auto present = static_cast<int>(smaller<int64_t>(rows.count, all_rows - row));
    // Few teams of a large size share a multiprocessor, so nothing else would hide the wait for
    // keys.
    if (ahead > 0 && row + ahead < all_rows && team.rank() * lane_items < rows.length)
      prefetch(keys.at(row + ahead, team.rank() * lane_items));
    Tiles{{{keys, {}}, sink, kept}, codec, seed}.sort(team, rows, {row, present, 0, 0}, 0, false,
                                                      true);
  }
};

// Sorts one segment of a Map with each team. Only those of Segments can be buckets.
template <class Codec, class Payload, int PositionBits, class Map = Segments>
struct BaseCaseKernel : TileKernel<Codec, Payload, PositionBits> {
  static constexpr bool has_buckets = std::is_same_v<Map, Segments>;

  Map segments;
  uint32_t capacity;  // the keys in a full tile

  // The loop normally runs once. Bucket sizes are random, so up to about one bucket in 150 exceeds
  // a tile, usually by little. Such a bucket is bubble-sorted in place: a sweep sorts tiles that
  // overlap by half, which carries the largest keys to the end, and the next sweep stops short of
  // them. A column of the sink may be written several times, and the last write is right.
  template <class Team>
  ORDO_FUNCTION void operator()(const Team& whole) const {
    auto tiles = static_cast<const TileKernel<Codec, Payload, PositionBits>&>(*this);
    if (!has_buckets) static_cast<BaseCases&>(tiles) = {{tiles.source.keys, {}}, tiles.sink};
    const bool is_finished = tiles.finished[whole.index()];
    const Segment segment = segments[whole.index()];
    if (segment.length == 0 || segment.begin >= tiles.kept || is_finished) return;
    Shrunk<Team> team{whole, whole.size()};
    if constexpr (has_buckets && Team::warps_may_leave) {
      const uint32_t threads = divide_up<uint32_t>(smaller(segment.length, capacity), lane_items);
      team.threads = static_cast<int>(round_up<uint32_t>(threads, Team::lanes));
      if (team.rank() >= team.threads) return;
    }
    const uint32_t half = capacity / 2;
    uint32_t unsorted = segment.length;
    uint32_t first = 0;

    ORDO_NO_UNROLL
    while (true) {
      const bool ends_sweep = !has_buckets || unsorted - first <= capacity;
      const uint32_t begin = segment.begin + first;
      const bool is_last = ends_sweep && first == 0;
      tiles.sort(team, {1, ends_sweep ? unsorted - first : capacity, sizeof(typename Codec::Code)},
                 {segment.row, 1, begin, tiles.in_place ? 0 : begin}, segment.first_index,
                 !is_last && !tiles.in_place, is_last && has_buckets);
      if (is_last) return;
      team.barrier();  // the next tile reads what this one wrote
      if (ends_sweep) unsorted = first + half;
      first = ends_sweep ? 0 : first + half;
    }
  }
};

// Sorts `count` segments, whose positions are below `positions_end`. With 32-bit codes, a GPU uses
// entries with short positions if all fit them.
template <class Payload, class Device, class Codec>
void sort_base_cases(const Device& device, const Codec& codec, const Segments& segments,
                     int64_t count, const BaseCases& cases, const BaseCaseShape& shape,
                     int64_t positions_end) {
  const auto launch = [&](const auto& kernel) {
    device.launch("ordo::radix::finish",
                  {divide_up<int64_t>(count, shape.rows), shape.team_size, shape.scratch_bytes},
                  kernel);
  };
  const auto capacity = static_cast<uint32_t>(shape.capacity());
  if constexpr (!is_host_device<Device>) {
    if (segments.are_whole_rows() && !cases.source.positions.exists()) {
      using Kernel = WholeRowsKernel<Codec, Payload>;
      const Sink& sink = cases.sink;
      TileRows rows(shape.rows, segments.row_length, sizeof(typename Codec::Code));
      rows.follow_layouts(cases.source.keys.runs_across_rows(count),
                          (sink.keys.exists() ? sink.keys : sink.indices).runs_across_rows(count));
      const bool is_alone = 2 * shape.team_size > Kernel::most_threads;  // on its multiprocessor
      const int ahead = is_alone ? static_cast<int>(device.limits().threads / 2048) : 0;
      return launch(
          Kernel{cases.source.keys, sink, cases.kept, codec, device.seed(), rows, count, ahead});
    }
    if constexpr (Payload::has_positions && sizeof(typename Codec::Code) == 4) {
      if (cases.in_place || positions_end <= int64_t{1} << short_position_bits)
        return launch(BaseCaseKernel<Codec, Payload, short_position_bits>{
            {cases, codec, device.seed()}, segments, capacity});
    }
  }
  launch(BaseCaseKernel<Codec, Payload, 32>{{cases, codec, device.seed()}, segments, capacity});
}

}  // namespace ordo::ORDO_DETAIL
