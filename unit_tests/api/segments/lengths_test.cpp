// Segments of every length, which share a call but not a kernel.
#include <numeric>

#include "support/fixture.hpp"
#include "support/ragged.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(SegmentLengths, "host");

const Lengths mixed{0, 1, 2, 700, 0, 0, 17, 17001, 33, 5, 100, 1, 2500, 31, 0};

TEST_P(SegmentLengths, MixedForEveryCallInBothDirections) {
  for (const Signature& signature : backend().signatures(Form::segments)) {
    if (signature.offsets.bytes < 4 || signature.carried.bytes == 1) continue;
    for (const Direction direction : {ascending, descending}) {
      ASSERT_TRUE(sorts_under_every_algorithm(
          backend(), make_segments(signature, mixed, Distribution::extremes, direction, {3, 5})));
    }
  }
}

TEST_P(SegmentLengths, MixedForEveryDistribution) {
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    for (const Distribution distribution : every_distribution()) {
      const Direction direction = direction_for(static_cast<int>(distribution));
      ASSERT_TRUE(
          sorts(backend(), make_segments(signature, mixed, distribution, direction), {Policy{}}))
          << distribution;
    }
  }
}

TEST_P(SegmentLengths, EveryShortLength) {
  Lengths lengths;
  for (int64_t length = 0; length <= 130; ++length) lengths.push_back(length);
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    ASSERT_TRUE(sorts_under_every_algorithm(
        backend(), make_segments(signature, lengths, Distribution::distinct16)));
  }
}

// The longest takes at least four rounds of merging. Alone, a segment is the longest that the call
// allows for; among the others, it shares launches that were planned for longer ones. Empty
// segments lower the mean, so that every class has its launch.
TEST_P(SegmentLengths, BothSidesOfEveryClassAndRound) {
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    if (backend().is_simulated() && signature.operation != Operation::by_key) continue;
    for (const Policy& policy : every_algorithm()) {
      const Lengths lengths = lengths_at_classes(backend(), signature, policy, 33000);
      // The host's automatic plan shows few of its classes; host/sequences_test.cpp has them.
      const bool is_automatic = policy.algorithm == Algorithm::automatic;
      ASSERT_GE(lengths.size(), is_automatic && !backend().is_simulated() ? 4U : 8U)
          << describe(policy);
      Lengths with_empty_ones = lengths;
      with_empty_ones.resize(std::accumulate(lengths.begin(), lengths.end(), int64_t{0}) / 100);
      for (const Lengths& all : {lengths, with_empty_ones})
        ASSERT_TRUE(sorts(backend(), make_segments(signature, all, Distribution::zipf), {policy}));
      for (const int64_t length : lengths) {
        if (length > sized(33000, 9000)) continue;
        ASSERT_TRUE(
            sorts(backend(),
                  make_segments(signature, {length}, Distribution::any_bits, direction_for(length)),
                  {policy}));
      }
    }
  }
}

// The shift brings each key of a segment of 32 to the end of a tile.
TEST_P(SegmentLengths, TinyOnesStraddleTheEndsOfTiles) {
  const Policy small_tiles{Algorithm::automatic, all_scratch, 32};
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    for (int64_t shift = 0; shift <= 32; ++shift) {
      const Case sample = make_segments(signature, Lengths(sized(300, 70), 32),
                                        Distribution::random, direction_for(shift), {shift, 0});
      ASSERT_TRUE(sorts(backend(), sample, {Policy{}, small_tiles}));
    }
    for (const Lengths& pattern : {Lengths{1}, {2}, {31}, {32, 33}, {0, 1, 5, 40, 3, 200}}) {
      const Case sample =
          make_segments(signature, repeated_lengths(pattern, 9000 / pattern.back()));
      ASSERT_TRUE(sorts(backend(), sample, {Policy{}, small_tiles}));
    }
  }
}

// The shortest segments of a class are the most that its list must hold.
TEST_P(SegmentLengths, AllOfOneClass) {
  for (const Policy& policy : every_algorithm()) {
    for (const int64_t length : lengths_at_classes(backend(), ragged_by_key, policy, 8300)) {
      const Lengths lengths(std::min<int64_t>(sized(50000, 6000) / length + 2, sized(1000, 70)),
                            length);
      ASSERT_TRUE(sorts(backend(), make_segments(ragged_by_key, lengths), {policy}));
    }
  }
}

// A long mean drops the kernels of the shortest classes, and adds one that sorts in registers.
TEST_P(SegmentLengths, AnyLengthAroundALongMean) {
  int turn = 0;
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    for (const int64_t mean : {200, 900, 2000, 6000, 9000, 13000}) {
      Lengths lengths{1, mean * 3 / 2 + 1, 0, mean * 7 / 6, 2, mean, 33};
      lengths.push_back(8 * mean - std::accumulate(lengths.begin(), lengths.end(), int64_t{0}));
      ++turn;
      const Distribution distribution =
          turn % 3 == 0 ? Distribution::masked : Distribution::extremes;
      ASSERT_TRUE(sorts(
          backend(), make_segments(signature, lengths, distribution, direction_for(turn), {3, 5}),
          {Policy{}}))
          << mean;
    }
  }
}

// What the team holds depends on the mean length and on the device.
TEST_P(SegmentLengths, BothSidesOfTheClassInRegisters) {
  for (const int64_t held : {8192, 10752, 12288, 16384}) {
    const Case sample =
        make_segments(ragged_by_key, {held, held + 1, held / 2}, Distribution::any_bits);
    ASSERT_TRUE(sorts(backend(), sample, {Policy{}})) << held;
  }
}

TEST_P(SegmentLengths, MixedUnderScratchLimits) {
  std::vector<Policy> policies;
  for (const size_t limit : {0, 1, 1000, 3000, 6000, 9000, 14000, 20000, 33000, 227 << 10}) {
    policies.push_back({Algorithm::automatic, limit});
    policies.push_back({Algorithm::merge, limit});
  }
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    ASSERT_TRUE(
        sorts(backend(), make_segments(signature, mixed, Distribution::extremes), policies));
  }
}

TEST_P(SegmentLengths, MixedUnderHints) {
  std::vector<Policy> policies;
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::merge, Algorithm::radix}) {
    for (const int team_size : {1, 33, 96, 200, 1024, 5000}) {
      policies.push_back({algorithm, all_scratch, team_size, team_size % 19});
    }
  }
  EXPECT_TRUE(
      sorts(backend(), make_segments(ragged_by_key, mixed, Distribution::extremes), policies));
}

TEST_P(SegmentLengths, MixedInEveryKindOfMemory) {
  Case sample = make_segments(ragged_by_key, mixed);
  for (const Memory memory : {Memory::pool, Memory::growing, Memory::wanted, Memory::least}) {
    sample.memory = memory;
    sample.blocks = !sample.blocks;
    ASSERT_TRUE(sorts(backend(), sample, {Policy{}}));
  }
}

}  // namespace
}  // namespace ordo::test
