// bin_by_key, against a serial counting sort.
#include <numeric>

#include "support/refusal.hpp"
#include "support/typed.hpp"

namespace ordo::test {
namespace {

using Kokkos::View;

ORDO_SUITE_EXCEPT(BinByKey, "host");

std::vector<int> uniform_cells(int count, int bins, unsigned seed = 1) {
  std::vector<int> cells(count);
  std::mt19937 random(seed);
  for (int& cell : cells) cell = static_cast<int>(random() % bins);
  return cells;
}

template <class Index = int, class Offset = int>
struct Binning {
  int bins;
  GuardedArray<int> keys;
  GuardedArray<Index> indices;
  GuardedArray<Offset> offsets;

  Binning(const std::vector<int>& cells, int bin_count)
      : bins(bin_count),
        keys(cells),
        indices(std::vector<Index>(cells.size())),
        offsets(std::vector<Offset>(bin_count + 1, 99)) {}

  void expect_bins_of(const std::vector<int>& cells) const {
    std::vector<Offset> starts(bins + 1);
    for (const int cell : cells) ++starts[cell + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    EXPECT_TRUE(offsets.holds(starts));
    std::vector<Index> order(cells.size());
    for (size_t i = 0; i < cells.size(); ++i) order[starts[cells[i]]++] = static_cast<Index>(i);
    EXPECT_TRUE(indices.holds(order));
    EXPECT_TRUE(keys.holds(cells));
  }
};

template <class Index = int, class Offset = int>
void check_bins(Backend& backend, const std::vector<int>& cells, int bins,
                const Policy& policy = {}) {
  SCOPED_TRACE(std::to_string(cells.size()) + " keys in " + std::to_string(bins) + " bins");
  const Binning<Index, Offset> binning(cells, bins);
  Way way = blocking;
  way.policy = policy;
  run<64>(backend, way, bin_by_key, View<const int*>(binning.keys.flat()), binning.indices.flat(),
          binning.offsets.flat());
  binning.expect_bins_of(cells);
}

TEST(EveryKernel, BinByKey) { check_bins(backend_named("default"), uniform_cells(5000, 700), 700); }

struct CellOfPoint {
  int first;

  template <class Row>
  KOKKOS_FUNCTION int operator()(const Row& point) const {
    return first + 10 * point(0) + point(1);
  }
};

struct Halved {
  KOKKOS_FUNCTION int operator()(double x) const { return static_cast<int>(x / 2); }
};

TEST_P(BinByKey, ByAProjectionOfItemsOrOfRows) {
  const std::vector<int> cells = uniform_cells(3001, 70);
  std::vector<int> points;
  std::vector<double> doubled;
  for (const int cell : cells) {
    points.insert(points.end(), {cell / 10, cell % 10});
    doubled.push_back(2 * cell + 0.5);
  }
  const auto check = [&](const auto& items, const auto& cell_of) {
    const Binning<> binning(cells, 70);
    run<64>(backend(), {}, bin_by_key, items, binning.indices.flat(), binning.offsets.flat(),
            by(cell_of));
    binning.expect_bins_of(cells);
  };
  check(GuardedArray<double>(doubled).flat(), Halved{});
  for (const bool is_left : {false, true})
    check(GuardedArray<int>(points, {3001, 2, is_left}).rows(), CellOfPoint{0});
}

TEST(BinByProjection, ACellOutsideTheBinsIsRefused) {
  const GuardedArray<int> points({0, 1, 0, 0}, {2, 2});
  const Binning<> binning({0, 0}, 2);
  const auto bin = [&](int first, int base) {
    return refusal_of([&] {
      bin_by_key(points.rows(), binning.indices.flat(), binning.offsets.flat(),
                 by(CellOfPoint{first}), IndexBase{base});
    });
  };
  EXPECT_EQ(
      bin(0, 1),
      "ordo::bin_by_key: the projection of item 1 is no bin; it must be at least 1 and below 3");
  EXPECT_TRUE(binning.offsets.holds({99, 99, 99}));
  EXPECT_EQ(bin(1, 1), "");
  EXPECT_TRUE(binning.indices.holds({2, 1}));
  EXPECT_TRUE(binning.offsets.holds({1, 2, 3}));
}

TEST_P(BinByKey, CountsAroundATeam) {
  check_bins(backend(), {}, 0);
  check_bins(backend(), {}, 300);
  for (const int bins : {1, 2, 255, 256, 257}) {
    for (const int count : {1, 100, 4097}) check_bins(backend(), uniform_cells(count, bins), bins);
  }
}

TEST_P(BinByKey, LongRunsOfEmptyBins) {
  std::vector<int> cells = uniform_cells(3000, 4);
  for (int& cell : cells) cell = 1000 + cell * cell * 2000;
  check_bins(backend(), cells, 20000);
}

// More tiles than a warp probes at once, which end in the middle of a bin, at its end, and before
// gaps of several groups.
TEST_P(BinByKey, GapsBetweenTiles) {
  std::vector<int> cells(size_t{70} * 4096);
  for (size_t i = 0; i < cells.size(); ++i)
    cells[i] = static_cast<int>(i / 6144 * 3 + i / 40960 * 13001 + i / 100000 * 4096);
  check_bins(backend(), cells, 100000);
}

// Gaps within a group of bins and across several, and a last bin at the end of a group.
TEST_P(BinByKey, SparseKeys) {
  for (const int bins : {8191, 8192, 8193}) {
    std::vector<int> cells = uniform_cells(400, bins);
    cells[0] = bins - 1;
    check_bins(backend(), cells, bins);
  }
}

// Enough keys for one pass by digits, for two, and beyond them for a split by samples.
TEST(BinByKeyCalls, CrowdedBinsOnEveryPath) {
  for (const int bins : {200, 1 << 16, (1 << 16) + 1}) {
    std::vector<int> cells = uniform_cells(540000, bins);
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = i % 10 == 0 ? cells[i] : bins / 3;
    cells[7] = bins - 1;
    check_bins(backend_named("default"), cells, bins);
  }
}

TEST(BinByKeyCalls, AnyIntegerTypesAndPolicy) {
  Policy policy;
  policy.scratch_limit = 0;
  check_bins<int64_t, uint8_t>(backend_named("default"), uniform_cells(255, 40), 40);
  check_bins<uint16_t, uint64_t>(backend_named("default"), uniform_cells(9000, 40), 40, policy);
}

TEST(BinByKeyCalls, StridedViews) {
  using Columns = View<int**, Kokkos::LayoutRight, Kokkos::MemoryUnmanaged>;
  const GuardedArray items(std::vector<int>{2, 9, 9, 0, 9, 9, 2, 9, 9, 0, 9, 9});
  const auto column = [&](int j) {
    return Kokkos::subview(Columns(items.data(), 4, 3), Kokkos::ALL(), j);
  };
  bin_by_key(Kokkos::DefaultExecutionSpace(), column(0), column(1), column(2));
  EXPECT_TRUE(items.holds({2, 1, 0, 0, 3, 2, 2, 0, 2, 0, 2, 4}));
}

TEST(BinByKeyCalls, Refusals) {
  const Binning<> binning({0, 3, 1}, 3);
  const auto keys = binning.keys.flat();
  const auto indices = binning.indices.flat();
  const auto offsets = binning.offsets.flat();
  EXPECT_EQ(
      refusal_of([&] { bin_by_key(keys, indices, offsets); }),
      "ordo::bin_by_key: keys(1) is 3, but must be at least 0 and below the number of bins, 3");
  EXPECT_EQ(
      refusal_of([&] {
        bin_by_key(GuardedArray(std::vector<int>{0, 1, -2}).flat(), indices, offsets);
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
      refusal_of(
          [&] { bin_by_key(narrow.keys.flat(), narrow.indices.flat(), narrow.offsets.flat()); }),
      "ordo::bin_by_key: the type of bin_offsets holds up to 255, but the last offset is 256");
  EXPECT_TRUE(binning.indices.holds(std::vector<int>(3, 0)));
  EXPECT_TRUE(binning.offsets.holds(std::vector<int>(4, 99)));
}

#if defined(ORDO_TEST_HAS_GPU)
TEST(BinByKeyCalls, AGraphReplaysOnNewKeys) {
  Backend& graphs = backend_named("graph");
  for (const int bins : {1000, 100000}) {
    const Binning<> binning(std::vector<int>(600000), bins);
    const auto keys = binning.keys.flat();
    const auto indices = binning.indices.flat();
    const auto offsets = binning.offsets.flat();
    const Workspace<> workspace(plan(bin_by_key, keys, indices, offsets).workspace_bytes);
    const auto replay =
        graphs.capture([&] { bin_by_key(space_of(graphs), keys, indices, offsets, workspace); });
    for (const int used : {bins, 3}) {
      const std::vector<int> cells = uniform_cells(600000, used);
      binning.keys.load(cells);
      replay();
      graphs.wait();
      binning.expect_bins_of(cells);
    }
  }
}
#endif

}  // namespace
}  // namespace ordo::test
