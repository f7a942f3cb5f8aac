// Ragged rows, as in the CSR format.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cases/names.hpp"

namespace ordo_bench {

/// Where the lengths come from.
enum class Lengths {
  stencil,  ///< uniform from 18 to 27
  mesh,     ///< uniform from 7 to 27
  power,    ///< min(10^6, floor(2 u^(-1/1.1))), for u uniform in (0, 1]
  matrix    ///< those of a matrix's rows, over and over
};

inline constexpr Names<Lengths, 4> lengths_names{{{"stencil", Lengths::stencil},
                                                  {"mesh", Lengths::mesh},
                                                  {"power", Lengths::power},
                                                  {"matrix", Lengths::matrix}}};

inline constexpr std::int64_t usual_ragged_keys = std::int64_t{1} << 24;

/// Generated keys of segments have this many bits, so that Kokkos Kernels can take them as columns.
inline constexpr int ragged_key_bits = 30;

struct Segments {
  std::string name;                   ///< as on the command line
  std::vector<std::int32_t> offsets;  ///< from 0 to the number of keys
  std::int64_t longest = 0;

  [[nodiscard]] std::int64_t count() const { return static_cast<std::int64_t>(offsets.size()) - 1; }
};

/// Segments of `keys` keys in all, which is below 2^31; the last is cut to fit. `matrix_lengths`
/// serves Lengths::matrix, and must not be all zeros.
Segments make_segments(Lengths lengths, std::int64_t keys,
                       const std::vector<std::int32_t>& matrix_lengths);

}  // namespace ordo_bench
