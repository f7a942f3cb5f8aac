// What the tests of sorts with no comparator share. They are in several files, since each kind of
// key has kernels of its own, which take long to compile.
#pragma once

#include <cmath>
#include <limits>

#include "support/typed.hpp"

namespace ordo::test {

// compound_test.cpp gives it its backends.
class NaturalOrders : public OnBackend {};

// -1, 0 or 1, with NaNs last in either direction.
inline int compare(double a, double b, Direction direction) {
  if (std::isnan(a) || std::isnan(b)) return int{std::isnan(a)} - int{std::isnan(b)};
  return (int{a > b} - int{a < b}) * (direction == ascending ? 1 : -1);
}

inline float awkward_float(unsigned random, int /*i*/ = 0) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const float special[] = {0.0F, -0.0F, nan, -nan, -std::numeric_limits<float>::infinity()};
  return random % 16 < 5 ? special[random % 16] : static_cast<float>(random % 201) - 100;
}

inline std::vector<float> awkward_floats(int64_t count) {
  return random_items(count, awkward_float);
}

// Promise 8 of docs/contract.md, for `count` keys with a payload of so many bytes.
inline size_t promised_bytes(int64_t count, size_t key, size_t payload) {
  const size_t bytes = count * (2 * key + payload + 2 * sizeof(std::uint32_t));
  return bytes + bytes / 20 + (1 << 20);
}

inline const std::vector<Way> every_way{{},
                                        {{}, Memory::third},
                                        {{}, Memory::least},
                                        {{Algorithm::radix}, Memory::third},
                                        {{Algorithm::merge, 0}}};
inline const std::vector<Rows> every_shape{
    {0, 5}, {40, 7, true}, {6, 301}, {5, 1000, true}, {2, 9001}};

}  // namespace ordo::test
