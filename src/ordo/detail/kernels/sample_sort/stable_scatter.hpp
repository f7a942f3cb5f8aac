// The last kernel of a stable partition pass (stable_partition.hpp). A team takes one chunk, which
// is normally one tile. It orders the tile by bucket (tile/stable_order.hpp), permutes keys and
// values through scratch into that order, and writes them.
//
// That order keeps a bucket's keys of one tile in input order, and the scanned counts put earlier
// chunks first, so the pass is stable.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/scatter.hpp>
#include <ordo/detail/kernels/sample_sort/stable_partition.hpp>
#include <ordo/detail/tile/stable_order.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload>
struct StableScatterKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Word = typename Payload::Word;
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
    if (mine.is_uniform) {
      copy(team, range, bits);
      return left > chunking.tile();
    }
    if (team.rank() * lane_items < length)
      prefetch(sink.original_values.at(range.row, columns.begin + done + team.rank() * lane_items));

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
    classifier.load(team, mine.buckets, pass.classifiers[mine.index]);

    ORDO_ITEMS(team, uint32_t, tags, item_slots<Team>);
    const StableOrder<Team> order = count(team, mine, classifier, range, bits, tags);
    advance_cursors(team, mine, order);
    order.order(stripe, length, tags);
    move(team, stripe, range, bits, tags);
    return left > chunking.tile();
  }

  // Copies keys and values unchanged, since a segment of equal keys is already in stable order.
  template <class Team, int Slots>
  ORDO_FUNCTION void copy(const Team& team, const StridedRange& range,
                          const Code (&bits)[Slots]) const {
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

  // Finds each key's bucket, and takes the order through its first phase. Ends with a barrier.
  template <class Team, int Slots>
  ORDO_FUNCTION StableOrder<Team> count(const Team& team, const PassShare& mine,
                                        const Classifier<Code>& classifier,
                                        const StridedRange& range, const Code (&bits)[Slots],
                                        uint32_t (&places)[Slots]) const {
    const StableOrder<Team> order(team, in_scratch<char>(team, layout.tile), mine.buckets);
    order.clear();
    team.barrier();
    pass.template find_buckets<Team>(classifier, range, bits, places);
    order.count(range.count, places, in_scratch<uint32_t>(team, 0));
    return order;
  }

  // The output column of a tag's item is then the tag's slot plus shifts[bucket].
  template <class Team>
  ORDO_FUNCTION void advance_cursors(const Team& team, const PassShare& mine,
                                     const StableOrder<Team>& order) const {
    for_strided(team, mine.buckets, [&](int bucket) {
      uint32_t& cursor = in_scratch<uint32_t>(team, layout.cursors)[bucket];
      const uint32_t shift = cursor - order.start_of(bucket);
      in_scratch<uint32_t>(team, layout.shifts)[bucket] = shift;
      cursor = shift + order.start_of(bucket + 1);
    });
  }

  // Writes the keys, and then the values, in the order of the tags.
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
    const auto begin = static_cast<uint32_t>(range.column - stripe.first);

    if (sink.keys.exists()) {
      regroup(bits);
      write(sink.keys, [&](int j) { return static_cast<Bits>(bits[j]); });
    }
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
  }
};

}  // namespace ordo::ORDO_DETAIL
