#include "report/table.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "tests/error_of.hpp"

namespace ordo_bench {
namespace {

Result timed(double microseconds) {
  Result result;
  result.microseconds = microseconds;
  result.samples = full_samples;
  return result;
}

/// The table of cases of ordo, copy, cub_merge and sort_team.
std::string table_of(Case each, const std::vector<std::vector<Result>>& results) {
  each.contenders = parse_contenders("ordo,copy,cub_merge,sort_team");
  const Suite suite{"some", std::vector<Case>(results.size(), each), 2.5, {}};
  std::ostringstream out;
  Table table(out, true);
  for (std::size_t i = 0; i < results.size(); ++i) {
    table.begin(suite, suite.cases[i]);
    for (std::size_t j = 0; j < results[i].size(); ++j) {
      table.add(each.contenders[j], results[i][j]);
    }
  }
  table.finish();
  return out.str();
}

TEST(Table, MarksEachKindOfMiss) {
  Case each;
  each.target_us = 50;
  each.must_beat_rivals = true;
  EXPECT_FALSE(has(table_of(each, {{timed(50), timed(1), timed(200), timed(300)}}), "MISS"));
  EXPECT_TRUE(has(table_of(each, {{timed(51), timed(1), timed(200), timed(300)}}), "MISS:limit"));
  EXPECT_TRUE(has(table_of(each, {{timed(50), timed(1), timed(200), timed(49)}}), "MISS:rival"));
  each.limit = {0.1, each.problem, "sort_team"};
  EXPECT_TRUE(
      has(table_of(each, {{timed(31), timed(1), timed(200), timed(300)}}), "1 of 1 missed"));
}

TEST(Table, AveragesRatiosToTheFastestRival) {
  const std::string table = table_of({}, {{timed(10), timed(1), timed(10), timed(90)},
                                          {timed(10), timed(1), timed(90), timed(40)}});
  EXPECT_TRUE(has(table, "geometric mean 2.00, least 1.00; the mean's target is 2.50 MISS:mean"));
}

TEST(Table, GivesTheShareOfTheCopysBandwidth) {
  EXPECT_TRUE(has(table_of({}, {{timed(40), timed(10), timed(50), timed(90)}}), " 25% "));
}

TEST(Table, AsksForTheLeastSpeedup) {
  Case each;
  each.must_beat_rivals = true;
  each.least_speedup = 2;
  EXPECT_FALSE(has(table_of(each, {{timed(10), timed(1), timed(26), timed(90)}}), "MISS"));
  EXPECT_TRUE(has(table_of(each, {{timed(10), timed(1), timed(19), timed(90)}}), "MISS:rival"));
}

TEST(Table, ShowsARivalsFailure) {
  Result failure;
  failure.status = Status::failed;
  failure.text = "wrong output";
  const std::string table = table_of({}, {{timed(10), timed(1), failure, timed(90)}});
  EXPECT_TRUE(has(table, "cub_merge FAILED: wrong output"));
  EXPECT_TRUE(has(table, "1 failed"));
}

}  // namespace
}  // namespace ordo_bench
