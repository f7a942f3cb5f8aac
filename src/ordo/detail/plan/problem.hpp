// The input of planning: a call reduced to its sizes and layouts, with no types and no data.
#pragma once

#include <ordo/detail/keys/payload.hpp>
#include <ordo/error.hpp>
#include <string>

namespace ordo::ORDO_DETAIL {

struct Problem {
  const char* call = "";  // for messages
  int64_t rows = 0;
  int64_t length = 0;
  ItemSizes sizes;
  size_t index_bytes = 0;  // 0 if no indices are written
  size_t value_word_bytes = 0;
  bool writes_keys = true;
  bool is_in_place = true;  // keys that are written replace those that are read
  // Whether an array runs across rows in memory, as a LayoutLeft matrix does.
  bool keys_are_strided = false;
  bool payload_is_strided = false;
  bool keys_are_dense = false;  // within a row
  int key_bits = 64;            // codes differ only in this many low bits
  // Whether the caller needs the second buffer of second_buffer.hpp. That rules out the shapes
  // which take as much memory, but have none to share.
  bool shares_second_buffer = false;

  // The same kind of items as a single row of `keys` keys, with indices of `index_width` bytes.
  Problem of_one_row(int64_t keys, size_t index_width) const {
    Problem row = *this;
    row.rows = 1;
    row.length = keys;
    row.index_bytes = index_width;
    row.keys_are_strided = row.payload_is_strided = false;
    return row;
  }
};

[[noreturn]] inline void refuse(const char* call, const std::string& reason) {
  throw Error(std::string("ordo::") + call + ": " + reason);
}

// The bound on the workspace that the documentation promises: one copy of keys with no payload, or
// else two of the keys and positions and one of the payload, plus 5% and 1 MiB.
inline size_t most_workspace(const Problem& problem) {
  const ItemSizes& sizes = problem.sizes;
  const size_t position = position_bytes(problem.length);
  const size_t item = sizes.has_positions
                          ? 2 * (sizes.key + position) + sizes.value + problem.index_bytes
                          : sizes.key;
  const size_t bytes = static_cast<size_t>(problem.rows * problem.length) * item;
  return bytes + bytes / 20 + (size_t{1} << 20);
}

}  // namespace ordo::ORDO_DETAIL
