// Integers of few bits and long rows of floats, which are split by their digits unless they are
// nearly sorted.
#include <random>

#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Digits, "host");

constexpr Signature by_key{Operation::by_key, u32, u32};
constexpr Signature argsort{Operation::argsort, i32, i32};

Case with_bits(const Signature& signature, int64_t rows, int64_t length, int bits,
               Distribution distribution = Distribution::random) {
  Case sample = make_case(signature, rows, length, distribution, direction_for(bits));
  for (uint64_t& key : sample.keys) key &= (uint64_t{1} << bits) - 1;
  sample.key_bits = KeyBits{bits};
  return sample;
}

TEST_P(Digits, FewerBitsTakeFewerLaunches) {
  if (!backend().is_simulated() && !has_gpu()) GTEST_SKIP() << "the host has no passes by digits";
  const auto launches = [](int bits) {
    Call call = call_without_data(argsort, 1, 10000000, forced_radix);
    call.key_bits = KeyBits{bits};
    return backend().plan(call).launches;
  };
  EXPECT_LT(launches(7), launches(14));
  EXPECT_LT(launches(14), launches(31));
}

TEST_P(Digits, EachNumberOfPasses) {
  for (const Signature& signature :
       {by_key, argsort, Signature{Operation::with_indices, i32, i32}}) {
    for (const int bits : {0, 5, 8, 9, 12, 15}) {
      const Case sample = with_bits(signature, 1, 66003, bits);
      ASSERT_TRUE(sorts(backend(), sample, {radix_in_small_teams})) << bits << " bits";
    }
  }
}

// Enough keys for teams that count several tiles, and for the largest teams.
TEST_P(Digits, LongRow) {
  const Case sample = with_bits(by_key, 1, has_gpu() ? 4500001 : 270001, 17);
  EXPECT_TRUE(sorts(backend(), sample, {forced_radix}));
}

TEST_P(Digits, SkewedRowsInEitherLayout) {
  for (const Distribution distribution : {Distribution::zipf, Distribution::equal}) {
    for (const Layout layout : {Layout::right, Layout::left}) {
      Case sample = with_bits(by_key, 5, 14001, 11, distribution);
      sample.key_placement.layout = sample.carried_placement.layout = layout;
      sample.memory = layout == Layout::left ? Memory::least : Memory::wanted;
      ASSERT_TRUE(sorts(backend(), sample, {radix_in_small_teams})) << distribution;
    }
  }
}

TEST_P(Digits, EveryWideIntegerAndPayload) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.key.bytes < 4 || signature.key.kind == Kind::floating) continue;
    ASSERT_TRUE(sorts(backend(), with_bits(signature, 1, 66003, 12), {radix_in_small_teams}));
  }
}

TEST_P(Digits, NarrowTypesNeedNoKeyBits) {
  for (const Signature& signature : distinct_signatures(backend())) {
    if (signature.key.bytes > 2) continue;
    const Case sample = make_case(signature, 1, 140001, Distribution::any_bits, descending);
    ASSERT_TRUE(sorts(backend(), sample, {Policy{}, {Algorithm::radix, all_scratch, 128}}));
  }
}

// Zeros of both signs tie, as do all NaNs, and each must keep its own bits.
TEST_P(Digits, LongRowOfFloats) {
  if (!backend().is_simulated() && !has_gpu()) GTEST_SKIP() << "the host has no passes by digits";
  const Signature signature{Operation::with_indices, f32, i32};
  const int64_t length = has_gpu() ? 12000001 : 1050001;
  EXPECT_EQ(backend().plan(call_without_data(signature, 1, length, {})).launches, 2U + 4U);
  Case sample = make_case(signature, 1, length, Distribution::any_bits, descending);
  const Keys extremes = make_keys(f32, Distribution::extremes, 1, length / 8, 1);
  for (size_t i = 0; i < extremes.size(); ++i) sample.keys[8 * i] = extremes[i];
  EXPECT_TRUE(sorts(backend(), sample, {Policy{}}));
}

ORDO_SUITE_EXCEPT(NearlySorted, "host");

constexpr int id_bits = 18;
constexpr int64_t id_tile = 4096;

// Fibers make the attempt on a few tiles, and a GPU on millions of keys.
int64_t length_of(int tiles) { return (has_gpu() ? 2000 : tiles) * id_tile; }

// Sorted ids around `middle`, about `copies` of each, of which one in ten has then taken a step.
Case stepped(const Signature& signature, int64_t length, int copies, uint64_t middle) {
  Case sample = make_case(signature, 1, length, Distribution::equal, direction_for(copies));
  std::mt19937 random(copies);
  const int64_t cells = length / copies;
  std::vector<int> counts(cells);
  for (int64_t i = 0; i < length; ++i) ++counts[random() % cells];
  auto next = sample.keys.begin();
  for (int64_t cell = 0; cell < cells; ++cell) next = std::fill_n(next, counts[cell], cell);
  if (sample.direction == descending) std::reverse(sample.keys.begin(), sample.keys.end());
  const int64_t steps[] = {1, -1, 128, -128, 16384, -16384};
  for (uint64_t& key : sample.keys) {
    if (random() % 10 == 0) key = (key + 16384 * cells + steps[random() % 6]) % cells;
    key += middle - cells / 2;
  }
  sample.key_bits = KeyBits{id_bits};
  return sample;
}

// Half of these ids exceed their KeyBits. Passes by digits would misplace those, so the result
// shows that the passes have done nothing.
TEST_P(NearlySorted, NeedNoPassByDigits) {
  if (!backend().is_simulated() && !has_gpu()) GTEST_SKIP() << "the host makes no attempt";
  const int64_t length = length_of(64) + 1;
  int copies = 0;
  for (const Signature& signature :
       {argsort, by_key, Signature{Operation::with_indices, i64, i32}}) {
    copies = 7 * copies + 1;
    ASSERT_TRUE(sorts(backend(), stepped(signature, length, copies, 1 << 24), {Policy{}}))
        << copies;
  }
}

TEST_P(NearlySorted, InFrontOfASampleSort) {
  for (const int copies : {3, 4, 60, 3001}) {
    Case sample =
        stepped(copies > 4 ? by_key : argsort, length_of(10) + copies % 60, copies, 1 << 26);
    sample.key_bits = KeyBits{27};
    ASSERT_TRUE(sorts(backend(), sample, {forced_radix})) << copies;
  }
}

TEST_P(NearlySorted, EachWayToFail) {
  using Change = void (*)(uint64_t * keys);
  const Change changes[] = {
      // The splitters fall.
      [](uint64_t* keys) { std::rotate(keys, keys + 3 * id_tile, keys + 5 * id_tile); },
      // The guides fall.
      [](uint64_t* keys) { std::reverse(keys + 1000, keys + 1300); },
      // A tile has too many strays.
      [](uint64_t* keys) {
        for (int i = 100; i < 4000; i += 3) keys[i] += i;
      },
      // An inbox overflows, though its bucket does not.
      [](uint64_t* keys) {
        for (int i = 0; i < 700; ++i) keys[6 * id_tile + 5 * i] = keys[5 * i + 1];
        for (int i = 0; i < 700; ++i) keys[5 * i] = keys[6 * id_tile + 5 * i + 1];
        for (int i = 0; i < 700; ++i) keys[8 * id_tile + 5 * i] = keys[5 * i + 2];
      },
      // A bucket overflows, though its inbox does not.
      [](uint64_t* keys) {
        std::sort(keys, keys + 10 * id_tile);
        for (int i = 0; i < 1025; ++i) keys[2 * id_tile + 20 * i] = keys[77];
      }};
  for (const Change& change : changes) {
    Case sample = stepped(by_key, length_of(10), 2, 1 << 26);
    sample.key_bits = KeyBits{27};
    change(sample.keys.data());
    ASSERT_TRUE(sorts(backend(), sample, {forced_radix})) << &change - changes;
  }
  EXPECT_TRUE(sorts(backend(), with_bits(by_key, 1, length_of(64), id_bits), {Policy{}}));
}

// The survey gives up if a whole team of its splitters is one id, and others stray among them.
TEST_P(NearlySorted, MostInOneCell) {
  Case sample = with_bits(argsort, 1, length_of(128), id_bits);
  for (size_t i = 0; i < sample.keys.size(); ++i) {
    if (i % 11 != 0) sample.keys[i] = 1000;
  }
  EXPECT_TRUE(sorts(backend(), sample, {Policy{}}));
}

// The kernels have 32-bit codes, and must not cut longer keys short.
// The bits are too many for passes by digits, which would leave such a key out of order.
TEST_P(NearlySorted, AKeyFarBeyondItsBitsIsKept) {
  Case sample = stepped({Operation::with_indices, i64, i32}, length_of(10), 2, 1 << 26);
  sample.key_bits = KeyBits{30};
  sample.keys[5000] += uint64_t{1} << 32;
  EXPECT_TRUE(sorts(backend(), sample, {forced_radix}));
}

}  // namespace
}  // namespace ordo::test
