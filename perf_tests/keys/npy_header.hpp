// The dictionary at the head of a .npy file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ordo_bench {

enum class NpyKind { boolean, signed_integer, unsigned_integer, floating };

struct NpyHeader {
  NpyKind kind = NpyKind::floating;
  std::size_t item_bytes = 0;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::int64_t> shape;
};

/// Accepts bool, integers of 8 to 64 bits, float and double. Throws std::runtime_error otherwise.
NpyHeader parse_npy_header(const std::string& text);

}  // namespace ordo_bench
