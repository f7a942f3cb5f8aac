// The fibers must show the faults that they are there to find.
#include <gtest/gtest.h>

#include "support/on_fibers.hpp"

namespace ordo::test {
namespace {

using std::uint32_t;

// Each thread reads the word that its mirror image wrote.
int wrong_reads(bool has_barrier, uint32_t seed) {
  int wrong = 0;
  const auto exchange = [&](const auto& team) {
    auto* const words = reinterpret_cast<int*>(team.scratch());
    const int mirror = team.size() - 1 - team.rank();
    words[team.rank()] = 1000 + team.rank();
    if (has_barrier) team.barrier();
    if (words[mirror] != 1000 + mirror) ++wrong;
  };
  on_fibers<32>({1, 128, 128 * sizeof(int)}, exchange, seed);
  return wrong;
}

TEST(FiberDevice, AMissingBarrierGivesAWrongResult) {
  for (uint32_t seed = 1; seed <= 10; ++seed) {
    EXPECT_EQ(wrong_reads(true, seed), 0);
    EXPECT_GT(wrong_reads(false, seed), 0);
  }
}

TEST(FiberDevice, ABarrierThatSomeThreadsSkipThrows) {
  const auto one_warp_waits = [](const auto& team) {
    if (team.warp() == 1) team.barrier();
  };
  const auto one_lane_waits = [](const auto& team) {
    if (team.lane() == 0) team.ballot(true);
  };
  EXPECT_THROW(on_fibers<32>({1, 64, 0}, one_warp_waits), std::logic_error);
  EXPECT_THROW(on_fibers<64>({1, 64, 0}, one_lane_waits), std::logic_error);
  EXPECT_EQ(wrong_reads(true, 1), 0) << "the next launch must work";
}

TEST(FiberDevice, RefusesWhatAGpuWould) {
  const auto nothing = [](const auto& /*team*/) {};
  EXPECT_THROW(on_fibers<64>({1, 96, 0}, nothing), std::logic_error);
  EXPECT_THROW(on_fibers<32>({1, 2048, 0}, nothing), std::logic_error);
  EXPECT_THROW(on_fibers<32>({0, 32, 0}, nothing), std::logic_error);
  EXPECT_THROW(on_fibers<32>({1, 32, 64 << 10}, nothing), std::logic_error);
}

TEST(FiberDevice, RunsTeamsOneAtATimeInAShuffledOrder) {
  std::vector<std::int64_t> teams;
  on_fibers<32>({20, 64, 0}, [&](const auto& team) {
    if (team.rank() == 0) teams.push_back(team.index());
    team.barrier();
    if (team.rank() == 63) teams.push_back(team.index());
  });
  ASSERT_EQ(teams.size(), 40U);
  teams.erase(std::unique(teams.begin(), teams.end()), teams.end());
  EXPECT_EQ(teams.size(), 20U);
  EXPECT_FALSE(std::is_sorted(teams.begin(), teams.end()));
  EXPECT_FALSE(std::is_sorted(teams.rbegin(), teams.rend()));
}

TEST(FiberDevice, LaneOperationsSpanAllOf64Lanes) {
  int checked = 0;
  on_fibers<64>({1, 128, 0}, [&](const auto& team) {
    const auto rank = static_cast<uint32_t>(team.rank());
    const uint32_t first = rank / 64 * 64;
    EXPECT_EQ(team.ballot(team.lane() % 2 == 1), 0xaaaaaaaaaaaaaaaaU);
    EXPECT_EQ(team.shuffle_xor(rank, 33), rank ^ 33);
    EXPECT_EQ(team.shuffle_up(rank, 40), team.lane() < 40 ? rank : rank - 40);
    EXPECT_EQ(team.warp_min(rank), first);
    EXPECT_EQ(team.warp_sum(rank), 64 * first + 63 * 32);
    EXPECT_TRUE(team.any(rank == 127));
    EXPECT_FALSE(team.any(false));
    ++checked;
  });
  EXPECT_EQ(checked, 128);
}

}  // namespace
}  // namespace ordo::test
