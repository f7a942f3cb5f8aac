#include "keys/generate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "keys/bits.hpp"

namespace ordo_bench {
namespace {

constexpr std::int64_t length = 10000;

template <class Key>
std::vector<Key> keys_of(const Problem& problem) {
  Device device;
  const Arrays input = generate_input(device, problem);
  device.space().fence();
  std::vector<Key> keys(static_cast<std::size_t>(problem.count()));
  Kokkos::deep_copy(Kokkos::View<Key*, Kokkos::HostSpace>(keys.data(), keys.size()),
                    Kokkos::View<Key*, MemorySpace>(static_cast<Key*>(input.keys), keys.size()));
  return keys;
}

/// The second of two rows.
template <class Key>
std::vector<Key> row_of(Distribution distribution) {
  Problem problem;
  problem.key = std::is_same_v<Key, float> ? KeyType::f32 : KeyType::u64;
  problem.shape = {2, length};
  problem.distribution = distribution;
  const std::vector<Key> keys = keys_of<Key>(problem);
  return {keys.begin() + length, keys.end()};
}

template <class Key>
double share_of(const std::vector<Key>& row, Key key) {
  return static_cast<double>(std::count(row.begin(), row.end(), key)) / length;
}

template <class Key>
std::size_t distinct(const std::vector<Key>& row) {
  return std::set<Key>(row.begin(), row.end()).size();
}

TEST(Generate, MakesNormalFloatsAndUniformIntegers) {
  const auto floats = row_of<float>(Distribution::random);
  EXPECT_NEAR(std::accumulate(floats.begin(), floats.end(), 0.0) / length, 0, 0.05);
  EXPECT_NEAR(std::inner_product(floats.begin(), floats.end(), floats.begin(), 0.0) / length, 1,
              0.05);
  const auto integers = row_of<std::uint64_t>(Distribution::random);
  EXPECT_NEAR(std::accumulate(integers.begin(), integers.end(), 0.0) / length / 0x1p64, 0.5, 0.02);
}

TEST(Generate, RepeatsKeysAsDescribed) {
  EXPECT_NEAR(share_of(row_of<float>(Distribution::masked), -HUGE_VALF), 0.9, 0.02);
  EXPECT_NEAR(share_of(row_of<float>(Distribution::zipf), 1.0F), 0.138, 0.02);
  EXPECT_EQ(distinct(row_of<float>(Distribution::equal)), 1U);
  EXPECT_EQ(distinct(row_of<float>(Distribution::distinct16)), 16U);
  for (const float key : row_of<float>(Distribution::bfloat16)) {
    int exponent = 0;
    const float digits = std::frexp(key, &exponent) * 256;
    ASSERT_EQ(digits, std::floor(digits));
  }
}

TEST(Generate, MakesProbabilitiesThatSumToOne) {
  const auto row = row_of<float>(Distribution::softmax);
  EXPECT_NEAR(std::accumulate(row.begin(), row.end(), 0.0), 1, 1e-6);
}

TEST(Generate, OrdersRows) {
  const auto floats = row_of<float>(Distribution::sorted);
  const auto integers = row_of<std::uint64_t>(Distribution::reversed);
  EXPECT_TRUE(std::is_sorted(floats.begin(), floats.end()));
  EXPECT_TRUE(std::is_sorted(integers.rbegin(), integers.rend()));
  EXPECT_EQ(distinct(floats), floats.size());
  EXPECT_EQ(distinct(integers), integers.size());
}

TEST(Generate, PutsOneOutlierInARow) {
  auto row = row_of<float>(Distribution::outlier);
  std::sort(row.begin(), row.end());
  EXPECT_EQ(row[length - 1], 1e30F);
  EXPECT_LT(row[length - 2] - row[0], 0.02F);
}

TEST(Generate, ClustersMortonCodes) {
  auto row = row_of<std::uint64_t>(Distribution::morton);
  EXPECT_EQ(distinct(row), row.size());
  // Uniform points would occupy most of these 4096 cells.
  std::transform(row.begin(), row.end(), row.begin(),
                 [](std::uint64_t code) { return code >> 51; });
  EXPECT_GT(distinct(row), 64U);
  EXPECT_LT(distinct(row), 600U);
}

TEST(Generate, TilesAFileAlongRowsInEitherLayout) {
  Problem problem;
  problem.key = KeyType::u32;
  problem.shape = {2, 3};
  problem.distribution = Distribution::file;
  problem.file =
      std::make_shared<const KeyFile>(KeyFile{"", KeyType::u32, 1, 4, {1, 2, 3, 4}, false, {}});
  EXPECT_EQ(keys_of<std::uint32_t>(problem), (std::vector<std::uint32_t>{1, 2, 3, 4, 1, 2}));
  problem.layout = Layout::left;
  EXPECT_EQ(keys_of<std::uint32_t>(problem), (std::vector<std::uint32_t>{1, 4, 2, 1, 3, 2}));
}

TEST(Generate, KeepsIndicesAndShortKeysBelowTheirBounds) {
  const auto indices = row_of<std::uint64_t>(Distribution::indices);
  EXPECT_LT(*std::max_element(indices.begin(), indices.end()), std::uint64_t{length});
  EXPECT_NEAR(static_cast<double>(distinct(indices)) / length, 1 - std::exp(-1), 0.02);
  const auto short_keys = row_of<std::uint64_t>(Distribution::bits16);
  EXPECT_EQ(*std::max_element(short_keys.begin(), short_keys.end()) >> 15, 1U);
}

TEST(Generate, KeepsAScattersIndicesInRange) {
  Problem problem;
  problem.operation = Operation::scatter;
  problem.key = KeyType::u32;
  problem.shape = {1, length};
  const auto indices = keys_of<std::uint32_t>(problem);
  EXPECT_LT(*std::max_element(indices.begin(), indices.end()), length);
  EXPECT_GT(distinct(indices), std::size_t{length / 2});
}

Problem ragged(Distribution distribution) {
  Problem problem;
  problem.key = KeyType::u32;
  problem.distribution = distribution;
  set_segments(problem, Lengths::power, 10 * length);
  return problem;
}

TEST(Generate, MakesRaggedKeysThatCanBeColumns) {
  const auto largest = [](const Problem& problem) {
    const auto keys = keys_of<std::uint32_t>(problem);
    return *std::max_element(keys.begin(), keys.end());
  };
  const Problem indices = ragged(Distribution::indices);
  EXPECT_LT(largest(indices), indices.segments->count());
  EXPECT_GT(largest(indices), indices.segments->count() - 10);
  for (const auto distribution : {Distribution::random, Distribution::bfloat16,
                                  Distribution::outlier, Distribution::sorted}) {
    EXPECT_EQ(largest(ragged(distribution)) >> (ragged_key_bits - 1), 1U);
  }
}

TEST(Generate, TreatsEachSegmentAsARow) {
  const Problem softmax = ragged(Distribution::softmax);
  const auto probabilities = keys_of<std::uint32_t>(softmax);
  const auto reversed = keys_of<std::uint32_t>(ragged(Distribution::reversed));
  const auto& offsets = softmax.segments->offsets;
  ASSERT_GT(softmax.segments->longest, 1024);
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    const double sum = std::accumulate(probabilities.begin() + offsets[i - 1],
                                       probabilities.begin() + offsets[i], 0.0);
    ASSERT_NEAR(sum / (1 << ragged_key_bits), 1, 1e-4);
    ASSERT_TRUE(std::is_sorted(reversed.begin() + offsets[i - 1], reversed.begin() + offsets[i],
                               std::greater<>()));
  }
}

TEST(Generate, TilesAMatrix) {
  Problem problem;
  set_keys(problem, {"", KeyType::u32, 1, 3, {5, 9, 4}, false, {1, 0, 2}});
  set_segments(problem, Lengths::matrix, 5);
  EXPECT_EQ(keys_of<std::uint32_t>(problem), (std::vector<std::uint32_t>{5, 9, 4, 5, 9}));
}

TEST(Generate, ConvertsFloatsInOrder) {
  KeyFile floats;
  for (const float key : {-HUGE_VALF, -2.5F, -1.0F, 0.0F, 1.0F, 1.5F, 1e30F}) {
    floats.bits.push_back(to_bits(key));
  }
  EXPECT_EQ(convert_floats(floats, KeyType::f32, 32).bits, floats.bits);
  EXPECT_EQ(convert_floats(floats, KeyType::f64, 64).bits[1], to_bits(-2.5));
  for (const int width : {30, 32, 64}) {
    const auto bits = convert_floats(floats, width > 32 ? KeyType::u64 : KeyType::u32, width).bits;
    EXPECT_TRUE(std::is_sorted(bits.begin(), bits.end()));
    EXPECT_EQ(distinct(bits), bits.size());
    EXPECT_EQ(bits.back() >> (width - 1), 1U);
  }
}

}  // namespace
}  // namespace ordo_bench
