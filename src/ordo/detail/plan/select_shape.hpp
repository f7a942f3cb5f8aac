// The shapes of the top-k kernels (kernels/select/), with their scratch and workspace layouts.
// select.hpp chooses among them. "Best" means first in the requested order, with ties going to the
// lower position.
#pragma once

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
  Code limits[2 * most_warps];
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
  int64_t start_of(int level) const {
    int64_t start = 0;
    for (int above = levels; above > level; --above) start += length_of(above);
    return start;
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
  // Whether the team sorts the survivors too. If not, the tree has no levels, and the team works
  // only on a row for which a threshold filter failed.
  bool ranks = true;

  // Scratch holds the radix select's header and bins, up to two lists of surviving chunks, and the
  // entries to be ranked.
  ORDO_FUNCTION int list_words() const { return round_up(capacity, 2); }
  ORDO_FUNCTION int lists() const { return smaller(tournament.levels, 2); }

  size_t scratch_bytes(const ItemSizes& sizes) const {
    return radix_select_scratch(team_size, sizes) +
           static_cast<size_t>(lists() * list_words()) * sizeof(uint32_t) +
           (ranks ? static_cast<size_t>(capacity) * sizes.entry() : 0);
  }
};

// The workspace of a filter, which this constructor both measures and lays out.
struct FilterMemory {
  Strided levels;
  Source survivors;
  uint32_t* counts = nullptr;  // of each row's survivors

  FilterMemory(Arena& arena, int64_t rows, size_t key_bytes, const FilterShape& shape)
      : levels(arena.rows(rows, shape.tournament.start_of(0), key_bytes)) {
    if (shape.ranks) return;
    survivors.keys = arena.rows(rows, shape.capacity, key_bytes);
    survivors.positions = arena.rows(rows, shape.capacity, sizeof(uint32_t));
    counts = arena.counters(rows);
  }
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
  static size_t scratch_bytes(const ItemSizes& sizes) {
    return threshold_groups * (sizes.entry() + 4);
  }
};

struct ThresholdShape {
  Threshold threshold;
  FilterShape retry;
  SampleSortShape finish;  // of the survivors

  int launches() const { return (threshold.draws_apart() ? 4 : 3) + finish.launches(); }
  size_t scratch_bytes() const {
    return larger(larger(Threshold::scratch_bytes(finish.sizes), retry.scratch_bytes(finish.sizes)),
                  finish.scratch_bytes());
  }
};

// The workspace of the survivors' sort follows this.
struct ThresholdMemory : FilterMemory {
  char* drawn;   // the least entry of each group, if they are drawn apart
  char* bounds;  // a Bound for each row

  ThresholdMemory(Arena& arena, int64_t rows, const ThresholdShape& shape)
      : FilterMemory(arena, rows, shape.finish.sizes.key, shape.retry),
        drawn(arena.take(shape.threshold.draws_apart()
                             ? rows * threshold_groups * shape.finish.sizes.entry()
                             : 0)),
        bounds(arena.take(rows * sizeof(Bound<uint64_t>))) {}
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
