// Checks the whole of an output, on the device, with plain comparisons and nothing from Ordo.
#pragma once

#include <string>

#include "cases/problem.hpp"
#include "device/device.hpp"
#include "keys/generate.hpp"

namespace ordo_bench {

/// What a contender says of its output. NaNs always come last.
struct Promise {
  bool stable = true;
  bool orders_zeros = false;   ///< -0.0 is less than +0.0, rather than equal to it
  bool keeps_keys = false;     ///< the output keys are the input, unsorted
  bool orders_top = true;      ///< if not, a top-k is in any order, and may take any of equal keys
  bool closes_offsets = true;  ///< the offsets of the cells end with the number of particles
};

/// Returns what is wrong, or an empty string. An argsort may leave `output.keys` null, and a copy
/// `output.values`. A scatter's `output.values` is its destination, which was poisoned.
/// The `output.keys` of a top-k or of Operation::bin are the keys that it was given.
std::string check_output(const Device& device, const Problem& problem, Arrays input, Arrays output,
                         Promise promise);

}  // namespace ordo_bench
