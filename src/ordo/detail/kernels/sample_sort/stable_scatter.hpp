// The last kernel of a stable partition pass (stable_partition.hpp). A team takes one chunk, which
// is normally one tile, in three phases:
//
//   count  finds each key's bucket, and its rank among its warp's keys of that bucket
//   order  builds the sorted list of tags, each of which is (bucket, place in the tile)
//   move   permutes keys and payload through scratch into that order, and writes them
//
// Sorted tags keep a bucket's keys of one tile in input order, and the scanned counts put earlier
// chunks first, so the pass is stable.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/scatter.hpp>
#include <ordo/detail/kernels/sample_sort/stable_partition.hpp>
#include <ordo/detail/tile/odd_even_blocks.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload>
struct StableScatterKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Tag = BareEntry<uint32_t>;  // bucket << 16 | place in the tile
  static constexpr bool is_narrow = sizeof(Code) == 4 && value_word_bytes<Payload> <= 4;
  static constexpr int most_threads = is_narrow ? 2 * usual_team_size : usual_team_size;
  static constexpr int least_teams = is_narrow ? 2 : 3;

  StablePass<Codec> pass;
  Sink sink;  // its original_values lie in the order of the source
  StableScatterScratch layout;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    ORDO_NO_UNROLL
    for (uint32_t done = 0; scatter_tile(ForOneTurn<Team>{team}, done);
         done += pass.chunking.tile())
      team.barrier();
  }

  // Scatters the tile that follows the chunk's first `done` keys, and returns whether another
  // follows. That is rare, so each tile recomputes everything rather than hold it in registers.
  template <class Team>
  ORDO_FUNCTION bool scatter_tile(const Team& team, uint32_t done) const {
    auto index = static_cast<uint32_t>(team.index());
    forget_value(index);
    const PassShare mine = pass.share(index);
    const Chunking& chunking = pass.chunking;
    const auto columns = pass.columns_of(mine.segment, mine.chunk, 1);
    const uint32_t left = columns.end - columns.begin - done;
    if (left == 0) return false;
    const auto length = static_cast<int>(smaller(left, chunking.tile()));
    Stripe<Team> stripe(team, length);
    forget_value(stripe.first);
    const StridedRange range = stripe.strided_range(mine.segment.row, columns.begin + done);
    ORDO_ITEMS(team, Code, bits, item_slots<Team>);
    load_items<Team, Bits>(pass.source.keys, range, bits);
    if constexpr (Payload::has_values) {
      if (mine.is_uniform) {
        copy(team, range, bits);
        return left > chunking.tile();
      }
    }
    const Strided& payload = Payload::has_values ? sink.original_values : pass.source.positions;
    if ((Payload::has_values || (Payload::has_positions && payload.exists())) &&
        team.rank() * lane_items < length)
      prefetch(payload.at(range.row, columns.begin + done + team.rank() * lane_items));

    // A bucket's cursor starts at the group's column in it, plus the group's earlier chunks. The
    // first barrier of count() publishes the cursors and the classifier.
    if (done == 0) {
      const uint32_t* const of_group =
          mine.counts + Chunking::sizes_row(mine.chunk / chunking.per_group) * pass.fan_out;
      const uint32_t* const before = mine.counts + chunking.before_row(mine.chunk) * pass.fan_out;
      for_strided(team, mine.buckets, [&](int bucket) {
        in_scratch<uint32_t>(team, layout.cursors)[bucket] = of_group[bucket] + before[bucket];
      });
    }
    Classifier<Code> classifier(in_scratch<char>(team, layout.classifier), pass.team_size);
    if (pass.has_splitters()) classifier.load(team, mine.buckets, pass.classifiers[mine.index]);

    ORDO_ITEMS(team, uint32_t, tags, item_slots<Team>);
    count(team, mine, classifier, range, bits, tags);
    advance_cursors(team, mine);
    order(team, stripe, length, tags);
    move(team, stripe, range, bits, tags);
    return left > chunking.tile();
  }

  // Copies keys and values unchanged, since a segment of equal keys is already in stable order.
  template <class Team, int Slots>
  ORDO_FUNCTION void copy(const Team& team, const StridedRange& range,
                          const Code (&bits)[Slots]) const {
    using Word = typename Payload::Word;
    visit_strided<Team>(sink.keys, range,
                        [&](int j, char* address) { store(address, static_cast<Bits>(bits[j])); });
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < sink.values.width; byte += sizeof(Word)) {
      ORDO_ITEMS(team, Word, words, Slots);
      begin_items<Team>(words);
      visit_strided<Team>(sink.original_values.from_byte(byte), range,
                          [&](int j, const char* address) { words[j] = load<Word>(address); });
      visit_strided<Team>(sink.values.from_byte(byte), range,
                          [&](int j, char* address) { store(address, words[j]); });
    }
  }

  // Sets places[j] to bucket << 16 | the key's rank among its warp's keys of that bucket, and scans
  // the counters. Ends with a barrier.
  template <class Team, int Slots>
  ORDO_FUNCTION void count(const Team& team, const PassShare& mine,
                           const Classifier<Code>& classifier, const StridedRange& range,
                           const Code (&bits)[Slots], uint32_t (&places)[Slots]) const {
    auto* const counters = in_scratch<uint32_t>(team, layout.tile);
    const int pitch = counter_pitch(team.size() / Team::lanes);
    const int threads = stable_counter_threads(mine.buckets, pitch);
    clear_counters<stable_counter_blocks>(team, counters, threads);
    team.barrier();
    pass.template find_buckets<Team>(classifier, range, bits, places);
    for_items<Team>(range.count, [&](int j) {
      places[j] = places[j] << 16 | team.add_scratch(counters + team.warp() + places[j] * pitch, 1);
    });
    team.barrier();
    scan_counters<stable_counter_blocks>(team, counters, threads, in_scratch<uint32_t>(team, 0));
    team.barrier();
  }

  // The tile's keys in lower buckets, between count() and order(). `bucket` may be one past the
  // last.
  template <class Team>
  ORDO_FUNCTION uint32_t start_of(const Team& team, int bucket) const {
    return in_scratch<uint32_t>(team,
                                layout.tile)[bucket * counter_pitch(team.size() / Team::lanes)];
  }

  // The output column of a tag's item is then the tag's slot plus shifts[bucket].
  template <class Team>
  ORDO_FUNCTION void advance_cursors(const Team& team, const PassShare& mine) const {
    for_strided(team, mine.buckets, [&](int bucket) {
      uint32_t& cursor = in_scratch<uint32_t>(team, layout.cursors)[bucket];
      const uint32_t shift = cursor - start_of(team, bucket);
      in_scratch<uint32_t>(team, layout.shifts)[bucket] = shift;
      cursor = shift + start_of(team, bucket + 1);
    });
  }

  // Replaces `places` with the thread's share of the sorted tags.
  template <class Team, int Slots>
  ORDO_FUNCTION void order(const Team& team, const Stripe<Team>& stripe, int length,
                           uint32_t (&places)[Slots]) const {
    const auto* const counters = in_scratch<uint32_t>(team, layout.tile);
    const int pitch = counter_pitch(team.size() / Team::lanes);
    for_items<Team>(stripe.count,
                    [&](int j) { places[j] += counters[team.warp() + (places[j] >> 16) * pitch]; });
    team.barrier();

    // The tags overwrite the counters. At least one tag of padding follows, for the check below.
    auto* const tags = in_scratch<Tag>(team, layout.tile);
    for_items<Team>(stripe.count, [&](int j) {
      tags[padded(places[j] & 0xffff)] = {(places[j] & 0xffff0000U) | stripe[j]};
    });
    for_threads(team, lane_items - length % lane_items,
                [&](int i) { tags[padded(length + i)] = last_entry<Tag>(); });
    team.barrier();
    const auto read = [&] {
      begin_items<Team>(places);
      for_items<Team>(stripe.count, [&](int j) { places[j] = tags[padded_slot(stripe, j)].word; });
    };
    read();

    // The tags are already sorted if lanes that hit one counter were served in lane order. The GPUs
    // measured do so, but none promises it, so check, and sort if they did not.
    if constexpr (!is_host<Team>) {
      Stripe<Team> next = stripe;
      ++next.first;
      bool falls = false;
      for_items<Team>(stripe.count,
                      [&](int j) { falls |= tags[padded_slot(next, j)].word < places[j]; });
      if (team.any(falls)) {
        sort_by_odd_even_blocks(team, tags, divide_up(length, lane_items));
        read();
      }
    }
  }

  // Writes the keys, and then the values or the positions, in the order of the tags.
  template <class Team, int Slots>
  ORDO_FUNCTION void move(const Team& team, Stripe<Team> stripe, const StridedRange& range,
                          Code (&bits)[Slots], uint32_t (&tags)[Slots]) const {
    const auto origin = [&](int j) { return tags[j] & 0xffff; };
    // Permutes the items into the order of the tags. Its first barrier also ends the reads of what
    // the scratch held before.
    const auto regroup = [&](auto& items) {
      forget_value(stripe.first);
      if constexpr (!is_host<Team>)
        for_few_items<Team>(Slots, [&](int j) { forget_value(tags[j]); });
      exchange_items(team, stripe, in_scratch<char>(team, layout.tile), items, origin);
    };
    const auto column = [&](int j) {
      return in_scratch<uint32_t>(team, layout.shifts)[tags[j] >> 16] + stripe[j];
    };
    const auto write = [&](const Strided& array, const auto& item) {
      const LongRow out(array, range.row);
      for_items<Team>(stripe.count, [&](int j) { store(out[column(j)], item(j)); });
    };
    [[maybe_unused]] const auto begin = static_cast<uint32_t>(range.column - stripe.first);

    if (sink.keys.exists()) {
      // Beside positions, reading the keys again is faster than the spills of holding them.
      if constexpr (!is_host<Team> && Payload::has_positions && !Payload::has_values)
        load_items<Team, Bits>(pass.source.keys, range, bits);
      regroup(bits);
      write(sink.keys, [&](int j) { return static_cast<Bits>(bits[j]); });
    }
    if constexpr (Payload::has_values) {
      using Word = typename Payload::Word;
      if (sink.values.width == sizeof(Word)) {
        ORDO_ITEMS(team, Word, words, Slots);
        load_items<Team, Word>(sink.original_values, range, words);
        regroup(words);
        write(sink.values, [&](int j) { return words[j]; });
        return;
      }
      // A value of several words fills enough of a memory sector to be gathered directly.
      for_few_items<Team>(stripe.count, [&](int j) {
        const char* const from = sink.original_values.at(range.row, begin + origin(j));
        char* const to = sink.values.at(range.row, column(j));
        ORDO_NO_UNROLL
        for (int64_t byte = 0; byte < sink.values.width; byte += sizeof(Word))
          store(to + byte, load<Word>(from + byte));
      });
    } else if constexpr (Payload::has_positions) {
      ORDO_ITEMS(team, uint32_t, positions, Slots);
      if (pass.source.positions.exists()) {
        load_items<Team, uint32_t>(pass.source.positions, range, positions);
        regroup(positions);
      } else {
        for_few_items<Team>(is_host<Team> ? stripe.count : Slots,
                            [&](int j) { positions[j] = begin + origin(j); });
      }
      with_word(sink.indices.width, [&](auto zero) {
        write(sink.indices,
              [&](int j) { return from_base<decltype(zero)>(sink.indices.base, positions[j]); });
      });
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
