// The stretches of rows that a launch treats one by one: whole rows, or the buckets of a split.
#pragma once

#include <ordo/backend/compiler.hpp>

namespace ordo::detail {

struct Segment {
  int64_t row;
  uint32_t begin;
  uint32_t length;
  int64_t first_index = 0;  // added to the positions that are written
};

struct Segments {
  // For each row, the column where each of its segments ends. Null for whole rows.
  const uint32_t* ends;
  uint32_t per_row;
  uint32_t row_length;

  static Segments whole_rows(int64_t length) { return {nullptr, 1, static_cast<uint32_t>(length)}; }

  ORDO_FUNCTION Segment operator[](int64_t index) const {
    if (ends == nullptr) return {index, 0, row_length};
    // Buckets hold hundreds of keys on average, so there are fewer than 2^32 of them.
    const uint32_t row = static_cast<uint32_t>(index) / per_row;
    const uint32_t begin = static_cast<uint32_t>(index) == row * per_row ? 0 : ends[index - 1];
    return {row, begin, ends[index] - begin};
  }
};

}  // namespace ordo::detail
