// Reads a tuple as 64-bit words that have its order. Each number is a field that holds its code
// less the least such code, without the leading and trailing bits that all keys share:
//
//   | first number | second number | third number |  zeros  |
//   |             word 0                |      word 1       |
#pragma once

#include <ordo/detail/keys/ordering.hpp>
#include <ordo/detail/plan/words.hpp>
#include <ordo/detail/tile/flat.hpp>

namespace ordo::ORDO_DETAIL {

template <class Ordering>
struct KeyWords {
  static constexpr size_t fields = PartsOf<typename Ordering::Compared>::numbers;
  static constexpr int most = divide_up<size_t>(PartsOf<typename Ordering::Compared>::bits, 64);

  Ordering ordering;
  Packing* packing;

  // The compiler drops the loads of the key's other parts.
  template <size_t Number>
  ORDO_FUNCTION uint64_t code_at(uint32_t position) const {
    return code_of(number_in<Number>(ordering.project(ordering.key_at(0, position))),
                   ordering.is_descending);
  }

  // Adds to bits[j] a word of the key at positions[j]. It reads only the numbers that are in it.
  template <size_t Number = 0, int Count>
  ORDO_FUNCTION void read(int word, const uint32_t (&positions)[Count],
                          uint64_t (&bits)[Count]) const {
    const Field field = packing->fields[Number];
    if (field.is_in(word)) {
      ORDO_UNROLL
      for (int j = 0; j < Count; ++j) bits[j] |= field.bits_in(word, code_at<Number>(positions[j]));
    }
    if constexpr (Number + 1 < fields) read<Number + 1>(word, positions, bits);
  }

  ORDO_FUNCTION uint64_t at(int word, uint32_t position) const {
    const uint32_t positions[1] = {position};
    uint64_t bits[1] = {};
    read(word, positions, bits);
    return bits[0];
  }
};

// Writes one word of each key, in the present order.
template <class Ordering>
struct PackWordKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  FlatItems items;
  KeyWords<Ordering> keys;
  uint32_t* order;
  uint64_t* words;
  // Sort 0 takes word 0, and starts the order. The later ones take all words, from the last.
  int sort;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    items.for_threads_of(team, [&](const FlatItems::Place* places, int count) {
      uint32_t positions[FlatItems::each];
      uint64_t bits[FlatItems::each] = {};
      ORDO_UNROLL
      for (int j = 0; j < FlatItems::each; ++j)
        positions[j] =
            sort == 0 ? static_cast<uint32_t>(places[j].column) : order[places[j].column];
      keys.read(sort == 0 ? 0 : keys.packing->words - sort, positions, bits);
      for_few_items<Team, FlatItems::each>(count, [&](int j) {
        words[places[j].column] = bits[j];
        if (sort == 0) order[places[j].column] = positions[j];
      });
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
