// Kinds of fault that other GPU and Kokkos sorts have shipped, each with an input that shows it.
// Those of capture are in engine/capture_test.cpp, and that of 32-bit sizes in huge_test.cpp.
#include <limits>
#include <numeric>

#include "support/fixture.hpp"
#include "support/reference.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Faults, "host");

constexpr float inf = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr Signature integer_argsort{Operation::argsort, i32, i32};
constexpr Signature integer_by_key{Operation::by_key, u32, u32};

// Checks the small input against `expected`, and then its repetitions against the reference.
void expect_order(Backend& backend, Type key, const Keys& pattern, Direction direction,
                  const Order& expected) {
  const Signature signature{Operation::argsort, key, i32};
  const auto count = static_cast<int64_t>(pattern.size());
  ASSERT_EQ(reference_order(signature, pattern, count, direction), expected);
  ASSERT_TRUE(sorts_under_every_algorithm(backend, {signature, 1, count, pattern, direction}));

  for (const Policy& policy : every_algorithm()) {
    // Small teams add only splits, and the other policies have the shapes.
    const Changes changes = policy.team_size == 0 ? Changes::of_shape : Changes::of_path;
    for (const int64_t length :
         lengths_at_thresholds(backend, signature, 1, policy, 10000, changes)) {
      const Case sample{signature, 1, length, repeated(pattern, length), direction};
      ASSERT_TRUE(sorts(backend, sample, {policy}));
    }
  }
}

TEST_P(Faults, KeyRangeOverflows) {
  expect_order(backend(), i64, keys_of<int64_t>({7, INT64_MIN, INT64_MAX, -1, 7}), ascending,
               {1, 3, 0, 4, 2});
}

TEST_P(Faults, PaddingTiesWithTheGreatestInteger) {
  expect_order(backend(), i32, keys_of({INT32_MAX, 4, INT32_MAX}), ascending, {1, 0, 2});
}

TEST_P(Faults, PaddingTiesWithNan) {
  expect_order(backend(), f32, keys_of({nan, inf, 2.0F}), ascending, {2, 1, 0});
}

TEST_P(Faults, PaddingTiesWithTrue) {
  expect_order(backend(), boolean, keys_of({true, false, true}), ascending, {1, 0, 2});
}

TEST_P(Faults, NanOrderChangesWithSizeOrSign) {
  const Keys keys = keys_of({-nan, 3.0F, nan, -inf});
  expect_order(backend(), f32, keys, ascending, {3, 1, 0, 2});
  expect_order(backend(), f32, keys, descending, {1, 3, 0, 2});
}

TEST_P(Faults, ZerosOrderedByTheirBits) {
  const Keys keys = keys_of({0.0F, -0.0F, 0.0F});
  expect_order(backend(), f32, keys, ascending, {0, 1, 2});
  expect_order(backend(), f32, keys, descending, {0, 1, 2});
}

TEST_P(Faults, DescendingDoneByReversing) {
  expect_order(backend(), i32, keys_of({5, 5, 9, 5}), descending, {2, 0, 1, 3});
}

TEST_P(Faults, KeysThatCompareEqualOverwriteEachOther) {
  const Keys remainders{0, 1, 2, 3, 4, 5, 6};
  for (const int64_t length : {300, 3000, 17000}) {
    ASSERT_TRUE(sorts_under_every_algorithm(
        backend(), {integer_by_key, 1, length, repeated(remainders, length)}));
  }
}

TEST_P(Faults, NetworkWithOneWrongComparator) {
  for (int64_t length = 1; length <= 16; ++length) {
    const int64_t rows = int64_t{1} << length;
    Case sample{integer_by_key, rows, length, Keys(rows * length)};
    for (int64_t i = 0; i < rows * length; ++i) sample.keys[i] = (i / length) >> (i % length) & 1;
    // Radix gives each row a team, which fibers take long to run.
    std::vector<Policy> policies{Policy{}, forced_bitonic, forced_merge, merge_without_scratch};
    if (length <= sized(13, 8)) policies.push_back(forced_radix);
    ASSERT_TRUE(sorts(backend(), sample, policies));
  }
}

TEST_P(Faults, StridesIgnored) {
  for (const Layout layout : {Layout::every_third_column, Layout::left, Layout::padded_right}) {
    for (const Policy& policy : every_algorithm()) {
      for (const int64_t length :
           lengths_at_thresholds(backend(), integer_by_key, 2, policy, 9000, Changes::of_path)) {
        Case sample = make_case(integer_by_key, 2, length);
        sample.key_placement.layout = sample.carried_placement.layout = layout;
        ASSERT_TRUE(sorts(backend(), sample, {policy}));
      }
    }
  }
}

TEST_P(Faults, OnlyPowersOfTwoWork) {
  ASSERT_TRUE(sorts_under_every_algorithm(
      backend(), make_case(integer_argsort, 3, 61, Distribution::reversed)));
  for (int64_t power = 2; power <= sized(1 << 16, 1 << 13); power *= 2) {
    for (const int64_t length : {power - 1, power, power + 1}) {
      ASSERT_TRUE(sorts_under_every_algorithm(
          backend(), make_case(integer_argsort, 1, length, Distribution::reversed)));
    }
  }
}

TEST_P(Faults, RowOutgrowsScratch) {
  for (const int64_t length : {8192, 8193, 32000, 128256}) {
    const Case zeros{float_argsort, 1, length, Keys(length, bits_of(0.0F))};
    Order columns(length);
    std::iota(columns.begin(), columns.end(), 0);
    ASSERT_EQ(reference_order(float_argsort, zeros.keys, length, ascending), columns);

    std::vector<Policy> policies;
    for (const size_t kilobytes : {0, 1, 2, 4, 8, 16, 32, 48, 64, 100, 227}) {
      if (backend().is_simulated() && length > 10000 && kilobytes % 227 != 0) continue;
      policies.push_back({Algorithm::automatic, kilobytes << 10});
    }
    ASSERT_TRUE(sorts(backend(), zeros, policies));
  }
}

// The rows of a 2 x 3 x 40000 array along its last axis.
TEST_P(Faults, TeamLargerThanTheKernelAllows) {
  const Case sample = make_case({Operation::by_key, f32, record64}, 6, 40000);
  std::vector<Policy> policies{{Algorithm::automatic, all_scratch, 1024}};
  if (!backend().is_simulated()) {
    policies.insert(policies.end(), {Policy{}, forced_merge, merge_without_scratch, forced_radix});
  }
  EXPECT_TRUE(sorts(backend(), sample, policies));
}

// On fiber64, that is. The longer row has merge rounds, whose search takes the ballots.
TEST_P(Faults, BallotCutTo32Bits) {
  for (const int64_t length : {3100, 31000}) {
    EXPECT_TRUE(sorts_under_every_algorithm(backend(), make_case(integer_by_key, 1, length)));
  }
}

// Fibers run teams one at a time, last first.
TEST_P(Faults, HangsWhenTeamsDoNotRunTogether) {
  EXPECT_TRUE(sorts_under_every_algorithm(backend(), make_case(integer_argsort, 1, 68931)));
}

TEST_P(Faults, FailedAllocationGivesWrongOutput) {
  const Trial trial(backend(), make_case(integer_by_key, 3, 20000));
  for (const Policy& policy : {Policy{}, forced_merge, merge_without_scratch, forced_radix}) {
    const size_t least = backend().plan(trial.call(policy)).min_workspace_bytes;
    ASSERT_GT(least, 0U);
    const Call call = trial.call(policy, backend().fixed_workspace(least - 1));
    EXPECT_TRUE(mentions(
        refusal_of([&] { backend().run(call); }),
        {"ordo::sort_rows_by_key: workspace", std::to_string(least - 1), std::to_string(least)}));
    EXPECT_TRUE(trial.is_untouched());
  }
}

TEST_P(Faults, InputAndOutputOverlap) {
  for (const int64_t length : {1, 100, 20000}) {
    const Trial trial(backend(), make_case(integer_argsort, 2, length));
    for (const Policy& policy : every_algorithm()) {
      Call call = trial.call(policy);
      call.carried = call.keys;
      EXPECT_TRUE(mentions(refusal_of([&] { backend().run(call); }),
                           {"ordo::argsort_rows: indices", "keys", "overlap"}));
    }
    EXPECT_TRUE(trial.is_untouched());
  }
}

// The backend named graph is a second instance. A workspace that grew would hide the fault.
TEST_P(Faults, SortDoesNotWaitForItsInstance) {
  for (const auto& [rows, length] : {std::pair{300, 100}, {2, 20000}}) {
    Trial trial(backend(), make_case(integer_argsort, rows, length));
    for (const Policy& policy : {Policy{}, forced_merge, forced_radix}) {
      const size_t bytes = backend().plan(trial.call(policy)).workspace_bytes;
      const Call call = trial.call(policy, backend().fixed_workspace(bytes));
      trial.upload();
      trial.upload_keys_late();
      backend().run(call);
      ASSERT_TRUE(trial.is_sorted()) << describe(policy);
    }
  }
}

TEST_P(Faults, CrowdedBucket) {
  const int64_t length = sized(1000000, 100000);
  Case sample = make_case({Operation::sort, u64}, 1, length);
  for (uint64_t& key : sample.keys) key %= 1000;
  sample.keys.push_back(uint64_t{1} << 60);
  ++sample.length;
  EXPECT_TRUE(sorts(backend(), sample, {Policy{}, forced_radix, forced_merge}));
}

TEST_P(Faults, LaunchesGrowWithTheRows) {
  for (const Policy& policy : every_algorithm()) {
    Call few = call_without_data(float_argsort, 1000, 20, policy);
    Call many = call_without_data(float_argsort, 1000000, 20, policy);
    few.workspace = many.workspace = backend().growing_workspace();
    EXPECT_EQ(backend().plan(many).launches, backend().plan(few).launches) << describe(policy);
  }
  const auto launches = [](int64_t rows) {
    const Trial trial(backend(), {float_argsort, rows, 20, Keys(rows * 20)});
    backend().plan(trial.call());  // makes the program's first launches, if they are still to make
    return backend().launches_of([&] { backend().run(trial.call()); }).size();
  };
  EXPECT_EQ(launches(sized(100000, 5000)), launches(1000));
}

}  // namespace
}  // namespace ordo::test
