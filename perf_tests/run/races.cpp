#include "run/races.hpp"

#include <map>

#include "run/runner.hpp"

namespace ordo_bench {
namespace {

std::vector<Result> results_of(const RaceEntry& race) {
  try {
    return race.run();
  } catch (const std::exception& error) {
    Result failure;
    failure.status = Status::failed;
    failure.text = error.what();
    return std::vector<Result>(race.contenders.size(), failure);
  }
}

}  // namespace

bool run_races(const std::string& suite, const RaceTable::Headings& rivals,
               const std::vector<RaceEntry>& races, std::ostream& out, std::ostream* progress) {
  RaceTable table(out, suite, rivals);
  // A case's first benchmark runs all of its contenders, and the others collect.
  const RaceEntry* raced = nullptr;
  std::map<std::size_t, Result> uncollected;
  const auto collect = [&](const RaceEntry& race, std::size_t contender) {
    if (raced != &race || uncollected.count(contender) == 0) {
      table.begin(race.name.call, race.name.joined_by(' '));
      const std::vector<Result> results = results_of(race);
      table.add(race.contenders, results);
      raced = &race;
      for (std::size_t i = 0; i < results.size(); ++i) {
        uncollected[i] = results[i];
      }
    }
    return Result(uncollected.extract(contender).mapped());
  };

  Schedule schedule(progress);
  for (const RaceEntry& race : races) {
    for (std::size_t i = 0; i < race.contenders.size(); ++i) {
      schedule.add(suite + "/" + race.name.full() + "/" + race.contenders[i],
                   [&, i] { return collect(race, i); });
    }
  }
  run_registered();
  return table.finish();
}

}  // namespace ordo_bench
