// The shape and workspace of the segmented sort (kernels/segmented/sort.hpp): which kernel takes
// which class of lengths. The host knows only the numbers of keys and segments, so there is a
// launch for every class that could occur.
#pragma once

#include <ordo/detail/plan/merge.hpp>
#include <ordo/detail/plan/sample_sort.hpp>
#include <ordo/detail/plan/segmented_lists.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {

// The scratch of TinyKernel: one padded tile of entries.
inline size_t tiny_scratch(int team_size, const ItemSizes& sizes) {
  return padded(team_size * lane_items) * (sizes.code() + 4);
}

// The scratch that RoundsKernel adds to that of a merge, to share its ticket within the team.
inline constexpr size_t ticket_bytes = 16;

struct ClassShape {
  bool is_network;  // a bitonic network in registers, or else the sample sort's base case
  int longest;
  int team_size;
  size_t scratch_bytes = 0;
  int above = 0;  // the class holds the lengths above this, up to `longest`
};

struct SegmentedShape {
  ItemSizes sizes;
  int tiny_team_size = 0;  // 0 if tiny segments are in the first class
  std::vector<ClassShape> classes;
  ClassShape in_registers{};  // a last class, which has no list; it may be absent
  // Segments longer than the last class are cut into chunks, which this kernel sorts, and merged.
  ClassShape chunks{};
  int rounds = 0;
  bool merges_in_scratch = false;
  int shared_rounds = 0;  // the first rounds, which share a launch

  int longest_unchunked() const {
    if (in_registers.longest > 0) return in_registers.longest;
    return !classes.empty()     ? classes.back().longest
           : tiny_team_size > 0 ? longest_tiny_segment
                                : 0;
  }
  int chunk_team_size() const { return chunks.longest / lane_items; }

  int launches() const {
    const int sorting = chunks.is_network ? smaller(rounds, 2) : 1;
    const int merging = rounds == 0 ? 0
                                    : sorting + smaller(shared_rounds, 1) + rounds - shared_rounds +
                                          (needs_backup(sizes) ? 1 : 0);
    // The first two launches clear the lists and classify the segments.
    return 2 + (tiny_team_size > 0 ? 1 : 0) + static_cast<int>(classes.size()) +
           (in_registers.longest > 0 ? 1 : 0) + merging;
  }

  size_t round_scratch() const {
    return merges_in_scratch ? tiled_merge_scratch(chunk_team_size(), sizes) + ticket_bytes : 0;
  }

  size_t scratch_bytes() const {
    size_t bytes = tiny_team_size > 0 ? tiny_scratch(tiny_team_size, sizes) : 0;
    bytes = larger(bytes, in_registers.scratch_bytes);
    for (const ClassShape& shape : classes) bytes = larger(bytes, shape.scratch_bytes);
    return rounds == 0 ? bytes : larger(bytes, larger(chunks.scratch_bytes, round_scratch()));
  }
};

inline ClassShape tile_class(int team_size, const ItemSizes& sizes) {
  return {false, team_size * lane_items, team_size, tile_sort_scratch(team_size, sizes)};
}

// A tile costs about the same however empty it is, so there are up to four sizes of team. Where
// most segments are tiny, the third seldom repays its launch.
inline std::vector<ClassShape> classes_with_tiles(bool are_tiny, bool uses_networks,
                                                  const ItemSizes& sizes, const Budget& budget) {
  const int largest = largest_tile_team(sizes, budget);
  if (budget.device.is_host()) return {tile_class(largest, sizes)};
  std::vector<ClassShape> classes;
  if (uses_networks) classes.push_back({true, 8 * lane_items, budget.merge_team_size()});
  const int warp = budget.device.team_granule();
  for (const int size : {warp, 3 * warp, usual_team_size}) {
    if (size < largest && (size <= 3 * warp || !are_tiny))
      classes.push_back(tile_class(size, sizes));
  }
  classes.push_back(tile_class(largest, sizes));
  return classes;
}

// The class in registers, for lengths above `above`. It is absent unless the segments' mean length
// is near enough for it to repay its launch. A smaller team is faster, if it leaves a margin.
inline ClassShape class_in_registers(int64_t keys, int64_t segments, int above,
                                     const ItemSizes& sizes, const Budget& budget) {
  const int64_t mean = keys / segments;
  int size = largest_row_tile_team(sizes, budget);
  for (const int lesser : {most_whole_word_threads, most_row_tile_threads / 2}) {
    const int threads = lesser / budget.device.lanes * budget.device.lanes;
    if (threads * lane_items >= larger<int64_t>(mean + mean / 8, above + 1))
      size = smaller(size, threads);
  }
  const int longest = size * lane_items;
  if (longest <= above || keys <= above || 8 * mean < 7 * above || mean > 4 * longest) return {};
  return {false, longest, size, row_tile_scratch(size, sizes, budget.device), above};
}

// The shape may use the sorting networks, the sample sort's base case ("tiles"), or both. With
// tiles, the scratch must hold the base case of a team of one warp.
inline SegmentedShape segmented_shape(int64_t keys, int64_t segments, const ItemSizes& sizes,
                                      const Budget& budget, bool uses_networks, bool uses_tiles) {
  const DeviceLimits& device = budget.device;
  const int warp = device.team_granule();
  const int team_size = budget.merge_team_size();
  SegmentedShape shape;
  shape.sizes = sizes;
  const auto add = [&](ClassShape added) {
    added.above = shape.longest_unchunked();
    if (keys > added.above && added.longest > added.above) shape.classes.push_back(added);
  };

  if (!uses_tiles) {
    for (const int lanes : {1, 4, warp}) add({true, lanes * lane_items, team_size});
    shape.chunks = {true, warp * lane_items, team_size};
  } else {
    const std::vector<ClassShape> wanted =
        classes_with_tiles(keys <= longest_tiny_segment * segments, uses_networks, sizes, budget);
    // A launch is saved if the segments are so few that the next class could take them all, in less
    // time than all keys would need.
    const auto can_take_all = [&](const ClassShape& next) {
      return !device.is_host() && next.longest < keys / segments;
    };
    if (uses_networks && !can_take_all(wanted.front())) {
      shape.tiny_team_size =
          budget.largest_team(team_size, [&](int size) { return tiny_scratch(size, sizes); });
    }
    for (size_t c = 0; c < wanted.size(); ++c) {
      if (c + 1 == wanted.size() || !can_take_all(wanted[c + 1])) add(wanted[c]);
    }
    shape.in_registers =
        class_in_registers(keys, segments, shape.longest_unchunked(), sizes, budget);
    shape.chunks = tile_class(1 << highest_bit(smaller(wanted.back().team_size, team_size)), sizes);
  }
  if (keys > shape.longest_unchunked()) {
    shape.rounds = rounds_for(keys, shape.chunks.longest);
    shape.merges_in_scratch =
        tiled_merge_scratch(shape.chunk_team_size(), sizes) + ticket_bytes <= device.scratch_bytes;
    // The shared launch only moves keys between the two buffers. With no payload the sink is one of
    // them; otherwise the last round needs its own launch.
    if (shape.merges_in_scratch && !device.is_host())
      shape.shared_rounds = shape.rounds - (sizes.has_positions ? 1 : 0);
  }
  return shape;
}

// The workspace. The bitmap and the classes' lists are no longer needed when the chunks are sorted,
// so the merge buffers reuse their memory:
//
//   | chunk list | list counts | round counters | bitmap | class lists |
//                                               | merge buffers, backup of values |
struct SegmentedMemory {
  uint32_t* cleared = nullptr;  // the lists' counts, the rounds' counters, and then the bitmap
  int64_t cleared_words = 0;
  TinyBitmap bitmap;
  List<uint32_t> lists[most_segment_classes];
  List<Chunk> chunks;
  RoundCounters rounds;
  Source buffers[2];
  Strided saved_values;
  size_t bytes = 0;

  SegmentedMemory(Arena arena, int64_t segments, int64_t keys, const SegmentedShape& shape) {
    if (shape.rounds > 0) {
      // Each chunked segment has at most one chunk that is not full.
      chunks.capacity = static_cast<uint32_t>(keys / shape.chunks.longest +
                                              smaller(segments, keys / shape.longest_unchunked()));
      chunks.items = reinterpret_cast<Chunk*>(arena.take(chunks.capacity * sizeof(Chunk)));
    }
    constexpr int64_t count_words = Arena::alignment / sizeof(uint32_t);
    cleared = arena.counters(count_words);
    rounds.first = arena.counters(RoundCounters::words);
    cleared_words = count_words + RoundCounters::words;

    Arena merging = arena;
    const SortBuffers merge(merging, 1, keys, shape.sizes, shape.rounds);
    buffers[0] = rows_from_each_item(merge.buffers[0]);
    buffers[1] = rows_from_each_item(merge.buffers[1]);
    saved_values = rows_from_each_item(merge.saved_values);

    if (shape.tiny_team_size > 0) {
      bitmap.words = arena.counters(TinyBitmap::words_for(keys));
      cleared_words += TinyBitmap::words_for(keys);
    }
    for (size_t c = 0; c < shape.classes.size(); ++c) {
      const int above = shape.classes[c].above;
      // A list of many short segments could outweigh their keys.
      if (above == 0 && keys <= longest_tiny_segment * segments) continue;
      const int64_t capacity = smaller(segments, keys / larger(above, 1));
      lists[c] = {arena.counters(capacity), cleared == nullptr ? nullptr : cleared + c,
                  static_cast<uint32_t>(capacity)};
    }
    if (cleared != nullptr) chunks.count = cleared + most_segment_classes;
    bytes = larger(arena.bytes_needed(), merging.bytes_needed());
  }
};

}  // namespace ordo::ORDO_DETAIL
