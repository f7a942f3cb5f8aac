// The C library in a program that runs Kokkos itself, on the memory of the default execution space.
#include <gtest/gtest.h>
#include <ordo/ordo.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "support/graph_stream.hpp"

namespace ordo::test {
namespace {

constexpr int rows = 3;
constexpr int length = 40000;

class BesideKokkos : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(ordo_initialize(-1), ORDO_SUCCESS); }

  void TearDown() override {
    EXPECT_EQ(ordo_context_destroy(context), ORDO_SUCCESS);
    EXPECT_EQ(ordo_finalize(), ORDO_SUCCESS);
    EXPECT_TRUE(Kokkos::is_initialized());
  }

  // Loads keys that depend on `step`, and returns their order.
  std::vector<int> load(int step) const {
    const auto on_host = Kokkos::create_mirror_view(keys);
    std::vector<int> order(keys.size());
    for (int i = 0; i < rows * length; ++i) on_host(i) = static_cast<float>(i * step % 9973);
    for (int first = 0; first < rows * length; first += length) {
      const auto row = order.begin() + first;
      std::iota(row, row + length, 0);
      std::stable_sort(row, row + length,
                       [&](int a, int b) { return on_host(first + a) < on_host(first + b); });
    }
    Kokkos::deep_copy(keys, on_host);
    return order;
  }

  int argsort(const ordo_options& options, int* to) const {
    const ordo_array from{keys.data(), ORDO_FLOAT32, 2, {rows, length}, {length, 1}};
    const ordo_array order{to, ORDO_INT32, 2, {rows, length}, {length, 1}};
    return ordo_argsort_rows(context, &from, &order, &options);
  }

  std::vector<int> found() const {
    EXPECT_EQ(ordo_context_wait(context), ORDO_SUCCESS);
    const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), indices);
    return {on_host.data(), on_host.data() + on_host.size()};
  }

  Kokkos::View<float*> keys{"keys", rows* length};
  Kokkos::View<int*> indices{"indices", rows* length};
  ordo_context* context = nullptr;
};

TEST_F(BesideKokkos, SortsItsViewsAndLeavesItRunning) {
  ASSERT_EQ(ordo_context_create(nullptr, &context), ORDO_SUCCESS);
  const std::vector<int> expected = load(7919);
  ASSERT_EQ(argsort({}, indices.data()), ORDO_SUCCESS) << ordo_last_error();
  EXPECT_EQ(found(), expected);
}

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
TEST_F(BesideKokkos, ReplaysInAGraph) {
  const GraphStream stream;
  ASSERT_EQ(ordo_context_create(stream.stream, &context), ORDO_SUCCESS);
  ordo_workspace_size size{};
  ordo_options options{};
  options.query = &size;
  ASSERT_EQ(argsort(options, indices.data()), ORDO_SUCCESS);
  const Kokkos::View<char*> workspace("workspace", size.fastest);
  options = {0, 0, 0, 0, 0, workspace.data(), size.fastest, nullptr};
  const auto replay = stream.capture([&] {
    EXPECT_EQ(argsort({}, indices.data()), ORDO_REFUSED);
    EXPECT_EQ(ordo_context_wait(context), ORDO_REFUSED);
    EXPECT_EQ(argsort(options, indices.data()), ORDO_SUCCESS) << ordo_last_error();
  });
  for (const int step : {7919, 101}) {
    const std::vector<int> expected = load(step);
    replay();
    EXPECT_EQ(found(), expected);
  }
  EXPECT_EQ(ordo_context_destroy(std::exchange(context, nullptr)), ORDO_SUCCESS);
}

TEST_F(BesideKokkos, RefusesAMixOfHostAndDeviceMemory) {
  ASSERT_EQ(ordo_context_create(nullptr, &context), ORDO_SUCCESS);
  std::vector<int> on_host(indices.size());
  EXPECT_EQ(argsort({}, on_host.data()), ORDO_REFUSED);
  EXPECT_STREQ(ordo_last_error(),
               "ordo::argsort_rows: indices is in the host's memory, but keys is in the GPU's");
}
#endif

}  // namespace
}  // namespace ordo::test
