// Where the host has found the heads of runs.
//
// Each key has one bit, which is set for a head. Words of 32 bits also count the heads before them
// in their tile, and a table counts those before each tile. So a head's number, which is its place
// in an output, takes two reads:
//
//   keys     2 2 5 5 5 7 8 8
//   bits     1 0 1 0 0 1 1 0
//   before   0 1 1 2 2 2 3 4
#pragma once

#include <ordo/detail/plan/runs.hpp>

namespace ordo::ORDO_DETAIL {

struct Heads : RunKeys {
  static constexpr int word_keys = 32;
  static constexpr int tile_words = 16;
  static constexpr int tile_keys = word_keys * tile_words;

  struct alignas(8) Word {
    uint32_t bits;
    uint32_t before;
  };

  Word* words = nullptr;
  int64_t* tiles = nullptr;  // the heads before each tile, and last their total

  // One more word than the keys fill may be needed, so that before(length) can be asked.
  int64_t word_count() const { return length / word_keys + 1; }
  int64_t tile_count() const { return length / tile_keys + 1; }

  void take_memory(Arena& arena) {
    words = reinterpret_cast<Word*>(arena.take(word_count() * sizeof(Word)));
    tiles = reinterpret_cast<int64_t*>(arena.take((tile_count() + 1) * sizeof(int64_t)));
  }

  // The bits of a word whose keys lie in `range`.
  static uint32_t bits_within(int64_t word, const Extent& range) {
    const auto below = [&](int64_t end) {
      return static_cast<uint32_t>(
          (uint64_t{1} << clamped<int64_t>(end - word * word_keys, 0, word_keys)) - 1);
    };
    return below(range.end) & ~below(range.begin);
  }

  // Sets the bit of each segment that starts among some keys.
  void mark_segments_in(int64_t first, int64_t end) const {
    for (int64_t i = first_offset_from(first); i < segmented.segments; ++i) {
      const int64_t start = offset(i);
      if (start >= end) return;
      words[start / word_keys].bits |= 1U << start % word_keys;
    }
  }

  // The members below need all tiles to have been marked and counted.

  int64_t total() const { return tiles[tile_count()]; }

  // The number of heads before key i.
  int64_t before(int64_t i) const {
    const Word word = word_of(i);
    return tiles[static_cast<uint64_t>(i) / tile_keys] + word.before +
           count_ones(word.bits & ((1U << (i & 31)) - 1));
  }

  // The first head from key i on, or else the end of the last run. Most runs are short, so the
  // search gallops.
  int64_t next_head(int64_t i) const {
    if (const uint32_t bits = word_of(i).bits >> (i & 31)) return i + lowest_bit(bits);
    const int64_t number = before(i);
    if (number == total()) return covered().end;
    int64_t low = i / word_keys + 1;
    int64_t step = 1;
    for (; low + step < word_count() && before_word(low + step) <= number; step *= 2) low += step;
    const int64_t word = word_with(number, low, smaller(low + step, word_count()));
    return word * word_keys + lowest_bit(words[word].bits);
  }

 private:
  Word word_of(int64_t i) const { return words[static_cast<uint64_t>(i) / word_keys]; }

  ORDO_FUNCTION int64_t before_word(int64_t word) const {
    return tiles[static_cast<uint64_t>(word) / tile_words] + words[word].before;
  }

  // The word that has the head of this number, which is one from `low` to before `high`.
  ORDO_FUNCTION int64_t word_with(int64_t number, int64_t low, int64_t high) const {
    return partition_point(low + 1, high,
                           [&](int64_t word) { return before_word(word) <= number; }) -
           1;
  }
};

}  // namespace ordo::ORDO_DETAIL
