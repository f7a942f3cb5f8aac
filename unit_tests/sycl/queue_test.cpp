// What only SYCL has: its pool, its kernels' arguments, its abort, and its team in a user's kernel.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <future>
#include <numeric>
#include <ordo/memory.hpp>
#include <ordo/team.hpp>

#include "support/dice.hpp"

namespace ordo::ORDO_DETAIL {
namespace {

using Device = SyclDevice<Kokkos::DefaultHostExecutionSpace>;

sycl::queue new_queue() {
  return sycl::queue(sycl::cpu_selector_v, sycl::property::queue::in_order());
}

// Keeps a queue busy until it is destroyed.
class Hold {
 public:
  explicit Hold(sycl::queue& queue) : queue_(queue) {
    queue.submit([&](sycl::handler& handler) {
      handler.host_task([ended = end_.get_future().share()] { ended.wait(); });
    });
  }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() {
    end_.set_value();
    queue_.wait();
  }

 private:
  sycl::queue& queue_;
  std::promise<void> end_;
};

TEST(SyclPool, LendsABlockToAnotherQueueOnlyAfterItsLastUse) {
  sycl::queue first = new_queue();
  const sycl::queue second = new_queue();
  release_memory();
  const char* block = nullptr;
  {
    const Hold hold(first);
    block = SyclLoan(first, 4096).data();
    ASSERT_NE(block, nullptr);
    EXPECT_EQ(SyclLoan(first, 1000).data(), block);
    EXPECT_NE(SyclLoan(second, 1000).data(), block);
  }
  EXPECT_EQ(SyclLoan(second, 4096).data(), block);
}

// A loan that waited for the held queue would hang.
TEST(SyclPool, FreesABlockInTheOrderOfItsQueue) {
  sycl::queue queue = new_queue();
  release_memory();
  const auto exists = [&](const char* block) {
    return sycl::get_pointer_type(block, queue.get_context()) != sycl::usm::alloc::unknown;
  };
  const char* outgrown = nullptr;
  const char* too_large = nullptr;
  {
    const Hold hold(queue);
    outgrown = SyclLoan(queue, 4096).data();
    too_large = SyclLoan(queue, kept_sycl_bytes(queue.get_device()) + 1).data();
    EXPECT_TRUE(exists(outgrown) && exists(too_large));
  }
  EXPECT_FALSE(exists(outgrown) || exists(too_large));
}

struct NotTriviallyCopyable {
  int* ranks;

  explicit NotTriviallyCopyable(int* given) : ranks(given) {}
  // NOLINTNEXTLINE(modernize-use-equals-default)
  NotTriviallyCopyable(const NotTriviallyCopyable& other) : ranks(other.ranks) {}

  void operator()(const SyclTeam& team) const {
    if (ranks == nullptr) abort_with("there are no ranks");
    const auto rank = static_cast<int>(team.index() * team.size() + team.rank());
    ranks[rank] = rank;
  }
};

void write_ranks(int* ranks) {
  sycl::queue queue = new_queue();
  Device({}, queue).launch("ranks", {3, 64, 0}, NotTriviallyCopyable(ranks));
  queue.wait_and_throw();
}

TEST(SyclDevice, LaunchesAKernelThatIsNotTriviallyCopyable) {
  std::vector<int> found(3 * 64, -1);
  std::vector<int> expected(found.size());
  std::iota(expected.begin(), expected.end(), 0);
  write_ranks(found.data());
  EXPECT_EQ(found, expected);
}

struct EndsInPadding {
  int64_t* sum;
  bool is_set = true;
};

struct FillsThePadding : EndsInPadding {
  std::array<uint32_t, 3> narrow;
  int64_t wide;
  std::array<uint32_t, 2> last;

  void operator()(const SyclTeam& team) const {
    if (is_set && team.rank() == 0) *sum = narrow[0] + narrow[2] + wide + last[1];
  }
};

TEST(SyclDevice, LaunchesAKernelWithMembersInThePaddingOfItsBase) {
  sycl::queue queue = new_queue();
  int64_t sum = 0;
  Device({}, queue).launch("sum", {1, 32, 0}, FillsThePadding{{&sum}, {1, 0, 20}, 300, {0, 4000}});
  queue.wait_and_throw();
  EXPECT_EQ(sum, 4321);
}

TEST(SyclDevice, AKernelAbortsThoughAssertionsAreOff) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(write_ranks(nullptr), "there are no ranks");
}

// What a team sort needs of Kokkos's team member.
struct Member {
  sycl::nd_item<2> item;

  int team_rank() const { return static_cast<int>(item.get_local_id(0)); }
  int team_size() const { return static_cast<int>(item.get_local_range(0)); }
  void team_barrier() const { sycl::group_barrier(item.get_group()); }
};

template <int Width>
void expect_teams_sort() {
  sycl::queue queue = new_queue();
  test::Dice dice(Width);
  for (const sycl::range<2> shape : {sycl::range<2>{7, 1}, {5, 4}, {1, 32}, {3, 32}, {128, 1}}) {
    for (const int length : {2, 100, 129, 3000}) {
      for (const size_t bytes : {size_t{0}, size_t{4096}}) {
        std::vector<int> keys(length);
        for (int& key : keys) key = dice.below(1000) - 500;
        std::vector<int> expected = keys;
        std::sort(expected.begin(), expected.end());
        const TeamRow<int, NoValues> row{
            team_array(Kokkos::View<int*, Kokkos::HostSpace>(keys.data(), length)), {}};
        const auto order = team_order<int, false>();
        queue.submit([&](sycl::handler& handler) {
          const sycl::local_accessor<char, 1> scratch(bytes + 1, handler);
          handler.parallel_for(sycl::nd_range<2>(shape, shape),
                               [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(Width)]] {
                                 const Member member{item};
                                 sort_team_row(MemberTeam<Member>(member), order, row, length,
                                               TeamScratch(&scratch[0], bytes));
                               });
        });
        queue.wait_and_throw();
        ASSERT_EQ(keys, expected) << shape[0] << " x " << shape[1] << ", " << bytes << " bytes";
      }
    }
  }
}

TEST(SyclMember, SortsWithSubGroupsOf16) { expect_teams_sort<16>(); }
TEST(SyclMember, SortsWithSubGroupsOf32) { expect_teams_sort<32>(); }

}  // namespace
}  // namespace ordo::ORDO_DETAIL
