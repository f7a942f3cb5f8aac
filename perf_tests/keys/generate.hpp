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
  const std::int32_t* offsets = nullptr;  ///< set in the input of a ragged problem

  /// The values, where they are not doubles.
  [[nodiscard]] std::int32_t* integers() const { return static_cast<std::int32_t*>(values); }
};

/// Fills the input buffers. An argsort has values too, the columns, for rivals that sort pairs.
/// The keys of a scatter are its indices, taken modulo their number, and the values its updates.
Arrays generate_input(Device& device, const Problem& problem);

}  // namespace ordo_bench
