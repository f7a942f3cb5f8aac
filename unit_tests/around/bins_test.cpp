#include <numeric>
#include <ordo/bins.hpp>

#include "around/support.hpp"

namespace ordo::test {
namespace {

using Kokkos::View;

std::vector<int> uniform_cells(int count, int bins, unsigned seed = 1) {
  std::vector<int> cells(count);
  std::mt19937 random(seed);
  for (int& cell : cells) cell = static_cast<int>(random() % bins);
  return cells;
}

template <class Index = int, class Offset = int>
struct Binning {
  View<int*> keys;
  View<Index*> indices;
  View<Offset*> offsets;

  Binning(const std::vector<int>& cells, int bins)
      : keys(on_device(cells)), indices("indices", cells.size()), offsets("offsets", bins + 1) {
    Kokkos::deep_copy(offsets, Offset{99});
  }

  // Against a serial counting sort.
  void expect_bins_of(const std::vector<int>& cells) const {
    std::vector<Offset> starts(offsets.size());
    for (const int cell : cells) ++starts[cell + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    EXPECT_TRUE(same_bits(read(offsets), starts));
    std::vector<Index> order(cells.size());
    for (size_t i = 0; i < cells.size(); ++i) order[starts[cells[i]]++] = static_cast<Index>(i);
    EXPECT_TRUE(same_bits(read(indices), order));
    EXPECT_TRUE(same_bits(read(keys), cells));
  }
};

template <class Index = int, class Offset = int, class Run>
void check_bins(const Run& run, const std::vector<int>& cells, int bins,
                const Policy& policy = {}) {
  SCOPED_TRACE(std::to_string(cells.size()) + " keys in " + std::to_string(bins) + " bins");
  const Binning<Index, Offset> binning(cells, bins);
  run(bin_by_key, View<const int*>(binning.keys), binning.indices, binning.offsets, policy);
  binning.expect_bins_of(cells);
}

TEST(EveryKernel, BinByKey) { check_bins(Runner<>(), uniform_cells(5000, 700), 700); }

TEST(BinByKey, CountsAroundATeam) {
  on_every_device([](const auto& run) {
    check_bins(run, {}, 0);
    check_bins(run, {}, 300);
    for (const int bins : {1, 2, 255, 256, 257}) {
      for (const int count : {1, 100, 4097}) check_bins(run, uniform_cells(count, bins), bins);
    }
  });
}

TEST(BinByKey, LongRunsOfEmptyBins) {
  std::vector<int> cells = uniform_cells(3000, 4);
  for (int& cell : cells) cell = 1000 + cell * cell * 2000;
  on_every_device([&](const auto& run) { check_bins(run, cells, 20000); });
}

// Enough keys for one pass by digits, for two, and beyond them for a split by samples.
TEST(BinByKey, CrowdedBinsOnEveryPath) {
  for (const int bins : {200, 1 << 16, (1 << 16) + 1}) {
    std::vector<int> cells = uniform_cells(540000, bins);
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = i % 10 == 0 ? cells[i] : bins / 3;
    cells[7] = bins - 1;
    check_bins(Runner<>(), cells, bins);
  }
}

TEST(BinByKey, AnyIntegerTypesAndPolicy) {
  Policy policy;
  policy.scratch_limit = 0;
  check_bins<int64_t, uint8_t>(Runner<>(), uniform_cells(255, 40), 40);
  check_bins<uint16_t, uint64_t>(Runner<>(), uniform_cells(9000, 40), 40, policy);
}

TEST(BinByKey, StridedViews) {
  using Columns = View<int**, Kokkos::LayoutRight, Kokkos::MemoryUnmanaged>;
  const View<int*> items = on_device(std::vector<int>{2, 9, 9, 0, 9, 9, 2, 9, 9, 0, 9, 9});
  const auto column = [&](int j) {
    return Kokkos::subview(Columns(items.data(), 4, 3), Kokkos::ALL(), j);
  };
  bin_by_key(Space(), column(0), column(1), column(2));
  EXPECT_EQ(read(items), (std::vector<int>{2, 1, 0, 0, 3, 2, 2, 0, 2, 0, 2, 4}));
}

TEST(BinByKey, Refusals) {
  const Binning<> binning({0, 3, 1}, 3);
  const auto& keys = binning.keys;
  const auto& indices = binning.indices;
  const auto& offsets = binning.offsets;
  EXPECT_EQ(
      refusal_of([&] { bin_by_key(keys, indices, offsets); }),
      "ordo::bin_by_key: keys(1) is 3, but must be at least 0 and below the number of bins, 3");
  EXPECT_EQ(
      refusal_of([&] {
        bin_by_key(on_device(std::vector<int>{0, 1, -2}), indices, offsets);
      }),
      "ordo::bin_by_key: keys(2) is -2, but must be at least 0 and below the number of bins, 3");
  EXPECT_EQ(refusal_of([&] { bin_by_key(keys, View<int*>("indices", 2), offsets); }),
            "ordo::bin_by_key: indices is 2 long, but keys is 3 long");
  EXPECT_EQ(refusal_of([&] { bin_by_key(keys, indices, indices); }),
            "ordo::bin_by_key: bin_offsets shares memory with indices, but they must not overlap");
  EXPECT_EQ(refusal_of([&] { bin_by_key(keys, indices, keys); }),
            "ordo::bin_by_key: bin_offsets shares memory with keys, but they must not overlap");
  EXPECT_EQ(refusal_of([&] { bin_by_key(keys, indices, View<int*>()); }),
            "ordo::bin_by_key: bin_offsets is 0 long, but 3 keys need at least one bin, and so 2 "
            "offsets");
  const Binning<int, uint8_t> narrow(uniform_cells(256, 3), 3);
  EXPECT_EQ(
      refusal_of([&] { bin_by_key(narrow.keys, narrow.indices, narrow.offsets); }),
      "ordo::bin_by_key: the type of bin_offsets holds up to 255, but the last offset is 256");
  EXPECT_EQ(read(indices), std::vector<int>(3, 0));
  EXPECT_EQ(read(offsets), std::vector<int>(4, 99));
}

#if defined(ORDO_AROUND_GPU)
TEST(BinByKey, AGraphReplaysOnNewKeys) {
  for (const int bins : {1000, 100000}) {
    const Binning<> binning(std::vector<int>(600000), bins);
    const Workspace<> workspace(
        plan(bin_by_key, binning.keys, binning.indices, binning.offsets).workspace_bytes);
    with_graph(
        [&](const Space& instance) {
          bin_by_key(instance, binning.keys, binning.indices, binning.offsets, workspace);
        },
        [&](const auto& replay) {
          for (const int used : {bins, 3}) {
            const std::vector<int> cells = uniform_cells(600000, used);
            write(binning.keys, cells);
            replay();
            binning.expect_bins_of(cells);
          }
        });
  }
}
#endif

}  // namespace
}  // namespace ordo::test
