// What one thread does to a patch: turn its keys into words, sort its lines, and write the outputs.
#pragma once

#include <ordo/host/emit.hpp>
#include <ordo/host/lines.hpp>

namespace ordo::detail {

// Vectors compare signed words.
template <class Code>
ORDO_HOST_INLINE std::make_signed_t<Code> signed_word(Code code) {
  return static_cast<std::make_signed_t<Code>>(code ^ top_bit<Code>);
}

template <class Word>
ORDO_HOST_INLINE std::make_unsigned_t<Word> unsigned_code(Word word) {
  using Code = std::make_unsigned_t<Word>;
  return static_cast<Code>(word) ^ top_bit<Code>;
}

// Keys alone, whose words are their codes. The words may lie where the keys do.
template <class Codec, class Word>
ORDO_OUT_OF_LINE void read_words(const Patch& patch, const Strided& keys, Codec codec,
                                 Word* words) {
  using Bits = typename Codec::Bits;
  walk_patch<Bits>(patch, keys, [=](int64_t i, const char* from) {
    put_word(words, i, signed_word(codec.encode(load<Bits>(from))));
  });
}

template <class Codec, class Word>
ORDO_OUT_OF_LINE void write_words(const Patch& patch, const Strided& keys, Codec codec,
                                  const Word* words) {
  walk_patch<typename Codec::Bits>(patch, keys, [=](int64_t i, char* to) {
    store(to, codec.decode(unsigned_code(word_at(words, i))));
  });
}

// A thread's state for one task. `words` and `spare` have room for the patches that it is given.
struct Worker {
  char* words;
  char* spare;
  Dice dice;
  Lines lines;
  Lookahead lookahead;

  Worker(char* buffer, int64_t capacity, const HostShape& shape, uint64_t seed)
      : words(buffer),
        spare(buffer + round_up<int64_t>(capacity, 16) * shape.word_bytes()),
        dice(seed),
        lines(shape.writes_indices) {}

  // False if the lines were sorted already.
  template <class Word>
  bool sort(Word* lined) {
    if (lines.are_sorted(lined)) {
      lookahead.advance(lines.words());
      return false;
    }
    lines.sort<NativeVector<Word>>(lined, dice, lookahead);
    return true;
  }
};

struct FoundOrder {
  WordOrder order;
  bool moves_any;
};

// A word is a 32-bit code and the item's number, which breaks ties.
template <class Codec>
FoundOrder order_by_narrow_codes(Worker& worker, Codec codec, const typename Codec::Bits* keys) {
  auto* const words = reinterpret_cast<int64_t*>(worker.words);
  const int count = worker.lines.words();
  ORDO_VECTOR_LOOP
  for (int i = 0; i < count; ++i)
    put_word(words, i, signed_word(uint64_t{codec.encode(word_at(keys, i))} << 32 | uint32_t(i)));
  return {{words, all_ones<uint32_t>}, worker.sort(words)};
}

// A 64-bit code leaves no room for a number. So a word has only the leading bits of the code's
// distance from the least. If that leaves keys out of order, a second sort takes the rest of their
// bits, behind the place where the keys with those leading bits start.
template <class Codec>
FoundOrder order_by_wide_codes(Worker& worker, Codec codec, const uint64_t* keys) {
  auto* const words = reinterpret_cast<int64_t*>(worker.words);
  const int count = worker.lines.words();
  int64_t least = greatest_word<int64_t>;
  int64_t greatest = least_word<int64_t>;
  ORDO_VECTOR_LOOP
  for (int i = 0; i < count; ++i) {
    const int64_t word = signed_word(codec.encode(word_at(keys, i)));
    put_word(words, i, word);
    least = smaller(least, word);
    greatest = larger(greatest, word);
  }
  const uint64_t origin = unsigned_code(least);
  const int shift = __builtin_clzll((unsigned_code(greatest) - origin) | 1);
  const int number_bits = log2_up(count);
  const uint64_t mask = (uint64_t{1} << number_bits) - 1;
  for (int i = 0; i < count; ++i) {
    const uint64_t distance = (unsigned_code(word_at(words, i)) - origin) << shift;
    put_word(words, i, signed_word((distance & ~mask) | uint32_t(i)));
  }
  FoundOrder found{{words, static_cast<uint32_t>(mask)}, worker.sort(words)};
  if (shift >= number_bits) return found;

  const auto ties = [&](int i) {
    return static_cast<uint64_t>(word_at(words, i) ^ word_at(words, i - 1)) <= mask;
  };
  const auto rest_at = [&](int i) {
    return (codec.encode(word_at(keys, found.order[i])) - origin) << shift & mask;
  };
  uint64_t any = 0;
  for (int i = 1; i < count; ++i) any |= uint64_t{ties(i)};
  if (any == 0) return found;
  any = 0;
  uint64_t previous_rest = rest_at(0);
  for (int i = 1; i < count; ++i) {
    const uint64_t rest = rest_at(i);
    any |= uint64_t{ties(i)} & uint64_t{rest < previous_rest};
    previous_rest = rest;
  }
  if (any == 0) return found;

  static_assert(3 * most_buffer_bits < 64);
  uint64_t start = 0;
  int64_t previous = word_at(words, 0);
  for (int i = 0; i < count; ++i) {
    const int64_t word = word_at(words, i);
    start = static_cast<uint64_t>(word ^ previous) <= mask ? start : i;
    previous = word;
    put_word<int64_t>(words, i, (start << number_bits | rest_at(i)) << number_bits | (word & mask));
  }
  found.moves_any |= worker.sort(words);
  return found;
}

// The stable order of the worker's lines, whose keys lie end to end.
template <class Codec>
ORDO_OUT_OF_LINE FoundOrder find_order(Worker& worker, const Codec& codec,
                                       const typename Codec::Bits* keys) {
  if constexpr (sizeof(typename Codec::Code) == 8) {
    return order_by_wide_codes(worker, codec, keys);
  } else {
    return order_by_narrow_codes(worker, codec, keys);
  }
}

// Items that lie in `patch` of `arrays`. Of its indices, only 32-bit positions are ever read.
struct PlacedItems {
  Patch patch;
  Sink arrays;
};

// Writes a payload in an order that has been found. This overwrites the worker's spare buffer.
template <class Payload>
void move_payload(Worker& worker, const PlacedItems& from, const PlacedItems& to, WordOrder order,
                  Numbering numbering) {
  if constexpr (Payload::has_values) {
    move_in_order<typename Payload::Word>(from.patch, from.arrays.values, to.patch,
                                          to.arrays.values, order, worker.spare);
  } else if constexpr (Payload::has_positions) {
    if (from.arrays.indices.exists()) {
      auto* const positions = reinterpret_cast<uint32_t*>(worker.spare);
      read_items(from.patch, from.arrays.indices, positions);
      numbering.positions = positions;
    }
    write_any_indices(to.patch, to.arrays.indices, order, numbering);
  }
}

// Sorts the worker's lines from one place to another, which may be the same.
template <class Payload, class Codec>
ORDO_OUT_OF_LINE void sort_patch(Worker& worker, const Codec& codec, const PlacedItems& from,
                                 const PlacedItems& to) {
  const bool stays = from.patch.cuts == nullptr;
  if constexpr (Payload::has_positions) {
    auto* const keys = reinterpret_cast<typename Codec::Bits*>(worker.spare);
    read_items(from.patch, from.arrays.keys, keys);
    const auto [order, moves_any] = find_order(worker, codec, keys);
    const bool is_done = stays && !moves_any;
    if (to.arrays.keys.exists() && !is_done) write_in_order(to.patch, to.arrays.keys, keys, order);
    if (!Payload::has_values || !is_done)
      move_payload<Payload>(worker, from, to, order, {nullptr, worker.lines.origins()});
  } else {
    auto* const words = reinterpret_cast<std::make_signed_t<typename Codec::Code>*>(worker.words);
    read_words(from.patch, from.arrays.keys, codec, words);
    const bool is_own_buffer = worker.words != to.arrays.keys.at(to.patch.row, to.patch.column);
    if (worker.sort(words) || !stays || !is_own_buffer)
      write_words(to.patch, to.arrays.keys, codec, words);
  }
}

}  // namespace ordo::detail
