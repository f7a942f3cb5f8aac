// A reader of the coordinate form of the Matrix Market format.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace ordo_bench {

/// Where a matrix has entries. Rows and columns count from 0.
struct SparsePattern {
  struct Entry {
    std::int32_t row;
    std::int32_t column;
  };

  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// In the file's order, with repeats. One that symmetry implies follows its mirror image.
  std::vector<Entry> entries;
};

/// Values must be numbers, but are not kept. Throws std::runtime_error with the line and the cause.
/// Memory grows with the lines read, whatever the header claims.
SparsePattern read_matrix_market(std::istream& stream);

/// The same for a file, whose path starts any error.
SparsePattern read_matrix_market(const std::string& path);

}  // namespace ordo_bench
