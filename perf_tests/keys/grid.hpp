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

/// The segments of a ragged problem are its rows.
struct Grid {
  std::int64_t rows;
  std::int64_t length;          ///< of the longest row
  const std::int32_t* offsets;  ///< null unless the rows are ragged
  bool contiguous;
  bool scrambled_values;
  bool double_values;

  /// `device_offsets` is a copy of a ragged problem's offsets.
  Grid(const Problem& problem, const std::int32_t* device_offsets)
      : rows(problem.bounds().rows),
        length(problem.bounds().length),
        offsets(device_offsets),
        contiguous(problem.contiguous_rows()),
        scrambled_values(problem.operation != Operation::argsort),
        double_values(problem.has_double_values()) {}

  /// The number of keys in the rows before this one.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t start(std::int64_t row) const {
    return offsets != nullptr ? offsets[row] : row * length;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t length_of(std::int64_t row) const {
    return start(row + 1) - start(row);
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t offset(std::int64_t row, std::int64_t column) const {
    return contiguous ? start(row) + column : column * rows + row;
  }

  /// `holds(row)` is true for row 0, and once false stays so.
  template <class Predicate>
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t last_row_where(const Predicate& holds) const {
    std::int64_t low = 0;
    std::int64_t high = rows;
    while (high - low > 1) {
      const std::int64_t middle = (low + high) / 2;
      (holds(middle) ? low : high) = middle;
    }
    return low;
  }

  [[nodiscard]] KOKKOS_FUNCTION Cell cell(std::int64_t at) const {
    if (offsets != nullptr) {
      const std::int64_t row = last_row_where([&](std::int64_t i) { return offsets[i] <= at; });
      return {row, at - offsets[row]};
    }
    return contiguous ? Cell{at / length, at % length} : Cell{at % rows, at / rows};
  }

  /// A key's value is its column, xor this. So a value tells where it came from, and yet a by-key
  /// sort that wrote indices, or mixed up rows, would be caught.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t value_mask(std::int64_t row) const {
    return scrambled_values ? static_cast<std::int32_t>(hash(static_cast<std::uint64_t>(row)) >> 33)
                            : 0;
  }

  KOKKOS_FUNCTION void write_value(void* values, Cell to) const {
    const std::int32_t value = static_cast<std::int32_t>(to.column) ^ value_mask(to.row);
    if (double_values) {
      static_cast<double*>(values)[offset(to.row, to.column)] = value;
    } else {
      static_cast<std::int32_t*>(values)[offset(to.row, to.column)] = value;
    }
  }

  /// The column of this row that the value at a cell was written to, or -1 if there is none.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t origin(const void* values, Cell of) const {
    const std::int64_t at = offset(of.row, of.column);
    const std::int32_t value = double_values ? whole(static_cast<const double*>(values)[at])
                                             : static_cast<const std::int32_t*>(values)[at];
    const std::int64_t from = value ^ value_mask(of.row);
    return from >= 0 && from < length_of(of.row) ? from : -1;
  }

  /// -1 for anything but a whole number from 0 to 2^31 - 1.
  KOKKOS_FUNCTION static std::int32_t whole(double value) {
    const std::int32_t number =
        value >= 0 && value < 0x1p31 ? static_cast<std::int32_t>(value) : -1;
    return number == value ? number : -1;
  }
};

}  // namespace ordo_bench
