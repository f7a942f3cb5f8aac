// Kinds of fault that other GPU and Kokkos sorts have shipped, through the calls on segments.
// That of a workspace that grows under capture is in engine/capture_test.cpp.
#include <limits>

#include "support/fixture.hpp"
#include "support/ragged.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(SegmentFaults, "host");
ORDO_SUITE_EXCEPT(SegmentFaultsOfIntegers, "host", "fiber32");

constexpr float inf = std::numeric_limits<float>::infinity();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr Signature integer_argsort = ragged(Operation::argsort, i64, i32);

// Checks the small input against `expected`, and then its repetitions, a segment for each side of
// each class, against the reference.
void expect_order(Backend& backend, const Signature& signature, const Keys& pattern,
                  Direction direction, const Order& expected) {
  const auto check = [&](const Lengths& lengths, const Policy& policy) {
    Case sample = make_segments(signature, lengths, Distribution::equal, direction);
    sample.keys = repeated(pattern, sample.length);
    return sorts(backend, sample, {policy});
  };
  const auto count = static_cast<int64_t>(pattern.size());
  ASSERT_EQ(reference_order(signature, pattern, count, direction), expected);
  for (const Policy& policy : every_algorithm()) {
    ASSERT_TRUE(check({count}, policy));
    const int64_t longest = policy.algorithm == Algorithm::automatic ? 8300 : 2100;
    ASSERT_TRUE(check(lengths_at_classes(backend, signature, policy, longest), policy));
  }
}

TEST_P(SegmentFaultsOfIntegers, KeyRangeOverflows) {
  expect_order(backend(), integer_argsort, keys_of<int64_t>({7, INT64_MIN, INT64_MAX, -1, 7}),
               ascending, {1, 3, 0, 4, 2});
}

TEST_P(SegmentFaultsOfIntegers, PaddingTiesWithTheGreatestInteger) {
  expect_order(backend(), integer_argsort, keys_of<int64_t>({INT64_MAX, 4, INT64_MAX}), ascending,
               {1, 0, 2});
}

TEST_P(SegmentFaults, PaddingTiesWithNan) {
  expect_order(backend(), ragged_by_key, keys_of({nan, inf, 2.0F}), ascending, {2, 1, 0});
}

TEST_P(SegmentFaults, NanOrderChangesWithSizeOrSign) {
  const Keys keys = keys_of({-nan, 3.0F, nan, -inf});
  expect_order(backend(), ragged_by_key, keys, ascending, {3, 1, 0, 2});
  expect_order(backend(), ragged_by_key, keys, descending, {1, 3, 0, 2});
}

TEST_P(SegmentFaults, ZerosOrderedByTheirBits) {
  for (const Direction direction : {ascending, descending}) {
    expect_order(backend(), ragged_by_key, keys_of({0.0F, -0.0F, 0.0F}), direction, {0, 1, 2});
  }
}

TEST_P(SegmentFaultsOfIntegers, DescendingDoneByReversing) {
  expect_order(backend(), integer_argsort, {5, 5, 9, 5}, descending, {2, 0, 1, 3});
}

TEST_P(SegmentFaults, NetworkWithOneWrongComparator) {
  for (int64_t length = 1; length <= sized(16, 12); ++length) {
    Case sample = make_segments(ragged_by_key, Lengths(1 << length, length), Distribution::equal);
    for (int64_t i = 0; i < sample.length; ++i) {
      sample.keys[i] = bits_of(static_cast<float>((i / length) >> (i % length) & 1));
    }
    ASSERT_TRUE(sorts(backend(), sample, {Policy{}, forced_bitonic}));
  }
}

TEST_P(SegmentFaults, KeysThatCompareEqualOverwriteEachOther) {
  Case sample = make_segments(ragged_by_key, {30, 300, 3000, 9000});
  for (int64_t i = 0; i < sample.length; ++i) sample.keys[i] = bits_of(static_cast<float>(i % 7));
  EXPECT_TRUE(sorts_under_every_algorithm(backend(), sample));
}

TEST_P(SegmentFaults, StridesIgnored) {
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    Case sample = make_segments(signature, {1, 20, 61, 400, 0, 1400, 9001, 3}, Distribution::random,
                                ascending, {2, 2});
    sample.key_placement.layout = sample.offset_placement.layout = Layout::every_third_column;
    sample.carried_placement.layout = Layout::padded_left;
    ASSERT_TRUE(sorts_under_every_algorithm(backend(), sample));
  }
}

TEST_P(SegmentFaults, OnlyPowersOfTwoWork) {
  Lengths lengths{61, 61, 61};
  for (int64_t power = 2; power <= sized(1 << 16, 1 << 12); power *= 2) {
    lengths.insert(lengths.end(), {power - 1, power, power + 1});
  }
  EXPECT_TRUE(sorts_under_every_algorithm(
      backend(), make_segments(ragged_by_key, lengths, Distribution::reversed)));
}

TEST_P(SegmentFaults, SegmentOutgrowsScratch) {
  Case zeros = make_segments(ragged_by_key, {8192, 8193, sized(32000, 0), sized(128256, 0)});
  zeros.keys.assign(zeros.length, bits_of(0.0F));
  std::vector<Policy> policies;
  for (const size_t kilobytes : {0, 1, 4, 8, 16, 48, 100, 227})
    policies.push_back({Algorithm::automatic, kilobytes << 10});
  EXPECT_TRUE(sorts(backend(), zeros, policies));
}

TEST_P(SegmentFaults, TeamLargerThanTheKernelAllows) {
  EXPECT_TRUE(sorts(backend(), make_segments(ragged_by_key, Lengths(sized(6, 1), 40000)),
                    {{Algorithm::automatic, all_scratch, 1024}}));
}

// On fiber64, that is. Segments of one class fill the upper lanes of the ballots that list them.
TEST_P(SegmentFaults, BallotCutTo32Bits) {
  Lengths lengths(200, 40);
  lengths.push_back(3100);
  EXPECT_TRUE(sorts_under_every_algorithm(
      backend(), make_segments(ragged_by_key, lengths, Distribution::any_bits)));
}

// Fibers run teams one at a time, last first.
TEST_P(SegmentFaults, HangsWhenTeamsDoNotRunTogether) {
  EXPECT_TRUE(sorts(backend(), make_segments(ragged_by_key, {68931}), {Policy{}, forced_merge}));
}

TEST_P(SegmentFaultsOfIntegers, FirstOffsetNotZeroAndEmptySegments) {
  Case sample{ragged(Operation::with_indices, i64, i32), 1, 7, {4, 3, 9, 8, 7, 2, 1}};
  sample.offsets = {2, 5, 5, 6};
  Keys sorted;
  for (const int64_t origin : reference_order(sample)) sorted.push_back(sample.keys[origin]);
  ASSERT_EQ(sorted, (Keys{4, 3, 7, 8, 9, 2, 1}));
  EXPECT_TRUE(sorts_under_every_algorithm(backend(), sample));
}

// A backend that has no graphs repeats the call, in a workspace that holds the last one's lists.
TEST_P(SegmentFaults, CaptureFailsAboveSomeCountOfSegments) {
  const auto make = [](Lengths lengths, Distribution distribution) {
    lengths.resize(700);
    Case sample = make_segments(ragged_by_key, lengths, distribution);
    sample.length = 28000;
    sample.keys = make_keys(f32, distribution, 1, sample.length, sample.offsets.back());
    return sample;
  };
  const Case samples[] = {
      make(Lengths(700, 3), Distribution::random), make({5, 27990, 5}, Distribution::extremes),
      make(Lengths(700, 40), Distribution::zipf), make({}, Distribution::random),
      make({9000, 1, 0, 600, 20, 9001, 3000, 100}, Distribution::any_bits)};
  for (const Policy& policy : {Policy{}, forced_merge}) {
    Trial trial(backend(), samples[0]);
    const size_t bytes = backend().plan(trial.call(policy)).workspace_bytes;
    const Call call = trial.call(policy, backend().fixed_workspace(bytes));
    std::function<void()> replay = [&] { backend().run(call); };
    if (backend().replays()) replay = backend().capture(replay);
    for (const Case& sample : samples) {
      trial.load(sample);
      replay();
      ASSERT_TRUE(trial.is_sorted()) << sample << "; " << describe(policy);
    }
  }
}

TEST_P(SegmentFaults, FailedAllocationGivesWrongOutput) {
  for (const int64_t length : {10, 20000}) {
    const Trial trial(backend(), make_segments(ragged_by_key, {5, length}));
    for (const Policy& policy : every_algorithm()) {
      const size_t least = backend().plan(trial.call(policy)).min_workspace_bytes;
      if (length == 10 && least == 0) continue;
      const Call call = trial.call(policy, backend().fixed_workspace(least - 1));
      EXPECT_TRUE(mentions(refusal_of([&] { backend().run(call); }),
                           {"ordo::sort_segments_by_key: workspace", std::to_string(least - 1),
                            std::to_string(least)}));
    }
    EXPECT_TRUE(trial.is_untouched());
  }
}

TEST_P(SegmentFaultsOfIntegers, InputAndOutputOverlap) {
  const Trial trial(backend(), make_segments(integer_argsort, {30, 70}));
  Call call = trial.call();
  call.carried = call.keys;
  EXPECT_TRUE(mentions(refusal_of([&] { backend().run(call); }),
                       {"ordo::argsort_segments: indices", "keys", "overlap"}));
  EXPECT_TRUE(trial.is_untouched());
}

// The backend named graph is a second instance. A workspace that grew would hide the fault.
TEST_P(SegmentFaults, SortDoesNotWaitForItsInstance) {
  Trial trial(backend(), make_segments(ragged_by_key, {20, 300, 20000, 7}));
  const Call call =
      trial.call({}, backend().fixed_workspace(backend().plan(trial.call()).workspace_bytes));
  trial.upload_keys_late();
  backend().run(call);
  EXPECT_TRUE(trial.is_sorted());
}

TEST_P(SegmentFaultsOfIntegers, CrowdedBucket) {
  Case sample = make_segments(integer_argsort, {3000, sized(1000000, 20000)});
  for (uint64_t& key : sample.keys) key %= 1000;
  sample.keys.front() = sample.keys.back() = uint64_t{1} << 60;
  EXPECT_TRUE(sorts(backend(), sample, {Policy{}}));
}

TEST_P(SegmentFaults, OneLongSegmentStallsAllTheOthers) {
  Lengths lengths(50001, 2);
  lengths[25000] = 50000;
  const Trial trial(backend(), make_segments(ragged_by_key, lengths));
  const auto launches = backend().launches_of([&] { backend().run(trial.call()); });
  EXPECT_TRUE(trial.is_sorted());
  ASSERT_FALSE(launches.empty());
  if (backend().is_simulated()) {
    EXPECT_GT(launches.back().teams, 1) << launches.back().label;
  }
}

// Launches may grow with the logarithm of the keys, which could all be in one segment.
TEST_P(SegmentFaults, LaunchesGrowWithTheSegments) {
  for (const Policy& policy : every_algorithm()) {
    const auto launches = [&](int64_t segments, int64_t keys) {
      return backend().plan(segments_without_data(ragged_by_key, segments, keys, policy)).launches;
    };
    EXPECT_LE(launches(1000000, 20000000), launches(200000, 20000000)) << describe(policy);
    // Few long segments spare the launches of the shorter classes, and no others.
    EXPECT_LE(launches(1000000, 20000000), launches(1000, 20000000) + 3) << describe(policy);
    EXPECT_LE(launches(1000000, 20000000), launches(1000, 20000) + 10) << describe(policy);
  }
}

}  // namespace
}  // namespace ordo::test
