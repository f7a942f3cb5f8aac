#include "run/check.hpp"

#include <array>
#include <cmath>
#include <type_traits>

#include "keys/bits.hpp"
#include "keys/grid.hpp"
#include "keys/particles.hpp"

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
  parted_particle,
  wrong_offset,
  left_out,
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
    "an array does not hold the particle that the order names",
    "an offset is not the start of its cell",
    "a key that belongs among the first k was left out",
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

/// The chosen keys of a row rise strictly in the stable order, so at least k keys come no later
/// than the last of them. They are the first k if no more do.
template <class Key>
struct TopChecker {
  Checker<Key> rows;
  std::int64_t k;
  const std::int32_t* top_indices;
  const Key* top_keys;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t offset(std::int64_t row, std::int64_t rank) const {
    return rows.grid.contiguous ? row * k + rank : rank * rows.grid.rows + row;
  }

  /// Whether a cell of the input comes after the chosen key of this rank.
  [[nodiscard]] KOKKOS_FUNCTION bool follows(Cell cell, std::int64_t rank) const {
    const Key key = rows.input[rows.grid.offset(cell.row, cell.column)];
    const std::int64_t at = offset(cell.row, rank);
    return rows.before(top_keys[at], key) ||
           (!rows.before(key, top_keys[at]) && top_indices[at] < cell.column);
  }

  /// All but the order.
  [[nodiscard]] KOKKOS_FUNCTION Fault pair_fault(std::int64_t at) const {
    if (to_bits(rows.keys[at]) != to_bits(rows.input[at])) {
      return changed_key;
    }
    const Cell cell = rows.grid.cell(at);
    if (cell.column >= k) {
      return none;
    }
    const std::int64_t from = top_indices[offset(cell.row, cell.column)];
    if (from < 0 || from >= rows.grid.length) {
      return foreign_value;
    }
    const Key key = top_keys[offset(cell.row, cell.column)];
    return to_bits(key) != to_bits(rows.input[rows.grid.offset(cell.row, from)]) ? parted_pair
                                                                                 : none;
  }

  [[nodiscard]] KOKKOS_FUNCTION Fault fault(std::int64_t at) const {
    const Cell cell = rows.grid.cell(at);
    const Fault of_pair = pair_fault(at);
    if (of_pair != none || cell.column == 0 || cell.column >= k || !rows.promise.orders_top) {
      return of_pair;
    }
    const std::int64_t here = offset(cell.row, cell.column);
    if (follows({cell.row, top_indices[here]}, cell.column - 1)) {
      return none;
    }
    return rows.before(top_keys[here], top_keys[offset(cell.row, cell.column - 1)]) ? out_of_order
                                                                                    : unstable;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t imbalance(std::int64_t at) const {
    const Cell cell = rows.grid.cell(at);
    return std::uint64_t{!follows(cell, k - 1)} - std::uint64_t{cell.column < k};
  }
};

/// For a top-k in any order whose pairs have passed: k keys of each row are chosen, and no other
/// comes before the last of them.
template <class Key>
struct UnsortedTopChecker {
  TopChecker<Key> top;
  Kokkos::View<bool*> is_chosen;
  Kokkos::View<Key*> last_keys;

  /// Fills the two Views.
  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    Key last = top.top_keys[top.offset(row, 0)];
    for (std::int64_t rank = 0; rank < top.k; ++rank) {
      const std::int64_t at = top.offset(row, rank);
      is_chosen(top.rows.grid.offset(row, top.top_indices[at])) = true;
      last = top.rows.before(last, top.top_keys[at]) ? top.top_keys[at] : last;
    }
    last_keys(row) = last;
  }

  [[nodiscard]] KOKKOS_FUNCTION Fault fault(std::int64_t at) const {
    return !is_chosen(at) &&
                   top.rows.before(top.rows.input[at], last_keys(top.rows.grid.cell(at).row))
               ? left_out
               : none;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t imbalance(std::int64_t at) const {
    return std::uint64_t{is_chosen(at)} - std::uint64_t{top.rows.grid.cell(at).column < top.k};
  }
};

/// For an order that has passed as an argsort of the cell ids.
struct CellChecker {
  std::int64_t count;
  const std::uint32_t* cells;
  const std::int32_t* order;
  const std::int32_t* offsets;

  [[nodiscard]] KOKKOS_FUNCTION Fault fault(std::int64_t cell) const {
    const std::int64_t start = offsets[cell];
    const bool is_start = start >= 0 && start <= count &&
                          (start == 0 || cells[order[start - 1]] < cell) &&
                          (start == count || cells[order[start]] >= cell);
    return is_start ? none : wrong_offset;
  }
};

struct ParticleChecker {
  Particles particles;
  const std::int32_t* order;

  [[nodiscard]] KOKKOS_FUNCTION Fault fault(std::int64_t at) const {
    return particles.holds(at, order[at]) ? none : parted_particle;
  }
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
Checker<Key> make_checker(const Problem& problem, Arrays input, Arrays output, Promise promise) {
  return {Grid(problem, input.offsets),
          static_cast<const Key*>(input.keys),
          static_cast<const Key*>(output.keys),
          output.values,
          problem.descending(),
          promise};
}

/// The first fault, or else `unbalanced` if the checker's imbalances do not sum to zero.
template <class AnyChecker>
std::string any_fault(const Device& device, const Problem& problem, const AnyChecker& checker,
                      const char* unbalanced) {
  if (std::string fault = first_fault(device, problem, checker); !fault.empty()) {
    return fault;
  }
  std::uint64_t imbalance = 0;
  Kokkos::parallel_reduce(
      "ordo_bench::checksum", each_of(device, problem.count()),
      KOKKOS_LAMBDA(std::int64_t at, std::uint64_t & sum) { sum += checker.imbalance(at); },
      imbalance);
  return imbalance == 0 ? "" : unbalanced;
}

template <class Key>
std::string check_sort(const Device& device, const Problem& problem, Arrays input, Arrays output,
                       Promise promise) {
  return any_fault(device, problem, make_checker<Key>(problem, input, output, promise),
                   "a row has lost or doubled a key");
}

template <class Key>
std::string check_top(const Device& device, const Problem& problem, Arrays input, Arrays output,
                      Promise promise) {
  const TopChecker<Key> checker{make_checker<Key>(problem, input, output, promise), problem.k,
                                output.integers(),
                                static_cast<const Key*>(output.top_keys(problem))};
  if (promise.orders_top) {
    return any_fault(device, problem, checker, fault_texts[left_out]);
  }
  if (std::string fault = first_fault(device, problem, checker); !fault.empty()) {
    return fault;
  }
  const UnsortedTopChecker<Key> unsorted{
      checker,
      Kokkos::View<bool*>(Kokkos::view_alloc(device.space(), std::string("is chosen")),
                          problem.count()),
      Kokkos::View<Key*>(Kokkos::view_alloc(device.space(), std::string("last keys")),
                         problem.shape.rows)};
  Kokkos::parallel_for("ordo_bench::mark_chosen", each_of(device, problem.shape.rows), unsorted);
  return any_fault(device, problem, unsorted, "a key was chosen twice");
}

std::string check_bins(const Device& device, const Problem& problem, Arrays input, Arrays output,
                       Promise promise) {
  Problem argsort = problem;
  argsort.operation = Operation::argsort;
  auto order = make_checker<std::uint32_t>(argsort, input, output, promise);
  order.values = output.order;
  order.promise.keeps_keys = true;
  std::string fault = any_fault(device, problem, order, "the order has lost or doubled a particle");
  if (fault.empty()) {
    fault = first_fault(device, problem,
                        ParticleChecker{Particles(output.values, problem.count()), output.order});
  }
  if (fault.empty()) {
    Problem cells = problem;
    cells.shape.length = cell_count + (promise.closes_offsets ? 1 : 0);
    fault = first_fault(device, cells,
                        CellChecker{problem.count(), order.input, output.order, output.offsets});
  }
  return fault;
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
  if (problem.operation == Operation::top_k && output.values != nullptr) {
    return problem.key == KeyType::f32
               ? check_top<float>(device, problem, input, output, promise)
               : check_top<std::uint32_t>(device, problem, input, output, promise);
  }
  if (problem.operation == Operation::bin && output.values != nullptr) {
    return check_bins(device, problem, input, output, promise);
  }
  return visit_key(problem.key, [&](auto zero) {
    return check_sort<decltype(zero)>(device, problem, input, output, promise);
  });
}

}  // namespace ordo_bench
