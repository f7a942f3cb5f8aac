#include <gtest/gtest.h>

#include <algorithm>
#include <ordo/detail/kernels/sample_sort/sorted_sample.hpp>
#include <random>
#include <utility>
#include <vector>

#include "support/fiber_device.hpp"

namespace ordo::test {
namespace {

using Codec = detail::IntegerCodec<uint32_t>;
using Sample = std::vector<std::pair<uint32_t, uint32_t>>;  // key, position

constexpr int team_size = 64;
constexpr uint32_t seed = 7;

detail::Strided row_of(std::vector<uint32_t>& words) {
  return {reinterpret_cast<char*>(words.data()), 0, sizeof(uint32_t), sizeof(uint32_t)};
}

// Returns what launch(pass) leaves as the sample. The pass has `teams`.
template <class Launcher>
Sample sample_of(std::vector<uint32_t> keys, int samples, uint32_t teams, const Launcher& launch) {
  std::vector<uint32_t> drawn(samples);
  std::vector<uint32_t> positions(samples);
  std::vector<uint32_t> counts(2);
  const detail::PartitionPass<Codec> split{
      detail::Segments::whole_rows(static_cast<int64_t>(keys.size())),
      {row_of(keys), {}},
      {row_of(drawn), row_of(positions)},
      Codec(false, false),
      counts.data(),
      detail::plain_count_rows,
      nullptr,
      {},
      {},
      {},
      samples,
      seed,
      false,
      1,
      0,
      team_size,
      teams,
      0,
      0};
  launch(split);
  Sample sample(samples);
  for (int i = 0; i < samples; ++i) sample[i] = {drawn[i], positions[i]};
  return sample;
}

Sample ranked_sample(const std::vector<uint32_t>& keys, int samples) {
  constexpr int part_log2 = 5;
  const auto teams = static_cast<uint32_t>(detail::divide_up(samples, 1 << part_log2));
  return sample_of(keys, samples, teams, [&](const detail::PartitionPass<Codec>& pass) {
    FiberDevice<32>().launch(
        "ordo::test",
        {teams, team_size, detail::rank_scratch(samples, team_size, {sizeof(uint32_t)})},
        detail::RankedSampleKernel<Codec>{{pass}, part_log2});
  });
}

Sample sorted_sample(const std::vector<uint32_t>& keys, int samples) {
  return sample_of(keys, samples, 1, [&](const detail::PartitionPass<Codec>& pass) {
    FiberDevice<32>().launch(
        "ordo::test",
        {1, team_size, detail::tile_sort_scratch(team_size, {sizeof(uint32_t), true})},
        detail::SortedSampleKernel<Codec, true>{{pass}});
  });
}

// A row shorter than its sample has keys drawn several times, and each copy needs a rank of its
// own.
TEST(Rank, SortsTheSampleEvenIfKeysAreDrawnTwice) {
  constexpr int samples = 200;
  std::minstd_rand random(1);
  for (const uint32_t length : {1, 7, 150, 5000}) {
    std::vector<uint32_t> keys(length);
    for (uint32_t& key : keys) key = 1 + random() % 20;
    Sample expected(samples);
    for (int i = 0; i < samples; ++i) {
      const uint32_t position = detail::sample_place(i, samples, length, seed);
      expected[i] = {keys[position], position};
    }
    std::sort(expected.begin(), expected.end());
    EXPECT_EQ(ranked_sample(keys, samples), expected) << "length " << length;
  }
}

// Three values crowd the tile's first map, so that it draws from the sample again.
TEST(SortedSample, IsTheDrawnKeysInOrderWithTheirNumbers) {
  std::minstd_rand random(2);
  for (const uint32_t values : {3, 100000}) {
    for (const int samples : {8, 520, 1024}) {
      for (const uint32_t length : {1, 150, 5000}) {
        std::vector<uint32_t> keys(length);
        for (uint32_t& key : keys) key = 1 + random() % values;
        Sample expected(samples);
        for (int i = 0; i < samples; ++i)
          expected[i] = {keys[detail::sample_place(i, samples, length, seed)], i};
        std::sort(expected.begin(), expected.end());
        EXPECT_EQ(sorted_sample(keys, samples), expected) << samples << " of " << length;
      }
    }
  }
}

}  // namespace
}  // namespace ordo::test
