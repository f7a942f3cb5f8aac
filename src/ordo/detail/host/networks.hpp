// The base cases of the host sort, which sort short sequences of words with vector sorting networks
// (registers.hpp):
//
//   sort_in_lanes   several sequences of up to 32 words, one in each lane
//   sort_block      one sequence of up to 16 vectors, a block, in registers
//   sort_by_merges  one sequence of up to 8 blocks, by bitonic merges in a buffer on the stack
//
// Sequences are padded with the greatest word, which sorts to the end and is not written back.
// Networks are not stable, but equal words are indistinguishable.
#pragma once

#include <limits>
#include <ordo/detail/host/lookahead.hpp>
#include <ordo/detail/host/registers.hpp>

namespace ordo::ORDO_DETAIL {

template <class Word>
inline constexpr Word least_word = (std::numeric_limits<Word>::min)();
template <class Word>
inline constexpr Word greatest_word = (std::numeric_limits<Word>::max)();

// The vectors that one network holds. More would leave no registers for intermediate results.
inline constexpr int block_vectors = 16;

// Where quicksort hands over to the networks. A level of bitonic merging costs less than a level of
// quicksort at first, but each further level has one more stage.
template <class V>
inline constexpr int longest_network_sequence =
    V::lanes == 1 ? block_vectors : 8 * block_vectors* V::lanes;

// Without AVX-512, a masked store can take as long as a mispredicted branch, so it pays to ask
// whether one is needed.
template <class V>
inline constexpr bool has_dear_masks = sizeof(V) < 64;

// Sorts `length` words in Count vectors. Unless Count is 2, they must fill more than half of the
// vectors. Bitonic input is read in whole vectors, so it must already be padded.
template <class V, int Count, Columns Input>
ORDO_OUT_OF_LINE void sort_in_vectors(const typename V::Word* from, typename V::Word* to,
                                      int length) {
  constexpr int full = Count == 2 ? 0 : Count / 2;
  const V padding = V::splat(V::padding);
  V v[Count];
  const bool is_whole =
      Input == Columns::bitonic || (has_dear_masks<V> && length == Count * V::lanes);
  ORDO_UNROLL
  for (int i = 0; i < Count; ++i) {
    const int at = i * V::lanes;
    v[i] = i < full || is_whole ? V::load(from + at)
                                : V::load_first(from + at, low_bits(length - at), padding);
  }
  if constexpr (Input == Columns::bitonic) {
    merge_registers(v);
  } else {
    sort_registers(v);
  }
  ORDO_UNROLL
  for (int i = 0; i < Count; ++i) {
    const int at = i * V::lanes;
    if (i < full || (has_dear_masks<V> && at + V::lanes <= length)) {
      v[i].store(to + at);
    } else if (!has_dear_masks<V> || at < length) {
      v[i].store_first(to + at, low_bits(length - at));
    }
  }
}

// Sorts up to a block of words, with the smallest network that holds them.
template <class V, Columns Input = Columns::unordered, int Count = block_vectors>
ORDO_HOST_INLINE void sort_block(const typename V::Word* from, typename V::Word* to, int length) {
  if constexpr (Count > 2) {
    if (length <= Count / 2 * V::lanes) return sort_block<V, Input, Count / 2>(from, to, length);
  }
  sort_in_vectors<V, Count, Input>(from, to, length);
}

// Sorts each block, and then merges runs of blocks by bitonic merges. Vectors past `padded` would
// hold only the greatest word, which no stage moves, so their exchanges are skipped.
template <class V>
ORDO_OUT_OF_LINE void sort_by_merges(typename V::Word* words, int length, Lookahead& lookahead) {
  using Word = typename V::Word;
  constexpr int lanes = V::lanes;
  constexpr int block = block_vectors * lanes;
  alignas(cache_line_bytes) Word buffer[longest_network_sequence<V>];
  const int last = (length - 1) / block * block;
  const int padded = last + larger(2 * lanes, 1 << log2_up(length - last));
  ORDO_UNROLL
  for (int at = 0; at < block; at += lanes) V::splat(V::padding).store(buffer + last + at);
  for (int at = 0; at < length; at += block) {
    lookahead.advance(smaller(block, length - at));
    sort_block<V>(words + at, buffer + at, smaller(block, length - at));
  }

  const auto exchange = [&](int low, int high, V upper) ORDO_LAMBDA_INLINE {
    V lower = V::load(buffer + low);
    V::order(lower, upper);
    lower.store(buffer + low);
    upper.store(buffer + high);
  };
  for (int run = block; run < length; run *= 2) {
    const bool is_last = 2 * run >= length;
    for (int first = 0; first + run < length; first += 2 * run) {
      const int end = smaller(first + 2 * run, padded);
      // The first stage pairs each word with its mirror image. The upper vectors are stored with
      // their lanes still reversed, which the later stages allow.
      for (int at = first + run; at < end; at += lanes)
        exchange(2 * (first + run) - lanes - at, at,
                 reversed_lanes(V::load(buffer + at), Numbers<lanes>{}));
      for (int gap = run / 2; gap >= block; gap /= 2) {
        for (int upper = first + gap; upper < end; upper += 2 * gap) {
          for (int at = upper; at < smaller(upper + gap, end); at += lanes)
            exchange(at - gap, at, V::load(buffer + at));
        }
      }
      for (int at = first; at < end; at += block) {
        sort_block<V, Columns::bitonic>(buffer + at, (is_last ? words : buffer) + at,
                                        smaller(block, (is_last ? length : padded) - at));
      }
    }
  }
}

template <class V>
ORDO_HOST_INLINE void sort_by_networks(typename V::Word* words, int length, Lookahead& lookahead) {
  if constexpr (V::lanes > 1) {
    if (length > block_vectors * V::lanes) return sort_by_merges<V>(words, length, lookahead);
  }
  lookahead.advance(length);
  sort_block<V>(words, words, length);
}

// Words with this many bits are always near enough to each other for sort_as_doubles.
inline constexpr int near_word_bits = 61;

// Sorts words that are all within 2^61 of the first, or returns false. An offset moves them to
// around 2^62, where their bits are those of normal doubles.
template <class V>
ORDO_OUT_OF_LINE bool sort_as_doubles(int64_t* words, int length, Lookahead& lookahead) {
  constexpr uint64_t reach = uint64_t{1} << near_word_bits;
  auto* const bits = reinterpret_cast<uint64_t*>(words);
  const uint64_t offset = 2 * reach - word_at(bits, 0);
  uint64_t any = 0;
  for (int i = 0; i < length; ++i) any |= word_at(bits, i) + (offset - reach);
  // A distance that wraps round the end of the range does not count as near.
  const int64_t first = word_at(words, 0);
  if (any >= 2 * reach) return false;
  if (first > greatest_word<int64_t> - int64_t{reach} ||
      first < least_word<int64_t> + int64_t{reach}) {
    uint64_t signs = 0;
    for (int i = 0; i < length; ++i) signs |= word_at(bits, i) ^ static_cast<uint64_t>(first);
    if (signs >> 63 != 0) return false;
  }
  for (int i = 0; i < length; ++i) put_word(bits, i, word_at(bits, i) + offset);
  sort_by_networks<Vector<int64_t, V::lanes, LaneOrdering::doubles>>(words, length, lookahead);
  for (int i = 0; i < length; ++i) put_word(bits, i, word_at(bits, i) - offset);
  return true;
}

// Sorts up to longest_network_sequence words in place. It returns false instead if they are better
// partitioned once more.
template <class V>
ORDO_HOST_INLINE bool sort_short_sequence(typename V::Word* words, int length,
                                          Lookahead& lookahead) {
  if constexpr (orders_doubles_faster<V>) {
    if (length > 4 * V::lanes && sort_as_doubles<V>(words, length, lookahead)) return true;
    if (length > block_vectors * V::lanes) return false;
    lookahead.advance(length);
    sort_block<V>(words, words, length);
  } else if (V::lanes == 16 && has_cheap_maximum()) {
    using Plain = Vector<typename V::Word, V::lanes, LaneOrdering::maximum>;
    sort_by_networks<std::conditional_t<V::lanes == 16, Plain, V>>(words, length, lookahead);
  } else {
    sort_by_networks<V>(words, length, lookahead);
  }
  return true;
}

struct ShortSequence {
  int begin;
  int length;

  // A mask with a bit for each word from `first` on.
  ORDO_HOST_INLINE uint32_t bits_from(int first) const {
    return static_cast<uint32_t>(((uint64_t{1} << length) - 1) >> first);
  }
};

// Sorts V::lanes sequences of up to Length words at once. They are transposed so that each lies in
// one lane, where the network needs no shuffles, and are then transposed back.
template <class V, int Length>
ORDO_OUT_OF_LINE void sort_in_lanes(typename V::Word* words, const ShortSequence* sequences) {
  constexpr int lanes = V::lanes;
  constexpr int in_square = smaller(lanes, Length);
  const V padding = V::splat(V::padding);
  V columns[Length];
  ORDO_UNROLL
  for (int at = 0; at < Length; at += lanes) {
    V square[lanes];
    ORDO_UNROLL
    for (int i = 0; i < lanes; ++i)
      square[i] =
          V::load_first(words + sequences[i].begin + at, sequences[i].bits_from(at), padding);
    zip_columns(square);
    ORDO_UNROLL
    for (int i = 0; i < in_square; ++i) columns[at + i] = square[i];
  }
  sort_columns(columns);
  ORDO_UNROLL
  for (int at = 0; at < Length; at += lanes) {
    V square[lanes];
    ORDO_UNROLL
    for (int i = 0; i < lanes; ++i) square[i] = i < Length ? columns[at + i] : padding;
    unzip_columns(square);
    ORDO_UNROLL
    for (int i = 0; i < lanes; ++i)
      square[i].store_first(words + sequences[i].begin + at, sequences[i].bits_from(at));
  }
}

}  // namespace ordo::ORDO_DETAIL
