// A planned sample sort: its partition passes, the fan-out and sample of each, the base case, and
// the workspace. sample_sort.hpp fills in the shape, and kernels/sample_sort/sort.hpp runs it.
#pragma once

#include <ordo/detail/keys/entry.hpp>
#include <ordo/detail/layout/segments.hpp>
#include <ordo/detail/plan/base_case.hpp>
#include <ordo/detail/plan/buffers.hpp>
#include <ordo/detail/plan/partition_scratch.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {

// The sample sort keeps columns and positions in 32 bits, and the greatest position marks padding.
inline constexpr int64_t longest_sample_sort_row = (int64_t{1} << 32) - (1 << 16);

// A grouping pass writes codes, so it would widen a key of fewer bytes.
inline constexpr size_t least_grouped_key = 4;

struct SampleSortShape;

// A segment's counts are a matrix with one column for each bucket. In a plain pass it has two rows,
// which start at zero: the bucket's size, and how much of it the scatter has reserved.
inline constexpr int plain_count_rows = 2;

// How a stable pass cuts a segment. One team scatters each chunk, and one team counts each group of
// consecutive chunks. In a bucket, a chunk's keys follow those of the earlier groups and of the
// earlier chunks of its own group.
struct Chunking {
  int per_segment = 0;  // chunks in a segment; 0 for a plain pass
  int per_group = 1;
  int team_size = 0;  // of the scatter

  ORDO_FUNCTION uint32_t tile() const { return team_size * lane_items; }
  ORDO_FUNCTION int groups() const { return divide_up(per_segment, per_group); }

  // The rows of a segment's matrix of counts, which has one column for each bucket:
  //
  //   sizes_row(g)   group g's keys in the bucket; after the scan, the first one's column
  //   below_row(g)   group g's keys in all lower buckets
  //   before_row(c)  the bucket's keys in the chunks before c in c's group
  ORDO_FUNCTION static int64_t sizes_row(uint32_t group) { return 2 * int64_t{group}; }
  ORDO_FUNCTION static int64_t below_row(uint32_t group) { return 2 * int64_t{group} + 1; }
  ORDO_FUNCTION int64_t before_row(uint32_t chunk) const { return sizes_row(groups()) + chunk; }
  int rows() const { return 2 * groups() + per_segment; }

  // A chunk is one tile, unless the segment is far longer than planned. Neighbouring tiles then run
  // at about the same time, so their writes to a shared memory sector combine in the cache.
  ORDO_FUNCTION uint32_t chunk_length(const Segment& segment) const {
    const uint64_t planned = uint64_t{tile()} * per_segment;
    return tile() *
           (segment.length <= planned ? 1 : segment.length / static_cast<uint32_t>(planned) + 1);
  }
};

// How a grouping pass cuts a segment.
struct Grouping {
  int tile = 0;  // in keys; 0 for another kind of pass
  int teams = 0;
  int rows = 1;  // of a team; if there are several, each has one warp
};

// How many buckets a segment of this length gets. `buckets_per_key` is a fraction of 2^32.
ORDO_FUNCTION int buckets_in_use(uint32_t length, uint32_t buckets_per_key, int fan_out) {
  return static_cast<int>(smaller<uint32_t>(scaled(length, buckets_per_key) + 1, fan_out));
}

// One partition pass. It cuts each segment into at most `fan_out` buckets, of about `bucket_length`
// keys each, by splitters chosen from `samples` keys.
struct PassShape {
  ItemSizes sizes;
  int team_size = 0;           // of all its kernels but the stable scatter
  int64_t segment_length = 0;  // on average
  bool is_first = false;
  int fan_out = 0;
  uint32_t bucket_length = 0;
  int samples = 0;
  bool samples_pairs = false;  // of neighbouring keys
  Chunking chunking;
  Grouping grouping;
  bool saves_classifiers = false;
  bool marks_uniform = false;
  // Holds one shape if the sample is sorted by a recursive sample sort, and none if the kernel that
  // takes the sample also orders it: in this tile if it has a team, and else by ranking.
  std::vector<SampleSortShape> sort_of_sample;
  BaseCaseShape sample_tile;
  // Samples are taken in the order of their columns. So where positions are columns, a stable sort
  // of the sampled keys needs no stored positions, and a sample's number gives its column back.
  bool samples_by_index = false;

  bool ranks_sample() const { return sort_of_sample.empty() && sample_tile.team_size == 0; }
  bool is_stable() const { return chunking.per_segment > 0; }
  bool is_grouping() const { return grouping.tile > 0; }
  bool groups_stably() const { return is_grouping() && !is_first && sizes.value > 0; }
  int count_rows() const { return is_stable() ? chunking.rows() : plain_count_rows; }
  uint32_t buckets_per_key() const { return all_ones<uint32_t> / bucket_length + 1; }

  int launches() const { return is_stable() ? 3 : is_grouping() ? 1 : 2; }  // without its sample's

  // The segment length for which teams are launched. Segments of a later pass vary in length, and a
  // team past a segment's end costs almost nothing, so such a pass has half as many again.
  int64_t launched_length() const { return is_first ? segment_length : segment_length * 3 / 2; }

  size_t classifier_size() const { return classifier_bytes(team_size, fan_out, sizes); }
  int grouping_threads() const {
    return grouping.rows > 1 ? grouping.tile / lane_items : team_size;
  }
  GroupScratch group_scratch() const { return {grouping_threads(), fan_out, sizes}; }
  size_t scatter_scratch() const {
    if (groups_stably()) return StableScatterScratch(team_size, team_size, fan_out, sizes).end;
    if (is_grouping()) return grouping.rows * group_scratch().pitch(grouping.rows);
    return is_stable() ? StableScatterScratch(chunking.team_size, team_size, fan_out, sizes).end
                       : ScatterScratch(team_size, fan_out, sizes).end;
  }
};

struct SampleSortShape {
  ItemSizes sizes;
  int64_t positions_end = longest_sample_sort_row;  // positions are below this
  BaseCaseShape base{};
  int run_length = 0;  // if not 0, runs of this length are sorted, and then merged by ranking
  std::vector<PassShape> passes{};  // none if a row fits a tile, or is merged by ranking

  // Whether two stable passes take keys and values to the workspace and back. The base case then
  // works in place. If the last pass groups instead, the base case takes them back, and the
  // passes may be three.
  bool is_stable = false;

  bool has_short_positions() const { return positions_end <= int64_t{1} << short_position_bits; }
  bool has_second_values() const { return is_stable && passes.size() == 3; }
  bool is_one_tile() const { return passes.empty() && run_length == 0; }

  bool is_grouped() const { return !passes.empty() && passes.back().is_grouping(); }

  // Whether the backup copy has a launch of its own. After plain passes it waits for a free buffer.
  bool backs_up_late() const {
    return needs_backup(sizes) && !passes.empty() && !is_stable && !is_grouped();
  }

  ORDO_COLD int launches() const {
    int count = 1 + (backs_up_late() ? 1 : 0) + (run_length > 0 ? 1 : 0);
    for (const PassShape& pass : passes) {
      count += 1 + pass.launches();
      for (const SampleSortShape& sort : pass.sort_of_sample) count += sort.launches();
    }
    return count;
  }

  ORDO_COLD size_t scratch_bytes() const {
    size_t bytes = base.scratch_bytes;
    for (const PassShape& pass : passes) {
      size_t of_sample = pass.ranks_sample() ? rank_scratch(pass.samples, pass.team_size, sizes)
                                             : pass.sample_tile.scratch_bytes;
      for (const SampleSortShape& sort : pass.sort_of_sample) of_sample = sort.scratch_bytes();
      bytes = larger(bytes, larger(of_sample, pass.scatter_scratch()));
    }
    return bytes;
  }
};

// Global memory in which the count kernel leaves each segment's classifier for the scatter kernel.
struct SavedClassifiers {
  char* data = nullptr;  // null if every team builds its own
  int bytes = 0;

  ORDO_FUNCTION char* operator[](uint32_t segment) const { return data + int64_t{segment} * bytes; }
};

// One flag for each segment or bucket, set if its keys are known to be all equal ("uniform"), as
// between two splitters with the same code. Flags are kept only where ties need no sorting. The
// next pass then just copies such a segment, and the base case may skip such a bucket.
struct UniformMarks {
  uint8_t* data = nullptr;  // null if none is marked

  ORDO_FUNCTION bool operator[](int64_t index) const { return data != nullptr && data[index] != 0; }
};

// What a grouping pass leaves: each segment as tiles of `length` entries, each in the order of the
// buckets, and for each tile where its buckets end.
struct GroupedTiles {
  Strided entries;
  uint16_t* ends = nullptr;
  uint32_t length = 0;
  uint32_t row_tiles = 0;  // the whole tiles that a row could hold
  uint32_t fan_out = 0;
  uint32_t buckets_per_key = 0;

  // A segment with too many tiles stays one bucket. It would have to be several times as long as
  // planned, which is right, but too slow to be left to more than a chance of one in 10^10.
  ORDO_FUNCTION bool can_cut(const Segment& segment) const {
    return segment.length <= most_grouped_tiles * length;
  }

  ORDO_FUNCTION uint32_t buckets_of(const Segment& segment) const {
    return buckets_in_use(segment.length, buckets_per_key, static_cast<int>(fan_out));
  }

  // Segments are numbered through all rows, and each may have one tile that is not whole.
  ORDO_FUNCTION uint16_t* ends_of(uint32_t index, const Segment& segment, uint32_t tile) const {
    const uint32_t in_row = segment.begin > 0 ? segment.begin / length : 0;
    return ends + (segment.row * row_tiles + in_row + index + tile) * fan_out;
  }
};

// The workspace of one partition pass over `segments` segments.
struct PassMemory {
  Source sample;
  uint32_t* counts;
  uint32_t* ends;
  UniformMarks uniform_buckets;
  SavedClassifiers classifiers;
  Arena sort_of_sample;  // where the workspace of the sample's own sort starts

  PassMemory(Arena& arena, int64_t segments, const PassShape& pass)
      : sample{arena.rows(segments, pass.samples, pass.sizes.key),
               arena.rows(segments, pass.samples, pass.sizes.has_positions ? sizeof(uint32_t) : 0)},
        counts(arena.counters(segments * pass.count_rows() * pass.fan_out)),
        ends(arena.counters(segments * pass.fan_out)) {
    if (pass.marks_uniform)
      uniform_buckets.data = reinterpret_cast<uint8_t*>(arena.take(segments * pass.fan_out));
    const auto bytes = static_cast<int>(pass.classifier_size());
    if (pass.saves_classifiers) classifiers = {arena.take(segments * bytes), bytes};
    sort_of_sample = arena;
  }
};

// The workspace of the whole sort. The same constructor measures it during planning and hands out
// its parts during the sort.
struct SampleSortMemory : SortBuffers {
  std::vector<PassMemory> passes;
  GroupedTiles grouped;
  Strided second_values;  // those that move with buffers[1], in three stable passes

  ORDO_COLD SampleSortMemory(Arena& arena, int64_t rows, int64_t length,
                             const SampleSortShape& shape)
      : SortBuffers(arena, rows, length, buffered(shape),
                    shape.run_length > 0 ? 1 : shape.passes.size() - (shape.is_grouped() ? 1 : 0)) {
    if (shape.has_second_values()) {
      buffers[1].keys = arena.rows(rows, length, shape.sizes.key);
      second_values = arena.rows(rows, length, shape.sizes.value);
    }
    int64_t segments = rows;
    for (const PassShape& pass : shape.passes) {
      passes.emplace_back(arena, segments, pass);
      for (const SampleSortShape& sort : pass.sort_of_sample) {
        const SampleSortMemory nested(arena, segments, pass.samples, sort);
      }
      if (pass.is_grouping()) lay_out_grouping(arena, rows, length, segments, pass);
      segments *= pass.fan_out;
    }
  }

  // A later pass groups the output of the one before where it lies, and needs no backup.
  void lay_out_grouping(Arena& arena, int64_t rows, int64_t length, int64_t segments,
                        const PassShape& pass) {
    const ItemSizes& sizes = pass.sizes;
    const int64_t row_tiles = length / pass.grouping.tile;
    const int64_t ends = (rows * row_tiles + segments) * pass.fan_out;
    grouped = {
        pass.is_first ? arena.rows(rows, length, sizes.entry()) : buffers[passes.size() % 2].keys,
        reinterpret_cast<uint16_t*>(arena.take(ends * sizeof(uint16_t))),
        static_cast<uint32_t>(pass.grouping.tile),
        static_cast<uint32_t>(row_tiles),
        static_cast<uint32_t>(pass.fan_out),
        pass.buckets_per_key()};
    if (!pass.is_first) return;
    buffers[1].keys = arena.rows(rows, length, sizes.restores_keys ? sizes.key : 0);
    saved_values = arena.rows(rows, length, sizes.value);
  }

  // Stable passes store no positions. Sorted runs hold the exact keys, which so need no backup.
  static ItemSizes buffered(const SampleSortShape& shape) {
    return {shape.sizes.key, shape.sizes.has_positions && !shape.is_stable, shape.sizes.value,
            shape.sizes.restores_keys && shape.run_length == 0};
  }
};

}  // namespace ordo::ORDO_DETAIL
