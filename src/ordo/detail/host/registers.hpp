// Sorting networks and transposes on an array of SIMD vectors, the innermost layer of the host
// sort. Every index is a compile-time constant, so the array can stay in registers.
//
// Think of the array as a matrix with one vector in each row, so that a column is one lane of every
// vector. A compare-exchange of two rows is a minimum and a maximum, while one between columns also
// needs shuffles. The networks therefore work down the columns as far as they can.
#pragma once

#include <ordo/detail/backend/vector.hpp>

namespace ordo::ORDO_DETAIL {

template <int Count>
using Numbers = std::make_integer_sequence<int, Count>;

// A network, built at compile time as a list of compare-exchanges. The largest, the odd-even merge
// sort of 32 items, has 191.
struct Exchanges {
  int count = 0;
  int low[192] = {};
  int high[192] = {};

  constexpr void add(int first, int second) {
    low[count] = first;
    high[count++] = second;
  }

  // Batcher's odd-even merge of two halves, over every `step`-th item.
  constexpr void add_merge(int first, int items, int step) {
    if (2 * step >= items) return add(first, first + step);
    add_merge(first, items, 2 * step);
    add_merge(first + step, items, 2 * step);
    for (int i = first + step; i + step < first + items; i += 2 * step) add(i, i + step);
  }

  constexpr void add_sort(int first, int items) {
    if (items < 2) return;
    add_sort(first, items / 2);
    add_sort(first + items / 2, items / 2);
    add_merge(first, items, 1);
  }

  constexpr void add_bitonic_merge(int first, int items) {
    if (items < 2) return;
    for (int i = first; i < first + items / 2; ++i) add(i, i + items / 2);
    add_bitonic_merge(first, items / 2);
    add_bitonic_merge(first + items / 2, items / 2);
  }
};

// What is known of a network's input. A bitonic input needs only a merge.
enum class Columns { unordered, bitonic };

template <int Count, Columns Input>
inline constexpr Exchanges exchanges_for = [] {
  Exchanges all;
  if (Input == Columns::bitonic) {
    all.add_bitonic_merge(0, Count);
  } else {
    all.add_sort(0, Count);
  }
  return all;
}();

template <Columns Input, class V, int Count, int... Index>
ORDO_HOST_INLINE void exchange_all(V (&v)[Count],
                                   std::integer_sequence<int, Index...> /*exchanges*/) {
  constexpr const Exchanges& all = exchanges_for<Count, Input>;
  (V::order(v[std::integral_constant<int, all.low[Index]>::value],
            v[std::integral_constant<int, all.high[Index]>::value]),
   ...);
}

// Sorts each column.
template <Columns Input = Columns::unordered, class V, int Count>
ORDO_HOST_INLINE void sort_columns(V (&v)[Count]) {
  exchange_all<Input>(v, Numbers<exchanges_for<Count, Input>.count>{});
}

// AVX2 has quick shuffles within each half of a vector, and of whole halves, but any other takes
// three instructions. Other vectors count as one such part.
template <class V>
inline constexpr int part_lanes = sizeof(V) == 32 ? V::lanes / 2 : V::lanes;

// The ways to shuffle two vectors a and b, shown for one group of four lanes.
enum class Shuffle {
  unzip,   // a0 a2 b0 b2   and   a1 a3 b1 b3
  zip,     // a0 b0 a1 b1   and   a2 b2 a3 b3
  halves,  // a0 a1 b0 b1   and   a2 a3 b2 b3
};

// Where a lane of output 0 or 1 comes from, in a and b laid end to end. Lane i of b stands for its
// lane i ^ flip.
constexpr int source_of(Shuffle how, int lanes, int group, int flip, int output, int lane) {
  const int half = group / 2;
  const int place = lane % group;
  const bool is_from_b = how == Shuffle::zip ? place % 2 == 1 : place >= half;
  const int source = lane - place +
                     (how == Shuffle::unzip ? place % half * 2 + output
                      : how == Shuffle::zip ? output * half + place / 2
                                            : output * half + place % half);
  return is_from_b ? lanes + (source ^ flip) : source;
}

template <Shuffle How, int Group, int Flip = 0, class V, int... Lane>
ORDO_HOST_INLINE void shuffle(V& a, V& b, std::integer_sequence<int, Lane...> /*lanes*/) {
  const V first = V::template shuffled<source_of(How, V::lanes, Group, Flip, 0, Lane)...>(a, b);
  b = V::template shuffled<source_of(How, V::lanes, Group, Flip, 1, Lane)...>(a, b);
  a = first;
}

// Lane i of the result is lane i ^ Flip of the vector.
template <int Flip, class V, int... Lane>
ORDO_HOST_INLINE V flipped(V vector, std::integer_sequence<int, Lane...> /*lanes*/) {
  return V::template shuffled<(Lane ^ Flip)...>(vector, vector);
}

// One of the rounds Step = 1, 2, 4... that work on groups of Width lanes. It sends to `a` the words
// that, before the first round, were in lanes with the bit Step clear, and to `b` the others. After
// the last round, that bit of a word's lane tells which vector it was in before this one.
template <int Width, int Step, int Flip = 0, class V>
ORDO_HOST_INLINE void split_lanes(V& a, V& b) {
  if constexpr (Step < part_lanes<V>) {
    shuffle<Shuffle::unzip, smaller(Width, part_lanes<V>), Flip>(a, b, Numbers<V::lanes>{});
  } else {
    shuffle<Shuffle::halves, V::lanes, Flip>(a, b, Numbers<V::lanes>{});
  }
}

// Transposes each square of Side vectors by Side lanes.
template <int Side, int Step = 1, class V, int Count>
ORDO_HOST_INLINE void transpose_squares([[maybe_unused]] V (&v)[Count]) {
  if constexpr (Step < Side) {
    ORDO_UNROLL
    for (int i = 0; i < Count; ++i) {
      if ((i & Step) == 0) split_lanes<Side, Step>(v[i], v[i + Step]);
    }
    transpose_squares<Side, 2 * Step>(v);
  }
}

// The stages of a bitonic merge that cross lanes, after the first. Each round brings partners into
// one lane, and the last returns each word to its row.
template <int Width, int Step = 1, int Flip = 0, class V>
ORDO_HOST_INLINE void exchange_across_lanes(V& a, V& b) {
  split_lanes<Width, Step, Flip>(a, b);
  if constexpr (2 * Step < Width) {
    V::order(a, b);
    exchange_across_lanes<Width, 2 * Step>(a, b);
  }
}

// Merges sorted runs of Width / 2 columns in pairs, and repeats until one run spans all columns.
//
// Column c of a run lies in the lane whose number is c with its bits reversed. The stages go from
// the highest bit of the column to the lowest, so they then take the lanes' bits in the order of
// split_lanes, and its rounds leave the merged run in that order too.
template <int Width, class V, int Count>
ORDO_HOST_INLINE void merge_columns([[maybe_unused]] V (&v)[Count]) {
  if constexpr (Width <= V::lanes) {
    constexpr Numbers<V::lanes> lanes{};
    constexpr int half = Width / 2;
    ORDO_UNROLL
    for (int i = 0; i < Count / 2; ++i) {
      // The first stage pairs each word with its mirror image. It leaves the lower run in `a` and
      // the upper in `b`. A flip of `b` then gives both their words for row i in the lower lanes.
      V& a = v[i];
      V& b = v[Count - 1 - i];
      if constexpr (Width <= part_lanes<V>) {
        b = flipped<Width - 1>(b, lanes);
        V::order(a, b);
        exchange_across_lanes<Width, 1, half>(a, b);
      } else {
        a = flipped<half - 1>(a, lanes);
        b = flipped<half>(b, lanes);
        V::order(a, b);
        b = flipped<half>(b, lanes);
        exchange_across_lanes<Width>(a, b);
      }
    }
    sort_columns<Columns::bitonic>(v);
    merge_columns<2 * Width>(v);
  }
}

// For a number below `end`, which is a power of two.
constexpr int with_bits_reversed(int number, int end) {
  return end == 1 ? 0 : number % 2 * (end / 2) + with_bits_reversed(number / 2, end / 2);
}

// Reverses the bits in the number of each group of Side lanes.
template <int Side, class V, int... Lane>
ORDO_HOST_INLINE V with_groups_in_order(V vector, std::integer_sequence<int, Lane...> /*lanes*/) {
  return V::template shuffled<(with_bits_reversed(Lane / Side, V::lanes / Side) * Side +
                               Lane % Side)...>(vector, vector);
}

// Makes rows of the sorted columns that merge_columns leaves.
template <class V, int Count, int... Row>
ORDO_HOST_INLINE void turn_columns_to_rows(V (&v)[Count],
                                           std::integer_sequence<int, Row...> /*rows*/) {
  constexpr int side = smaller(Count, V::lanes);
  constexpr int squares = Count / side;
  constexpr int source[] = {Row % squares * side + with_bits_reversed(Row / squares, side)...};
  transpose_squares<side>(v);
  const V rows[] = {with_groups_in_order<side>(v[source[Row]], Numbers<V::lanes>{})...};
  ((v[Row] = rows[Row]), ...);
}

// Sorts all words of two or more vectors. The sorted order runs down the columns until the final
// transpose, so that most stages need no shuffle.
template <class V, int Count>
ORDO_HOST_INLINE void sort_registers(V (&v)[Count]) {
  sort_columns(v);
  merge_columns<2>(v);
  if constexpr (V::lanes > 1) turn_columns_to_rows(v, Numbers<Count>{});
}

// Sorts two vectors, each of which is bitonic. Every zip brings the next stage's partners into one
// lane, and one more restores the order.
template <class V>
ORDO_HOST_INLINE void merge_lanes(V& a, V& b) {
  constexpr Numbers<V::lanes> lanes{};
  constexpr bool has_parts = part_lanes<V> < V::lanes;
  if constexpr (has_parts) {
    shuffle<Shuffle::halves, V::lanes>(a, b, lanes);
    V::order(a, b);
  }
  ORDO_UNROLL
  for (int step = 1; step < part_lanes<V>; step *= 2) {
    shuffle<Shuffle::zip, part_lanes<V>>(a, b, lanes);
    V::order(a, b);
  }
  shuffle<Shuffle::zip, part_lanes<V>>(a, b, lanes);
  if constexpr (has_parts) shuffle<Shuffle::halves, V::lanes>(a, b, lanes);
}

// Sorts words that form a bitonic sequence, or would if the lanes of each vector were reversed.
template <class V, int Count>
ORDO_HOST_INLINE void merge_registers(V (&v)[Count]) {
  sort_columns<Columns::bitonic>(v);
  if constexpr (V::lanes > 1) {
    ORDO_UNROLL
    for (int i = 0; i < Count; i += 2) merge_lanes(v[i], v[i + 1]);
  }
}

}  // namespace ordo::ORDO_DETAIL
