#include "keys/generate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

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
      std::make_shared<const KeyFile>(KeyFile{"", KeyType::u32, 1, 4, {1, 2, 3, 4}, false});
  EXPECT_EQ(keys_of<std::uint32_t>(problem), (std::vector<std::uint32_t>{1, 2, 3, 4, 1, 2}));
  problem.layout = Layout::left;
  EXPECT_EQ(keys_of<std::uint32_t>(problem), (std::vector<std::uint32_t>{1, 4, 2, 1, 3, 2}));
}

}  // namespace
}  // namespace ordo_bench
