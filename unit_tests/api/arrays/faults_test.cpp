// The faults of api/rows/faults_test.cpp, through the calls on arrays. That file also runs their
// kernels on fibers, and on both sides of every threshold.
#include <limits>

#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(ArrayFaults, "host", "fiber32", "fiber64");

constexpr float inf = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr Signature by_key{Operation::by_key, u32, u32, Form::array};

constexpr Signature argsort_of(Type key) { return {Operation::argsort, key, i32, Form::array}; }

void expect_order(Backend& backend, Type key, const Keys& pattern, Direction direction,
                  const Order& expected) {
  const auto count = static_cast<int64_t>(pattern.size());
  ASSERT_EQ(reference_order({argsort_of(key), 1, count, pattern, direction}), expected);
  for (const int64_t length : {count, int64_t{1001}, int64_t{17001}}) {
    ASSERT_TRUE(sorts_under_every_algorithm(
        backend, {argsort_of(key), 1, length, repeated(pattern, length), direction}));
  }
}

TEST_P(ArrayFaults, KeyRangeOverflows) {
  expect_order(backend(), i64, keys_of<int64_t>({7, INT64_MIN, INT64_MAX, -1, 7}), ascending,
               {1, 3, 0, 4, 2});
}

TEST_P(ArrayFaults, PaddingTiesWithARealKey) {
  expect_order(backend(), i32, keys_of({INT32_MAX, 4, INT32_MAX}), ascending, {1, 0, 2});
  expect_order(backend(), f32, keys_of({nan, inf, 2.0F}), ascending, {2, 1, 0});
  expect_order(backend(), boolean, keys_of({true, false, true}), ascending, {1, 0, 2});
}

TEST_P(ArrayFaults, NanOrderChangesWithSizeOrSign) {
  const Keys keys = keys_of({-nan, 3.0F, nan, -inf});
  expect_order(backend(), f32, keys, ascending, {3, 1, 0, 2});
  expect_order(backend(), f32, keys, descending, {1, 3, 0, 2});
}

TEST_P(ArrayFaults, ZerosOrderedByTheirBits) {
  for (const Direction direction : {ascending, descending}) {
    expect_order(backend(), f32, keys_of({0.0F, -0.0F, 0.0F}), direction, {0, 1, 2});
  }
}

TEST_P(ArrayFaults, DescendingDoneByReversing) {
  expect_order(backend(), i32, keys_of({5, 5, 9, 5}), descending, {2, 0, 1, 3});
}

TEST_P(ArrayFaults, KeysThatCompareEqualOverwriteEachOther) {
  EXPECT_TRUE(sorts_under_every_algorithm(backend(),
                                          {by_key, 1, 300, repeated({0, 1, 2, 3, 4, 5, 6}, 300)}));
}

TEST_P(ArrayFaults, StridesIgnored) {
  for (const int64_t length : {61, 3001, 20001}) {
    Case sample = make_case(by_key, 1, length);
    sample.key_placement.layout = Layout::every_third_column;
    sample.carried_placement.layout = Layout::padded_left;
    ASSERT_TRUE(sorts_under_every_algorithm(backend(), sample));
  }
}

TEST_P(ArrayFaults, OnlyPowersOfTwoWork) {
  for (const int64_t length : {61, 4095, 4096, 4097, (1 << 18) - 1, 1 << 18, (1 << 18) + 1}) {
    ASSERT_TRUE(sorts(backend(), make_case(argsort_of(i32), 1, length, Distribution::reversed),
                      {Policy{}}));
  }
}

TEST_P(ArrayFaults, ArrayOutgrowsScratch) {
  for (const int64_t length : {8192, 8193, 32000, 128256}) {
    ASSERT_TRUE(sorts(backend(), {argsort_of(f32), 1, length, Keys(length, bits_of(0.0F))},
                      {{Algorithm::automatic, 0}, {Algorithm::automatic, 227 << 10}}));
  }
}

TEST_P(ArrayFaults, TeamLargerThanTheKernelAllows) {
  EXPECT_TRUE(sorts(backend(), make_case({Operation::by_key, f32, record64, Form::array}, 1, 40000),
                    {Policy{}, {Algorithm::automatic, all_scratch, 1024}}));
}

TEST_P(ArrayFaults, FailedAllocationGivesWrongOutput) {
  const Trial trial(backend(), make_case(by_key, 1, 20000));
  const size_t least = backend().plan(trial.call()).min_workspace_bytes;
  ASSERT_GT(least, 0U);
  const Call call = trial.call({}, backend().fixed_workspace(least - 1));
  EXPECT_TRUE(
      mentions(refusal_of([&] { backend().run(call); }),
               {"ordo::sort_by_key: workspace", std::to_string(least - 1), std::to_string(least)}));
  EXPECT_TRUE(trial.is_untouched());
}

TEST_P(ArrayFaults, InputAndOutputOverlap) {
  const Trial trial(backend(), make_case(argsort_of(i32), 1, 100));
  Call call = trial.call();
  call.carried = call.keys;
  EXPECT_TRUE(mentions(refusal_of([&] { backend().run(call); }),
                       {"ordo::argsort: indices", "keys", "overlap"}));
  EXPECT_TRUE(trial.is_untouched());
}

TEST_P(ArrayFaults, SortDoesNotWaitForItsInstance) {
  Trial trial(backend(), make_case(argsort_of(i32), 1, 40000));
  const Call call =
      trial.call({}, backend().fixed_workspace(backend().plan(trial.call()).workspace_bytes));
  trial.upload_keys_late();
  backend().run(call);
  EXPECT_TRUE(trial.is_sorted());
}

// The sorts of such sizes are in the suite named Huge.
TEST_P(ArrayFaults, SizesCutTo32Bits) {
  const Call call = call_without_data(argsort_of(boolean), 1, (int64_t{1} << 31) + 77);
  EXPECT_EQ(refusal_of([&] { backend().run(call); }),
            "ordo::argsort: the type of indices holds up to 2147483647, but 2147483725 keys need "
            "up to 2147483724");
}

TEST_P(ArrayFaults, CrowdedBucket) {
  Case sample = make_case({Operation::sort, u64, {}, Form::array}, 1, 1000001);
  for (uint64_t& key : sample.keys) key %= 1000;
  sample.keys.back() = uint64_t{1} << 60;
  EXPECT_TRUE(sorts(backend(), sample, {Policy{}}));
}

}  // namespace
}  // namespace ordo::test
