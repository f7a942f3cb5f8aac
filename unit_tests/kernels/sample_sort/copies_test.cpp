// Rows with many copies of a key, whose uniform segments, buckets and tiles take short cuts.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Copies, "host");

constexpr Signature float_sort{Operation::sort, f32};

// Small teams split such a row twice.
TEST_P(Copies, ThroughTwoSplits) {
  int64_t turn = 0;
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.operation != Operation::sort && signature.operation != Operation::by_key)
      continue;
    for (const Distribution distribution :
         {Distribution::equal, Distribution::zipf, Distribution::extremes}) {
      const Case sample = make_case(signature, sized(2, 1), sized(60000, 50000), distribution,
                                    direction_for(++turn));
      ASSERT_TRUE(sorts(backend(), sample, {radix_in_small_teams})) << distribution;
    }
  }
}

// Copies of one float are a few of its own steps from the next one's, in clumps far apart. A
// bucket's linear map cannot part them, so its crowds are not one key's.
TEST_P(Copies, CrowdsOfDifferentKeys) {
  for (const uint64_t copies : {1, 30, 400}) {
    Case sample = make_case(float_sort, 1, 30000);
    for (uint64_t i = 0; i < sample.keys.size(); ++i) {
      const uint64_t rank = i * 7919 % sample.keys.size();
      const uint64_t clump = rank / 1700;
      sample.keys[i] = bits_of(static_cast<float>(clump + 1)) + rank % 1700 / copies;
    }
    ASSERT_TRUE(sorts(backend(), sample, {forced_radix})) << copies;
  }
}

// A tile sets such copies apart. Bare floats have two zeros, of which either or both may be there.
TEST_P(Copies, OfZeroAtAnEndOfTheRange) {
  const Keys kinds[] = {{bits_of(0.F)}, {bits_of(-0.F)}, {bits_of(0.F), bits_of(-0.F)}};
  for (const int64_t length : {300, 1000, 9000}) {
    for (int turn = 0; turn < 12; ++turn) {
      const Keys& zeros = kinds[turn / 4];
      const float sign = turn % 4 < 2 ? 1.F : -1.F;
      Case sample = make_case(float_sort, 3, length, Distribution::random, direction_for(turn));
      for (uint64_t i = 0; i < sample.keys.size(); ++i) {
        const auto size = static_cast<float>(1 + i * 7919 % 1009);
        sample.keys[i] = i % 3 == 0 ? bits_of(sign * size) : zeros[i % zeros.size()];
      }
      ASSERT_TRUE(sorts(backend(), sample, {forced_radix})) << length << ", turn " << turn;
    }
  }
}

}  // namespace
}  // namespace ordo::test
