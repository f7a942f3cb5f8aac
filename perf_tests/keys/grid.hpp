// What kernels need to know of a problem: where its keys are, and which value goes with each.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "cases/problem.hpp"
#include "keys/bits.hpp"

namespace ordo_bench {

struct Cell {
  std::int64_t row;
  std::int64_t column;
};

struct Grid {
  std::int64_t rows;
  std::int64_t length;
  bool contiguous;
  bool scrambled_values;

  explicit Grid(const Problem& problem)
      : rows(problem.shape.rows),
        length(problem.shape.length),
        contiguous(problem.contiguous_rows()),
        scrambled_values(problem.operation == Operation::by_key) {}

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t offset(std::int64_t row, std::int64_t column) const {
    return contiguous ? row * length + column : column * rows + row;
  }

  [[nodiscard]] KOKKOS_FUNCTION Cell cell(std::int64_t at) const {
    return contiguous ? Cell{at / length, at % length} : Cell{at % rows, at / rows};
  }

  /// A key's value is its column, xor this. So a value tells where it came from, and yet a by-key
  /// sort that wrote indices, or mixed up rows, would be caught.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t value_mask(std::int64_t row) const {
    return scrambled_values ? static_cast<std::int32_t>(hash(static_cast<std::uint64_t>(row)) >> 33)
                            : 0;
  }
};

}  // namespace ordo_bench
