// Makes a problem's input on the device.
#pragma once

#include <cstdint>

#include "cases/problem.hpp"
#include "device/device.hpp"

namespace ordo_bench {

/// Keys and 32-bit values or indices in device memory, in the problem's layout. Either may be null.
struct Arrays {
  void* keys = nullptr;
  std::int32_t* values = nullptr;
};

/// Fills the input buffers. An argsort has values too, the columns, for rivals that sort pairs.
Arrays generate_input(Device& device, const Problem& problem);

}  // namespace ordo_bench
