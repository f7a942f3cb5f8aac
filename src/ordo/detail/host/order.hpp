// Finds the stable order of a thread's sequences, without moving their items (emit.hpp does that).
//
// Each key becomes a 64-bit word, with the key's code in the high bits and the item's number in the
// low bits. All words then differ, and equal keys are ordered by their numbers, so even an unstable
// sort of the words gives the stable order.
#pragma once

#include <ordo/detail/host/digits.hpp>
#include <ordo/detail/host/emit.hpp>
#include <ordo/detail/host/sequences.hpp>

namespace ordo::ORDO_DETAIL {

// Vector instructions compare signed integers. Flipping the top bit turns the unsigned order of
// codes into the signed order of words.
template <class Code>
ORDO_HOST_INLINE std::make_signed_t<Code> signed_word(Code code) {
  return static_cast<std::make_signed_t<Code>>(code ^ top_bit<Code>);
}

template <class Word>
ORDO_HOST_INLINE std::make_unsigned_t<Word> unsigned_code(Word word) {
  using Code = std::make_unsigned_t<Word>;
  return static_cast<Code>(word) ^ top_bit<Code>;
}

// A 32-bit code and an item's number fit a word with room to spare.
inline constexpr int narrow_number_bits = near_word_bits - 32;

// A thread's state during one task. `words` holds what is sorted, and `spare` a copy of the keys or
// of one word of each item's payload. Both have room for any patch that the thread is given.
struct Worker {
  char* words;
  char* spare;
  Rng rng;
  Sequences sequences;
  Lookahead lookahead;
  DigitSort<narrow_number_bits> digits;

  Worker(char* buffer, int64_t capacity, const HostShape& shape, uint64_t seed)
      : words(buffer),
        spare(buffer + round_up<int64_t>(capacity, 16) * shape.word_bytes()),
        rng(seed) {}

  // Sorts each sequence of `buffer`. Returns false if all were sorted already.
  template <class Word>
  bool sort(Word* buffer) {
    if (sequences.are_sorted(buffer)) {
      lookahead.advance(sequences.words());
      return false;
    }
    sequences.sort<NativeVector<Word>>(buffer, rng, lookahead);
    return true;
  }
};

struct FoundOrder {
  WordOrder order;
  bool moves_any;
  bool has_lost_spare = false;
};

template <class Codec>
FoundOrder order_by_narrow_codes(Worker& worker, Codec codec, const typename Codec::Bits* keys,
                                 bool may_lose_spare) {
  auto* const words = reinterpret_cast<int64_t*>(worker.words);
  const int count = worker.sequences.words();
  ORDO_VECTOR_LOOP
  for (int i = 0; i < count; ++i)
    put_word(words, i, int64_t{codec.encode(word_at(keys, i))} << narrow_number_bits | i);
  const WordOrder order{words, (1U << narrow_number_bits) - 1};
  if (may_lose_spare && worker.sequences.count() == 1 &&
      DigitSort<narrow_number_bits>::may_suit(count)) {
    if (worker.sequences.are_sorted(words)) return {order, false};
    auto* const spare = reinterpret_cast<int64_t*>(worker.spare);
    if (worker.digits.try_sort(words, spare, count, worker.rng, worker.lookahead))
      return {order, true, true};
  }
  return {order, worker.sort(words)};
}

// A 64-bit code leaves no room for the item's number. So a word holds the code's distance from the
// least code, or only the leading digits of that distance if it is too large. Different keys may
// then tie, and a run of ties that is out of order is sorted again by its full codes.
template <class Codec>
class WideOrder {
 public:
  WideOrder(Worker& worker, const Codec& codec, const uint64_t* keys)
      : worker_(worker),
        codec_(codec),
        keys_(keys),
        words_(reinterpret_cast<int64_t*>(worker.words)),
        count_(worker.sequences.words()),
        number_bits_(log2_up(count_)),
        mask_((uint64_t{1} << number_bits_) - 1) {}

  FoundOrder find() const {
    const bool is_exact = write_words();
    FoundOrder found{{words_, static_cast<uint32_t>(mask_)}, worker_.sort(words_)};
    if (!is_exact && has_ties() && has_ties_out_of_order(found.order)) {
      worker_.sequences.for_each([&](int begin, int end) { sort_ties(begin, end, found.order); });
      found.moves_any = true;
    }
    return found;
  }

 private:
  // Maps a distance monotonically to a floating-point form, with 7 bits of exponent at the top.
  // Unlike a shift, this keeps small distances apart even if one key is very far from the rest.
  ORDO_HOST_INLINE static uint64_t leading_digits(uint64_t distance) {
    constexpr int64_t half = int64_t{0x3fe} << 52;
    const uint64_t is_huge = distance >> 63;
    const auto bits =
        bit_cast<int64_t>(static_cast<double>(static_cast<int64_t>(distance >> is_huge)));
    return (static_cast<uint64_t>(larger(bits, half) - half) + (is_huge << 52)) << 5;
  }

  // Builds the words. Returns true if they hold the whole distances, so that only equal keys tie.
  bool write_words() const {
    const WideOrder self = *this;
    int64_t least = greatest_word<int64_t>;
    int64_t greatest = least_word<int64_t>;
    ORDO_VECTOR_LOOP
    for (int i = 0; i < self.count_; ++i) {
      const int64_t word = signed_word(self.codec_.encode(word_at(self.keys_, i)));
      put_word(self.words_, i, word);
      least = smaller(least, word);
      greatest = larger(greatest, word);
    }
    const uint64_t origin = unsigned_code(least);
    const auto rewrite = [&](const auto& digits_of) {
      for (int i = 0; i < self.count_; ++i) {
        const uint64_t digits = digits_of(unsigned_code(word_at(self.words_, i)) - origin);
        put_word(self.words_, i, signed_word((digits & ~self.mask_) | static_cast<uint64_t>(i)));
      }
    };
    const bool is_exact = unsigned_code(greatest) - origin <= all_ones<uint64_t> >> number_bits_;
    if (is_exact) {
      rewrite([&](uint64_t distance) { return distance << self.number_bits_; });
    } else {
      rewrite([](uint64_t distance) { return leading_digits(distance); });
    }
    return is_exact;
  }

  // 1 if the word at `place` differs from the one before it only in the item's number.
  ORDO_HOST_INLINE uint64_t ties_previous(int64_t place) const {
    return static_cast<uint64_t>(word_at(words_, place) ^ word_at(words_, place - 1)) <= mask_ ? 1
                                                                                               : 0;
  }

  bool has_ties() const {
    uint64_t any = 0;
    for (int place = 1; place < count_; ++place) any |= ties_previous(place);
    return any != 0;
  }

  // Most ties are equal keys, which are in order already, so this check usually saves sort_ties.
  bool has_ties_out_of_order(WordOrder order) const {
    constexpr int together = 256;
    const WideOrder self = *this;
    uint64_t sorted[together + 1];
    uint64_t any = 0;
    for (int first = 0; first < self.count_ && any == 0; first += together) {
      const int count = smaller(together + 1, self.count_ - first);
      for (int i = 0; i < count; ++i) sorted[i] = word_at(self.keys_, order[first + i]);
      for (int i = 0; i < count; ++i) sorted[i] = self.codec_.encode(sorted[i]);
      for (int i = 1; i < count; ++i)
        any |= self.ties_previous(first + i) & (sorted[i] < sorted[i - 1] ? 1 : 0);
    }
    return any != 0;
  }

  // Sorts each run of ties in one sequence by (code - the run's first code, number). Codes that tie
  // differ by less than 2^(8 + number_bits) or 2^12, so the difference and the number fit a word.
  void sort_ties(int begin, int end, WordOrder order) const {
    static_assert(2 * most_buffer_bits + 9 < 64);
    const auto code_at = [&](int place) { return codec_.encode(word_at(keys_, order[place])); };
    for (int first = begin, last = begin; first < end; first = last) {
      for (++last; last < end && ties_previous(last) != 0;) ++last;
      if (last - first == 1) continue;
      const uint64_t origin = code_at(first);
      bool has_descent = false;
      for (int place = first; place < last; ++place) {
        const auto word =
            static_cast<int64_t>((code_at(place) - origin) << number_bits_ | order[place]);
        has_descent |= place > first && word < word_at(words_, place - 1);
        put_word(words_, place, word);
      }
      if (has_descent)
        sort_words<NativeVector<int64_t>>(words_ + first, last - first, worker_.rng,
                                          worker_.lookahead);
    }
  }

  Worker& worker_;
  Codec codec_;
  const uint64_t* keys_;
  int64_t* words_;
  int count_;
  int number_bits_;
  uint64_t mask_;
};

// Returns the stable order of the worker's sequences, whose keys lie end to end in `keys`. If it
// may, it can overwrite the worker's spare buffer, and then says so.
template <class Codec>
ORDO_OUT_OF_LINE FoundOrder find_order(Worker& worker, const Codec& codec,
                                       const typename Codec::Bits* keys,
                                       [[maybe_unused]] bool may_lose_spare = false) {
  if constexpr (sizeof(typename Codec::Code) == 8) {
    return WideOrder<Codec>(worker, codec, keys).find();
  } else {
    return order_by_narrow_codes(worker, codec, keys, may_lose_spare);
  }
}

}  // namespace ordo::ORDO_DETAIL
