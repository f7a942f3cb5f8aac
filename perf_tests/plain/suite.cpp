#include "plain/suite.hpp"

#include "cases/names.hpp"
#include "contenders/rivals.hpp"
#include "plain/cases.hpp"
#include "run/races.hpp"
#include "run/runner.hpp"

namespace ordo_bench::plain {
namespace {

constexpr Names<Side, 3> side_names{
    {{"ordo", Side::ordo}, {"plain", Side::plain}, {"parallel_mode", Side::parallel_mode}}};

std::vector<Side> sides_of(const RaceCase& each, bool ordo_only) {
  if (ordo_only) {
    return {Side::ordo};
  }
  if (ORDO_BENCH_HAS_PARALLEL_MODE != 0 && each.by_comparator && Host().concurrency() > 1) {
    return {Side::ordo, Side::plain, Side::parallel_mode};
  }
  return {Side::ordo, Side::plain};
}

std::vector<Result> run_race(const RaceCase& each, const std::vector<Side>& sides) {
  Race race(each.keys());
  each.prepare(each, race);
  std::vector<Result> results;
  for (auto& [side, result] : race.run(sides)) {
    describe_shape(result, {each.rows, each.length}, each.keys());
    results.push_back(result);
  }
  return results;
}

}  // namespace

bool run_suite(const RaceOptions& options, std::ostream& out, std::ostream* progress) {
  std::vector<RaceEntry> races;
  for (const RaceCase& each :
       make_cases(options.sizes_or({1000, 10000, 100000, 1000000, 10000000}))) {
    const std::vector<Side> sides = sides_of(each, options.ordo_only);
    races.push_back({name_of(each), {}, [=] { return run_race(each, sides); }});
    for (const Side side : sides) {
      races.back().contenders.push_back(name_in(side_names, side));
    }
  }
  return run_races("plain", {"plain", "parallel"}, races, out, progress);
}

}  // namespace ordo_bench::plain
