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
  uint32_t buckets_per_key;  // times 2^32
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
        static_cast<int>(smaller<uint32_t>(scaled(segment.length, buckets_per_key) + 1, fan_out));
    return {index, static_cast<uint32_t>(team_index) - index * teams_per_segment, segment, buckets,
            counts + int64_t{2} * index * fan_out};
  }

  // Calls f(begin, length) for each of the team's tiles.
  template <class Team, class F>
  ORDO_FUNCTION void for_tiles(const Team& team, const Share& mine, const F& f) const {
    const int tile = team_size * lane_items;
    const int64_t step = int64_t{teams_per_segment} * tile;
    ORDO_NO_UNROLL
    for (int64_t first = first_tile(mine); first < mine.segment.length; first += step) {
      prefetch_tile(team, mine, first + step);
      f(mine.segment.begin + static_cast<uint32_t>(first),
        static_cast<int>(smaller<int64_t>(tile, mine.segment.length - first)));
    }
  }

  // Overlaps the wait for a tile with the work before it.
  template <class Team>
  ORDO_FUNCTION void prefetch_tile(const Team& team, const Share& mine, int64_t first) const {
    const int64_t place = first + team.rank() * lane_items;
    if (place >= mine.segment.length) return;
    prefetch(source.keys.at(mine.segment.row, mine.segment.begin + place));
    if (source.positions.exists())
      prefetch(source.positions.at(mine.segment.row, mine.segment.begin + place));
  }

  ORDO_FUNCTION int64_t first_tile(const Share& mine) const {
    return int64_t{mine.turn} * team_size * lane_items;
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

  // The bucket of each of a thread's keys.
  template <class Team, int Slots>
  ORDO_FUNCTION void classify(const SplitterTree<Splitter>& tree, const Walk& walk,
                              const Code (&bits)[Slots], uint32_t (&buckets)[Slots]) const {
    const auto column = static_cast<uint32_t>(walk.column);
    const uint32_t* const stored =
        source.positions.exists() ? source.position_row(walk.row) + column : nullptr;
    const int stored_count = source.positions.exists() ? walk.count : 0;
    tree.template search<Team>(
        walk.count,
        [&](int j) {
          const uint32_t position =
              j < stored_count ? stored[j * Team::lanes] : column + j * Team::lanes;
          return Splitter::make(codec.encode(static_cast<Bits>(bits[j])), position);
        },
        buckets);
  }
};

inline size_t splitter_tree_bytes(int fan_out, const ItemSizes& sizes) {
  return round_up<size_t>((sizes.code() + 4) << log2_up(fan_out), 16);
}

template <class Codec>
struct CountKernel {
  using Code = typename Codec::Code;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 ? 4 : 3;

  Split<Codec> split;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const auto mine = split.share(team.index());
    split.prefetch_tile(team, mine, split.first_tile(mine));
    auto* const counters = reinterpret_cast<uint32_t*>(team.scratch());
    const auto tree = split.plant_tree(
        team, mine, reinterpret_cast<char*>(counters + round_up(split.fan_out, 4)));
    for_strided(team, mine.buckets, [&](int bucket) { counters[bucket] = 0; });
    team.barrier();
    split.for_tiles(team, mine, [&](uint32_t begin, int length) {
      const Walk walk = Stripe<Team>(team, length).walk(mine.segment.row, begin);
      Code bits[item_slots<Team>];
      uint32_t buckets[item_slots<Team>];
      load_items<Team, typename Codec::Bits>(split.source.keys, walk, bits);
      split.template classify<Team>(tree, walk, bits, buckets);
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
