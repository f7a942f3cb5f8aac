// Buckets that outgrow the tile of the team that finishes them.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Overflow);

void expect_sorts_overfilled(Backend& backend, int64_t rows, int64_t length, double overfill,
                             const Policy& policy) {
  int64_t turn = 0;
  for (const Signature& signature : distinct_signatures(backend)) {
    for (const Distribution distribution : {Distribution::random, Distribution::extremes}) {
      Case sample = make_case(signature, rows, length, distribution, direction_for(++turn / 2));
      sample.overfill = overfill;
      sample.memory = Memory::wanted;
      ASSERT_TRUE(sorts(backend, sample, {policy})) << distribution;
    }
  }
}

TEST_P(Overflow, ByLittle) { expect_sorts_overfilled(backend(), 2, 20000, 1.2, forced_radix); }

TEST_P(Overflow, Twofold) {
  expect_sorts_overfilled(backend(), 1, 17000, 2, {Algorithm::radix, all_scratch, 128});
}

TEST_P(Overflow, Fivefold) {
  expect_sorts_overfilled(backend(), 1, 17000, 5, {Algorithm::radix, all_scratch, 64});
}

// Keys alone are then finished in their own array, so the team's source is its sink.
TEST_P(Overflow, AfterTwoSplits) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.key.kind != Kind::floating) continue;
    Case sample = make_case(signature, 1, sized(50000, 100000), Distribution::any_bits);
    sample.overfill = 1.5;
    sample.memory = Memory::wanted;
    ASSERT_TRUE(sorts(backend(), sample, {radix_in_small_teams}));
  }
}

}  // namespace
}  // namespace ordo::test
