// The table of a suite of races: a line for each case, and then the worst ratio of each call.
#pragma once

#include <array>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "run/result.hpp"

namespace ordo_bench {

class RaceTable {
 public:
  /// A case has up to two rivals.
  using Headings = std::array<const char*, 2>;

  RaceTable(std::ostream& out, std::string suite, const Headings& rivals)
      : out_(&out), suite_(std::move(suite)), rivals_(rivals) {}

  /// Prints the case's name, so that a crash shows where it happened.
  void begin(const std::string& call, const std::string& name);

  /// There is a result for each contender, and Ordo is the first.
  void add(const std::vector<std::string>& contenders, const std::vector<Result>& results);

  /// Returns whether no case failed.
  bool finish();

 private:
  struct Ratio {
    std::string call;
    std::string rival;
    double value;
    std::string name;  ///< of the case
  };

  void keep_if_worst(const Ratio& ratio);

  std::ostream* out_;
  std::string suite_;
  Headings rivals_;
  std::string call_;
  std::string name_;
  std::vector<Ratio> worst_;
  int failed_ = 0;
};

}  // namespace ordo_bench
