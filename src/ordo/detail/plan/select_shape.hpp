// The shapes of the top-k kernels (kernels/select/), with their scratch and workspace layouts.
// select.hpp chooses among them. "Best" means first in the requested order, with ties going to the
// lower position.
#pragma once

#include <optional>
#include <ordo/detail/layout/job.hpp>
#include <ordo/detail/plan/sample_sort_shape.hpp>
#include <ordo/detail/plan/staging.hpp>
#include <ordo/detail/plan/teams.hpp>

namespace ordo::ORDO_DETAIL {

// The keys that a thread reads at once. More would grow the kernels' code, and a launch with a cold
// cache pays for every instruction that it fetches.
inline constexpr int select_items = 8;

inline constexpr int most_filter_threads = 512;

// For small k. `row_lanes` neighbouring lanes share a row, and each group of `list_lanes` of them
// keeps a sorted list of its best keys in registers.
struct ShortlistShape {
  int list_lanes;
  int row_lanes;
  int team_size;
};

// The start of MinimaKernel's scratch. Two lists of entries follow.
template <class Code>
struct alignas(16) MinimaHeader {
  Code limits[most_warps];
  uint32_t last_ties[most_warps];
  uint32_t leading[most_warps];  // how many of its lanes' first keys pass the limit
  uint32_t collected;
};

// For small k. One team reads a row, and collects up to `capacity` entries at a time.
struct MinimaShape {
  int team_size;
  int of_warp;  // each warp's share of k
  int capacity;

  size_t scratch_bytes(const ItemSizes& sizes) const {
    return sizeof(MinimaHeader<uint64_t>) + 2 * sizes.entry() * capacity;
  }
};

// A tournament tree over a row. Level 0 is the row, and each higher level holds the best key of
// each chunk of 2^chunk_log2 keys of the level below.
struct Tournament {
  uint32_t length = 0;
  int levels = 0;  // above the row
  int chunk_log2 = 0;

  ORDO_FUNCTION uint32_t length_of(int level) const {
    return ((length - 1) >> (level * chunk_log2)) + 1;
  }

  // Where a level starts in the workspace. The levels above the row lie side by side, the highest
  // first, so start_of(0) is their total length.
  ORDO_FUNCTION int64_t start_of(int level) const {
    int64_t start = 0;
    for (int above = levels; above > level; --above) start += length_of(above);
    return start;
  }

  // A team reads its top level whole, and k chunks of each other. This balances the two amounts.
  ORDO_FUNCTION int64_t longest_top(int64_t k) const {
    return larger<int64_t>(2 * k, 32) << chunk_log2;
  }
};

// Finds the few long segments among short ones without a search. The keys are cut into stretches,
// and a long segment has more keys than one. It then holds the first key of some stretch.
//
//   segments    |0|1|   2          |3|4|5|   6     |
//   stretches   |     |     |     |     |     |    |
//   owners       none  2     2     2     none  6
struct LongSegments {
  static constexpr uint32_t none = all_ones<uint32_t>;

  struct alignas(8) Stretch {
    uint32_t owner;  // the long segment that has its first key
    uint32_t built;  // in an owner's first stretch: how many of them have their part of the tree
  };

  uint32_t count = 0;
  int stretch_log2 = 0;
  uint32_t longest_short = 0;  // at least a stretch
  Stretch* stretches = nullptr;

  ORDO_FUNCTION bool exist() const { return count > 0; }

  // The first stretch that starts at this key or later.
  ORDO_FUNCTION uint32_t first_from(uint32_t key) const {
    return (key + (1U << stretch_log2) - 1) >> stretch_log2;
  }
};

// The start of a radix select's scratch. The bins of its histogram follow.
template <class Code>
struct alignas(16) FilterHeader {
  Range<Code> ranges[most_warps];
  uint32_t sums[most_warps];
  uint32_t bin;
  uint32_t collected;
};

// A threshold on (code, position). It admits every pair up to and including itself.
template <class Code>
struct Bound {
  Code code = all_ones<Code>;
  uint32_t position = all_ones<uint32_t>;

  ORDO_FUNCTION bool admits(Code other, uint32_t at) const {
    return static_cast<bool>((other < code) | ((other == code) & (at <= position)));
  }
};

inline constexpr int radix_select_bins_per_thread = 4;

inline size_t radix_select_scratch(int team_size, const ItemSizes& sizes) {
  return (sizes.code() == 8 ? sizeof(FilterHeader<uint64_t>) : sizeof(FilterHeader<uint32_t>)) +
         static_cast<size_t>(team_size) * radix_select_bins_per_thread * sizeof(uint32_t);
}

// One team descends a row's tournament tree, and at each level keeps from k to `capacity` survivors
// by radix select.
struct FilterShape {
  Tournament tournament;
  int team_size = 0;  // a power of two
  int capacity = 0;
  // Whether the team sorts the survivors too. If not, it leaves them in the workspace.
  bool ranks = true;

  // Scratch holds the radix select's header and bins, up to two lists of surviving chunks, and the
  // entries to be ranked. A list has room for the chunks at a segment's two ends too.
  ORDO_FUNCTION int list_words() const { return round_up(capacity + 2, 2); }
  ORDO_FUNCTION int lists() const { return smaller(tournament.levels, 2); }

  size_t scratch_bytes(const ItemSizes& sizes) const {
    return radix_select_scratch(team_size, sizes) +
           static_cast<size_t>(lists() * list_words()) * sizeof(uint32_t) +
           (ranks ? static_cast<size_t>(capacity) * sizes.entry() : 0);
  }
};

// The workspace of a filter, which this constructor both measures and lays out.
struct FilterMemory {
  // Atomics on one cache line take turns, so each row's tally has its own.
  static constexpr int tally_stride = Arena::alignment / sizeof(uint32_t);

  Strided levels;
  Source survivors;
  // Only after a threshold filter:
  uint32_t* tallies = nullptr;
  uint32_t* counts = nullptr;  // of each row's survivors, once any retry is done

  // Segments share one tree. `lists` is the number of rows whose survivors lie here.
  FilterMemory(Arena& arena, int64_t trees, int64_t lists, size_t key_bytes,
               const FilterShape& shape)
      : levels(arena.rows(trees, shape.tournament.start_of(0), key_bytes)) {
    if (lists == 0) return;
    survivors.keys = arena.rows(lists, shape.capacity, key_bytes);
    survivors.positions = arena.rows(lists, shape.capacity, sizeof(uint32_t));
  }

  // The keys of a row that have passed a threshold filter.
  ORDO_FUNCTION uint32_t& passed(int64_t row) const { return tallies[row * tally_stride]; }
};

// More groups would leave fewer survivors, but ranking them takes quadratic time.
inline constexpr int threshold_groups = 256;
inline constexpr int most_draws_at_once = 16;

// The sample of a threshold filter has groups of `draws` random keys. The bound is the least key of
// one of them: that which `rank` others precede.
struct Threshold {
  uint32_t draws = 0;
  int rank = 0;

  ORDO_FUNCTION bool draws_apart() const { return draws > most_draws_at_once; }
  static size_t scratch_bytes(const ItemSizes& sizes) { return threshold_groups * sizes.entry(); }
};

// The start of RankKernel's scratch: the survivors before a team's splitters, and between them.
struct alignas(16) RankHeader {
  uint32_t before;
  uint32_t between;
};

// The survivors are sorted by many teams for each row, by one team, or by the sample sort.
struct ThresholdShape {
  Threshold threshold;
  FilterShape retry;                          // its capacity is the room for survivors
  SampleSortShape finish;                     // for one team, or the sample sort
  std::optional<FilterShape> ranked_retry{};  // for many teams

  bool ranks() const { return ranked_retry.has_value(); }
  bool sorts_one_tile() const {
    return finish.is_one_tile() && finish.base.capacity() >= retry.capacity &&
           finish.base.team_size >= retry.team_size;
  }

  int launches() const {
    return (threshold.draws_apart() ? 4 : 3) +
           (ranks() || sorts_one_tile() ? 0 : finish.launches());
  }

  // Of the kernels that follow the filter.
  size_t finish_scratch_bytes() const {
    const ItemSizes& sizes = finish.sizes;
    if (!ranks()) return larger(retry.scratch_bytes(sizes), finish.scratch_bytes());
    return larger(ranked_retry->scratch_bytes(sizes),
                  sizeof(RankHeader) + retry.capacity * sizes.entry());
  }
  size_t scratch_bytes() const {
    return larger(Threshold::scratch_bytes(finish.sizes), finish_scratch_bytes());
  }
};

// Whether a threshold filter kept enough of a row's `length` keys, and had room for them all.
ORDO_FUNCTION bool will_do(uint32_t survivors, uint32_t k, uint32_t length, uint32_t capacity) {
  return survivors >= smaller(k, length) && survivors <= capacity;
}

// The workspace of the survivors' sort follows this.
struct ThresholdMemory : FilterMemory {
  char* drawn;      // the least entry of each group, if they are drawn apart
  char* bounds;     // a Bound for each row
  char* splitters;  // the groups' least entries in order, if many teams rank the survivors

  ThresholdMemory(Arena& arena, int64_t rows, const ThresholdShape& shape)
      : FilterMemory(arena, rows, rows, shape.finish.sizes.key, shape.retry),
        drawn(arena.take(shape.threshold.draws_apart()
                             ? rows * threshold_groups * shape.finish.sizes.entry()
                             : 0)),
        bounds(arena.take(rows * sizeof(Bound<uint64_t>))),
        splitters(shape.ranks() ? arena.take(rows * threshold_groups * shape.finish.sizes.entry())
                                : nullptr) {
    tallies = arena.counters(rows * tally_stride);
    counts = arena.counters(rows);
  }

  const FilterMemory& for_filter() const { return *this; }
};

// The arrays that go through transposed copies (kernels/select/staging.hpp). The outputs have k
// columns, so they are staged apart from the input. Each array is copied in one direction only.
struct TopStaging {
  Staging input;
  Staging output;

  int launches() const { return input.launches() + output.launches(); }
  size_t scratch_bytes() const { return larger(input.scratch_bytes(), output.scratch_bytes()); }
};

}  // namespace ordo::ORDO_DETAIL
