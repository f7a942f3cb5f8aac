#pragma once

#include <cstddef>
#include <cstdint>

namespace ordo_bench {

enum class KeyType { f32, f64, u32, u64 };

constexpr std::size_t size_of(KeyType type) {
  return type == KeyType::f32 || type == KeyType::u32 ? 4 : 8;
}

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
auto visit_key(KeyType type, const Visitor& visitor) {
  if (type == KeyType::f32) {
    return visitor(float{});
  }
  if (type == KeyType::f64) {
    return visitor(double{});
  }
  if (type == KeyType::u32) {
    return visitor(std::uint32_t{});
  }
  return visitor(std::uint64_t{});
}

}  // namespace ordo_bench
