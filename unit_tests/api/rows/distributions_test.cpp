// Skewed keys, which steer the radix sort into its sampled map and its heavy buckets.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Distributions);

void expect_sorts_each_distribution(Backend& backend, int64_t rows, int64_t length,
                                    const std::vector<Policy>& policies) {
  int64_t turn = 0;
  for (const Signature& signature : distinct_signatures(backend)) {
    for (const Distribution distribution : every_distribution()) {
      const Case sample = make_case(signature, rows, length, distribution, direction_for(++turn));
      ASSERT_TRUE(sorts(backend, sample, policies)) << distribution;
    }
  }
}

TEST_P(Distributions, ShortRows) {
  expect_sorts_each_distribution(backend(), 3, 200, {Policy{}, forced_radix});
}

// Each falling run of neighbouring codes shares a prefix (kernels/bitonic/prefixes.hpp). Short runs
// are put right by transpositions, also across lanes, and long ones by the whole network.
TEST_P(Distributions, CloseKeysInShortRows) {
  for (const Signature& signature : distinct_signatures(backend())) {
    for (const int64_t length : {35, 90, 128}) {
      for (const int64_t run : {2, 5, 15}) {
        Case sample = make_case(signature, 3, length);
        for (int64_t i = 0; i < 3 * length; ++i)
          sample.keys[i] = (sample.keys[i - i % run] | 15) - i % run;
        ASSERT_TRUE(sorts(backend(), sample, {Policy{}})) << run;
      }
    }
  }
}

TEST_P(Distributions, RowsOfOneTile) {
  expect_sorts_each_distribution(backend(), sized(2, 1), 2500, {Policy{}, forced_merge});
}

TEST_P(Distributions, RowsThatAreSplit) {
  std::vector<Policy> policies{Policy{}};
  if (!backend().is_simulated())
    policies.insert(policies.end(), {forced_merge, radix_in_small_teams});
  expect_sorts_each_distribution(backend(), 1, sized(25000, 17000), policies);
}

}  // namespace
}  // namespace ordo::test
