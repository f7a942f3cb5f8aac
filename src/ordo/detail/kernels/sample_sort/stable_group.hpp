// The second pass of a sort that moves its values, where that pass can do without a count. As in
// group.hpp, each team orders a tile by bucket, and the base case gathers a bucket's stretch from
// every tile. But here the tiles are ordered stably and in place, and the values move along.
//
// A gathered bucket is so in input order, and a key's place in it breaks ties. Its values lie in
// the same stretches as its keys, and are read as cheaply.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/gathered.hpp>
#include <ordo/detail/kernels/sample_sort/stable_scatter.hpp>

namespace ordo::ORDO_DETAIL {

// The sink is the source.
template <class Codec, class Payload>
struct StableGroupKernel : StableScatterKernel<Codec, Payload> {
  using Base = StableScatterKernel<Codec, Payload>;
  using Base::layout;
  using Base::pass;
  using Base::sink;
  using Code = typename Codec::Code;

  GroupedTiles tiles;

  // A segment's teams take its tiles in turn. Most have one, so each tile starts anew.
  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    ORDO_NO_UNROLL
    for (uint32_t done = 0; group_tile(ForOneTurn<Team>{team}, done);
         done += pass.teams_per_segment)
      team.barrier();
  }

  // Returns whether the team has another tile.
  template <class Team>
  ORDO_FUNCTION bool group_tile(const Team& team, uint32_t done) const {
    auto index = static_cast<uint32_t>(team.index());
    forget_value(index);
    const PassShare mine = pass.share(index);
    const Segment& segment = mine.segment;
    const uint32_t tile = mine.chunk + done;
    const uint32_t begin = column_in(segment, uint64_t{tile} * tiles.length);
    const uint32_t left = segment.begin + segment.length - begin;
    if (left == 0 || mine.is_uniform || !tiles.can_cut(segment)) return false;
    const auto length = static_cast<int>(smaller(left, tiles.length));
    if (team.rank() * lane_items < length) {
      prefetch(sink.keys.at(segment.row, begin + team.rank() * lane_items));
      prefetch(sink.values.at(segment.row, begin + team.rank() * lane_items));
    }
    Classifier<Code> classifier(in_scratch<char>(team, layout.classifier), pass.team_size);
    pass.build(team, mine, in_scratch<char>(team, layout.tile), classifier);

    const Stripe<Team> stripe(team, length);
    const StridedRange range = stripe.strided_range(segment.row, begin);
    Code bits[lane_items];
    uint32_t tags[lane_items];
    load_items<Team, Code>(sink.keys, range, bits);
    const StableOrder<Team> order = this->count(team, mine, classifier, range, bits, tags);
    uint16_t* const ends = tiles.ends_of(mine.index, segment, tile);
    for_strided(team, mine.buckets, [&](int bucket) {
      ends[bucket] = static_cast<uint16_t>(order.start_of(bucket + 1));
    });
    order.order(stripe, length, tags);
    regroup<Code>(team, stripe, range, sink.keys, tags);
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < sink.values.width; byte += sizeof(typename Payload::Word))
      regroup<typename Payload::Word>(team, stripe, range, sink.values.from_byte(byte), tags);
    return left > pass.teams_per_segment * tiles.length;
  }

  // Puts the tile's words of an array into the order of the tags.
  template <class Word, class Team>
  ORDO_FUNCTION void regroup(const Team& team, Stripe<Team> stripe, const StridedRange& range,
                             const Strided& array, uint32_t (&tags)[lane_items]) const {
    Word words[lane_items];
    load_items<Team, Word>(array, range, words);
    forget_value(stripe.first);
    for_few_items<Team>(lane_items, [&](int j) { forget_value(tags[j]); });
    exchange_items(team, stripe, in_scratch<char>(team, layout.tile), words,
                   [&](int j) { return tags[j] & 0xffff; });
    visit_range<Team, Word, lane_items, Team::lanes>(
        array, range, [&](int j, char* address) { store(address, words[j]); });
  }
};

// A gathered tile as TileSort reads it. The stretches hold raw keys, and positions are places.
template <class Codec>
struct StableStretches : Stretches<BareEntry<typename Codec::Code>> {
  using Code = typename Codec::Code;
  using Base = Stretches<BareEntry<Code>>;

  const Codec& codec;

  ORDO_FUNCTION Code code_of(Code bits) const { return codec.encode(bits); }
  ORDO_FUNCTION Code code_at(int place) const { return code_of(Base::code_at(place)); }
  ORDO_FUNCTION static constexpr bool stores_positions() { return false; }
};

// The base case. The tiles' entries are the keys, and the sink's originals lie as those do.
template <class Codec, class Payload>
struct StableGatheredKernel {
  using Code = typename Codec::Code;
  using Word = typename Payload::Word;
  using Entry = TileEntryOf<Code, true, short_position_bits>;
  static constexpr int most_threads = most_threads_for(sizeof(Entry));
  static constexpr int least_teams = least_teams_at_most_threads;

  Segments segments;
  UniformMarks uniform;  // of the segments
  GroupedTiles tiles;
  Sink sink;
  Codec codec;
  uint32_t seed;     // for TileSort's sample
  int table_offset;  // in scratch

  template <class Whole>
  ORDO_FUNCTION void operator()(const Whole& whole) const {
    using Team = ForOneTurn<Whole>;
    const auto index = static_cast<uint32_t>(whole.index());
    const StableStretches<Codec> keys{{whole.scratch() + table_offset, whole.size()}, codec};
    const Segment& bucket = keys.bucket();

    ORDO_NO_UNROLL
    for (Sweeps tile{static_cast<uint32_t>(whole.size() * lane_items)};; tile.advance()) {
      Team team{whole};
      const uint32_t of_segment = index / tiles.fan_out;
      const uint32_t number = index - of_segment * tiles.fan_out;
      const bool is_uniform = uniform[of_segment];
      const Segment segment = segments[of_segment];
      if (segment.length == 0 || number >= tiles.buckets_of(segment)) return;
      if (is_uniform) return copy(team, segment, number);
      keys.find(team, tiles, of_segment, segment, number, tile.first);
      if (bucket.length == 0) return;
      tile.unsorted = smaller(tile.unsorted, bucket.length);
      const int length = tile.length();
      if (tile.is_last() && team.leaves(length)) return;
      if (team.rank() * lane_items < length)
        prefetch(sink.original_values.at(bucket.row, keys.column_at(team.rank() * lane_items)));
      const Entry* const entries =
          TileSort<Team, Codec, Entry, StableStretches<Codec>>(team, codec, keys, length)
              .run(seed + index, false, [&] { return length; });
      write(team, keys, entries, bucket.begin + tile.first, length);
      if (tile.is_last()) return;
      put_back(team, keys, bucket.begin + tile.first, length);
    }
  }

  // Writes the sorted keys from column `begin` on, and then permutes the values through scratch.
  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const StableStretches<Codec>& keys,
                           const Entry* entries, uint32_t begin, int length) const {
    Stripe<Team> stripe(team, length);
    const StridedRange range = stripe.strided_range(keys.bucket().row, begin);
    const auto entry = [&](int j) { return entries[padded_slot(stripe, j)]; };
    emit<WithoutValues<Payload>, Team>(
        team, sink, codec, range, [&](int j) { return entry(j).code(); },
        [&](int j) { return keys.column_at(entry(j).position()); });
    uint32_t places[lane_items] = {};
    for_items<Team>(stripe.count, [&](int j) { places[j] = entry(j).position(); });
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < sink.values.width; byte += sizeof(Word)) {
      forget_value(stripe.first);
      const LongRow values(sink.original_values.from_byte(byte), range.row);
      Word words[lane_items];
      keys.for_columns(stripe,
                       [&](int j, uint32_t column) { words[j] = load<Word>(values[column]); });
      for_few_items<Team>(lane_items, [&](int j) { forget_value(places[j]); });
      exchange_items(team, stripe, team.scratch(), words, [&](int j) { return places[j]; });
      visit_range<Team, Word, lane_items, Team::lanes>(
          sink.values.from_byte(byte), range,
          [&](int j, char* address) { store(address, words[j]); });
    }
  }

  // Copies a sorted tile of an oversized bucket from the sink back to its stretches, for the next
  // tile to read. Begins and ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void put_back(const Team& team, const StableStretches<Codec>& keys, uint32_t begin,
                              int length) const {
    const int64_t row = keys.bucket().row;
    team.barrier();
    for_strided(team, length, [&](int i) {
      const uint32_t column = keys.column_at(i);
      store(tiles.entries.at(row, column), load<Code>(sink.keys.at(row, begin + i)));
      ORDO_NO_UNROLL
      for (int64_t byte = 0; byte < sink.values.width; byte += sizeof(Word)) {
        store(sink.original_values.at(row, column) + byte,
              load<Word>(sink.values.at(row, begin + i) + byte));
      }
    });
    team.barrier();
  }

  // Copies part `number` of a segment whose keys are all equal, and were left as they are.
  template <class Team>
  ORDO_FUNCTION void copy(const Team& team, const Segment& segment, uint32_t number) const {
    const uint64_t part = segment.length / tiles.buckets_of(segment) + 1;
    const uint32_t end = column_in(segment, (number + 1) * part);
    ORDO_NO_UNROLL
    for (uint32_t begin = column_in(segment, number * part); begin < end;) {
      const auto length =
          static_cast<int>(smaller<uint32_t>(team.size() * lane_items, end - begin));
      const StridedRange range = Stripe<Team>(team, length).strided_range(segment.row, begin);
      copy_words<Team, Code>(tiles.entries, sink.keys, range);
      copy_words<Team, Word>(sink.original_values, sink.values, range);
      begin += length;
    }
  }

  template <class Team, class Part>
  ORDO_FUNCTION static void copy_words(const Strided& from, const Strided& to,
                                       const StridedRange& range) {
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < to.width; byte += sizeof(Part)) {
      Part words[lane_items] = {};
      visit_strided<Team>(from.from_byte(byte), range,
                          [&](int j, const char* address) { words[j] = load<Part>(address); });
      visit_strided<Team>(to.from_byte(byte), range,
                          [&](int j, char* address) { store(address, words[j]); });
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
