// Without optimisation, SYCL's CPU device emulates sub-groups. It then drops a call that only some
// lanes make, if the function has a ballot or a shuffle on any path, even one that is not taken.
#include <gtest/gtest.h>

#include <ordo/detail/backend/sycl_device.hpp>
#include <ordo/detail/kernels/compare/round.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {
namespace {

struct Less {
  bool operator()(int a, int b) const { return a < b; }
};

TEST(SyclUnoptimised, ThreadsAndWarpsFindTheSameSplits) {
  using Compare = Comparison<Ordering<KeyReader<false, int>, Absent, Less, false>, false, false>;
  // Of the 1000 least keys, 400 are multiples of 3 from the left run.
  std::vector<int> keys(2000);
  for (int i = 0; i < 1000; ++i) {
    keys[i] = 3 * i;
    keys[1000 + i] = 2 * i;
  }
  const Source runs{{reinterpret_cast<char*>(keys.data()), 0, sizeof(int), sizeof(int)}, {}};
  const Pairs pairs{1, 2000, 1000, 2000, 1000};
  uint32_t mark = 0;
  sycl::queue queue(sycl::cpu_selector_v, sycl::property::queue::in_order());
  const SyclDevice<Kokkos::DefaultHostExecutionSpace> device({}, queue);
  for (const bool by_warps : {false, true}) {
    std::vector<int64_t> splits(3, -1);
    const PartitionKernel<Compare> kernel{{{}, pairs, runs, {}, splits.data(), {&mark}, 0, 1},
                                          by_warps};
    device.launch("splits", {1, kernel.most_threads, 0}, kernel);
    queue.wait_and_throw();
    EXPECT_EQ(splits, (std::vector<int64_t>{0, 400, 1000})) << by_warps;
  }
}

}  // namespace
}  // namespace ordo::ORDO_DETAIL
