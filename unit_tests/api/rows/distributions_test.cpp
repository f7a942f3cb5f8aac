// Skewed keys, which steer the radix sort into its sampled map and its heavy buckets.
#include <limits>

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

// Half of the keys are one that may be set apart at an end of the range, and a few may be another.
// The rows share a tile, fill one in scratch, or fill one in registers.
TEST_P(Distributions, CopiesAtAnEnd) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const std::pair<double, double> ends[] = {
      {0.0, -0.0}, {-infinity, 1}, {-infinity, nan}, {nan, 0}, {infinity, -infinity}};
  int64_t turn = 0;
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.operation != Operation::with_indices || signature.key.kind != Kind::floating ||
        signature.key.bytes < 4)
      continue;
    const auto bits = [&](double key) {
      return signature.key.bytes == 8 ? bits_of(key) : bits_of(static_cast<float>(key));
    };
    for (const int64_t length : {300, 1501, 7001}) {
      for (const auto& [many, few] : ends) {
        Case sample = make_case(signature, length < 1000 ? 9 : 1, length, Distribution::random,
                                direction_for(++turn));
        for (uint64_t& key : sample.keys) {
          if ((key & bits(-0.0)) != 0) key = bits(key % 256 == 0 ? few : many);
        }
        ASSERT_TRUE(sorts(backend(), sample, {Policy{}})) << many << " and " << few;
      }
    }
  }
}

// Two keys share a prefix (kernels/sample_sort/prefix_tile_sort.hpp), and are equal, in order or
// not. Their place in the sorted row moves through those of a thread, and to the row's end.
TEST_P(Distributions, OnePairOfCloseKeysInATile) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.key.bytes != 8 || signature.operation == Operation::sort) continue;
    for (const int64_t length : {300, 4101}) {
      const int64_t rows = length < 1000 ? 9 : 1;
      const Case sorted = make_case(signature, rows, length, Distribution::sorted);
      for (const int64_t column : {int64_t{1}, int64_t{8}, int64_t{16}, int64_t{21}, length - 1}) {
        for (const int step : {-1, 0, 1}) {
          Case sample = sorted;
          const int64_t place = rows / 2 * length + column;
          sample.keys[place] = sample.keys[place - 1] + step;
          ASSERT_TRUE(sorts(backend(), sample, {Policy{}})) << column << " by " << step;
        }
      }
    }
  }
}

// A key is less than the two before it, which fall too or are equal. One exchange is not enough.
TEST_P(Distributions, ThreeCloseKeysInATile) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.key.bytes != 8 || signature.operation == Operation::sort) continue;
    Case sample = make_case(signature, 9, 300, Distribution::sorted);
    const Keys sorted = sample.keys;
    for (const int64_t place : {280, 288, 293}) {  // where the keys are positive
      for (const int step : {0, 1}) {
        sample.keys = sorted;
        sample.keys[place - 1] = sorted[place] + 1;
        sample.keys[place - 2] = sample.keys[place - 1] + step;
        ASSERT_TRUE(sorts(backend(), sample, {Policy{}})) << place << " by " << step;
      }
    }
  }
}

TEST_P(Distributions, RowsInRegisters) {
  expect_sorts_each_distribution(backend(), 9, 300, {Policy{}});
}

TEST_P(Distributions, RowsThatAreSplit) {
  std::vector<Policy> policies{Policy{}};
  if (!backend().is_simulated())
    policies.insert(policies.end(), {forced_merge, radix_in_small_teams});
  expect_sorts_each_distribution(backend(), 1, sized(25000, 17000), policies);
}

}  // namespace
}  // namespace ordo::test
