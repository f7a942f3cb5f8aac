// Runs a suite of races under Google Benchmark: one benchmark for each contender of each case.
// In a race the contenders run together, because each one's output is compared with another's.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "cases/race_name.hpp"
#include "report/race_table.hpp"

namespace ordo_bench {

struct RaceEntry {
  RaceName name;
  std::vector<std::string> contenders;  ///< Ordo is the first
  /// Gives a result for each contender. If it throws, all have failed.
  std::function<std::vector<Result>()> run;
};

/// As run_suites.
bool run_races(const std::string& suite, const RaceTable::Headings& rivals,
               const std::vector<RaceEntry>& races, std::ostream& out, std::ostream* progress);

}  // namespace ordo_bench
