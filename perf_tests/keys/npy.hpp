// A reader of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>
#include <vector>

#include "keys/npy_header.hpp"

namespace ordo_bench {

struct NpyArray {
  NpyKind kind = NpyKind::floating;
  std::size_t item_bytes = 0;
  std::vector<std::int64_t> shape;
  /// The bits of each item, zero-extended, in C order whatever the order of the file.
  std::vector<std::uint64_t> items;
};

/// Throws std::runtime_error with the cause. Nothing is allocated that the stream cannot fill.
NpyArray read_npy(std::istream& stream);

/// The same for a file, whose path starts any error.
NpyArray read_npy(const std::string& path);

}  // namespace ordo_bench
