// A problem and who sorts it, and a suite of such cases.
#pragma once

#include <string>
#include <vector>

#include "cases/contender.hpp"
#include "cases/problem.hpp"

namespace ordo_bench {

inline constexpr double usual_slow_us = 20000;

struct Case {
  Problem problem;
  std::vector<Contender> contenders;
  double slow_us = usual_slow_us;  ///< a contender that takes longer gets only a few samples
};

struct Suite {
  std::string name;
  std::vector<Case> cases;
  std::vector<std::string> notes;
  unsigned seed = 1;  ///< of shapes that are drawn
};

}  // namespace ordo_bench
