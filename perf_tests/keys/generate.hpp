// Makes a problem's input on the device.
#pragma once

#include <cstdint>

#include "cases/problem.hpp"
#include "device/device.hpp"

namespace ordo_bench {

/// Keys and values or indices in device memory, in the problem's layout. Either may be null.
struct Arrays {
  void* keys = nullptr;
  void* values = nullptr;
  const std::int32_t* offsets = nullptr;  ///< of a ragged input's rows, or of the output's cells
  const std::int32_t* order = nullptr;    ///< set in the output of Operation::bin

  /// The values, where they are not doubles.
  [[nodiscard]] std::int32_t* integers() const { return static_cast<std::int32_t*>(values); }

  /// The keys that a top-k chose, which follow their indices.
  [[nodiscard]] void* top_keys(const Problem& problem) const {
    return integers() + problem.shape.rows * problem.k;
  }
};

/// Fills the input buffers. An argsort has values too, the columns, for rivals that sort pairs.
/// The keys of a scatter are its indices, taken modulo their number, and the values its updates.
/// Cell ids are taken modulo the number of cells. A top-k has no input values.
Arrays generate_input(Device& device, const Problem& problem);

}  // namespace ordo_bench
