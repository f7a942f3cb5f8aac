// Plans the attempt to sort a row of ids as a nearly sorted one (kernels/nearly_sorted/sort.hpp):
// when it is made, the sizes of its tiles, its scratch and its workspace.
#pragma once

#include <ordo/detail/keys/entry.hpp>
#include <ordo/detail/layout/arena.hpp>
#include <ordo/detail/plan/problem.hpp>
#include <ordo/detail/plan/teams.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr int nearly_sorted_launches = 4;

// An id has at most 32 bits, whatever its type.
using IdEntry = PackedEntry<32>;

// A thread has one block of lane_items items of a tile, or of a bucket, which may be a quarter
// longer. A tile may have more than twice the strays that a move of one id in ten makes.
inline constexpr int id_tile_blocks = usual_team_size;
inline constexpr int id_bucket_blocks = id_tile_blocks * 5 / 4;
inline constexpr int id_tile_length = id_tile_blocks * lane_items;
inline constexpr int id_bucket_capacity = id_bucket_blocks * lane_items;
inline constexpr int strays_per_thread = 4;
inline constexpr int most_strays = id_bucket_blocks * strays_per_thread;

// The survey's reads are scattered, so its teams are small, to spread them over the device. A team
// has a thread for each boundary of its tiles.
inline constexpr int surveyed_tiles = 63;

// Tells the strays of a block from its natives, and counts those of the blocks before.
struct StrayMarks {
  uint32_t word;  // strays in earlier blocks << lane_items | a bit for each item

  ORDO_FUNCTION bool is_stray(uint32_t place) const { return (word >> place % lane_items & 1) > 0; }
  ORDO_FUNCTION uint32_t strays_before(uint32_t place) const {
    return (word >> lane_items) + count_ones(word & ((1U << place % lane_items) - 1));
  }
};

// Each has a memory sector to itself, since the atomics on one sector are serialised.
struct alignas(32) BucketSize {
  uint32_t natives;
  uint32_t strays;
};

struct FindStraysScratch {
  uint32_t codes[padded(id_tile_length)];
  uint32_t medians[id_tile_blocks + 1];
  uint32_t guides[id_tile_blocks + 1];
  uint32_t partials[most_warps];
  uint32_t strays;
  uint16_t stray_places[most_strays];
};

struct MergeStraysScratch {
  IdEntry entries[id_bucket_capacity];  // the natives, and then the strays
  StrayMarks marks[id_bucket_blocks];
  uint32_t groups[id_bucket_blocks];
  uint32_t partials[most_warps];
};

// The workspace. The sort that follows needs only `unsorted`, and overwrites the rest.
struct NearlySortedMemory {
  uint32_t length;
  uint32_t tiles;
  uint32_t* unsorted;   // the row's length if the attempt has failed, and else 0
  uint32_t* verdicts;   // of each team of the survey: not 0 if it found disorder
  uint32_t* splitters;  // before each bucket
  uint32_t* starts;     // of each bucket, in the output
  BucketSize* sizes;
  StrayMarks* marks;  // of each block of the input
  IdEntry* inboxes;   // room for most_strays for each bucket
  Strided saved_keys;
  Strided saved_values;
  size_t bytes_needed;  // by the whole arena

  // Takes only `unsorted` from the caller's arena.
  NearlySortedMemory(Arena& arena, const Problem& problem)
      : length(static_cast<uint32_t>(problem.length)),
        tiles(static_cast<uint32_t>(divide_up<int64_t>(problem.length, id_tile_length))),
        unsorted(arena.counters(1)) {
    Arena shared = arena;
    verdicts = shared.counters(survey_teams());
    splitters = shared.counters(tiles);
    starts = shared.counters(tiles);
    sizes = reinterpret_cast<BucketSize*>(shared.take(sizeof(BucketSize) * tiles));
    marks = reinterpret_cast<StrayMarks*>(shared.take(sizeof(StrayMarks) * id_tile_blocks * tiles));
    inboxes = reinterpret_cast<IdEntry*>(shared.take(sizeof(IdEntry) * most_strays * tiles));
    saved_keys = shared.rows(1, length, problem.sizes.key);
    saved_values = shared.rows(1, length, problem.sizes.value);
    bytes_needed = shared.bytes_needed();
  }

  ORDO_FUNCTION uint32_t survey_teams() const { return divide_up<uint32_t>(tiles, surveyed_tiles); }

  ORDO_FUNCTION int length_of(uint32_t tile) const {
    return static_cast<int>(smaller<uint32_t>(length - tile * id_tile_length, id_tile_length));
  }
  ORDO_FUNCTION StrayMarks* marks_of(uint32_t tile) const {
    return marks + int64_t{tile} * id_tile_blocks;
  }
  ORDO_FUNCTION IdEntry* inbox_of(uint32_t bucket) const {
    return inboxes + int64_t{bucket} * most_strays;
  }
};

// Whether the attempt is worth its launches, which shuffled ids pay for too. Keys that are declared
// to have few bits are taken for ids. With up to 16 bits, the passes by digits are about as fast.
inline bool may_be_nearly_sorted(const Problem& problem, const Budget& budget) {
  // With fewer, the attempt saves nearly sorted ids less than twice what it costs the others.
  constexpr int64_t least_keys_per_thread = 12;
  const DeviceLimits& device = budget.device;
  const bool are_ids = problem.key_bits > 16 && problem.key_bits <= 32 &&
                       problem.key_bits < 8 * static_cast<int>(problem.sizes.key);
  return are_ids && problem.rows == 1 && problem.sizes.has_positions &&
         problem.length >= least_keys_per_thread * device.threads && !device.is_host() &&
         budget.team_size == 0 && device.team_threads >= id_bucket_blocks &&
         device.scratch_bytes >= sizeof(MergeStraysScratch);
}

}  // namespace ordo::ORDO_DETAIL
