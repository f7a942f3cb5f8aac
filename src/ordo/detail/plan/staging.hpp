// The shape and workspace of staging, which sorts strided rows in a transposed copy
// (tile/staging.hpp).
#pragma once

#include <ordo/detail/layout/arena.hpp>
#include <ordo/detail/plan/teams.hpp>

namespace ordo::ORDO_DETAIL {

// The scratch of the transpose kernel: one padded tile, in slots of at least 4 bytes, with a spare
// slot for each row. A tile is at least 32 columns wide, so it has at most team_size / 2 rows.
inline size_t transpose_scratch(int team_size, size_t word_bytes) {
  return static_cast<size_t>(padded(team_size * lane_items) + team_size / 2) *
         larger<size_t>(word_bytes, 4);
}

// The bytes of an index in a copy, given those of the caller's and the length of a row.
inline size_t staged_index_bytes(size_t index_bytes, int64_t length) {
  return smaller(index_bytes, length <= 1 << 16 ? 2 : position_bytes(length));
}

// Which arrays are staged. `key`, `index` and `value` are the bytes of an item in each copy, or 0
// for an array that stays where it is. Values are moved in words of `value_word` bytes.
struct Staging {
  size_t key = 0;
  size_t index = 0;
  size_t value = 0;
  size_t value_word = 0;
  bool writes_keys = false;
  int team_size = 0;
  bool copies_in = true;  // if not, the sort reads the caller's arrays, and only writes the copies

  int launches() const {
    const int in = copies_in ? 1 : 0;
    return (key == 0 ? 0 : in + (writes_keys ? 1 : 0)) + (index == 0 ? 0 : 1) +
           (value == 0 ? 0 : in + 1);
  }
  size_t widest_word() const { return larger(larger(key, index), value == 0 ? 0 : value_word); }
  size_t scratch_bytes() const {
    return launches() == 0 ? 0 : transpose_scratch(team_size, widest_word());
  }
};

struct StagingMemory {
  Strided keys;
  Strided indices;
  Strided values;

  StagingMemory(Arena& arena, int64_t rows, int64_t length, const Staging& staging)
      : keys(arena.rows(rows, pitch_of(length), staging.key)),
        indices(arena.rows(rows, pitch_of(length), staging.index)),
        values(arena.rows(rows, pitch_of(length), staging.value)) {}

  // Long rows start on a cache line, so that a tile of the transposition writes whole sectors.
  static int64_t pitch_of(int64_t length) {
    return length <= 1024 ? length : round_up<int64_t>(length, 32);
  }
};

}  // namespace ordo::ORDO_DETAIL
