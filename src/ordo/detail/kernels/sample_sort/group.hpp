// A partition pass that needs no count, for a GPU's segments of up to a few hundred tiles. Each
// team orders its own tile by bucket, and writes it whole with a table of where its buckets end.
// The base case then gathers a bucket's stretch from every tile (gathered.hpp):
//
//   segment   | c a b a | b c a c | a b b c |
//   grouped   | a a b c | a b c c | a b b c |     ends: 2 3 4, 1 2 4, 1 3 4
//   bucket b        b       b         b b
//
// So the keys are read once, no team waits for another, and the output may be the input. The order
// within a stretch depends on the order of the atomics, so keys with a payload take their positions
// along, which must be their columns.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/bucket_counters.hpp>
#include <ordo/detail/kernels/sample_sort/partition.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, bool HasPositions>
struct GroupKernel {
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, HasPositions, short_position_bits>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 ? 4 : 3;

  template <class Team>
  using Counters = BucketCounters<Team, sizeof(Entry)>;

  struct Columns {
    uint32_t begin;
    int length;
  };

  PartitionPass<Codec> pass;
  GroupedTiles tiles;
  GroupScratch layout;

  // A segment's teams take its tiles in turn.
  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    PassShare mine = pass.share(team.index());
    const Segment& segment = mine.segment;
    if (!tiles.can_cut(segment)) mine.buckets = 1;
    const auto columns_of = [&](uint32_t tile) {
      const uint64_t first = uint64_t{tile} * tiles.length;
      return ColumnRange{column_in(segment, first), column_in(segment, first + tiles.length)};
    };
    ColumnRange next = columns_of(mine.chunk);
    if (next.begin == next.end || mine.is_uniform) return;
    pass.prefetch_tile(team, segment.row, next);
    Classifier<Code> classifier(in_scratch<char>(team, layout.classifier), pass.team_size);
    pass.build(team, mine, in_scratch<char>(team, layout.staged), classifier);
    // Until its first barrier, a turn touches nothing in scratch that the last write() reads.
    ORDO_NO_UNROLL
    for (uint32_t tile = mine.chunk; next.begin < next.end; tile += pass.teams_per_segment) {
      const auto length = static_cast<int>(next.end - next.begin);
      const uint32_t begin = next.begin;
      next = columns_of(tile + pass.teams_per_segment);
      pass.prefetch_tile(team, segment.row, next);
      Code codes[lane_items];
      load_items<Team, typename Codec::Bits>(
          pass.source.keys, Stripe<Team>(team, length).strided_range(segment.row, begin), codes);
      const Counters<Team> counters = counters_of(team, mine);
      counters.clear();
      team.barrier();
      stage(team, classifier, counters, codes, {begin, length}, mine.buckets,
            tiles.ends_of(mine.index, segment, tile));
      write(team, tiles.entries.at(segment.row, begin), length);
    }
  }

  template <class Team>
  ORDO_FUNCTION Counters<Team> counters_of(const Team& team, const PassShare& mine) const {
    return {team, in_scratch<uint32_t>(team, layout.counters), pass.team_size, mine.buckets};
  }

  // Orders the tile by bucket in scratch, and writes where the first `buckets` of those end.
  // `codes` has the thread's keys, not yet encoded, and the counters are clear. Ends with a
  // barrier.
  template <class Team>
  ORDO_FUNCTION void stage(const Team& team, const Classifier<Code>& classifier,
                           const Counters<Team>& counters, Code (&codes)[lane_items], Columns tile,
                           int buckets, uint16_t* ends) const {
    const Stripe<Team> stripe(team, tile.length);
    uint32_t column = tile.begin + stripe.first;
    uint32_t places[lane_items];
    for_few_items<Team>(lane_items, [&](int j) { codes[j] = pass.codec.encode(codes[j]); });
    const uint32_t step = HasPositions ? 1 : golden_step;
    classifier.template classify<Team>(
        stripe.count, [&](int j) { return codes[j]; }, {column * step, step}, places);
    counters.count(stripe.count, places, tile.length, in_scratch<uint32_t>(team, 0));

    for_strided(team, buckets, [&](int bucket) {
      ends[bucket] = static_cast<uint16_t>(counters.start_of(bucket + 1));
    });
    forget_value(column);  // or the positions would stay in registers from the search on
    for_items<Team>(stripe.count, [&](int j) {
      store(in_scratch<char>(team, layout.staged) + counters.slot_of(places[j]),
            Entry::make(codes[j], column + j * Team::lanes));
    });
    team.barrier();
  }

  // Copies the staged tile as words, so that neighbouring lanes write neighbouring ones.
  template <class Team>
  ORDO_FUNCTION void write(const Team& team, char* to, int length) const {
    using Word = Unsigned<sizeof(Entry) == 8 ? 8 : 4>;
    constexpr int words = sizeof(Entry) / sizeof(Word);
    ORDO_NO_UNROLL
    for (int part = 0; part < words; ++part) {
      const Stripe<Team> stripe(team, length);
      const size_t first = (part * length + stripe.first) * sizeof(Word);
      const char* const from = in_scratch<char>(team, layout.staged) + static_cast<int>(first);
      for_items<Team>(stripe.count, [&](int j) {
        constexpr int step = Team::lanes * sizeof(Word);
        store(to + first + j * step, load<Word>(from + j * step));
      });
    }
  }
};

// Runs a kernel and the backup copy (tile/backup.hpp) in one launch, on different teams.
template <class Kernel, class Backup>
struct WithBackupKernel {
  static constexpr int most_threads = Kernel::most_threads;
  static constexpr int least_teams = Kernel::least_teams;

  Kernel kernel;
  Backup backup;
  int64_t kernel_teams;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    if (team.index() < kernel_teams) {
      kernel(team);
    } else {
      backup(Renumbered<Team>{team, team.index() - kernel_teams});
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
