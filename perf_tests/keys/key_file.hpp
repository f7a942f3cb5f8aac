// A user's array or matrix, as rows of one of the benchmark's key types.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "keys/key_type.hpp"
#include "keys/matrix_market.hpp"
#include "keys/npy.hpp"

namespace ordo_bench {

struct KeyFile {
  std::string name;
  KeyType key = KeyType::f32;
  std::int64_t rows = 0;
  std::int64_t length = 0;
  std::vector<std::uint64_t> bits;  ///< of each key, zero-extended, row after row
  bool has_nan = false;
  /// For a matrix, the lengths of the ragged rows that divide its one row of keys.
  std::vector<std::int32_t> matrix_lengths;
};

/// The last axis makes the rows. Bool and narrow integers widen to u32, and signed integers have
/// their sign bit flipped, so that the order stays the same.
KeyFile make_key_file(const std::string& name, NpyArray array);

/// The keys are the columns, as u32, shuffled within each row. Empty rows are left out if they
/// outnumber the entries, so that memory is bounded by the size of the file.
KeyFile make_key_file(const std::string& name, SparsePattern matrix);

/// A name with .mtx in it is Matrix Market's, unless it ends in .npy. Any other is NumPy's.
KeyFile read_key_file(const std::string& path);

/// The same f32 keys as another type. Integers are the top `integer_bits` of a code of the float,
/// which keeps its order and its skew.
KeyFile convert_floats(KeyFile file, KeyType key, int integer_bits);

}  // namespace ordo_bench
