#include "run/check.hpp"

#include <array>
#include <cmath>
#include <type_traits>

#include "keys/bits.hpp"
#include "keys/grid.hpp"

namespace ordo_bench {
namespace {

enum Fault {
  none,
  changed_key,
  foreign_value,
  parted_pair,
  out_of_order,
  unstable,
  stray_update,
  lost_update,
  fault_count
};

constexpr std::array<const char*, fault_count> fault_texts{
    "",
    "a key differs from the input",
    "an index or value is from no column of its row",
    "a key is not the one that its index or value belongs to",
    "keys are out of order",
    "equal keys are not in their input order",
    "an item holds what no update of it wrote",
    "an update was lost, or an earlier one won",
};

template <class Key>
struct Checker {
  Grid grid;
  const Key* input;
  const Key* keys;
  const void* values;
  bool descending;
  Promise promise;

  [[nodiscard]] KOKKOS_FUNCTION bool before(Key first, Key second) const {
    if constexpr (std::is_floating_point_v<Key>) {
      // Bits, because fast-math flags may remove a test for NaN.
      const Bits<Key> infinity = to_bits(static_cast<Key>(HUGE_VAL)) << 1;
      const bool first_is_nan = to_bits(first) << 1 > infinity;
      const bool second_is_nan = to_bits(second) << 1 > infinity;
      if (first_is_nan || second_is_nan) {
        return !first_is_nan;
      }
      if (promise.orders_zeros && first == second) {
        return descending ? to_bits(first) < to_bits(second) : to_bits(first) > to_bits(second);
      }
    }
    return descending ? second < first : first < second;
  }

  /// The input column of the value at a cell, or -1.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t origin(std::int64_t row, std::int64_t column) const {
    return grid.origin(values, {row, column});
  }

  [[nodiscard]] KOKKOS_FUNCTION Fault pair_fault(Cell cell) const {
    const std::int64_t from = origin(cell.row, cell.column);
    if (from < 0) {
      return foreign_value;
    }
    const Key key = input[grid.offset(cell.row, from)];
    if (keys != nullptr && !promise.keeps_keys &&
        to_bits(keys[grid.offset(cell.row, cell.column)]) != to_bits(key)) {
      return parted_pair;
    }
    const std::int64_t previous_from = cell.column > 0 ? origin(cell.row, cell.column - 1) : -1;
    if (previous_from < 0) {
      return none;
    }
    const Key previous = input[grid.offset(cell.row, previous_from)];
    if (before(key, previous)) {
      return out_of_order;
    }
    return promise.stable && !before(previous, key) && previous_from >= from ? unstable : none;
  }

  [[nodiscard]] KOKKOS_FUNCTION Fault fault(std::int64_t at) const {
    const Cell cell = grid.cell(at);
    if (promise.keeps_keys && to_bits(keys[at]) != to_bits(input[at])) {
      return changed_key;
    }
    if (values != nullptr) {
      return pair_fault(cell);
    }
    const bool has_previous = cell.column > 0 && !promise.keeps_keys;
    return has_previous && before(keys[at], keys[grid.offset(cell.row, cell.column - 1)])
               ? out_of_order
               : none;
  }

  /// Sums to zero if each row of the output is a permutation of that row of the input.
  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t imbalance(std::int64_t at) const {
    const Cell cell = grid.cell(at);
    const auto row = static_cast<std::uint64_t>(cell.row);
    if (values == nullptr) {
      return hash(row, to_bits(keys[at])) - hash(row, to_bits(input[at]));
    }
    return hash(row, static_cast<std::uint64_t>(origin(cell.row, cell.column))) -
           hash(row, static_cast<std::uint64_t>(cell.column));
  }
};

/// Each item is untouched or holds an update of it, and no update is later than its item's. Only
/// the right output meets both.
struct ScatterChecker {
  Grid grid;
  const std::uint32_t* input;
  const std::uint32_t* indices;
  const std::int32_t* out;

  [[nodiscard]] KOKKOS_FUNCTION Fault fault(std::int64_t at) const {
    if (indices[at] != input[at]) {
      return changed_key;
    }
    const std::int64_t update = grid.origin(out, {0, at});
    if (update < 0 ? out[at] != poison : input[update] != at) {
      return stray_update;
    }
    return grid.origin(out, {0, input[at]}) < at ? lost_update : none;
  }

  static constexpr std::int32_t poison = -1;
};

template <class AnyChecker>
std::string first_fault(const Device& device, const Problem& problem, const AnyChecker& checker) {
  // A fault is coded with its offset, so that one minimum finds the first and names it.
  std::int64_t first = 0;
  Kokkos::parallel_reduce(
      "ordo_bench::find_fault", each_of(device, problem.count()),
      KOKKOS_LAMBDA(std::int64_t at, std::int64_t & least) {
        const Fault fault = checker.fault(at);
        if (fault != none && at * fault_count + fault < least) {
          least = at * fault_count + fault;
        }
      },
      Kokkos::Min<std::int64_t>(first));
  device.space().fence();
  if (first / fault_count >= problem.count()) {
    return "";
  }
  const Grid on_the_host(problem, problem.segments ? problem.segments->offsets.data() : nullptr);
  const Cell cell = on_the_host.cell(first / fault_count);
  return std::string(fault_texts.at(static_cast<std::size_t>(first % fault_count))) + " at row " +
         std::to_string(cell.row) + ", column " + std::to_string(cell.column);
}

template <class Key>
std::string check_sort(const Device& device, const Problem& problem, Arrays input, Arrays output,
                       Promise promise) {
  const Checker<Key> checker{Grid(problem, input.offsets),
                             static_cast<const Key*>(input.keys),
                             static_cast<const Key*>(output.keys),
                             output.values,
                             problem.descending(),
                             promise};
  if (std::string fault = first_fault(device, problem, checker); !fault.empty()) {
    return fault;
  }
  std::uint64_t imbalance = 0;
  Kokkos::parallel_reduce(
      "ordo_bench::checksum", each_of(device, problem.count()),
      KOKKOS_LAMBDA(std::int64_t at, std::uint64_t & sum) { sum += checker.imbalance(at); },
      imbalance);
  return imbalance == 0 ? "" : "a row has lost or doubled a key";
}

}  // namespace

std::string check_output(const Device& device, const Problem& problem, Arrays input, Arrays output,
                         Promise promise) {
  if (problem.operation == Operation::scatter && output.values != nullptr) {
    return first_fault(
        device, problem,
        ScatterChecker{Grid(problem, nullptr), static_cast<const std::uint32_t*>(input.keys),
                       static_cast<const std::uint32_t*>(output.keys), output.integers()});
  }
  return visit_key(problem.key, [&](auto zero) {
    return check_sort<decltype(zero)>(device, problem, input, output, promise);
  });
}

}  // namespace ordo_bench
