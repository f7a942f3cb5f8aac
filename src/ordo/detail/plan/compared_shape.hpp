// The shapes of the comparator sorts, with their scratch and workspace. Team sizes, run lengths and
// rounds follow from the size of an item and the device's limits. kernels/compare/sort.hpp launches
// what these shapes describe.
#pragma once

#include <optional>
#include <ordo/detail/keys/payload.hpp>
#include <ordo/detail/layout/arena.hpp>
#include <ordo/detail/layout/job.hpp>
#include <ordo/detail/plan/compared_rounds.hpp>
#include <ordo/detail/plan/teams.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr int most_network_threads = 512;

// Items that a thread of the network (kernels/compare/network.hpp) holds. More save barriers, but
// must fit its registers.
constexpr int network_items(size_t item_bytes) {
  return item_bytes <= 16 ? 8 : item_bytes <= 32 ? 4 : 2;
}

// Each slot has an item and a 32-bit tag. A spare slot after each thread's block avoids bank
// conflicts.
inline size_t network_scratch(int team_size, size_t item_bytes) {
  const auto slots = static_cast<size_t>(team_size) * (network_items(item_bytes) + 1);
  return slots * (sizeof(uint32_t) + item_bytes);
}

// Outputs of a thread in a merge. The number is odd, so that threads' blocks start on different
// banks, and just above a power of two, so that a length of 2^n needs no extra round.
constexpr int merge_items(size_t item_bytes, bool has_positions) {
  return item_bytes <= 4 && !has_positions ? 33
         : item_bytes <= 8                 ? 17
         : item_bytes <= 16                ? 9
         : item_bytes <= 32                ? 5
                                           : 3;
}

// MergeTile (kernels/compare/tile.hpp) shows the layout. Two spare blocks let a merge read past its
// last item.
inline size_t merge_tile_scratch(int team_size, size_t item_bytes, bool has_positions) {
  const auto slots = static_cast<size_t>(team_size + 2) * merge_items(item_bytes, has_positions);
  return round_up(slots * (item_bytes + (has_positions ? sizeof(uint16_t) : 0)) +
                      (team_size + 1) * sizeof(uint16_t) + 1,
                  sizeof(uint32_t));
}

// SegmentStarts (kernels/compare/segment_tile.hpp) shows the layout. A thread reads two words from
// its first slot's on.
ORDO_FUNCTION constexpr int segment_start_words(int team_size, int block) {
  return team_size * block / 32 + 2;
}

inline size_t segment_starts_scratch(int team_size, int block) {
  return 2 * sizeof(uint16_t) * team_size +
         sizeof(uint32_t) * segment_start_words(team_size, block);
}

// What planning needs to know of a comparator sort, without its types.
struct ComparedSizes {
  int64_t length = 0;
  int64_t kept = 0;  // how many of a row's first items are wanted
  size_t item = 0;   // bytes
  bool has_positions = false;
  bool is_segmented = false;
};

struct NetworkShape {
  int width = 0;  // the slots of a row
  int team_size = 0;
  int keys_per_lane = 0;
  size_t scratch_bytes = 0;
};

// The network for rows of this length, which may need more scratch than there is. Empty if no team
// can hold a row.
inline std::optional<NetworkShape> network_shape(int64_t length, size_t item_bytes,
                                                 const Budget& budget) {
  const int block = network_items(item_bytes);
  if (length > most_network_threads * block) return std::nullopt;
  const int width = larger(1 << log2_up(static_cast<int>(length)), block);
  const int least = larger(width / block, budget.device.team_granule());
  const int preferred = clamped(budget.preferred_team_size(), least, most_network_threads);
  int team_size = budget.device.is_host() ? least : 1 << highest_bit(preferred);
  while (team_size > least && network_scratch(team_size, item_bytes) > budget.device.scratch_bytes)
    team_size /= 2;
  return NetworkShape{width, team_size, block, network_scratch(team_size, item_bytes)};
}

// The same, but also empty if the scratch is too small.
inline std::optional<NetworkShape> fitting_network(int64_t length, size_t item_bytes,
                                                   const Budget& budget) {
  auto shape = network_shape(length, item_bytes, budget);
  if (shape && shape->scratch_bytes > budget.device.scratch_bytes) shape.reset();
  return shape;
}

// A merge sort: how its initial runs are sorted, and the rounds that merge them.
struct ComparedMergeShape {
  enum class Start : uint8_t { tiles, network, insertion };

  ComparedSizes sizes;
  Start start = Start::insertion;
  int run = 8;          // the length of an initial run
  int run_threads = 0;  // that sort one in a tile; a team takes as many short rows as it can
  int start_team_size = usual_team_size;
  size_t start_scratch = 0;
  int team_size = 0;  // of a round; 0 for direct rounds, which use no scratch
  int partition = 0;  // outputs of one team, or of one thread in a direct round
  size_t round_scratch = 0;
  int rounds = 0;
  int four_way_rounds = 0;  // these come first, and the other rounds are two-way
  int four_way_capacity = 0;
  bool teams_search = false;  // teams find their own splits, which saves a launch

  // Rounds are numbered from the first four-way one, and each of those doubles the runs twice.
  Pairs pairs(int64_t rows, int round) const {
    return {rows, sizes.length, int64_t{run} << (round + four_way_rounds), sizes.kept, partition};
  }
  FourWayGroups groups(int64_t rows, int round) const {
    return {rows, sizes.length, int64_t{run} << 2 * round, four_way_capacity};
  }
  int64_t runs() const { return divide_up<int64_t>(sizes.length, run); }
  bool is_partitioned(int round) const { return team_size > 0 || pairs(1, round).partitions > 1; }
  // Only a merge that is cut into partitions can be upset by an inconsistent comparator.
  bool can_fail() const { return rounds > 0 && is_partitioned(rounds - 1); }
  bool stores_splits(int round) const {
    return round < four_way_rounds || (is_partitioned(round) && !teams_search);
  }
  // Whether StartKernel is launched. Runs that are sorted in tiles clear the failures themselves.
  bool needs_start() const { return can_fail() && start != Start::tiles; }

  int launches() const {
    if (sizes.is_segmented) return rounds > 0 ? 3 + rounds : 2;
    int count = 1 + (needs_start() ? 1 : 0) + (can_fail() ? 1 : 0);
    for (int round = 0; round < rounds; ++round) count += stores_splits(round) ? 2 : 1;
    return count;
  }
};

// A GPU takes the largest team whose tile fits its scratch. Without one, and on the host, threads
// merge in global memory.
inline ComparedMergeShape shape_of_rounds(const ComparedSizes& sizes, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  ComparedMergeShape shape;
  shape.sizes = sizes;
  // A direct round's partitions are long enough that the splits take under 5% of the narrowest
  // keys' memory.
  shape.partition =
      device.is_host() ? host_items : clamped(512 / static_cast<int>(sizes.item), 16, 512);
  if (device.is_host()) return shape;
  const int block = merge_items(sizes.item, sizes.has_positions);
  for (int size = budget.merge_team_size(); size >= device.lanes; size /= 2) {
    const size_t tile = merge_tile_scratch(size, sizes.item, sizes.has_positions);
    const size_t starts = sizes.is_segmented ? segment_starts_scratch(size, block) : 0;
    if (tile + starts > device.scratch_bytes) continue;
    shape.start = ComparedMergeShape::Start::tiles;
    shape.team_size = shape.start_team_size = shape.run_threads = size;
    shape.partition = shape.run = size * block;
    shape.round_scratch = tile;
    shape.start_scratch = tile + starts;
    break;
  }
  return shape;
}

// The rounds that make one run of `length` items.
inline int rounds_to_merge(int64_t length, int run) {
  int rounds = 0;
  while (int64_t{run} << rounds < length) ++rounds;
  return rounds;
}

inline ComparedMergeShape merge_shape_of_rows(int64_t rows, const ComparedSizes& sizes,
                                              const Budget& budget) {
  ComparedMergeShape shape = shape_of_rounds(sizes, budget);
  // A small job waits for each kernel's slowest team. Wide items then do better with tiles of half
  // the size, and with two-way rounds.
  const bool is_small = budget.team_size == 0 && shape.team_size == usual_team_size &&
                        sizes.item > 8 && sizes.length > shape.run &&
                        rows * sizes.length <= budget.device.threads * 5 / 2;
  if (is_small) shape = shape_of_rounds(sizes, Budget{budget.device, usual_team_size / 2});
  shape.rounds = rounds_to_merge(sizes.length, shape.run);
  if (shape.start == ComparedMergeShape::Start::insertion) return shape;
  const int block = merge_items(sizes.item, sizes.has_positions);
  if (shape.rounds == 0) {
    shape.run_threads = larger(divide_up(static_cast<int>(sizes.length), block), 1);
    const auto height = clamped<int64_t>(rows, 1, shape.team_size / shape.run_threads);
    shape.start_team_size =
        round_up(static_cast<int>(height) * shape.run_threads, budget.device.lanes);
    shape.start_scratch =
        merge_tile_scratch(shape.start_team_size, sizes.item, sizes.has_positions);
    return shape;
  }
  shape.teams_search = rows * shape.runs() * shape.team_size <= budget.device.threads;
  shape.four_way_capacity = shape.partition - block;
  if (!is_small && sizes.kept == sizes.length && sizes.length <= longest_four_way_row &&
      shape.four_way_capacity >= FourWayGroups::least_capacity) {
    // Slightly shorter runs fill the partitions better. Take them unless they cost a round.
    const int fitting = FourWayGroups::fitting_run(shape.four_way_capacity);
    if (shape.rounds > 1 && int64_t{fitting} << shape.rounds >= sizes.length) shape.run = fitting;
    shape.four_way_rounds = shape.rounds / 2;
    shape.rounds -= shape.four_way_rounds;
  }
  return shape;
}

// Segments start with the network if the caller `prefers_network`, or on a GPU with room for no
// tile. A host thread merges faster than it runs a network.
inline ComparedMergeShape merge_shape_of_segments(const ComparedSizes& sizes, bool prefers_network,
                                                  const Budget& budget) {
  const DeviceLimits& device = budget.device;
  ComparedMergeShape shape = shape_of_rounds(sizes, budget);
  // Each run takes an entry in a table, which must stay under 5% of the keys' memory.
  if (shape.team_size == 0) shape.run = larger(shape.run, 128 / static_cast<int>(sizes.item));
  if (prefers_network || (shape.team_size == 0 && !device.is_host())) {
    // A run must fit a round's tile, and a thread of the network holds fewer items than one there.
    const int most = shape.team_size > 0 ? shape.team_size : budget.merge_team_size();
    for (int size = most; size >= device.team_granule(); size /= 2) {
      if (network_scratch(size, sizes.item) > device.scratch_bytes) continue;
      shape.start = ComparedMergeShape::Start::network;
      shape.run = size * network_items(sizes.item);
      shape.start_team_size = size;
      shape.start_scratch = network_scratch(size, sizes.item);
      break;
    }
  }
  shape.partition = larger(shape.partition / shape.run, 1) * shape.run;
  shape.rounds = rounds_to_merge(sizes.length, shape.run);
  return shape;
}

// A round that segments of the mean length do not need is likely to be spare, so its teams fill the
// device only twice. Their number is odd, since every other partition is mostly empty.
inline int64_t teams_of_segment_round(const ComparedMergeShape& shape, int64_t segments, int round,
                                      int64_t partitions, const DeviceLimits& device) {
  const int64_t mean = shape.sizes.length / larger<int64_t>(segments, 1);
  if (round < rounds_to_merge(mean + shape.run, shape.run)) return partitions;
  return smaller(partitions, 2 * divide_up<int64_t>(device.threads, usual_team_size) - 1);
}

// Words in global memory by which a round tells later launches that an inconsistent comparator made
// it fail. kernels/compare/round.hpp describes the recovery.
struct Failures {
  static constexpr int words = 64;

  uint32_t* first = nullptr;  // null if no round can fail

  // 0, or 1 + the number of the buffer that holds the failed round's input.
  ORDO_FUNCTION uint32_t& mark() const { return *first; }
  // A checksum that is not 0 if two teams of the round disagreed on the split between them.
  ORDO_FUNCTION uint32_t& checksum(int round) const { return first[1 + round]; }
};

// What a round of a segmented sort tells the launches after it. Only that round writes it, so all
// threads of a later one read the same.
struct alignas(16) RoundReport {
  uint32_t checksum = 0;       // not 0 if two partitions disagreed on the split between them
  uint32_t lost_items = 0;     // not 0 if a partition failed its own checks
  uint32_t is_unfinished = 0;  // not 0 if some segment needs another round

  ORDO_FUNCTION bool has_failed() const { return (checksum | lost_items) != 0; }
  ORDO_FUNCTION bool calls_for_more() const { return is_unfinished != 0 && !has_failed(); }
};

// The merge sort's workspace, which this constructor both measures and lays out.
//
// Rounds alternate between two buffers, and the last round reads buffers[0]. A sort without
// positions uses the keys themselves as buffers[1]. Otherwise buffers[1].positions ends as the
// sorted order.
struct ComparedMemory {
  Source buffers[2];
  Arena after_order;  // the part that may be reused once the order is known
  Failures failures;
  FourWayCut* cuts = nullptr;
  int64_t* splits = nullptr;
  uint32_t* segment_at = nullptr;  // see kernels/compare/pieces.hpp
  RoundReport* reports = nullptr;

  ComparedMemory(Arena& arena, int64_t rows, const ComparedMergeShape& shape) {
    const ComparedSizes& sizes = shape.sizes;
    const size_t position = sizes.has_positions ? position_bytes(sizes.length) : 0;
    buffers[1].positions = arena.rows(rows, sizes.length, position);
    after_order = arena;
    // Insertion works in an array of items, which the result of a sort with positions may lack.
    const bool inserts = sizes.has_positions && shape.start == ComparedMergeShape::Start::insertion;
    if (shape.rounds > 0 || inserts) {
      buffers[0] = {arena.rows(rows, sizes.length, sizes.item),
                    arena.rows(rows, sizes.length, position)};
    }
    if (sizes.has_positions && shape.rounds > 1)
      buffers[1].keys = arena.rows(rows, sizes.length, sizes.item);
    if (sizes.is_segmented) {
      segment_at = arena.counters(shape.runs() + 1);
      reports = reinterpret_cast<RoundReport*>(arena.take(shape.rounds * sizeof(RoundReport)));
      return;
    }
    if (shape.can_fail()) failures.first = arena.counters(Failures::words);
    int64_t most_cuts = 0;
    int64_t most_splits = 0;
    for (int round = 0; round < shape.rounds; ++round) {
      if (round < shape.four_way_rounds) {
        most_cuts = larger(most_cuts, shape.groups(rows, round).cut_count());
      } else if (shape.stores_splits(round)) {
        most_splits = larger(most_splits, shape.pairs(rows, round).split_count());
      }
    }
    cuts = reinterpret_cast<FourWayCut*>(arena.take(most_cuts * sizeof(FourWayCut)));
    splits = reinterpret_cast<int64_t*>(arena.take(most_splits * sizeof(int64_t)));
  }
};

}  // namespace ordo::ORDO_DETAIL
