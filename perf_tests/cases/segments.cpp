#include "cases/segments.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace ordo_bench {
namespace {

// The standard fixes this engine's output, but not that of its distributions.
using Engine = std::mt19937_64;

std::int64_t uniform_length(Engine& engine, std::int64_t least, std::int64_t most) {
  return least + static_cast<std::int64_t>(engine() % static_cast<std::uint64_t>(most - least + 1));
}

std::int64_t power_length(Engine& engine) {
  const double uniform = static_cast<double>((engine() >> 11) + 1) * 0x1p-53;
  return static_cast<std::int64_t>(std::min(1e6, 2 * std::pow(uniform, -1 / 1.1)));
}

}  // namespace

Segments make_segments(Lengths lengths, std::int64_t keys,
                       const std::vector<std::int32_t>& matrix_lengths) {
  Engine engine;
  const auto length_of = [&](std::size_t segment) -> std::int64_t {
    if (lengths == Lengths::matrix) {
      return matrix_lengths[segment % matrix_lengths.size()];
    }
    return lengths == Lengths::power
               ? power_length(engine)
               : uniform_length(engine, lengths == Lengths::mesh ? 7 : 18, 27);
  };

  Segments segments{name_in(lengths_names, lengths), {0}, 0};
  if (keys != usual_ragged_keys) {
    segments.name += ":" + std::to_string(keys);
  }
  auto& offsets = segments.offsets;
  while (offsets.back() < keys) {
    const std::int64_t length = std::min(length_of(offsets.size() - 1), keys - offsets.back());
    offsets.push_back(static_cast<std::int32_t>(offsets.back() + length));
    segments.longest = std::max(segments.longest, length);
  }
  return segments;
}

}  // namespace ordo_bench
