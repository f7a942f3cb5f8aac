// Rows of a few tiles, and samples of that length, which a GPU sorts as runs and joins.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Join, "host");

TEST_P(Join, TiesAcrossRuns) {
  for (const Signature& signature : distinct_signatures(backend())) {
    for (const Distribution distribution : {Distribution::equal, Distribution::extremes}) {
      const Case sample = make_case(signature, 2, 17409, distribution, descending);
      ASSERT_TRUE(sorts(backend(), sample, {Policy{}})) << distribution;
    }
  }
}

TEST_P(Join, AsManyRunsAsCanBe) {
  const Case sample = make_case(float_argsort, 1, 32767, Distribution::bfloat16);
  EXPECT_TRUE(sorts(backend(), sample, {Policy{}}));
}

// After one split, a sample's positions no longer rise from run to run.
TEST_P(Join, SamplesWithTies) {
  const Policy little_scratch{Algorithm::automatic, 12000};
  for (const int64_t length : {50000, 300000}) {
    const Case sample = make_case(float_argsort, 1, length, Distribution::masked);
    ASSERT_TRUE(sorts(backend(), sample, {little_scratch}));
  }
}

}  // namespace
}  // namespace ordo::test
