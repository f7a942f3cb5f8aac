// The key at each cell, as a pure function of the cell, so that a layout or a thread count does not
// change the keys.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "cases/problem.hpp"
#include "keys/bits.hpp"
#include "keys/grid.hpp"

namespace ordo_bench {

/// A stream of random numbers for each pair of integers.
class Random {
 public:
  KOKKOS_FUNCTION Random(std::int64_t first, std::int64_t second)
      : state_(hash(static_cast<std::uint64_t>(first) ^ seed, static_cast<std::uint64_t>(second))) {
  }

  KOKKOS_FUNCTION std::uint64_t bits() {
    state_ = hash(state_);
    return state_;
  }

  KOKKOS_FUNCTION std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(bits() >> 1) % bound;
  }

  /// Strictly between 0 and 1.
  KOKKOS_FUNCTION double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

  KOKKOS_FUNCTION double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(6.283185307179586 * uniform());
  }

 private:
  static constexpr std::uint64_t seed = 0x6f72646f00000000U;
  std::uint64_t state_;
};

/// A probability before its row is normalised. Logits of deviation 3 are about a language model's.
KOKKOS_INLINE_FUNCTION double softmax_weight(Cell cell) {
  return std::exp(3 * Random(cell.row, cell.column).normal());
}

/// Ranks from 1 to 2^20, with a probability that falls as rank^-1.2.
KOKKOS_INLINE_FUNCTION double zipf_rank(Random random) {
  return std::floor(std::pow(1 - random.uniform() * (1 - 1.0 / 16), -5.0));
}

/// A point of one of 64 normal clusters in the unit cube.
KOKKOS_INLINE_FUNCTION std::uint64_t morton_code(Random random, int bits_per_axis) {
  Random centre(-1, random.below(64));
  const auto side = static_cast<double>(std::uint64_t{1} << bits_per_axis);
  std::uint64_t code = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // A normal draw is below 9 in size, so the point stays inside the cube.
    const double position = 0.1 + 0.8 * centre.uniform() + 0.01 * random.normal();
    const auto coordinate = static_cast<std::uint64_t>(position * side);
    for (int bit = 0; bit < bits_per_axis; ++bit) {
      code |= (coordinate >> bit & 1) << (3 * bit + axis);
    }
  }
  return code;
}

template <class Key>
struct KeySource {
  static constexpr bool is_float = std::is_floating_point_v<Key>;

  Distribution distribution;
  Grid grid;
  int width;                       ///< the bits that an integer may use
  const double* row_weights;       ///< for softmax: the sum of each row's weights
  const std::uint64_t* file_bits;  ///< for a file
  std::int64_t file_count;
  std::int64_t mpi_rank;

  KOKKOS_FUNCTION Key operator()(Cell cell) const {
    Random random(cell.row + mpi_rank * grid.rows, cell.column);
    const std::int64_t length = grid.length_of(cell.row);
    switch (distribution) {
      case Distribution::random:
        break;
      case Distribution::masked:
        return random.below(10) == 0 ? draw(random) : choose(-HUGE_VAL, 0);
      case Distribution::bfloat16:
        return round_to_16_bits(draw(random));
      case Distribution::softmax:
        return scale(softmax_weight(cell) / row_weights[cell.row]);
      case Distribution::equal:
        return 1;
      case Distribution::distinct16:
        return draw(Random(-2, random.below(16)));
      case Distribution::zipf:
        return static_cast<Key>(zipf_rank(random));
      case Distribution::sorted:
        return quantile(cell.column, length, random);
      case Distribution::reversed:
        return quantile(length - 1 - cell.column, length, random);
      case Distribution::outlier:
        return cell.column == Random(-3, cell.row).below(length) ? choose(1e30, largest())
                                                                 : clustered(random);
      case Distribution::morton:
        return static_cast<Key>(morton_code(random, width / 3));
      case Distribution::indices:
        return static_cast<Key>(random.below(grid.offsets != nullptr ? grid.rows : length));
      case Distribution::bits16:
        return static_cast<Key>(random.below(1 << 16));
      case Distribution::nearly_sorted: {
        const bool swaps =
            (cell.column | 1) < length && Random(~cell.row, cell.column / 2).below(8) == 0;
        return quantile(swaps ? cell.column ^ 1 : cell.column, length, random);
      }
      case Distribution::rectified: {
        const Key key = draw(random);
        return key > choose(0, largest() / 2) ? key : 0;
      }
      case Distribution::distances: {
        const double x = random.normal();
        const double y = random.normal();
        return choose(x * x + y * y, static_cast<std::uint64_t>(0x1p20 * (x * x + y * y)));
      }
      case Distribution::drifted: {
        const std::int64_t step = std::int64_t{1} << 6 * random.below(3);
        const std::int64_t moved = random.below(10) > 0   ? 0
                                   : random.below(2) == 0 ? step
                                                          : cell_count - step;
        return static_cast<Key>((cell.column * cell_count / length + moved) % cell_count);
      }
      case Distribution::file:
        return from_bits<Key>(
            static_cast<Bits<Key>>(file_bits[(grid.start(cell.row) + cell.column) % file_count]));
    }
    return draw(random);
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t largest() const {
    return ~std::uint64_t{0} >> (64 - width);
  }

  /// Whichever suits the key type.
  KOKKOS_FUNCTION static Key choose(double real, std::uint64_t integer) {
    return is_float ? static_cast<Key>(real) : static_cast<Key>(integer);
  }

  [[nodiscard]] KOKKOS_FUNCTION Key draw(Random random) const {
    return is_float ? static_cast<Key>(random.normal())
                    : static_cast<Key>(random.bits() & largest());
  }

  KOKKOS_FUNCTION static Key clustered(Random random) {
    const double deviations = random.normal();
    return choose(1 + deviations / 1024, static_cast<std::uint64_t>(0x1p22 + 4096 * deviations));
  }

  /// A fraction from 0 to 1; for integers, of their range.
  [[nodiscard]] KOKKOS_FUNCTION Key scale(double fraction) const {
    return choose(fraction,
                  static_cast<std::uint64_t>(fraction * 0x1.fffffffffffffp63) >> (64 - width));
  }

  [[nodiscard]] KOKKOS_FUNCTION Key round_to_16_bits(Key key) const {
    const std::uint32_t bits = to_bits(static_cast<float>(key));
    const std::uint32_t nearest_even = (bits + 0x7fffU + (bits >> 16 & 1)) & 0xffff0000U;
    return choose(from_bits<float>(nearest_even), to_bits(key) >> (width - 16) << (width - 16));
  }

  /// Rises with `rank`. The floats are logistic, which is close to normal and has a closed form.
  [[nodiscard]] KOKKOS_FUNCTION Key quantile(std::int64_t rank, std::int64_t length,
                                             Random random) const {
    const double fraction =
        (static_cast<double>(rank) + 0.25 + 0.5 * random.uniform()) / static_cast<double>(length);
    return is_float ? static_cast<Key>(0.5875 * std::log(fraction / (1 - fraction)))
                    : scale(fraction);
  }
};

}  // namespace ordo_bench
