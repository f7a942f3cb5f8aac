// The scratch layouts of the kernels of a partition pass (kernels/sample_sort/partition.hpp).
// Planning reads their sizes to choose a team, and the kernels use their offsets.
#pragma once

#include <ordo/detail/plan/teams.hpp>

namespace ordo::ORDO_DETAIL {

// A sample's size is a multiple of this, so that the loop that ranks it unrolls with no remainder.
inline constexpr int sample_granule = 8;

// The scratch of RankedSampleKernel: at most one rank for each thread, and the whole sample.
inline size_t rank_scratch(int samples, int team_size, const ItemSizes& sizes) {
  return team_size * sizeof(uint32_t) + samples * (sizes.code() + 4);
}

inline constexpr int classifier_header_bytes = 32;

// The size of a classifier (kernels/sample_sort/classifier.hpp) that `threads` threads build: its
// header, four table cells for each thread, and the splitters.
ORDO_FUNCTION size_t classifier_bytes(int threads, int buckets, const ItemSizes& sizes) {
  return round_up<size_t>(classifier_header_bytes + 4 * threads * sizeof(uint16_t) +
                              ((sizes.code() + 4) << log2_up(buckets)),
                          16);
}

// The additional scratch that is needed only while a classifier is built: a counter for each cell
// of the table, and the warps' partial results.
inline size_t classifier_build_bytes(int threads) {
  return threads * sizeof(CounterBlock) + 7 * most_warps * sizeof(uint32_t);
}

// A pass makes at most this many buckets for each thread of a team. Each thread scans four counters
// and holds 16 keys, so a bucket has at least two counters, and on average at least eight keys of a
// full tile.
inline constexpr int most_fan_out_per_thread = 2;

// The scratch of ScatterKernel, as byte offsets. The scans' partial sums come first.
//
//   counters    the tile's keys in each bucket
//   starts      where each bucket starts in the segment
//   shifts      for each bucket, a key's output column minus its slot in `staged`
//   classifier  see classifier_bytes()
//   staged      the tile, grouped by bucket
struct ScatterScratch {
  size_t counters;
  size_t starts;
  size_t shifts;
  size_t classifier;
  size_t staged;
  size_t end;

  ScatterScratch(int team_size, int fan_out, const ItemSizes& sizes) {
    const size_t for_buckets = round_up<size_t>(fan_out + 1, 4) * sizeof(uint32_t);
    counters = 2 * most_warps * sizeof(uint32_t);
    starts = counters + (team_size + 1) * sizeof(CounterBlock);
    shifts = starts + for_buckets;
    classifier = shifts + for_buckets;
    staged = classifier + classifier_bytes(team_size, fan_out, sizes);
    end = staged + static_cast<size_t>(team_size) * lane_items * (sizes.code() + 4);
  }
};

// The scratch of GroupKernel, which needs no starts and no shifts.
struct GroupScratch {
  size_t counters = 2 * most_warps * sizeof(uint32_t);
  size_t classifier;
  size_t staged;
  size_t end;

  GroupScratch(int team_size, int fan_out, const ItemSizes& sizes)
      : classifier(counters + (team_size + 1) * sizeof(CounterBlock)),
        staged(classifier + classifier_bytes(team_size, fan_out, sizes)),
        end(staged + static_cast<size_t>(team_size) * lane_items * (sizes.code() + 4)) {}

  // The distance between the layouts of a team's `rows` rows, which start in different banks.
  size_t pitch(size_t rows) const { return end + (rows > 1 ? (128 / rows - end) % 128 : 0); }
};

// In a stable pass each warp has its own counter for each bucket, at bucket * pitch + warp. An
// odd pitch spreads one warp's counters over the scratch banks.
ORDO_FUNCTION int counter_pitch(int warps) { return warps | 1; }

// The CounterBlocks that each thread clears and scans.
inline constexpr int stable_counter_blocks = 5;

// How many threads clear and scan those counters, including one more counter for the total.
ORDO_FUNCTION int stable_counter_threads(int buckets, int pitch) {
  return buckets * pitch / (4 * stable_counter_blocks) + 1;
}

// Whether keys and values are sure to pass through scratch in words of at most 4 bytes.
inline bool has_narrow_words(const ItemSizes& sizes) {
  return sizes.key <= 4 && (sizes.value == 0 || sizes.value % 8 != 0);
}

// The scratch of a StableOrder (tile/stable_order.hpp): first its counters, and then its tags.
inline size_t stable_order_bytes(int team_size, int fan_out) {
  const size_t counters = sizeof(CounterBlock) * stable_counter_blocks *
                          stable_counter_threads(fan_out, counter_pitch(team_size / 32));
  return larger(counters, padded((team_size + 1) * lane_items) * sizeof(uint32_t));
}

// The scratch of StableScatterKernel, as byte offsets. `cursors` holds each bucket's next output
// column, and `shifts` is as in ScatterScratch. For equal team sizes, this is never larger than a
// ScatterScratch.
struct StableScatterScratch {
  size_t cursors = most_warps * sizeof(uint32_t);
  size_t shifts;
  size_t classifier;
  size_t tile;  // first a StableOrder's, then the items of each array
  size_t end;

  StableScatterScratch(int team_size, int count_team_size, int fan_out, const ItemSizes& sizes) {
    const size_t for_buckets = round_up<size_t>(fan_out, 4) * sizeof(uint32_t);
    shifts = cursors + for_buckets;
    classifier = shifts + for_buckets;
    tile = classifier + classifier_bytes(count_team_size, fan_out, sizes);
    const size_t items =
        static_cast<size_t>(team_size) * lane_items * (has_narrow_words(sizes) ? 4 : 8);
    end = tile + larger(stable_order_bytes(team_size, fan_out), items);
  }
};

}  // namespace ordo::ORDO_DETAIL
