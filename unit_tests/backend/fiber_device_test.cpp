// The fibers must show the faults that they are there to find.
#include <gtest/gtest.h>

#include "support/fiber_hip.hpp"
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
    EXPECT_EQ(team.shuffle_next(rank), team.lane() == 63 ? rank : rank + 1);
    EXPECT_EQ(team.warp_min(rank), first);
    EXPECT_EQ(team.warp_sum(rank), 64 * first + 63 * 32);
    EXPECT_TRUE(team.any(rank == 127));
    EXPECT_FALSE(team.any(false));
    ++checked;
  });
  EXPECT_EQ(checked, 128);
}

// Whether each thread sees, after vote(team, flag), what its mirror image wrote before.
template <class Vote>
bool orders_memory(int wavefronts, const Vote& vote) {
  std::vector<int> words(wavefronts * 64);
  bool sees_all = true;
  hip::run(wavefronts, [&](const auto& team) {
    hip::write_late(words[team.rank()], 1);
    EXPECT_TRUE(vote(team, team.rank() == 63));
    if (words[team.size() - 1 - team.rank()] == 0) sees_all = false;
  });
  return sees_all;
}

TEST(HipTeam, AVoteIsABarrierEvenInOneWavefront) {
  const auto any = [](const auto& team, bool flag) { return team.any(flag); };
  const auto built_in = [](const auto& /*team*/, bool flag) {
    return detail::__syncthreads_or(flag);
  };
  EXPECT_TRUE(orders_memory(1, any));
  EXPECT_TRUE(orders_memory(2, any));
  EXPECT_FALSE(orders_memory(1, built_in));
  EXPECT_TRUE(orders_memory(2, built_in));
}

TEST(HipTeam, ReducesOverAll64Lanes) {
  hip::run(2, [](const auto& team) {
    const auto rank = static_cast<uint32_t>(team.rank());
    const uint32_t first = rank / 64 * 64;
    EXPECT_EQ(team.warp_min(rank ^ 63), first);
    EXPECT_EQ(team.warp_sum(rank), 64 * first + 63 * 32);
  });
}

}  // namespace
}  // namespace ordo::test
