#include "run/check.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "keys/grid.hpp"
#include "keys/particles.hpp"
#include "tests/error_of.hpp"

namespace ordo_bench {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

class Check : public testing::Test {
 protected:
  template <class Item>
  Item* upload(Buffer name, const std::vector<Item>& items) {
    if (items.empty()) {
      return nullptr;
    }
    void* data = device.buffer(name, items.size() * sizeof(Item));
    device.upload(data, items.data(), items.size() * sizeof(Item));
    return static_cast<Item*>(data);
  }

  std::string fault(const std::vector<float>& keys, const std::vector<std::int32_t>& values = {}) {
    return check_output(device, problem, {upload(Buffer::input_keys, input), nullptr},
                        {upload(Buffer::keys, keys), upload(Buffer::values, values)}, promise);
  }

  void SetUp() override { problem.shape = {2, 3}; }

  Device device;
  Problem problem;
  Promise promise;
  std::vector<float> input{5, 1, 5, 4, 3, 2};
};

TEST_F(Check, FindsFaultsInKeys) {
  EXPECT_EQ(fault({1, 5, 5, 2, 3, 4}), "");
  EXPECT_TRUE(has(fault({1, 5, 5, 2, 4, 3}), "out of order at row 1, column 2"));
  EXPECT_TRUE(has(fault({1, 1, 5, 2, 3, 4}), "lost or doubled"));
  EXPECT_TRUE(has(fault({1, 2, 3, 4, 5, 5}), "lost or doubled"));
}

TEST_F(Check, FindsFaultsInIndices) {
  EXPECT_EQ(fault({}, {1, 0, 2, 2, 1, 0}), "");
  EXPECT_TRUE(has(fault({}, {1, 2, 0, 2, 1, 0}), "input order at row 0, column 2"));
  EXPECT_TRUE(has(fault({}, {1, 0, 0, 2, 1, 0}), "input order"));
  EXPECT_TRUE(has(fault({}, {1, 0, 2, 1, 2, 0}), "out of order"));
  EXPECT_TRUE(has(fault({}, {1, 0, 3, 2, 1, 0}), "no column"));
  EXPECT_TRUE(has(fault({}, {1, 0, 2, -1, 1, 0}), "no column"));
}

TEST_F(Check, LetsAnUnstableSortSwapTiesButNotLoseThem) {
  promise.stable = false;
  EXPECT_EQ(fault({}, {1, 2, 0, 2, 1, 0}), "");
  EXPECT_TRUE(has(fault({}, {1, 0, 0, 2, 1, 0}), "lost or doubled"));
}

TEST_F(Check, FindsKeysThatShouldBeUntouched) {
  promise.keeps_keys = true;
  EXPECT_EQ(fault(input, {1, 0, 2, 2, 1, 0}), "");
  EXPECT_TRUE(has(fault({1, 5, 5, 2, 3, 4}, {1, 0, 2, 2, 1, 0}), "differs from the input"));
}

TEST_F(Check, FindsValuesThatLeftTheirKeys) {
  problem.operation = Operation::by_key;
  const std::vector<std::int32_t> columns{1, 0, 2, 2, 1, 0};
  std::vector<std::int32_t> values = columns;
  for (int i = 0; i < 6; ++i) {
    values[i] ^= Grid(problem, nullptr).value_mask(i / 3);
  }
  EXPECT_EQ(fault({1, 5, 5, 2, 3, 4}, values), "");
  EXPECT_TRUE(has(fault(input, values), "belongs to"));
  EXPECT_TRUE(has(fault({1, 5, 5, 2, 3, 4}, columns), "no column"));
}

TEST_F(Check, FollowsLayoutAndDirection) {
  problem.layout = Layout::left;
  problem.direction = Direction::descending;
  EXPECT_EQ(fault({}, {0, 1, 1, 2, 2, 0}), "");
  EXPECT_TRUE(has(fault({}, {1, 1, 0, 2, 2, 0}), "input order at row 0, column 1"));
}

TEST_F(Check, WantsNansLastAndZerosAsPromised) {
  input = {nan, infinity, -nan, 0.0F, -0.0F, 1};
  EXPECT_EQ(fault({}, {1, 0, 2, 0, 1, 2}), "");
  EXPECT_TRUE(has(fault({}, {2, 1, 0, 0, 1, 2}), "out of order"));
  promise.orders_zeros = true;
  EXPECT_EQ(fault({infinity, nan, -nan, -0.0F, 0.0F, 1}), "");
  EXPECT_TRUE(has(fault({infinity, nan, -nan, 0.0F, -0.0F, 1}), "out of order"));
  problem.direction = Direction::descending;
  EXPECT_EQ(fault({infinity, nan, -nan, 1, 0.0F, -0.0F}), "");
}

/// Segments of 3, 0 and 2 keys.
class CheckRagged : public Check {
 protected:
  void SetUp() override {
    problem.key = KeyType::u32;
    problem.shape = {1, 5};
    problem.segments =
        std::make_shared<const Segments>(make_segments(Lengths::matrix, 5, {3, 0, 2}));
  }

  template <class Value = std::int32_t>
  std::string ragged_fault(const Indices& keys, const std::vector<Value>& values = {}) {
    const Arrays ragged{upload(Buffer::input_keys, Indices{7, 2, 7, 1, 0}), nullptr,
                        upload(Buffer::offsets, problem.segments->offsets)};
    return check_output(device, problem, ragged,
                        {upload(Buffer::keys, keys), upload(Buffer::values, values)}, promise);
  }
};

TEST_F(CheckRagged, KeepsKeysAndIndicesInTheirSegments) {
  EXPECT_EQ(ragged_fault({2, 7, 7, 0, 1}), "");
  EXPECT_TRUE(has(ragged_fault({2, 7, 7, 1, 0}), "out of order at row 2, column 1"));
  EXPECT_TRUE(has(ragged_fault({0, 1, 2, 7, 7}), "lost or doubled"));
  EXPECT_EQ(ragged_fault({}, {1, 0, 2, 1, 0}), "");
  EXPECT_TRUE(has(ragged_fault({}, {1, 2, 0, 1, 0}), "input order at row 0, column 2"));
  EXPECT_TRUE(has(ragged_fault({}, {1, 0, 2, 2, 0}), "no column of its row at row 2, column 0"));
}

TEST_F(CheckRagged, WantsEveryBitOfADouble) {
  problem.operation = Operation::by_key;
  const Grid grid(problem, problem.segments->offsets.data());
  const auto value = [&](int row, int column) -> double { return column ^ grid.value_mask(row); };
  std::vector<double> values{value(0, 1), value(0, 0), value(0, 2), value(2, 1), value(2, 0)};
  EXPECT_EQ(ragged_fault({2, 7, 7, 0, 1}, values), "");
  EXPECT_TRUE(has(ragged_fault({2, 7, 7, 1, 0}, values), "belongs to"));
  for (const double wrong : {std::nextafter(values[4], HUGE_VAL), value(0, 0), double{nan}}) {
    values[4] = wrong;
    EXPECT_TRUE(has(ragged_fault({2, 7, 7, 0, 1}, values), "no column"));
  }
}

TEST_F(Check, WantsTheLastUpdateOfAScatterAndNothingElse) {
  problem.operation = Operation::scatter;
  problem.key = KeyType::u32;
  problem.shape = {1, 4};
  const Indices indices{3, 0, 3, 1};
  // An item holds the update at this position, or is untouched for -1.
  const auto scatter_fault = [&](std::vector<std::int32_t> out, const Indices& indices_after) {
    for (std::int32_t& item : out) {
      item ^= item < 0 ? 0 : Grid(problem, nullptr).value_mask(0);
    }
    return check_output(device, problem, {upload(Buffer::input_keys, indices), nullptr},
                        {upload(Buffer::keys, indices_after), upload(Buffer::values, out)},
                        promise);
  };
  EXPECT_EQ(scatter_fault({1, 3, -1, 2}, indices), "");
  EXPECT_TRUE(has(scatter_fault({1, 3, -1, 0}, indices), "an earlier one won at row 0, column 2"));
  EXPECT_TRUE(has(scatter_fault({1, -1, -1, 2}, indices), "an update was lost"));
  EXPECT_TRUE(has(scatter_fault({1, 3, 2, 2}, indices), "no update of it"));
  EXPECT_TRUE(has(scatter_fault({1, 3, -2, 2}, indices), "no update of it"));
  EXPECT_TRUE(has(scatter_fault({1, 3, -1, 2}, {0, 1, 3, 3}), "differs from the input"));
}

/// The greatest 2 of each row of 3.
class CheckTop : public Check {
 protected:
  void SetUp() override {
    set_operation(problem, "top2");
    problem.shape = {2, 3};
  }

  std::string top_fault(std::vector<std::int32_t> indices, const std::vector<float>& top_keys,
                        const std::vector<float>& keys_after = {}) {
    for (const float key : top_keys) {
      indices.push_back(static_cast<std::int32_t>(to_bits(key)));
    }
    return fault(keys_after.empty() ? input : keys_after, indices);
  }
};

TEST_F(CheckTop, WantsTheFirstOfTheStableOrder) {
  EXPECT_EQ(top_fault({0, 2, 0, 1}, {5, 5, 4, 3}), "");
  EXPECT_TRUE(has(top_fault({2, 0, 0, 1}, {5, 5, 4, 3}), "input order at row 0, column 1"));
  EXPECT_TRUE(has(top_fault({0, 0, 0, 1}, {5, 5, 4, 3}), "input order"));
  EXPECT_TRUE(has(top_fault({0, 2, 1, 0}, {5, 5, 3, 4}), "out of order at row 1"));
  EXPECT_TRUE(has(top_fault({0, 2, 0, 2}, {5, 5, 4, 2}), "left out"));
  EXPECT_TRUE(has(top_fault({0, 2, 0, 1}, {5, 5, 4, 2}), "belongs to"));
  EXPECT_TRUE(has(top_fault({0, 3, 0, 1}, {5, 4, 4, 3}), "no column"));
  EXPECT_TRUE(has(top_fault({0, 2, 0, 1}, {5, 5, 4, 3}, {5, 5, 1, 4, 3, 2}), "differs"));
}

TEST_F(CheckTop, WantsTheEarliestTiesAndNansLast) {
  input = {7, 7, 7, nan, -infinity, nan};
  EXPECT_EQ(top_fault({0, 1, 1, 0}, {7, 7, -infinity, nan}), "");
  EXPECT_TRUE(has(top_fault({0, 2, 1, 0}, {7, 7, -infinity, nan}), "left out"));
  EXPECT_TRUE(has(top_fault({0, 1, 0, 2}, {7, 7, nan, nan}), "left out"));
}

TEST_F(CheckTop, TakesAnyOrderAndAnyTiesIfNoneIsPromised) {
  promise.orders_top = false;
  input = {7, 7, 7, 4, 3, 2};
  EXPECT_EQ(top_fault({2, 1, 1, 0}, {7, 7, 3, 4}), "");
  EXPECT_TRUE(has(top_fault({2, 1, 2, 0}, {7, 7, 2, 4}), "left out at row 1, column 1"));
  EXPECT_TRUE(has(top_fault({2, 2, 1, 0}, {7, 7, 3, 4}), "twice"));
  EXPECT_TRUE(has(top_fault({2, 1, 1, 0}, {7, 7, 4, 4}), "belongs to"));
}

TEST_F(CheckTop, FollowsLayoutAndDirection) {
  problem.layout = Layout::left;
  problem.direction = Direction::ascending;
  EXPECT_EQ(top_fault({2, 0, 0, 2}, {3, 1, 5, 2}), "");
  EXPECT_TRUE(has(top_fault({2, 0, 1, 2}, {3, 1, 5, 2}), "left out"));
}

/// Four particles, in cells 2, 0, 2 and 1.
class CheckBins : public Check {
 protected:
  void SetUp() override {
    problem.operation = Operation::bin;
    problem.key = KeyType::u32;
    problem.shape = {1, 4};
    std::iota(offsets.begin(), offsets.begin() + 3, 0);
    arrange({1, 3, 0, 2});
  }

  void arrange(const std::vector<std::int32_t>& chosen) {
    order = chosen;
    for (int at = 0; at < 4; ++at) {
      particles.write(at, order[at]);
    }
  }

  std::string bin_fault() {
    const Indices cells{2, 0, 2, 1};
    return check_output(device, problem, {upload(Buffer::input_keys, cells), nullptr},
                        {upload(Buffer::keys, cells), upload(Buffer::values, memory),
                         upload(Buffer::offsets, offsets), upload(Buffer::spare_values, order)},
                        promise);
  }

  std::vector<char> memory = std::vector<char>(Particles::bytes(4));
  Particles particles{memory.data(), 4};
  std::vector<std::int32_t> order;
  std::vector<std::int32_t> offsets = std::vector<std::int32_t>(cell_count + 1, 4);
};

TEST_F(CheckBins, FindsFaultsInTheOrder) {
  EXPECT_EQ(bin_fault(), "");
  arrange({3, 1, 0, 2});
  EXPECT_TRUE(has(bin_fault(), "out of order"));
  arrange({1, 3, 0, 4});
  EXPECT_TRUE(has(bin_fault(), "no column"));
  arrange({1, 3, 2, 0});
  EXPECT_TRUE(has(bin_fault(), "input order"));
  promise.stable = false;
  EXPECT_EQ(bin_fault(), "");
  arrange({1, 3, 2, 2});
  EXPECT_TRUE(has(bin_fault(), "lost or doubled"));
}

TEST_F(CheckBins, FindsAFaultInAnyArray) {
  const auto expect_found = [&](auto* array) {
    std::swap(array[2], array[3]);
    EXPECT_TRUE(has(bin_fault(), "order names at row 0, column 2"));
    std::swap(array[2], array[3]);
  };
  for (int array = 0; array < 3; ++array) {
    expect_found(particles.doubles(array));
    expect_found(particles.floats(array));
  }
  expect_found(particles.integers(0));
  expect_found(particles.integers(1));
}

TEST_F(CheckBins, FindsFaultsInTheOffsets) {
  for (const std::int32_t wrong : {-1, 1, 3, 5}) {
    offsets[2] = wrong;
    EXPECT_TRUE(has(bin_fault(), "start of its cell at row 0, column 2"));
  }
  offsets[2] = 2;
  offsets.back() = 3;
  EXPECT_TRUE(has(bin_fault(), "start of its cell"));
  promise.closes_offsets = false;
  EXPECT_EQ(bin_fault(), "");
}

}  // namespace
}  // namespace ordo_bench
