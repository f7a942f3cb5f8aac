// The memory of calls that have no workspace: what is kept, and that streams never share it.
#include <atomic>
#include <deque>
#include <ordo/memory.hpp>
#include <thread>

#include "support/fixture.hpp"
#include "support/graph_stream.hpp"
#include "support/space_backend.hpp"
#include "support/tool_events.hpp"

namespace ordo::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

// The bytes of Ordo's that Kokkos Tools know of, from a time when it keeps none.
class Pool : public testing::Test {
 protected:
  static inline std::atomic<int64_t> kept{0};
  static inline std::atomic<int> allocations{0};

  static Backend& backend() { return backend_named("default"); }
  static bool is_ordos(const char* label) { return std::string(label).rfind("ordo::", 0) == 0; }

  void SetUp() override {
    using Kokkos::Tools::SpaceHandle;
    release_memory();
    kept = allocations = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          if (!is_ordos(label)) return;
          kept += static_cast<int64_t>(bytes);
          ++allocations;
        });
    Kokkos::Tools::Experimental::set_deallocate_data_callback(
        [](SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          if (is_ordos(label)) kept -= static_cast<int64_t>(bytes);
        });
  }

  void TearDown() override {
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(nullptr);
  }
};

TEST_F(Pool, KeepsMemoryUntilItIsReleased) {
  const Trial trial(backend(), make_case(float_argsort, 1, 300000));
  for (const bool names_instance : {false, true}) {
    backend().run(trial.call());
    EXPECT_TRUE(trial.is_sorted());
    EXPECT_GE(kept, backend().plan(trial.call()).workspace_bytes);
    names_instance ? release_memory(Space()) : release_memory();
    EXPECT_EQ(kept, 0);
  }
}

TEST_F(Pool, SizesThatCreepUpwardSeldomAllocate) {
  const Kokkos::View<float*> keys("keys", 1200000);
  const Kokkos::View<int*> indices("indices", 1200000);
  for (const AnyWorkspace& workspace : {AnyWorkspace(), backend().growing_workspace()}) {
    allocations = 0;
    for (int64_t length = 1000000; length < 1200000; length += 2000) {
      Call call{float_argsort,
                {reinterpret_cast<char*>(keys.data()), 1, length},
                {reinterpret_cast<char*>(indices.data()), 1, length}};
      call.workspace = workspace;
      backend().run(call);
    }
    EXPECT_GE(allocations, 1);
    EXPECT_LE(allocations, 4);
    Kokkos::fence();
  }
}

TEST_F(Pool, KeepsNoMoreThanItsLimit) {
  using Device = decltype(detail::device_of(Space()));
  const Device device = detail::device_of(Space());
#if defined(KOKKOS_ENABLE_SYCL)
  const auto limit = static_cast<int64_t>(
      Space().sycl_queue().get_device().get_info<sycl::info::device::global_mem_size>() / 32);
#elif defined(ORDO_TEST_HAS_GPU)
  const auto limit = static_cast<int64_t>(detail::memory_of(Space()) / 32);
#else
  const int64_t limit = int64_t{256} << 20;
#endif
  for (const int64_t bytes : {limit / 3, limit / 2, 2 * limit}) {
    {
      const Device::Loan first(device, bytes);
      const Device::Loan second(device, bytes);
      const Device::Loan third(device, bytes);
      ASSERT_NE(third.data(), nullptr);
      EXPECT_GE(kept, 3 * bytes);
    }
    device.fence();
    const Device::Loan next(device, 1);  // a GPU's pool reports at each call
    EXPECT_LE(kept, limit);
  }
}

TEST_F(Pool, MoreLoansAtOnceThanItsTableHoldsAreAllApart) {
  std::deque<detail::HostLoan> loans;
  for (int i = 0; i < 600; ++i)
    std::memcpy(loans.emplace_back(detail::HostUse::workspace, 100).data(), &i, sizeof(i));
  for (int i = 0; i < 600; ++i) EXPECT_EQ(std::memcmp(loans[i].data(), &i, sizeof(i)), 0);
  loans.clear();
  release_memory();
  EXPECT_EQ(kept, 0);
}

#if defined(ORDO_TEST_HAS_GPU)

// Each thread queues sorts of its own, of several sizes, and checks them all at the end.
void expect_eight_threads_sort(const std::vector<Space>& instances) {
  std::deque<DefaultBackend> backends(instances.begin(), instances.end());
  std::vector<std::deque<Trial>> trials(backends.size());
  for (size_t i = 0; i < backends.size(); ++i) {
    for (const int64_t length : {30000, 200000, 17000, 70000})
      trials[i].emplace_back(backends[i], make_case(float_argsort, 2, length + 1000 * i));
  }
  std::deque<std::thread> threads;
  for (size_t i = 0; i < backends.size(); ++i) {
    threads.emplace_back([&, i] {
      for (int turn = 0; turn < 3; ++turn) {
        for (const Trial& trial : trials[i])
          backends[i].run(trial.call(turn == 1 ? forced_merge : Policy{}));
      }
      for (const Trial& trial : trials[i]) EXPECT_TRUE(trial.is_sorted());
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Streams, EightThreadsSortOnEightStreams) {
  const GraphStream streams[8];
  std::vector<Space> instances;
  for (const GraphStream& each : streams) instances.emplace_back(each.stream);
  expect_eight_threads_sort(instances);
}

#if ORDO_HAS_GPU
TEST(Streams, EightThreadsSortOnTheStreamOfEachThread) {
  expect_eight_threads_sort(std::vector<Space>(8, Space(ORDO_GPU(StreamPerThread))));
}
#endif

// The stream is held up until the calls have returned, so one that waited for it would hang.
TEST(Streams, ACallThatNeedsNewMemoryDoesNotWait) {
  const GraphStream own;
  DefaultBackend backend{Space(own.stream)};
  const Trial small(backend, make_case(float_argsort, 1, 100000));
  const Trial large(backend, make_case(float_argsort, 100, 100000));
  for (const Trial* trial : {&small, &large}) backend.run(trial->call());  // loads the kernels
  small.upload();
  large.upload();
  release_memory();

  std::atomic<int> state{0};
  const auto hold = [](void* given) {
    auto& shared = *static_cast<std::atomic<int>*>(given);
    for (int turn = 0; turn < 5000 && shared == 0; ++turn)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    shared = 2;
  };
  own.call(hold, &state);
  for (const Trial* trial : {&small, &large}) backend.run(trial->call());
  EXPECT_EQ(state.exchange(1), 0);
  EXPECT_TRUE(small.is_sorted());
  EXPECT_TRUE(large.is_sorted());
}

TEST(Streams, ACallLeavesACaptureOfAnotherStreamValid) {
  const GraphStream own;
  DefaultBackend backend{Space(own.stream)};
  const Trial trial(backend, make_case(float_argsort, 1, 100000));
  backend.run(trial.call());
  trial.upload();
  release_memory();
  EXPECT_NO_THROW(GraphStream().capture([&] { backend.run(trial.call()); }));
  EXPECT_TRUE(trial.is_sorted());
}

#endif

}  // namespace
}  // namespace ordo::test
