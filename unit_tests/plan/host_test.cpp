// What the host chooses by itself. A call without a Policy has no other kernels.
#include <gtest/gtest.h>

#include <ordo/detail/backend/host_device.hpp>
#include <ordo/detail/plan/rows.hpp>

namespace ordo::test {
namespace {

using detail::ItemSizes;

TEST(HostPlans, TakeTheHostSortOrForHugeRowsTheMergeWithoutScratch) {
  using Space = Kokkos::DefaultHostExecutionSpace;
  for (const int threads : {1, 7, 256}) {
    const detail::DeviceLimits limits = detail::HostDevice<Space>(Space(), threads).limits();
    for (const ItemSizes& sizes :
         {ItemSizes{1}, ItemSizes{2}, ItemSizes{4}, ItemSizes{8}, ItemSizes{1, true, 1},
          ItemSizes{4, true, 4, true}, ItemSizes{8, true, 200}}) {
      for (int64_t length = 1; length < int64_t{1} << 34; length += length / 4 + 1) {
        for (const int64_t rows : {1, 100}) {
          detail::Problem problem{"sort", rows, length, sizes};
          problem.keys_are_dense = rows == 1;
          problem.keys_are_strided = rows > 1;
          const detail::RowSchedule schedule(problem, Policy{}, limits);
          const bool is_huge = length >= UINT32_MAX && (sizes.has_positions || sizes.key < 4);
          ASSERT_TRUE(is_huge ? detail::as<detail::MergeShape>(schedule.shape()) != nullptr
                              : detail::as<detail::HostShape>(schedule.shape()) != nullptr)
              << rows << " x " << length << " of " << sizes.key << " + " << sizes.value;
          ASSERT_EQ(schedule.plan(schedule.wanted_bytes()).scratch_bytes, 0U);
        }
      }
    }
  }
}

}  // namespace
}  // namespace ordo::test
