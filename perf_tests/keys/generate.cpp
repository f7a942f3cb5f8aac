#include "keys/generate.hpp"

#include "keys/distributions.hpp"
#include "keys/grid.hpp"
#include "keys/particles.hpp"

namespace ordo_bench {
namespace {

constexpr std::int64_t chunk_keys = 512;

/// Leaves each row enough chunks for its keys, and at most one to spare.
KOKKOS_INLINE_FUNCTION std::int64_t first_chunk(const Grid& grid, std::int64_t row) {
  return grid.start(row) / chunk_keys + row;
}

KOKKOS_INLINE_FUNCTION double sum_chunk(const Grid& grid, std::int64_t chunk) {
  const std::int64_t row =
      grid.last_row_where([&](std::int64_t i) { return first_chunk(grid, i) <= chunk; });
  const std::int64_t first = (chunk - first_chunk(grid, row)) * chunk_keys;
  const std::int64_t length = grid.length_of(row);
  double sum = 0;
  for (std::int64_t column = first; column < first + chunk_keys && column < length; ++column) {
    sum += softmax_weight({row, column});
  }
  return sum;
}

/// Adds in two fixed steps, so that long rows are parallel and each run gives the same sums.
const double* sum_row_weights(Device& device, const Grid& grid, std::int64_t keys) {
  const std::int64_t chunks = keys / chunk_keys + grid.rows;
  const std::size_t bytes = static_cast<std::size_t>(grid.rows + chunks) * sizeof(double);
  auto* row_sums = static_cast<double*>(device.buffer(Buffer::temporary, bytes));
  double* chunk_sums = row_sums + grid.rows;
  Kokkos::parallel_for(
      "ordo_bench::sum_chunks", each_of(device, chunks),
      KOKKOS_LAMBDA(std::int64_t chunk) { chunk_sums[chunk] = sum_chunk(grid, chunk); });
  Kokkos::parallel_for(
      "ordo_bench::sum_rows", each_of(device, grid.rows), KOKKOS_LAMBDA(std::int64_t row) {
        const std::int64_t end = first_chunk(grid, row + 1);
        double sum = 0;
        for (std::int64_t chunk = first_chunk(grid, row); chunk < end; ++chunk) {
          sum += chunk_sums[chunk];
        }
        row_sums[row] = sum;
      });
  return row_sums;
}

template <class Item>
const Item* upload(Device& device, Buffer name, const std::vector<Item>& items) {
  const std::size_t bytes = items.size() * sizeof(Item);
  void* uploaded = device.buffer(name, bytes);
  device.upload(uploaded, items.data(), bytes);
  return static_cast<const Item*>(uploaded);
}

void wrap_indices(const Device& device, std::uint32_t* indices, std::int64_t count,
                  std::int64_t bound) {
  Kokkos::parallel_for(
      "ordo_bench::wrap_indices", each_of(device, count),
      KOKKOS_LAMBDA(std::int64_t at) { indices[at] %= static_cast<std::uint32_t>(bound); });
}

/// The order and the offsets are poisoned, so restoring the input erases an earlier output.
void* generate_particles(Device& device, const Problem& problem) {
  void* values = device.buffer(Buffer::input_values, problem.value_bytes());
  device.poison(values, problem.value_bytes());
  const Particles particles(values, problem.count());
  Kokkos::parallel_for(
      "ordo_bench::generate_particles", each_of(device, problem.count()),
      KOKKOS_LAMBDA(std::int64_t at) { particles.write(at, at); });
  return values;
}

template <class Key>
void generate(Device& device, const Problem& problem, Arrays input) {
  const Grid grid(problem, input.offsets);
  KeySource<Key> source{problem.distribution, grid, problem.key_bits(), nullptr, nullptr, 0,
                        problem.rank};
  if (problem.distribution == Distribution::softmax) {
    source.row_weights = sum_row_weights(device, grid, problem.count());
  } else if (problem.distribution == Distribution::file) {
    source.file_bits = upload(device, Buffer::temporary, problem.file->bits);
    source.file_count = static_cast<std::int64_t>(problem.file->bits.size());
  }
  Kokkos::parallel_for(
      "ordo_bench::generate", each_of(device, problem.count()), KOKKOS_LAMBDA(std::int64_t at) {
        const Cell cell = grid.cell(at);
        static_cast<Key*>(input.keys)[at] = source(cell);
        if (input.values != nullptr) {
          grid.write_value(input.values, cell);
        }
      });
}

}  // namespace

Arrays generate_input(Device& device, const Problem& problem) {
  Arrays input;
  input.keys = device.buffer(Buffer::input_keys, problem.key_bytes());
  if (problem.has_values() && problem.operation != Operation::top_k &&
      problem.operation != Operation::bin) {
    input.values = device.buffer(Buffer::input_values, problem.value_bytes());
  }
  if (problem.segments) {
    input.offsets = upload(device, Buffer::offsets, problem.segments->offsets);
  }
  visit_key(problem.key, [&](auto zero) { generate<decltype(zero)>(device, problem, input); });
  if (problem.operation == Operation::scatter) {
    wrap_indices(device, static_cast<std::uint32_t*>(input.keys), problem.count(), problem.count());
  } else if (problem.operation == Operation::bin) {
    wrap_indices(device, static_cast<std::uint32_t*>(input.keys), problem.count(), cell_count);
    input.values = generate_particles(device, problem);
  }
  return input;
}

}  // namespace ordo_bench
