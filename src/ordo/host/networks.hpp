// Sorts lines of words that fit the registers. A line is a row, a segment or a bucket.
#pragma once

#include <limits>
#include <ordo/host/registers.hpp>

namespace ordo::detail {

template <class Word>
inline constexpr Word least_word = std::numeric_limits<Word>::min();
template <class Word>
inline constexpr Word greatest_word = std::numeric_limits<Word>::max();

inline constexpr int network_vectors = 16;

template <class V>
inline constexpr int longest_network_line = network_vectors* V::lanes;

// Unless there are just two vectors, the words fill more than half of them.
template <class V, int Count>
ORDO_OUT_OF_LINE void sort_in_vectors(typename V::Word* words, int length) {
  constexpr int full = Count == 2 ? 0 : Count / 2;
  const V padding = V::splat(greatest_word<typename V::Word>);
  V v[Count];
  ORDO_UNROLL
  for (int i = 0; i < Count; ++i) {
    const int at = i * V::lanes;
    v[i] = i < full ? V::load(words + at) : V::load_first(words + at, length - at, padding);
  }
  sort_registers(v);
  ORDO_UNROLL
  for (int i = 0; i < Count; ++i) {
    const int at = i * V::lanes;
    i < full ? v[i].store(words + at) : v[i].store_first(words + at, length - at);
  }
}

template <class V, int Count = network_vectors>
ORDO_HOST_INLINE void sort_by_registers(typename V::Word* words, int length) {
  if constexpr (Count > 2) {
    if (length <= Count / 2 * V::lanes) return sort_by_registers<V, Count / 2>(words, length);
  }
  sort_in_vectors<V, Count>(words, length);
}

struct Line {
  int begin;
  int length;
};

// Sorts a line of up to Length words in each lane.
template <class V, int Length>
ORDO_OUT_OF_LINE void sort_in_lanes(typename V::Word* words, const Line* lines) {
  constexpr int lanes = V::lanes;
  constexpr int in_square = smaller(lanes, Length);
  const V padding = V::splat(greatest_word<typename V::Word>);
  V columns[Length];
  ORDO_UNROLL
  for (int at = 0; at < Length; at += lanes) {
    V square[lanes];
    ORDO_UNROLL
    for (int i = 0; i < lanes; ++i)
      square[i] = V::load_first(words + lines[i].begin + at, lines[i].length - at, padding);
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
      square[i].store_first(words + lines[i].begin + at, lines[i].length - at);
  }
}

}  // namespace ordo::detail
