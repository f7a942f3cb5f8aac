#include "cases/segments.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ordo_bench {
namespace {

/// Without the last, which is cut.
std::vector<std::int32_t> lengths_of(const Segments& segments) {
  std::vector<std::int32_t> lengths(segments.offsets.size());
  std::adjacent_difference(segments.offsets.begin(), segments.offsets.end(), lengths.begin());
  return {lengths.begin() + 1, lengths.end() - 1};
}

double share_from(const std::vector<std::int32_t>& lengths, int least) {
  const auto count =
      std::count_if(lengths.begin(), lengths.end(), [&](int length) { return length >= least; });
  return static_cast<double>(count) / static_cast<double>(lengths.size());
}

TEST(Segments, OfAStencilAreUniform) {
  const Segments segments = make_segments(Lengths::stencil, 1000000, {});
  EXPECT_EQ(segments.name, "stencil:1000000");
  EXPECT_EQ(segments.offsets.back(), 1000000);
  EXPECT_EQ(segments.longest, 27);
  const auto lengths = lengths_of(segments);
  EXPECT_EQ(share_from(lengths, 18), 1);
  for (int least = 19; least <= 27; ++least) {
    EXPECT_NEAR(share_from(lengths, least), (28 - least) / 10.0, 0.01);
  }
}

TEST(Segments, FollowThePowerLaw) {
  const Segments segments = make_segments(Lengths::power, usual_ragged_keys, {});
  EXPECT_EQ(segments.name, "power");
  EXPECT_EQ(segments.offsets.back(), usual_ragged_keys);
  EXPECT_LE(segments.longest, 1000000);
  const auto lengths = lengths_of(segments);
  EXPECT_EQ(share_from(lengths, 2), 1);
  for (const int least : {3, 10, 100, 1000}) {
    EXPECT_NEAR(share_from(lengths, least) / std::pow(least / 2.0, -1.1), 1, 0.1);
  }
}

TEST(Segments, RepeatAMatrixAndCutTheLast) {
  const Segments segments = make_segments(Lengths::matrix, 8, {1, 0, 4});
  EXPECT_EQ(segments.offsets, (std::vector<std::int32_t>{0, 1, 1, 5, 6, 6, 8}));
  EXPECT_EQ(segments.count(), 6);
  EXPECT_EQ(segments.longest, 4);
}

}  // namespace
}  // namespace ordo_bench
