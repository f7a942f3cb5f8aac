// Plans the host sort (host/sort.hpp): how many threads it uses, how long a sequence one thread
// sorts whole, and the block size of the sample sort for longer ones. A plan depends only on sizes
// and on the device's limits, never on the keys.
#pragma once

#include <cmath>
#include <optional>
#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/plan/host_shape.hpp>
#include <ordo/detail/plan/plan.hpp>
#include <ordo/detail/plan/problem.hpp>

namespace ordo::ORDO_DETAIL {

// A segmented problem is described as one row of all its keys. The plan does not see the offsets,
// so it must allow for a segment of any length up to that.
enum class Lengths { equal, segmented };

// Smaller blocks would give more tasks to share, but each has a fixed cost and enlarges the tables.
inline constexpr int64_t least_host_block = 4096;

// Whether threads should share a dense row by quicksort, and not by the sample sort. That copies
// nothing, but with each doubling of the threads it makes another pass and waits twice more.
inline bool prefers_quicksort(int threads, int64_t length) {
  return threads <= (length >= 1 << 19 ? 4 : 2);
}

// Takes from `arena` what the sort will take, in order to measure the workspace.
inline void reserve_on_host(Arena& arena, const HostShape& shape, int64_t rows, int64_t length,
                            Lengths lengths) {
  if (lengths == Lengths::segmented) {
    HostMemory::of_segments(arena, length, shape);
  } else {
    HostMemory::of_rows(arena, rows, length, for_batch_of(shape, rows));
  }
}

// The keys in a block of the sample sort. Blocks and buckets should fit a level-2 cache, and there
// should be eight for each thread. But n blocks make n * n ranges, each with an entry in the table
// of cuts, so a block must be large enough for a range to average `least_range` items.
inline int64_t host_block(const Problem& problem, const HostShape& shape, const Tuning& tuning) {
  const ItemSizes& sizes = problem.sizes;
  const int64_t cached = shape.sorts_in_place
                             ? tuning.host_block_bytes / static_cast<int>(sizes.key)
                             : tuning.host_block_items;
  const int64_t shared =
      shape.threads == 1 ? cached : problem.rows * problem.length / (8 * int64_t{shape.threads});
  const double least_range = sizes.has_positions || sizes.key >= 4 ? 32 : 128;
  const auto least =
      static_cast<int64_t>(std::sqrt(least_range * static_cast<double>(problem.length)));
  return round_up<int64_t>(larger(larger(smaller(cached, shared), least + 32), least_host_block),
                           64);
}

// A lone thread does better to sort a row whole than by the sample sort, as long as most of its
// passes are likely to run in a level-3 cache. A payload is gathered at random, so it must fit.
inline int64_t longest_for_one_thread(const HostShape& shape, int64_t block) {
  const ItemSizes& sizes = shape.sizes;
  if (!sizes.has_positions || sizes.key != 4 || sizes.value > 8) return 0;
  return smaller<int64_t>(16 * block, 1 << most_buffer_bits);
}

// Returns nothing if the device is not the host, if positions need more than 32 bits, or if even
// one thread's buffers would exceed the bound on the workspace.
inline std::optional<HostShape> host_shape(const Problem& problem, const DeviceLimits& device,
                                           Lengths lengths) {
  const bool may_be_words = !problem.sizes.has_positions && problem.sizes.key >= 4;
  const bool may_have_word_rows = may_be_words && lengths == Lengths::equal;
  if (!device.is_host() || (problem.length >= all_ones<uint32_t> && !may_have_word_rows))
    return std::nullopt;
  const int64_t keys = problem.rows * problem.length;
  HostShape shape{problem.sizes};
  shape.sorts_in_place = may_be_words && problem.keys_are_dense;
  shape.writes_indices = problem.index_bytes > 0;
  shape.threads =
      static_cast<int>(clamped<int64_t>(keys / least_keys_of_thread, 1, device.threads));
  // A bucket that is sorted in place has no buffer to overflow, so a smaller sample will do.
  if (shape.sorts_in_place) shape.oversampling /= 2;

  // With a payload, the sample sort takes about twice the work of sorting a row whole in a cache.
  if (shape.threads == 2 && problem.rows == 1 && lengths == Lengths::equal &&
      !shape.sorts_in_place &&
      2 * problem.length <= longest_for_one_thread(shape, device.tuning.host_block_items))
    shape.threads = 1;

  const int64_t block = host_block(problem, shape, device.tuning);
  // A bucket averages one block. This margin trades memory for the chance that one overflows.
  shape.capacity = block * 5 / 2;
  shape.rows_at_once = problem.rows;
  const bool is_long = problem.length > shape.capacity;
  shape.has_word_rows = may_have_word_rows && (problem.rows == 1 || is_long);
  if (shape.has_word_rows &&
      (!is_long || !shape.sorts_in_place || prefers_quicksort(shape.threads, problem.length))) {
    shape.capacity = problem.length;
    shape.buffers = static_cast<int>(smaller<int64_t>(shape.threads, problem.rows));
    return shape;
  }
  const bool is_sorted_whole = shape.threads == 1 && lengths == Lengths::equal &&
                               problem.length <= longest_for_one_thread(shape, block);
  if (!is_long || is_sorted_whole) {
    shape.capacity = larger<int64_t>(problem.length, patch_keys);
  } else {
    shape.block = block;
    // A few rows at a time may still be in the cache when their buckets are gathered.
    shape.rows_at_once = divide_up(16 * block * shape.threads, problem.length);
  }

  // The threads' buffers count towards the bound on the workspace, which is tight for keys alone.
  // Give up threads until they fit.
  const auto fits = [&] {
    Arena arena;
    reserve_on_host(arena, shape, smaller(shape.rows_at_once, problem.rows), problem.length,
                    lengths);
    return arena.bytes_needed() <= most_workspace(problem);
  };
  for (shape.buffers = shape.threads; shape.buffers > 0; shape.buffers -= shape.buffers / 8 + 1) {
    if (fits()) return shape;
  }
  return std::nullopt;
}

// The plan that users see, less the size of the workspace. Sequences of up to 128 keys are reported
// as bitonic, and longer ones, which quicksort or the sample sort may partition, as radix.
inline Plan host_plan(const HostShape& shape, int64_t longest, Lengths lengths) {
  constexpr int64_t longest_network = 128;
  const bool has_whole_sequences = !shape.uses_sample_sort() || lengths == Lengths::segmented;
  return {longest <= longest_network ? Algorithm::bitonic : Algorithm::radix,
          0,
          0,
          0,
          static_cast<size_t>(shape.sample_sort_launches() + (has_whole_sequences ? 1 : 0)),
          1,
          1};
}

}  // namespace ordo::ORDO_DETAIL
