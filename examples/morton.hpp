// Points and their Morton codes, for two of the examples.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

constexpr int bits_per_axis = 10;

// In the unit cube.
struct Point {
  float x, y, z;

  bool operator==(const Point& other) const { return x == other.x && y == other.y && z == other.z; }
};

// The bits of the point's cell on the three axes, interleaved.
KOKKOS_INLINE_FUNCTION std::uint32_t morton_code(const Point& point) {
  constexpr float cells = 1 << bits_per_axis;
  const auto x = static_cast<std::uint32_t>(point.x * cells);
  const auto y = static_cast<std::uint32_t>(point.y * cells);
  const auto z = static_cast<std::uint32_t>(point.z * cells);
  std::uint32_t code = 0;
  for (int bit = bits_per_axis - 1; bit >= 0; --bit) {
    code = code << 3 | (x >> bit & 1) << 2 | (y >> bit & 1) << 1 | (z >> bit & 1);
  }
  return code;
}
