// How the host sort (host/sort.hpp) divides its work and lays out its workspace. The planner and
// the sort both use these types, so they agree on sizes. Nothing here depends on the width of the
// vectors, so a plan holds for any compiler flags.
#pragma once

#include <ordo/detail/backend/vector.hpp>
#include <ordo/detail/keys/payload.hpp>
#include <ordo/detail/layout/arena.hpp>
#include <ordo/detail/layout/job.hpp>

namespace ordo::ORDO_DETAIL {

// Short sequences are sorted up to this many keys at a time. More would fill the vector lanes
// better, but the keys and their copies should fit a level-1 cache.
inline constexpr int patch_keys = 1024;

// Buffers up to this size lie in the thread's own memory, and larger ones in the workspace.
inline constexpr size_t own_buffer_bytes = size_t{64} << 10;

// Waking a thread costs about as much as sorting a few thousand keys.
inline constexpr int64_t least_keys_of_thread = 8192;

// Indices within a thread's buffers have at most this many bits.
inline constexpr int most_buffer_bits = 21;

struct HostShape {
  ItemSizes sizes;
  // The keys have no payload, are contiguous, and are 4 or 8 bytes wide, so they can be turned into
  // words and sorted where they lie.
  bool sorts_in_place = false;
  // The keys have no payload, are 4 or 8 bytes wide, and are one array or long rows.
  bool has_word_rows = false;
  bool writes_indices = false;
  int threads = 1;
  int buffers = 0;        // how many threads have buffers in the workspace
  int64_t capacity = 0;   // keys in a thread's buffers; longer sequences take the sample sort
  int64_t block = 0;      // keys in a block, and on average in a bucket; 0 if no sample sort
  int oversampling = 32;  // samples per bucket: more even out the buckets, but cost more to sort
  int64_t rows_at_once = 0;

  bool uses_sample_sort() const { return block > 0; }
  int64_t parts_of(int64_t length) const { return divide_up(length, block); }
  int sample_sort_launches() const { return !uses_sample_sort() ? 0 : sorts_in_place ? 3 : 4; }

  // Whether words hold item numbers (host/order.hpp). A sample sort that is not in place needs them
  // for its stable partition, even without a payload.
  bool finds_orders() const {
    return sizes.has_positions || (uses_sample_sort() && !sorts_in_place);
  }
  size_t word_bytes() const { return finds_orders() ? 8 : sizes.code(); }

  // The size of one thread's buffers: its words, and spare room for one word of each item.
  size_t buffer_bytes(int64_t keys) const {
    const size_t spare = sizes.has_positions ? 8 : finds_orders() ? sizes.key : 0;
    return static_cast<size_t>(round_up<int64_t>(keys, 16)) * (word_bytes() + spare);
  }
  bool fits_own_buffer(int64_t keys) const { return buffer_bytes(keys) <= own_buffer_bytes; }
  bool needs_buffers() const {
    return !sorts_in_place && (uses_sample_sort() || !fits_own_buffer(capacity));
  }
};

// A sequence that takes the sample sort, and where its entries start in HostMemory's tables of
// buckets and of cuts.
struct LongSequence {
  int64_t row;
  int64_t column;
  int64_t length;
  int64_t first_part;
  int64_t first_cut;
};

// A bucket's splitter and size. It takes the keys after the previous bucket's splitter, up to its
// own.
struct HostBucket {
  uint64_t code;
  uint32_t position;
  uint32_t size;
};

// Upper bounds on the sizes of the sample sort's tables. A part is one block and one bucket.
struct LongSequenceBounds {
  int64_t sequences = 0;
  int64_t parts = 0;
  int64_t cuts = 0;

  static LongSequenceBounds of_rows(const HostShape& shape, int64_t rows, int64_t length) {
    if (!shape.uses_sample_sort()) return {};
    const int64_t parts = shape.parts_of(length);
    return {rows, rows * parts, rows * parts * (parts + 1)};
  }

  // A sequence of b whole blocks has at most b + 1 parts, and so b^2 + 3b + 2 cuts.
  static LongSequenceBounds of_segments(const HostShape& shape, int64_t keys) {
    if (!shape.uses_sample_sort()) return {};
    const int64_t sequences = keys / shape.capacity;
    const int64_t blocks = keys / shape.block;
    return {sequences, blocks + sequences, blocks * (blocks + 3) + 2 * sequences};
  }
};

// The layout of the workspace.
struct HostMemory {
  char* buffers = nullptr;
  size_t buffer_bytes = 0;
  // The long sequences' items, block by block, and within a block bucket by bucket.
  Sink blocks;
  LongSequence* sequences = nullptr;
  HostBucket* buckets = nullptr;
  uint32_t* cuts = nullptr;  // for each block, where each bucket starts in it, and its end

  HostMemory(Arena& arena, int64_t rows, int64_t length, const HostShape& shape,
             const LongSequenceBounds& most) {
    buffer_bytes = round_up(shape.buffer_bytes(shape.capacity), Arena::alignment);
    if (shape.needs_buffers()) buffers = arena.take(shape.buffers * buffer_bytes);
    if (!shape.uses_sample_sort()) return;
    blocks.keys = arena.rows(rows, length, shape.sizes.key);
    blocks.indices = arena.rows(rows, length, shape.writes_indices ? sizeof(uint32_t) : 0);
    blocks.values = arena.rows(rows, length, shape.sizes.value);
    sequences = reinterpret_cast<LongSequence*>(arena.take(most.sequences * sizeof(LongSequence)));
    buckets = reinterpret_cast<HostBucket*>(arena.take(most.parts * sizeof(HostBucket)));
    cuts = arena.counters(most.cuts);
  }

  static HostMemory of_rows(Arena& arena, int64_t rows, int64_t length, const HostShape& shape) {
    return {arena, rows, length, shape, LongSequenceBounds::of_rows(shape, rows, length)};
  }

  static HostMemory of_segments(Arena& arena, int64_t keys, const HostShape& shape) {
    return {arena, 1, keys, shape, LongSequenceBounds::of_segments(shape, keys)};
  }
};

// Unless rows take the sample sort, each goes to one thread, so few rows need only as many buffers.
inline HostShape for_batch_of(HostShape shape, int64_t rows) {
  if (!shape.uses_sample_sort())
    shape.buffers = static_cast<int>(smaller<int64_t>(shape.buffers, rows));
  return shape;
}

}  // namespace ordo::ORDO_DETAIL
