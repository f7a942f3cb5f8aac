// The passes by digits on fibers, in the ways that the sorts of sort_test.cpp do not reach there.
#include <gtest/gtest.h>

#include <ordo/detail/kernels/lsd_radix/sort.hpp>
#include <random>

#include "support/fiber_device.hpp"

namespace ordo::test {
namespace {

using std::uint32_t;
using std::uint64_t;

// Fibers run one team after another, so a look-back there always ends at the tile before. Here the
// earlier tiles are slow: each word appears only after it has been read a few times in vain.
struct SlowTeam {
  struct Pending {
    uint64_t word;
    uint32_t reads_left;
  };

  uint64_t* board;
  std::vector<Pending>* pending;

  void publish(const uint64_t* word, uint64_t value) const {
    (*pending)[word - board].word = value;
  }

  uint64_t peek(uint64_t* word) const {
    Pending& slow = pending->at(word - board);
    if (slow.reads_left == 0) return *word = slow.word;
    --slow.reads_left;
    return *word;
  }
};

TEST(DigitLookback, AddsCountsUntilItMeetsEnds) {
  constexpr int tiles = 40;
  std::minstd_rand random(1);
  std::vector<uint64_t> board(tiles, 0);
  std::vector<SlowTeam::Pending> pending(tiles);
  const SlowTeam team{board.data(), &pending};
  for (int pass = 0; pass < 2 * detail::most_digit_passes; ++pass) {
    const auto of_tile = [&](int tile) {
      return detail::DigitLookback<SlowTeam>(team, &board[tile], 1, pass);
    };
    std::vector<uint64_t> ends;
    uint32_t even = 0;
    uint32_t odd = detail::longest_lsd_radix_row - int64_t{tiles} * 8192;
    for (int tile = 0; tile < tiles; ++tile) {
      if (tile > 0) {
        const uint64_t before = of_tile(tile).ends_before(tile);
        ASSERT_EQ(detail::even_number(before), even) << "pass " << pass << ", tile " << tile;
        ASSERT_EQ(detail::odd_number(before), odd) << "pass " << pass << ", tile " << tile;
      }
      const uint32_t evens = random() % 8193;
      ends.push_back(detail::both_numbers(even += evens, odd += 8192 - evens));
      of_tile(tile).publish_counts(detail::both_numbers(evens, 8192 - evens));
      if (tile == 0 || random() % 12 == 0) of_tile(tile).publish_ends(ends.back());
      pending[tile].reads_left = random() % 4;
    }
    // By the end of a launch, every tile has published its ends.
    for (int tile = 0; tile < tiles; ++tile) {
      of_tile(tile).publish_ends(ends[tile]);
      board[tile] = pending[tile].word;
    }
  }
}

// Sorts two rows by key. A value is `words` Words, and a key's bits above `bits` must only be kept.
template <int Lanes, class Key, class Word>
void expect_sorted(int bits, int passes, int words) {
  constexpr int rows = 2;
  constexpr int length = 2503;
  std::mt19937_64 random(bits);
  std::vector<Key> keys(size_t{rows} * length);
  std::vector<Word> values(keys.size() * words);
  // A stretch of each row has few distinct keys, which are counted as crowded.
  for (size_t i = 0; i < keys.size(); ++i)
    keys[i] = static_cast<Key>(i % length < 1100 && random() % 8 != 0 ? i / 300 : random());
  for (Word& value : values) value = static_cast<Word>(random());

  std::vector<size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](size_t i) {
    return std::pair(i / length, keys[i] % (uint64_t{1} << bits));
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return rank(a) < rank(b); });
  std::vector<Key> expected_keys;
  std::vector<Word> expected_values;
  for (const size_t i : order) {
    expected_keys.push_back(keys[i]);
    for (int k = 0; k < words; ++k) expected_values.push_back(values[i * words + k]);
  }

  const auto rows_of = [](auto& items, int width) {
    return detail::Strided{reinterpret_cast<char*>(items.data()), int64_t{width} * length, width,
                           width};
  };
  const detail::Strided of_keys = rows_of(keys, sizeof(Key));
  const detail::Strided of_values = rows_of(values, static_cast<int>(words * sizeof(Word)));
  const detail::ItemSizes sizes{sizeof(Key), true, words * sizeof(Word)};
  const detail::LsdRadixShape shape{sizes, length, bits, passes, false, 64, 2, 1};
  detail::Arena measured;
  const detail::LsdRadixMemory unused(measured, rows, shape);
  std::vector<char> memory(measured.bytes_needed(), '?');
  detail::lsd_radix_sort<detail::Values<Word>>(
      FiberDevice<Lanes>(), {rows, length, {of_keys, {}}, {of_keys, {}, of_values, {}, of_values}},
      detail::IntegerCodec<Key>(false, false), shape, detail::Arena(memory.data()), nullptr);
  EXPECT_EQ(keys, expected_keys) << bits << " bits";
  EXPECT_EQ(values, expected_values) << bits << " bits";
}

TEST(DigitPass, FourPassesOfPairs) { expect_sorted<64, uint32_t, uint32_t>(26, 4, 1); }

TEST(DigitPass, WideKeysAndValues) {
  expect_sorted<32, uint32_t, uint64_t>(13, 2, 1);
  expect_sorted<64, uint64_t, uint64_t>(20, 3, 1);
}

// Four bytes of them lie beside their key in the workspace, but cannot be stored with it.
TEST(DigitPass, ValuesOfSeveralWords) {
  for (const int words : {1, 2, 3}) expect_sorted<32, uint32_t, uint16_t>(15, 3, words);
}

}  // namespace
}  // namespace ordo::test
