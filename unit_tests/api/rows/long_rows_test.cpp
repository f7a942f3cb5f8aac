// Rows long enough for several splits, and for samples that must themselves be split.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Splits, "host");
ORDO_SUITE_EXCEPT(Millions, "host", "fiber32", "fiber64");

constexpr Signature float_sort{Operation::sort, f32};
constexpr Signature wide_argsort{Operation::argsort, u64, i32};

// Each change of launches is one more split, of the row or of a sample.
TEST_P(Splits, ThresholdsOfSmallTiles) {
  const Policy little_scratch{Algorithm::radix, 20000, 32};
  const int64_t longest = 200000;
  for (const Signature& signature :
       {float_sort, wide_argsort, Signature{Operation::with_indices, f32, i32},
        Signature{Operation::by_key, u32, u32}}) {
    const Policy& policy = backend().is_simulated() ? radix_in_small_teams : little_scratch;
    const auto lengths =
        lengths_at_thresholds(backend(), signature, 1, policy, longest, Changes::of_path);
    ASSERT_GE(lengths.size(), 6U) << signature << " is never split twice";
    for (const int64_t length : lengths) {
      const auto distribution = length % 2 == 0 ? Distribution::random : Distribution::extremes;
      const Case sample = make_case(signature, 1, length, distribution, direction_for(length / 2));
      ASSERT_TRUE(sorts(backend(), sample, {policy})) << distribution;
    }
  }
}

TEST_P(Splits, SeveralRowsSplitTwice) {
  for (const Distribution distribution : {Distribution::zipf, Distribution::equal}) {
    Case sample = make_case(wide_argsort, 3, 60000, distribution);
    sample.key_placement.layout = Layout::left;
    ASSERT_TRUE(sorts(backend(), sample, {radix_in_small_teams})) << distribution;
  }
}

TEST_P(Millions, ThresholdsOfTheAutomaticPolicy) {
  const auto lengths =
      lengths_at_thresholds(backend(), float_argsort, 1, {}, 2500000, Changes::of_path);
  for (const int64_t length : lengths) {
    ASSERT_TRUE(sorts(backend(), make_case(float_argsort, 1, length), {Policy{}}));
  }
}

TEST_P(Millions, TwoRowsOfKeys) {
  const Case sample = make_case(float_sort, 2, 1000003, Distribution::any_bits, descending);
  EXPECT_TRUE(sorts_under_every_algorithm(backend(), sample));
}

TEST_P(Millions, OneRowWithIndices) {
  const Signature signature{Operation::with_indices, f64, i32};
  const Case sample = make_case(signature, 1, (1 << 21) + 1, Distribution::masked);
  EXPECT_TRUE(sorts_under_every_algorithm(backend(), sample));
}

TEST_P(Millions, WithWideValuesAndNoWorkspace) {
  const Signature signature{Operation::by_key, f32, record64};
  EXPECT_TRUE(sorts(backend(), make_case(signature, 1, 1000000), {Policy{}}));
  EXPECT_TRUE(sorts(backend(), make_case(signature, 51, 20000), {Policy{}}));
}

}  // namespace
}  // namespace ordo::test
