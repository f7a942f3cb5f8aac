// A user's array, as rows of one of the benchmark's key types.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "keys/key_type.hpp"
#include "keys/npy.hpp"

namespace ordo_bench {

struct KeyFile {
  std::string name;
  KeyType key = KeyType::f32;
  std::int64_t rows = 0;
  std::int64_t length = 0;
  std::vector<std::uint64_t> bits;  ///< of each key, zero-extended, row after row
  bool has_nan = false;
};

/// The last axis makes the rows. Bool and narrow integers widen to u32, and signed integers have
/// their sign bit flipped, so that the order stays the same.
KeyFile make_key_file(const std::string& name, NpyArray array);

KeyFile read_key_file(const std::string& path);

}  // namespace ordo_bench
