// Splits long segments into buckets through global memory: draw a sample, count, scatter.
//
// The splitters are quantiles of the sorted sample, and they compare (code, position), under which
// all keys differ. So the sizes of the buckets depend on the luck of the draw and not on the keys:
// skew, outliers and heavy keys split as evenly as uniform keys do.
#pragma once

#include <ordo/keys/entry.hpp>
#include <ordo/keys/payload.hpp>
#include <ordo/layout/job.hpp>
#include <ordo/layout/segments.hpp>
#include <ordo/tile/collectives.hpp>
#include <ordo/tile/sample.hpp>
#include <ordo/tile/teams.hpp>

namespace ordo::detail {

// What the three kernels of one split share.
template <class Codec>
struct Split {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Splitter = EntryOf<Code, true>;

  Segments segments;
  Source source;
  Source sample;  // one row for each segment
  Codec codec;
  uint32_t* counts;  // for each segment, fan_out bucket sizes and then fan_out cursors
  int samples;
  int fan_out;
  uint32_t bucket_length;  // the mean to aim at
  int team_size;
  uint32_t teams_per_segment;

  // A team's segment, and its turn among that segment's teams.
  struct Share {
    uint32_t index;
    uint32_t turn;
    Segment segment;
    int buckets;  // in use; a short segment leaves the last ones empty
    uint32_t* counts;
  };

  ORDO_FUNCTION Share share(int64_t team_index) const {
    const uint32_t index = static_cast<uint32_t>(team_index) / teams_per_segment;
    const Segment segment = segments[index];
    const auto buckets =
        static_cast<int>(smaller<uint32_t>(segment.length / bucket_length + 1, fan_out));
    return {index, static_cast<uint32_t>(team_index) - index * teams_per_segment, segment, buckets,
            counts + int64_t{2} * index * fan_out};
  }

  // Calls f(begin, length) for each of the team's tiles.
  template <class F>
  ORDO_FUNCTION void for_tiles(const Share& mine, const F& f) const {
    const int tile = team_size * lane_items;
    ORDO_NO_UNROLL
    for (int64_t first = int64_t{mine.turn} * tile; first < mine.segment.length;
         first += int64_t{teams_per_segment} * tile) {
      f(mine.segment.begin + static_cast<uint32_t>(first),
        static_cast<int>(smaller<int64_t>(tile, mine.segment.length - first)));
    }
  }

  // The caller adds a barrier.
  template <class Team>
  ORDO_FUNCTION SplitterTree<Splitter> plant_tree(const Team& team, const Share& mine,
                                                  char* scratch) const {
    const SplitterTree<Splitter> tree{reinterpret_cast<Splitter*>(scratch), log2_up(mine.buckets)};
    for_strided(team, (1 << tree.depth) - 1, [&](int i) {
      auto splitter = last_entry<Splitter>();
      if (i + 1 < mine.buckets) {
        const int quantile = (i + 1) * samples / mine.buckets;
        splitter = Splitter::make(codec.encode(load<Bits>(sample.keys.at(mine.index, quantile))),
                                  load<uint32_t>(sample.positions.at(mine.index, quantile)));
      }
      tree.set(i + 1, splitter);
    });
    return tree;
  }

  template <class Team, int Slots>
  ORDO_FUNCTION void read(const Walk& walk, Code (&codes)[Slots],
                          uint32_t (&positions)[Slots]) const {
    const int count = is_host<Team> ? walk.count : Slots;
    load_items<Team, Bits>(source.keys, walk, codes);
    if (source.positions.exists()) {
      load_items<Team, uint32_t>(source.positions, walk, positions);
    } else {
      for_items<Team>(count, [&](int j) {
        positions[j] = static_cast<uint32_t>(walk.column) + j * Team::lanes;
      });
    }
    if (walk.count > 0)
      for_items<Team>(count, [&](int j) { codes[j] = codec.encode(static_cast<Bits>(codes[j])); });
  }
};

inline size_t splitter_tree_bytes(int fan_out, const ItemSizes& sizes) {
  return round_up<size_t>((sizes.code() + 4) << log2_up(fan_out), 16);
}

// Draws the sample, unsorted, and clears the counts.
template <class Codec>
struct SampleKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Split<Codec> split;
  uint32_t seed;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    using Bits = typename Codec::Bits;
    const auto mine = split.share(team.index());
    if (mine.turn == 0) for_strided(team, 2 * split.fan_out, [&](int i) { mine.counts[i] = 0; });
    const int first = static_cast<int>(mine.turn) * split.team_size;
    for_threads(team, smaller(split.team_size, split.samples - first), [&](int rank) {
      const Segment& segment = mine.segment;
      const int i = first + rank;
      uint32_t position =
          segment.begin + sample_place(i, split.samples, segment.length, seed + mine.index);
      Bits bits = 0;
      if (segment.length > 0) {
        bits = load<Bits>(split.source.keys.at(segment.row, position));
        if (split.source.positions.exists())
          position = load<uint32_t>(split.source.positions.at(segment.row, position));
      } else {
        position = i;  // distinct entries sort fast
      }
      store(split.sample.keys.at(mine.index, i), bits);
      store(split.sample.positions.at(mine.index, i), position);
    });
  }
};

template <class Codec>
struct CountKernel {
  using Code = typename Codec::Code;
  using Splitter = typename Split<Codec>::Splitter;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 ? 4 : 3;

  Split<Codec> split;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const auto mine = split.share(team.index());
    auto* const counters = reinterpret_cast<uint32_t*>(team.scratch());
    const auto tree = split.plant_tree(
        team, mine, reinterpret_cast<char*>(counters + round_up(split.fan_out, 4)));
    for_strided(team, mine.buckets, [&](int bucket) { counters[bucket] = 0; });
    split.for_tiles(mine, [&](uint32_t begin, int length) {
      const Walk walk = Stripe<Team>(team, length).walk(mine.segment.row, begin);
      Code codes[item_slots<Team>];
      uint32_t positions[item_slots<Team>];
      uint32_t buckets[item_slots<Team>];
      split.template read<Team>(walk, codes, positions);
      team.barrier();  // the tree is planted
      tree.template search<Team>(
          walk.count, [&](int j) { return Splitter::make(codes[j], positions[j]); }, buckets);
      for_items<Team>(walk.count, [&](int j) { team.add_scratch(counters + buckets[j], 1); });
    });
    team.barrier();
    for_strided(team, mine.buckets, [&](int bucket) {
      if (counters[bucket] > 0) team.add_global(mine.counts + bucket, counters[bucket]);
    });
  }
};

inline size_t count_scratch(int fan_out, const ItemSizes& sizes) {
  return round_up<size_t>(fan_out, 4) * sizeof(uint32_t) + splitter_tree_bytes(fan_out, sizes);
}

}  // namespace ordo::detail
