// The shapes of the three ways to select, and the workspace that they need.
#pragma once

#include <ordo/layout/arena.hpp>
#include <ordo/radix/tile_sort.hpp>
#include <ordo/tile/teams.hpp>

namespace ordo::detail {

// Keys that a thread reads at once. With more, the kernels' code grows, and a cold launch pays for
// every instruction that it fetches.
inline constexpr int select_items = 8;

inline constexpr int most_filter_threads = 512;

// Neighbouring lanes share a row. Each `list_lanes` of them keep a sorted list in registers.
struct ShortlistShape {
  int list_lanes;
  int row_lanes;
  int team_size;
};

// One team sorts a tile, and writes the start of it.
struct PrefixShape {
  int team_size = 0;
  size_t scratch_bytes = 0;
};

// Level 0 is a row. Each further level has the first key, in order, of each chunk of the one below.
struct Pyramid {
  uint32_t length = 0;
  int levels = 0;  // above the row
  int chunk_log2 = 0;

  ORDO_FUNCTION uint32_t length_of(int level) const {
    return ((length - 1) >> (level * chunk_log2)) + 1;
  }

  // The levels above a row lie side by side, the highest first.
  int64_t start_of(int level) const {
    int64_t start = 0;
    for (int above = levels; above > level; --above) start += length_of(above);
    return start;
  }
};

template <class Code>
struct alignas(16) FilterHeader {
  Range<Code> ranges[most_warps];
  uint32_t sums[most_warps];
  uint32_t bin;
  uint32_t collected;
};

// One team descends a row's pyramid, and keeps from k to `capacity` survivors of each level.
struct FilterShape {
  Pyramid pyramid;
  int team_size = 0;  // a power of two
  int capacity = 0;
  PrefixShape finish;  // with no team if the filter's own team ranks the survivors

  ORDO_FUNCTION bool ranks() const { return finish.team_size == 0; }
  ORDO_FUNCTION int bins() const { return 4 * team_size; }

  // Scratch holds the header, the bins, the lists of chunks, and the entries to be ranked.
  ORDO_FUNCTION int list_words() const { return round_up(capacity, 2); }
  ORDO_FUNCTION int lists() const { return smaller(pyramid.levels, 2); }

  size_t scratch_bytes(const ItemSizes& sizes) const {
    return (sizes.code() == 8 ? sizeof(FilterHeader<uint64_t>) : sizeof(FilterHeader<uint32_t>)) +
           static_cast<size_t>(bins() + lists() * list_words()) * sizeof(uint32_t) +
           (ranks() ? static_cast<size_t>(capacity) * sizes.entry() : 0);
  }

  int launches() const { return pyramid.levels + (ranks() ? 1 : 2); }
};

struct FilterMemory {
  Strided levels;
  Source survivors;
  uint32_t* counts = nullptr;  // of each row's survivors

  FilterMemory(Arena& arena, int64_t rows, size_t key_bytes, const FilterShape& shape)
      : levels(arena.rows(rows, shape.pyramid.start_of(0), key_bytes)) {
    if (shape.ranks()) return;
    survivors.keys = arena.rows(rows, shape.capacity, key_bytes);
    survivors.positions = arena.rows(rows, shape.capacity, sizeof(uint32_t));
    counts = arena.counters(rows);
  }
};

}  // namespace ordo::detail
