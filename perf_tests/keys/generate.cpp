#include "keys/generate.hpp"

#include "keys/distributions.hpp"
#include "keys/grid.hpp"

namespace ordo_bench {
namespace {

/// Adds in two fixed steps, so that long rows are parallel and each run gives the same sums.
const double* sum_row_weights(Device& device, const Shape& shape) {
  constexpr std::int64_t chunk = 512;
  const std::int64_t length = shape.length;
  const std::int64_t chunks = (length + chunk - 1) / chunk;
  const std::size_t bytes = static_cast<std::size_t>(shape.rows * (chunks + 1)) * sizeof(double);
  auto* row_sums = static_cast<double*>(device.buffer(Buffer::temporary, bytes));
  double* chunk_sums = row_sums + shape.rows;
  Kokkos::parallel_for(
      "ordo_bench::sum_chunks", each_of(device, shape.rows * chunks),
      KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t first = i % chunks * chunk;
        double sum = 0;
        for (std::int64_t column = first; column < first + chunk && column < length; ++column) {
          sum += softmax_weight({i / chunks, column});
        }
        chunk_sums[i] = sum;
      });
  Kokkos::parallel_for(
      "ordo_bench::sum_rows", each_of(device, shape.rows), KOKKOS_LAMBDA(std::int64_t row) {
        double sum = 0;
        for (std::int64_t i = 0; i < chunks; ++i) {
          sum += chunk_sums[row * chunks + i];
        }
        row_sums[row] = sum;
      });
  return row_sums;
}

template <class Key>
void generate(Device& device, const Problem& problem, Arrays input) {
  KeySource<Key> source{problem.distribution, problem.shape.length, nullptr, nullptr, 0};
  if (problem.distribution == Distribution::softmax) {
    source.row_weights = sum_row_weights(device, problem.shape);
  } else if (problem.distribution == Distribution::file) {
    const auto& bits = problem.file->bits;
    const std::size_t bytes = bits.size() * sizeof(std::uint64_t);
    void* uploaded = device.buffer(Buffer::temporary, bytes);
    device.upload(uploaded, bits.data(), bytes);
    source.file_bits = static_cast<const std::uint64_t*>(uploaded);
    source.file_count = static_cast<std::int64_t>(bits.size());
  }
  const Grid grid(problem);
  Kokkos::parallel_for(
      "ordo_bench::generate", each_of(device, problem.count()), KOKKOS_LAMBDA(std::int64_t at) {
        const Cell cell = grid.cell(at);
        static_cast<Key*>(input.keys)[at] = source(cell);
        if (input.values != nullptr) {
          input.values[at] = static_cast<std::int32_t>(cell.column) ^ grid.value_mask(cell.row);
        }
      });
}

}  // namespace

Arrays generate_input(Device& device, const Problem& problem) {
  Arrays input;
  input.keys = device.buffer(Buffer::input_keys, problem.key_bytes());
  if (problem.has_values()) {
    input.values =
        static_cast<std::int32_t*>(device.buffer(Buffer::input_values, problem.value_bytes()));
  }
  visit_key(problem.key, [&](auto zero) { generate<decltype(zero)>(device, problem, input); });
  return input;
}

}  // namespace ordo_bench
