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

// The next three work on a vector at place `at` of a sequence that has from Least to 2 * Least
// words, or any number if Least is 0. This one gives a bit for each lane that lies in the sequence.
template <int Least>
ORDO_HOST_INLINE uint32_t lanes_within(int at, int length) {
  // A length below 64 fits a shift, which is cheaper than to clamp it.
  if constexpr (Least > 0 && Least < 32)
    return static_cast<uint32_t>(((uint64_t{1} << length) - 1) >> at);
  return low_bits(length - at);
}

// Loads it, and pads what lies beyond the end. The words may come in any lanes: in place of a dear
// mask, the load is moved back until it ends with the sequence.
template <class V, int Least>
ORDO_HOST_INLINE V load_padded(const typename V::Word* from, int at, int length) {
  if (at + V::lanes <= Least) return V::load(from + at);
  if constexpr (has_dear_masks<V> && Least >= V::lanes) {
    const int start = smaller(at, length - V::lanes);
    return V::load(from + start).padded_below(at - start);
  } else {
    return V::load_first(from + at, lanes_within<Least>(at, length), V::splat(V::padding));
  }
}

// Stores it, but nothing beyond the end. That may spoil words before `at`, so a sequence's vectors
// must be stored from the last to the first.
template <int Least, class V>
ORDO_HOST_INLINE void store_cut(V vector, typename V::Word* to, int at, int length) {
  if (at + V::lanes <= Least) return vector.store(to + at);
  if constexpr (has_dear_masks<V> && Least >= V::lanes) {
    const int start = smaller(at, length - V::lanes);
    vector.moved_up(at - start).store(to + start);
  } else if constexpr (has_dear_masks<V> && Least > 0) {
    vector.template store_in_pieces<Least>(to, length);
  } else {
    vector.store_first(to + at, lanes_within<Least>(at, length));
  }
}

// Sorts `length` words in Count vectors. Unless Count is 2, they must fill more than half of the
// vectors. Bitonic input is read in whole vectors, so it must already be padded.
template <class V, int Count, Columns Input>
ORDO_OUT_OF_LINE void sort_in_vectors(const typename V::Word* from, typename V::Word* to,
                                      int length) {
  constexpr int least = Count == 2 ? 0 : Count / 2 * V::lanes;
  // Only AVX-512 handles a sequence's end so cheaply that it does not pay to test for whole
  // vectors.
  const bool is_whole = sizeof(V) < 64 && length == Count * V::lanes;
  V v[Count];
  if (Input == Columns::bitonic || is_whole) {
    ORDO_UNROLL
    for (int i = 0; i < Count; ++i) v[i] = V::load(from + i * V::lanes);
  } else {
    ORDO_UNROLL
    for (int i = 0; i < Count; ++i) v[i] = load_padded<V, least>(from, i * V::lanes, length);
  }
  if constexpr (Input == Columns::bitonic) {
    merge_registers(v);
  } else {
    sort_registers(v);
  }
  if (is_whole) {
    ORDO_UNROLL
    for (int i = 0; i < Count; ++i) v[i].store(to + i * V::lanes);
  } else {
    ORDO_UNROLL
    for (int i = Count - 1; i >= 0; --i) store_cut<least>(v[i], to, i * V::lanes, length);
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
                 flipped<lanes - 1>(V::load(buffer + at), Numbers<lanes>{}));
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
};

// Sorts V::lanes sequences at once, each of more than Length / 2 words and up to Length. One may be
// listed several times. They are transposed so that each lies in one lane, where the network needs
// no shuffles, and are then transposed back.
template <class V, int Length>
ORDO_OUT_OF_LINE void sort_in_lanes(typename V::Word* words, const ShortSequence* sequences) {
  constexpr int lanes = V::lanes;
  constexpr int least = Length / 2;
  constexpr int in_square = smaller(lanes, Length);
  V columns[Length];
  ORDO_UNROLL
  for (int at = 0; at < Length; at += lanes) {
    V square[lanes];
    ORDO_UNROLL
    for (int i = 0; i < lanes; ++i)
      square[i] = load_padded<V, least>(words + sequences[i].begin, at, sequences[i].length);
    transpose_squares<lanes>(square);
    ORDO_UNROLL
    for (int i = 0; i < in_square; ++i) columns[at + i] = square[i];
  }
  sort_columns(columns);
  ORDO_UNROLL
  for (int at = Length - in_square; at >= 0; at -= lanes) {
    V square[lanes];
    ORDO_UNROLL
    for (int i = 0; i < lanes; ++i) square[i] = i < Length ? columns[at + i] : V::splat(V::padding);
    transpose_squares<lanes>(square);
    ORDO_UNROLL
    for (int i = 0; i < lanes; ++i)
      store_cut<least>(square[i], words + sequences[i].begin, at, sequences[i].length);
  }
}

}  // namespace ordo::ORDO_DETAIL
