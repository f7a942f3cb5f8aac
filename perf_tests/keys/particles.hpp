// The values of Operation::bin, and where each lies in one buffer.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>

#include "cases/problem.hpp"
#include "keys/bits.hpp"

namespace ordo_bench {

/// Three arrays of doubles, three of floats and two of integers; then room for the order of the
/// particles and the offsets of the cells.
class Particles {
 public:
  Particles(void* values, std::int64_t count)
      : words_(static_cast<std::int32_t*>(values)), stride_(stride_for(count)) {}

  /// The 32-bit words that the eight arrays span.
  static std::size_t array_words(std::int64_t count) {
    return static_cast<std::size_t>(11 * stride_for(count));
  }

  static std::size_t bytes(std::int64_t count) {
    return static_cast<std::size_t>(12 * stride_for(count) + cell_count + 1) * sizeof(std::int32_t);
  }

  [[nodiscard]] KOKKOS_FUNCTION double* doubles(int array) const {
    return static_cast<double*>(column(2 * array));
  }
  [[nodiscard]] KOKKOS_FUNCTION float* floats(int array) const {
    return static_cast<float*>(column(6 + array));
  }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t* integers(int array) const {
    return static_cast<std::int32_t*>(column(9 + array));
  }
  [[nodiscard]] std::int32_t* order() const { return static_cast<std::int32_t*>(column(11)); }
  [[nodiscard]] std::int32_t* offsets() const { return static_cast<std::int32_t*>(column(12)); }

  /// Calls `visitor` with the eight arrays as Views.
  template <class MemorySpace, class Visitor>
  auto visit(std::int64_t count, const Visitor& visitor) const {
    const auto length = static_cast<std::size_t>(count);
    using Doubles = Kokkos::View<double*, MemorySpace>;
    using Floats = Kokkos::View<float*, MemorySpace>;
    using Integers = Kokkos::View<std::int32_t*, MemorySpace>;
    return visitor(Doubles(doubles(0), length), Doubles(doubles(1), length),
                   Doubles(doubles(2), length), Floats(floats(0), length),
                   Floats(floats(1), length), Floats(floats(2), length),
                   Integers(integers(0), length), Integers(integers(1), length));
  }

  KOKKOS_FUNCTION void write(std::int64_t at, std::int64_t particle) const {
    for_items(at, particle, [](auto& item, auto value) { item = value; });
  }

  [[nodiscard]] KOKKOS_FUNCTION bool holds(std::int64_t at, std::int64_t particle) const {
    bool same = true;
    for_items(at, particle,
              [&](auto item, auto value) { same = same && to_bits(item) == to_bits(value); });
    return same;
  }

 private:
  /// Each array is aligned as an allocation of its own would be.
  static std::int64_t stride_for(std::int64_t count) { return (count + 63) / 64 * 64; }

  [[nodiscard]] KOKKOS_FUNCTION void* column(int first) const { return words_ + first * stride_; }

  /// Pairs each item at a position with a particle's value, which differs from array to array.
  template <class Visitor>
  KOKKOS_FUNCTION void for_items(std::int64_t at, std::int64_t particle,
                                 const Visitor& visitor) const {
    auto bits = static_cast<std::uint64_t>(particle);
    for (int array = 0; array < 3; ++array) {
      bits = hash(bits);
      visitor(doubles(array)[at], static_cast<double>(bits >> 11));
      visitor(floats(array)[at], static_cast<float>(bits >> 40));
      if (array < 2) {
        visitor(integers(array)[at], static_cast<std::int32_t>(bits >> 33));
      }
    }
  }

  std::int32_t* words_;
  std::int64_t stride_;
};

}  // namespace ordo_bench
