#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "plain/inputs.hpp"
#include "plain/race.hpp"
#include "report/race_table.hpp"
#include "tests/error_of.hpp"

namespace ordo_bench::plain {
namespace {

TEST(Race, FailsASideThatDiffersInAnyItemOfAnyInput) {
  Race race(3);
  const auto items = race.input(3, [](int seed) { return std::vector<int>(3, seed); });
  const int last = race.inputs() - 1;
  ASSERT_GT(last, 0);
  race.enter(Side::plain, [=](int i) { ++items[i][2]; });
  race.enter(Side::ordo, [=](int i) { items[i][2] += i == last ? 0 : 1; });
  const Results results = race.run({Side::ordo, Side::plain});
  EXPECT_EQ(results.at(Side::plain).status, Status::timed);
  EXPECT_EQ(results.at(Side::ordo).status, Status::failed);

  std::ostringstream out;
  RaceTable table(out, "plain", {"plain", "parallel"});
  table.begin("call", "case");
  table.add({"ordo", "plain"}, {results.at(Side::ordo), results.at(Side::plain)});
  EXPECT_FALSE(table.finish());
  EXPECT_TRUE(has(out.str(), "ordo FAILED: wrong output"));
}

TEST(RaceTable, EndsWithTheWorstRatioOfEachCall) {
  std::ostringstream out;
  RaceTable table(out, "plain", {"plain", "parallel"});
  const auto add = [&](const std::string& call, const std::string& name, double plain_us) {
    std::vector<Result> results(2);
    results[0].microseconds = 10;
    results[1].microseconds = plain_us;
    table.begin(call, name);
    table.add({"ordo", "plain"}, results);
  };
  add("gather", "small", 20);
  add("gather", "middle", 5);
  add("gather", "large", 10);
  add("scatter", "only", 30);
  EXPECT_TRUE(table.finish());
  EXPECT_TRUE(has(out.str(), " 0.50  middle\nworst ratio of scatter to plain "));
  EXPECT_TRUE(has(out.str(), " 3.00  only\nplain: 0 failed\n"));
}

TEST(RaceInputs, MoveNearlySortedItemsFewerThan64Places) {
  const std::vector<int> near = make_permutation(1000, Order::nearly_sorted, 0);
  int farthest = 0;
  for (int i = 0; i < 1000; ++i) {
    farthest = std::max(farthest, std::abs(near[i] - i));
  }
  EXPECT_GT(farthest, 16);
  EXPECT_LT(farthest, 64);
  EXPECT_NE(near, make_permutation(1000, Order::nearly_sorted, 1));
}

}  // namespace
}  // namespace ordo_bench::plain
