// The vector kernels at every width. A width that the build does not target runs through the
// compiler's generic vectors.
#include <gtest/gtest.h>

#include <algorithm>
#include <ordo/detail/host/digits.hpp>
#include <ordo/detail/host/sequences.hpp>
#include <random>
#include <vector>

namespace ordo::ORDO_DETAIL {
namespace {

template <class V>
class Vectors : public testing::Test {
 protected:
  using Word = typename V::Word;
  static constexpr int guard = 40;

  // With guards at both ends. One word in `rare` is an end of the range.
  std::vector<Word> words(int count, uint64_t distinct, uint64_t rare = 16) {
    std::vector<Word> all(count + 2 * guard);
    for (Word& word : all) {
      word = static_cast<Word>(random_() % distinct * 0x9e3779b97f4a7c15U);
      if (random_() % rare == 0) word = random_() % 2 == 0 ? least_word<Word> : greatest_word<Word>;
    }
    return all;
  }

  std::mt19937_64 random_;
};

#if defined(ORDO_TEST_NATIVE_WIDTHS)
using Widths = testing::Types<NativeVector<int32_t>, NativeVector<int64_t>>;
#else
using Widths =
    testing::Types<Vector<int32_t, 1>, Vector<int32_t, 4>, Vector<int32_t, 8>, Vector<int32_t, 16>,
                   Vector<int64_t, 1>, Vector<int64_t, 2>, Vector<int64_t, 4>, Vector<int64_t, 8>>;
#endif
TYPED_TEST_SUITE(Vectors, Widths, );

TYPED_TEST(Vectors, SortALineOfAnyLength) {
  for (int count = 0; count < 20000; count += 1 + count / 300 * count / 100) {
    for (const uint64_t distinct : {uint64_t{1}, uint64_t{5}, ~uint64_t{0}}) {
      auto found = this->words(count, distinct);
      auto expected = found;
      std::sort(expected.begin() + this->guard, expected.end() - this->guard);
      Rng rng(count);
      Lookahead none;
      sort_words<TypeParam>(found.data() + this->guard, count, rng, none);
      ASSERT_TRUE(found == expected) << count << " words, " << distinct << " distinct";
    }
  }
}

// Words that are near each other may be sorted as doubles. Those at both ends of the range are near
// only by wrapping round.
TYPED_TEST(Vectors, SortWordsThatAreNearEachOther) {
  using Near = typename TypeParam::Word;
  for (const Near centre : {least_word<Near>, Near{0}, Near{greatest_word<Near> / 4 * 3}}) {
    for (int shift = 0; shift < 8; ++shift) {
      for (const int count : {17, 64, 65, 500, 3000}) {
        auto found = this->words(count, ~uint64_t{0}, 1000);
        for (Near& word : found)
          word = static_cast<Near>(static_cast<uint64_t>(word >> shift) + centre);
        auto expected = found;
        std::sort(expected.begin() + this->guard, expected.end() - this->guard);
        Rng rng(count);
        Lookahead none;
        sort_words<TypeParam>(found.data() + this->guard, count, rng, none);
        ASSERT_TRUE(found == expected) << count << " words round " << centre << ", shift " << shift;
      }
    }
  }
}

TYPED_TEST(Vectors, CompareLanes) {
  const auto input = this->words(1000, 5);
  for (int at = 0; at < 1000; ++at) {
    uint32_t expected = 0;
    for (int lane = 0; lane < TypeParam::lanes; ++lane)
      expected |= uint32_t{input[at + lane] < input[at + lane + 1]} << lane;
    ASSERT_EQ(TypeParam::load(&input[at]).lanes_below(TypeParam::load(&input[at + 1])), expected);
  }
}

TYPED_TEST(Vectors, PartitionRoundAnyPivot) {
  using Pivot = typename TypeParam::Word;
  for (int count = 0; count < 600; ++count) {
    const auto input = this->words(count, 100);
    for (const Pivot pivot : {least_word<Pivot>, greatest_word<Pivot>, input[this->guard]}) {
      auto found = input;
      auto expected = input;
      const auto first = found.begin() + this->guard;
      const int64_t below = partition_words<TypeParam>(&*first, count, pivot);
      ASSERT_EQ(below, std::count_if(first, first + count, [&](Pivot w) { return w < pivot; }));
      std::sort(first, first + below);
      std::sort(first + below, first + count);
      std::sort(expected.begin() + this->guard, expected.end() - this->guard);
      ASSERT_TRUE(found == expected) << count << " words round " << pivot;
    }
  }
}

TYPED_TEST(Vectors, SortMixedLinesAndSeeWhenTheyAreSorted) {
  for (int turn = 0; turn < 300; ++turn) {
    auto found = this->words(patch_keys, turn % 2 == 0 ? 7 : ~uint64_t{0});
    auto expected = found;
    Sequences sequences;
    for (;;) {
      const auto length = static_cast<int>(this->random_() % (2 + turn % 50));
      if (!sequences.has_room_for(length)) break;
      const auto first = expected.begin() + this->guard + sequences.words();
      std::sort(first, first + length);
      sequences.add(length);
    }
    EXPECT_TRUE(!sequences.are_sorted(found.data() + this->guard) || found == expected);
    Rng rng(turn);
    Lookahead none;
    sequences.sort<TypeParam>(found.data() + this->guard, rng, none);
    ASSERT_TRUE(found == expected) << turn;
    const bool is_tiny = sequences.words() <= 2 * sequences.count();
    EXPECT_EQ(sequences.are_sorted(found.data() + this->guard), !is_tiny);
  }
}

TEST(DigitSort, SortsCodesOfAnyRangeOrLeavesThem) {
  constexpr int shift = 29;
  std::mt19937_64 random;
  DigitSort<shift> digits;
  Rng rng(1);
  Lookahead none;
  for (const int count : {512, 5000, 65535}) {
    for (int bits = 0; bits <= 32; ++bits) {
      const uint64_t range = uint64_t{1} << bits;
      const uint64_t least = random() % ((uint64_t{1} << 32) - range + 1);
      std::vector<int64_t> words(count), spare(count);
      for (int i = 0; i < count; ++i)
        words[i] = static_cast<int64_t>((least + random() % range) << shift) | i;
      auto expected = words;
      const bool is_sorted = digits.try_sort(words.data(), spare.data(), count, rng, none);
      if (is_sorted) std::sort(expected.begin(), expected.end());
      ASSERT_TRUE(words == expected && (is_sorted || bits > 18)) << count << " of " << bits;
    }
  }
}

// The first quarter of the codes is evenly spread, so the low bits get no pass. The others form
// clusters, whose words tie in the bits that do.
TEST(DigitSort, SortsClustersThatTieInTheirLeadingDigits) {
  constexpr int shift = 29;
  std::mt19937 random;
  DigitSort<shift> digits;
  Rng rng(1);
  Lookahead none;
  for (const int count : {3000, 65535}) {
    for (const int cluster : {2, 5, 40, 3000}) {
      std::vector<uint32_t> centres(count / cluster);
      for (uint32_t& centre : centres) centre = random();
      std::vector<int64_t> words(count), spare(count);
      for (int i = 0; i < count; ++i) {
        const uint32_t code =
            4 * i < count ? random() : centres[random() % centres.size()] ^ random() % 256;
        words[i] = int64_t{code} << shift | i;
      }
      auto expected = words;
      const bool is_sorted = digits.try_sort(words.data(), spare.data(), count, rng, none);
      if (is_sorted) std::sort(expected.begin(), expected.end());
      EXPECT_EQ(is_sorted, native_lanes<int64_t> <= 4);
      ASSERT_TRUE(words == expected) << count << " in clusters of " << cluster;
    }
  }
}

}  // namespace
}  // namespace ordo::ORDO_DETAIL
