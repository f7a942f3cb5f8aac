// The least work that reaches every compiled kernel, for runs under a sanitizer. Its arrays have
// no margins, so that a read past their ends leaves their allocations.
#include <set>

#include "support/fixture.hpp"
#include "support/ragged.hpp"
#include "support/scatter.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(EveryKernel);

Case bare_case(const Signature& signature, int64_t rows, int64_t length, Distribution distribution,
               Layout layout = Layout::right) {
  Case sample = make_case(signature, rows, length, distribution, direction_for(length));
  sample.key_placement = sample.carried_placement = {layout, 0};
  sample.memory = Memory::wanted;
  return sample;
}

Case bare_segments(const Signature& signature, const Lengths& lengths) {
  Case sample = make_segments(signature, lengths, Distribution::any_bits, descending);
  sample.key_placement = sample.carried_placement = sample.offset_placement = {Layout::right, 0};
  sample.memory = Memory::wanted;
  return sample;
}

// One policy for each compiled number of keys in a lane.
std::vector<Policy> bitonic_shapes(Backend& backend, const Signature& signature, int64_t length) {
  std::set<int> seen;
  std::vector<Policy> policies;
  for (int hint = 1; hint <= 32; ++hint) {
    const Policy policy{Algorithm::bitonic, all_scratch, 0, hint};
    const Plan plan = backend.plan(call_without_data(signature, 3, length, policy));
    if (seen.insert(plan.keys_per_lane).second) policies.push_back(policy);
  }
  return policies;
}

TEST_P(EveryKernel, Bitonic) {
  for (const Signature& signature : distinct_signatures(backend())) {
    EXPECT_TRUE(sorts(backend(), bare_case(signature, 3, 601, Distribution::any_bits),
                      bitonic_shapes(backend(), signature, 601)));
    for (const Layout layout : {Layout::right, Layout::left}) {
      EXPECT_TRUE(sorts(backend(), bare_case(signature, 37, 30, Distribution::extremes, layout),
                        {Policy{}}));
    }
  }
}

TEST_P(EveryKernel, Merge) {
  const Policy two_warps{Algorithm::merge, all_scratch, 64};
  for (const Signature& signature : distinct_signatures(backend())) {
    EXPECT_TRUE(
        sorts(backend(), bare_case(signature, 1, 2500, Distribution::extremes), {two_warps}));
    EXPECT_TRUE(sorts(backend(), bare_case(signature, 3, 51, Distribution::extremes),
                      {merge_without_scratch}));
  }
}

TEST_P(EveryKernel, RadixInOneTile) {
  for (const Signature& signature : distinct_signatures(backend())) {
    EXPECT_TRUE(
        sorts(backend(), bare_case(signature, 1, 1500, Distribution::random), {forced_radix}));
    EXPECT_TRUE(sorts(backend(), bare_case(signature, 5, 601, Distribution::extremes, Layout::left),
                      {forced_radix}));
  }
}

// Short rows share a team, and the largest team passes half words.
TEST_P(EveryKernel, RadixInTheLeastAndLargestTiles) {
  for (const Signature& signature : distinct_signatures(backend())) {
    EXPECT_TRUE(sorts(backend(), bare_case(signature, 37, 81, Distribution::zipf, Layout::left),
                      {forced_radix}));
    EXPECT_TRUE(
        sorts(backend(), bare_case(signature, 1, 12001, Distribution::extremes), {Policy{}}));
  }
}

TEST_P(EveryKernel, RadixWithAJoin) {
  for (const Signature& signature : distinct_signatures(backend())) {
    EXPECT_TRUE(
        sorts(backend(), bare_case(signature, 1, 16501, Distribution::extremes), {Policy{}}));
  }
}

TEST_P(EveryKernel, RadixByDigits) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.key.kind == Kind::floating) continue;
    for (const int bits : {6, 11}) {
      Case sample = bare_case(signature, 1, 66001, Distribution::random);
      for (uint64_t& key : sample.keys)
        key &= ((uint64_t{1} << bits) - 1) & greatest(signature.key);
      sample.key_bits = KeyBits{bits};
      EXPECT_TRUE(sorts(backend(), sample, {{Algorithm::radix, all_scratch, 64}}));
    }
  }
}

TEST_P(EveryKernel, RadixWithASplit) {
  for (const Signature& signature : distinct_signatures(backend())) {
    EXPECT_TRUE(
        sorts(backend(), bare_case(signature, 1, 16501, Distribution::any_bits), {forced_radix}));
  }
}

TEST_P(EveryKernel, RadixWithTwoSplits) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (backend().is_simulated() && signature.operation != Operation::argsort) continue;
    EXPECT_TRUE(sorts(backend(), bare_case(signature, 1, 50000, Distribution::random),
                      {radix_in_small_teams}));
  }
}

// Rows are transposed only if there are keys enough to fill the device.
TEST_P(EveryKernel, StridedRowsInBulk) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.operation != Operation::with_indices || signature.key.kind != Kind::floating)
      continue;
    EXPECT_TRUE(sorts(backend(),
                      bare_case(signature, sized(141, 5), 2001, Distribution::random, Layout::left),
                      {Policy{}}));
  }
}

TEST_P(EveryKernel, RadixWithBucketsThatOverflow) {
  Case sample = bare_case(float_argsort, 1, 16501, Distribution::random);
  sample.overfill = 2;
  EXPECT_TRUE(sorts(backend(), sample, {{Algorithm::radix, all_scratch, 64}}));
}

// A segment for each class, and two whose chunks take an odd and an even number of rounds.
TEST_P(EveryKernel, Segments) {
  if (backend().signatures(Form::segments).empty()) GTEST_SKIP() << "this backend has no segments";
  const Lengths lengths{3, 0, 1, 31, 50, 101, 401, 1201, 3001, 9001, 17001, 7};
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    const Case sample = bare_segments(signature, lengths);
    EXPECT_TRUE(
        sorts(backend(), sample, {Policy{}, forced_radix, forced_merge, merge_without_scratch}));
  }
}

TEST_P(EveryKernel, SegmentsInRegisters) {
  if (backend().signatures(Form::segments).empty()) GTEST_SKIP() << "this backend has no segments";
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    EXPECT_TRUE(sorts(backend(), bare_segments(signature, {8301, 12001}), {Policy{}}));
  }
}

TEST_P(EveryKernel, Scatter) {
  if (backend().signatures(Form::scatter).empty()) GTEST_SKIP() << "this backend has no scatter";
  for (const Signature& signature : backend().signatures(Form::scatter)) {
    EXPECT_TRUE(
        scatters(backend(), {signature, random_indices(601, 300), 300, {Layout::right, 0}}));
  }
}

}  // namespace
}  // namespace ordo::test
