// A problem, who sorts it, and how fast Ordo must be.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/contender.hpp"
#include "cases/problem.hpp"

namespace ordo_bench {

/// Ordo may take at most `factor` times as long as another measurement of the same suite.
struct RelativeLimit {
  double factor = 1;
  Problem problem;
  std::string contender;
  /// If set, the factor is at least the first one's time over the second's, on that problem.
  std::optional<std::pair<std::string, std::string>> or_ratio_of{};
};

/// The limits hold for each of the case's Ordo contenders.
struct Case {
  Problem problem;
  std::vector<Contender> contenders;
  std::optional<double> target_us;  ///< on an H100
  std::optional<RelativeLimit> limit;
  bool must_beat_rivals = false;
  double least_speedup = 1;  ///< what it takes to beat them
  double slow_us = 20000;    ///< a contender that takes longer gets only a few samples
};

struct Suite {
  std::string name;
  std::vector<Case> cases;
  /// The least geometric mean, for each key type, of the fastest rival's time over Ordo's.
  std::optional<double> mean_speedup_target;
  std::vector<std::string> notes;
};

}  // namespace ordo_bench
