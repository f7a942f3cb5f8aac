// The shape and workspace of the segmented sort (kernels/segmented/sort.hpp): which kernel takes
// which class of lengths. The host knows only the number of keys, so there is a launch for every
// class that could occur.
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
  // Segments longer than the last class are cut into chunks, which this kernel sorts, and merged.
  ClassShape chunks{};
  int rounds = 0;
  bool merges_in_scratch = false;
  int shared_rounds = 0;  // the first rounds, which share a launch

  int longest_unchunked() const {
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
    return 2 + (tiny_team_size > 0 ? 1 : 0) + static_cast<int>(classes.size()) + merging;
  }

  size_t round_scratch() const {
    return merges_in_scratch ? tiled_merge_scratch(chunk_team_size(), sizes) + ticket_bytes : 0;
  }

  size_t scratch_bytes() const {
    size_t bytes = tiny_team_size > 0 ? tiny_scratch(tiny_team_size, sizes) : 0;
    for (const ClassShape& shape : classes) bytes = larger(bytes, shape.scratch_bytes);
    return rounds == 0 ? bytes : larger(bytes, larger(chunks.scratch_bytes, round_scratch()));
  }
};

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
    if (uses_networks) {
      shape.tiny_team_size =
          budget.largest_team(team_size, [&](int size) { return tiny_scratch(size, sizes); });
    }
    // A tile costs about the same however empty it is, so there are up to four sizes of team.
    // Where most segments are tiny, the third seldom repays its launch.
    const bool are_tiny = keys <= longest_tiny_segment * segments;
    const int largest = largest_tile_team(sizes, budget);
    const auto tiles_of = [&](int size) {
      return ClassShape{false, size * lane_items, size, tile_sort_scratch(size, sizes)};
    };
    if (uses_networks && !device.is_host()) add({true, 8 * lane_items, team_size});
    for (const int size : {warp, 3 * warp, are_tiny ? 3 * warp : usual_team_size, largest}) {
      if (size == largest || (size < largest && !device.is_host())) add(tiles_of(size));
    }
    const int chunk_team = 1 << highest_bit(smaller(largest, team_size));
    shape.chunks = tiles_of(chunk_team);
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
      if (above == 0) continue;  // a list of the shortest segments could outweigh their keys
      const int64_t capacity = smaller(segments, keys / above);
      lists[c] = {arena.counters(capacity), cleared == nullptr ? nullptr : cleared + c,
                  static_cast<uint32_t>(capacity)};
    }
    if (cleared != nullptr) chunks.count = cleared + most_segment_classes;
    bytes = larger(arena.bytes_needed(), merging.bytes_needed());
  }
};

}  // namespace ordo::ORDO_DETAIL
