// The grouping pass, and the base case that gathers its buckets.
#include <limits>

#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Grouping, "host");

constexpr Signature float_sort{Operation::sort, f32};

// The sorted sample, the grouping and the base case.
TEST_P(Grouping, ALongRowTakesNoCountingPass) {
  if (!has_gpu() && !backend().is_simulated()) GTEST_SKIP() << "the host has no grouping pass";
  for (const Signature& signature : {float_sort, float_argsort})
    EXPECT_EQ(backend().plan(call_without_data(signature, 32, 65536, {})).launches, 3U);
}

// Only the indices are transposed. The rows leave the last team's warps partly idle, and end in a
// short tile.
TEST_P(Grouping, StridedRowsAreReadWhereTheyLie) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.key.bytes < 4) continue;
    const bool is_plain = signature.operation == Operation::argsort && signature.key.bytes == 4;
    Case sample = make_case(signature, sized(37, is_plain ? 11 : 3), 17001,
                            is_plain ? Distribution::random : Distribution::extremes);
    sample.key_placement.layout = sample.carried_placement.layout = Layout::left;
    sample.memory = Memory::wanted;
    ASSERT_TRUE(sorts(backend(), sample, {forced_radix}));
  }
  if (!has_gpu() && !backend().is_simulated()) return;
  Call call = call_without_data(float_argsort, 32, 32768, {});
  const size_t of_dense = backend().plan(call).launches;
  for (Array* array : {&call.keys, &call.carried}) *array = {array->data, 32, 32768, 1, 32};
  EXPECT_EQ(backend().plan(call).launches, of_dense + 1);
}

// A bucket of sorted keys is one long stretch, and one of random keys has a few from every tile.
TEST_P(Grouping, MoreTilesThanATeamHasThreads) {
  for (const Signature& signature : {float_sort, float_argsort}) {
    for (const Distribution distribution :
         {Distribution::random, Distribution::sorted, Distribution::masked}) {
      const Case sample = make_case(signature, 1, 40001, distribution);
      ASSERT_TRUE(sorts(backend(), sample, {{Algorithm::radix, all_scratch, 64}})) << distribution;
    }
  }
}

// Two buckets for each thread, as a scatter has at most, would not do.
TEST_P(Grouping, MoreBucketsThanAScatterHas) {
  const Policy policy{Algorithm::radix, all_scratch, 64};
  const Case sample = make_case(float_argsort, 1, 110001);
  if (backend().is_simulated()) {
    EXPECT_LE(backend().plan(call_without_data(float_argsort, 1, sample.length, policy)).launches,
              7U);
  }
  EXPECT_TRUE(sorts(backend(), sample, {policy}));
}

TEST_P(Grouping, ASegmentWithTooManyTilesStaysOneBucket) {
  for (const Signature& signature : {float_sort, float_argsort}) {
    Case sample = make_case(signature, 1, 23000, Distribution::extremes);
    sample.overfill = std::numeric_limits<double>::max();
    sample.memory = Memory::wanted;
    ASSERT_TRUE(sorts(backend(), sample, {forced_radix}));
  }
}

// Masked keys leave uniform segments, and an overfilled bucket is put back into its stretches. The
// greatest overfill makes the tiles short, so that each team has many.
TEST_P(Grouping, ValuesAfterAStablePass) {
  for (const double overfill : {1.5, std::numeric_limits<double>::max()}) {
    Case sample = make_case({Operation::by_key, u32, u32}, 1, sized(70000, 200000),
                            overfill < 2 ? Distribution::masked : Distribution::extremes);
    sample.overfill = overfill;
    sample.memory = Memory::wanted;
    ASSERT_TRUE(sorts(backend(), sample, {radix_in_small_teams})) << overfill;
  }
}

// The smallest teams need three passes for so few keys.
TEST_P(Grouping, ValuesAfterTwoStablePasses) {
  if (!has_gpu() && GetParam() != "fiber32") GTEST_SKIP() << "three passes need a long row";
  const Signature signature{Operation::by_key, u32, u32};
  const Policy policy{Algorithm::radix, all_scratch, 32};
  const Case sample = make_case(signature, 1, 1100001, Distribution::masked);
  EXPECT_TRUE(sorts(backend(), sample, {policy}));
}

}  // namespace
}  // namespace ordo::test
