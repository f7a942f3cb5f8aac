// Describes a call on runs of equal keys: find_runs, unique, reduce_by_key, unique_segments, or a
// merge of a sparse matrix's duplicates. They differ only in which outputs exist. A run is a
// stretch of equal neighbours, and its head is its first key.
#pragma once

#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/plan/problem.hpp>
#include <ordo/detail/plan/reorder.hpp>

namespace ordo::ORDO_DETAIL {

// The keys of a call. With segments, each also starts a run, and the keys outside them are in none.
struct RunKeys {
  int64_t length = 0;
  bool is_segmented = false;
  Segmented segmented;

  // Offsets may not have been checked yet.
  ORDO_FUNCTION int64_t offset(int64_t segment) const {
    return clamped<int64_t>(segmented.offsets[segment], 0, length);
  }

  // The keys that are in runs.
  ORDO_FUNCTION Extent covered() const {
    if (!is_segmented) return {0, length};
    return segmented.segments == 0 ? Extent{0, 0} : Extent{offset(0), offset(segmented.segments)};
  }

  // The number of the first offset that is at least `key`.
  ORDO_FUNCTION int64_t first_offset_from(int64_t key) const {
    return partition_point(0, segmented.segments, [&](int64_t i) { return offset(i) < key; });
  }
};

// The outputs that have integers. Each may be absent.
struct RunNumbers {
  Strided starts;  // of each run, and then the number of keys until its end
  int64_t start_count = 0;
  Strided new_offsets;  // the runs before each segment
  int64_t new_offset_count = 0;
  Strided count;
};

struct RunJob {
  const char* call;
  RunKeys keys;
  RunNumbers numbers;
  std::vector<Move> moves;   // each run's first key goes to its place in these
  int64_t room = INT64_MAX;  // the most runs that all outputs can take
  std::string shortest;      // says which output that is, if the keys could have more runs
  Strided returned_count;    // on the host

  bool may_overflow() const { return room < keys.length; }
  bool is_in_place() const { return !moves.empty() && moves.front().is_in_place(); }

  void check_room(int64_t runs) const {
    if (runs > room)
      refuse(call, "the keys have " + std::to_string(runs) + " runs, but " + shortest);
  }
};

// The keys are cut into aligned blocks of 64, those are grouped into tiles of 64 blocks, and so on
// upwards. The tree fixes the order of every sum (tile/run_sums.hpp). A GPU's team takes a tile.
struct RunTree {
  static constexpr int fan_in_log2 = 6;
  static constexpr int fan_in = 1 << fan_in_log2;
  static constexpr int tile = fan_in * fan_in;
  // From the tiles up. A team has a thread for each child of a node of each.
  static constexpr int levels = 4;
  static constexpr int64_t most_keys = (int64_t{tile} << levels * fan_in_log2) - 1;
};

// How long a team lets the tiles before its own finish before it polls them. Only where many teams
// follow each other does the cache gain more from that than the team loses.
inline unsigned lookback_pause_ns(int64_t keys, const DeviceLimits& device) {
  return keys > 64 * device.threads ? 1500 : 0;
}

// The words of global memory through which a GPU's teams pass their results on
// (kernels/runs/lookback.hpp). They start as 0.
//
//   | tickets | the number of runs | nodes of level 0 | of level 1 | ...
struct RunBoard {
  // A write is slow while other teams poll its memory sector, so each node has its own.
  static constexpr int sector_words = 4;
  static constexpr int header_words = 16;

  int64_t tiles;  // the end of the keys needs a place too, so the last may be empty
  int node_words;
  uint64_t* words;

  RunBoard(Arena& arena, int64_t length, size_t sum_bytes)
      : tiles(length / RunTree::tile + 1),
        node_words(round_up(1 + static_cast<int>(divide_up<size_t>(sum_bytes, 4)), sector_words)),
        words(reinterpret_cast<uint64_t*>(arena.take(size() * sizeof(uint64_t)))) {}

  ORDO_FUNCTION int64_t size() const { return start_of(RunTree::levels); }
  ORDO_FUNCTION uint32_t* tickets() const { return reinterpret_cast<uint32_t*>(words); }
  ORDO_FUNCTION uint64_t* total() const { return words + 1; }

  ORDO_FUNCTION uint64_t* node(int level, int64_t index) const {
    return words + start_of(level) + index * node_words;
  }

 private:
  ORDO_FUNCTION int64_t start_of(int level) const {
    int64_t nodes = 0;
    for (int lower = 0; lower < level; ++lower) nodes += tiles >> lower * RunTree::fan_in_log2;
    return header_words + nodes * node_words;
  }
};

}  // namespace ordo::ORDO_DETAIL
