// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/case.hpp"

namespace ordo_bench {

extern const char* const usage;

/// For the suites plain and calls, which have cases of their own kind and run alone.
struct RaceOptions {
  std::vector<int> sizes;  ///< numbers of keys; empty without --shapes
  bool ordo_only = false;

  [[nodiscard]] std::vector<int> sizes_or(const std::vector<int>& defaults) const {
    return sizes.empty() ? defaults : sizes;
  }
};

/// The flags that say what to do with the cases.
struct Mode {
  bool shows_progress = false;
  bool across_ranks = false;
  bool gpu_aware = false;
  std::string tuning_file;  ///< to write, in place of running cases
  std::optional<RaceOptions> plain;
  std::optional<RaceOptions> calls;
};

Mode parse_mode(const std::vector<std::string>& arguments);

/// Turns the arguments after the program's name into the cases to run, and reads the files that
/// they name. Those of Google Benchmark and Kokkos are passed over; any other unknown one throws.
std::vector<Suite> parse_options(const std::vector<std::string>& arguments);

}  // namespace ordo_bench
