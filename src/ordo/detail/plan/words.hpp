// Plans the sort of a long array of wide tuples by their bits (kernels/words/sort.hpp): whether it
// suits the call, its launches and its workspace.
#pragma once

#include <ordo/detail/plan/reorder.hpp>
#include <ordo/detail/plan/rows.hpp>

namespace ordo::ORDO_DETAIL {

// Each word may cost a sort, so the merge is the safer way for wider keys.
inline constexpr size_t most_key_words = 4;
// The kernel that measures a key's numbers keeps six registers for each.
inline constexpr size_t most_key_fields = 8;

constexpr bool suits_words(size_t bits, size_t numbers) {
  return bits > 64 && bits <= 64 * most_key_words && numbers <= most_key_fields;
}

// What is known of the codes that one number of the keys has.
struct Spread {
  Range<uint64_t> codes;
  uint64_t shared_bits = all_ones<uint64_t>;  // a mask of the trailing bits in which all agree
};

// A number's place among the bits of a packed key, which count from the top of word 0.
struct Field {
  uint64_t least;  // of its codes
  int zeros;       // the leading zeros of the greatest code less the least
  int begin;
  int end;

  ORDO_FUNCTION bool is_in(int word) const {
    return larger(begin, 64 * word) < smaller(end, 64 * word + 64);
  }

  // The bits that a code has in a word that the field is in.
  ORDO_FUNCTION uint64_t bits_in(int word, uint64_t code) const {
    const uint64_t from_top = (code - least) << zeros;
    const int place = begin - 64 * word;
    return place >= 0 ? from_top >> place : from_top << -place;
  }
};

// What the device finds out about the keys. The host never reads it.
struct Packing {
  Field fields[most_key_fields];
  int words;  // that the fields fill
  int sorts;  // that are to run
};

struct WordSortShape {
  int64_t length;
  int fields;
  int words;  // at most
  int measuring_teams;
  int tie_teams;
  SampleSortShape sort;  // of the words, with the order as their values

  // Measure and lay out; pack and sort the leading word; break ties; pack and sort each word.
  int launches() const { return 3 + (1 + words) * (1 + sort.launches()); }
};

inline bool can_hold_order(const Strided& indices) {
  return indices.width == 4 && indices.column_stride == 4 && indices.base == 0;
}

// The order lies in the call's indices, if those can hold it. Otherwise it comes first:
//
//   | order | spreads | packing | words | the sort's own |
//   | order | the arrays' buffers                        |
struct WordSortMemory {
  Strided order;
  Arena after_order;
  Spread* spreads;  // for each field, those of all measuring teams
  Packing* packing;
  Strided words;
  Arena of_sort;

  WordSortMemory(Arena& arena, const WordSortShape& shape, const Strided& indices)
      : order(can_hold_order(indices) ? indices : arena.rows(1, shape.length, sizeof(uint32_t))),
        after_order(arena),
        spreads(reinterpret_cast<Spread*>(
            arena.take(sizeof(Spread) * shape.fields * shape.measuring_teams))),
        packing(reinterpret_cast<Packing*>(arena.take(sizeof(Packing)))),
        words(arena.rows(1, shape.length, sizeof(uint64_t))),
        of_sort(arena) {
    const SampleSortMemory own(arena, 1, shape.length, shape.sort);
  }
};

inline size_t word_sort_bytes(const WordSortShape& shape, const Reordering& outputs) {
  Arena arena;
  Arena reordering = WordSortMemory(arena, shape, outputs.indices).after_order;
  outputs.buffers(reordering, 1, shape.length);
  return larger(arena.bytes_needed(), reordering.bytes_needed());
}

// The scratch of the kernel that breaks ties, which is more than that of the measuring ones.
inline size_t tie_scratch(int words) { return sizeof(uint64_t) * usual_team_size * (words - 1); }

// Returns nothing where the merge should be used. That has fewer launches, and so is the faster
// until the keys fill the device.
inline std::optional<WordSortShape> word_sort_shape(const Problem& problem, size_t fields,
                                                    size_t bits, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  const auto words = static_cast<int>(divide_up<size_t>(bits, 64));
  if (!budget.is_automatic || problem.rows != 1 || problem.length < device.threads ||
      tie_scratch(words) > device.scratch_bytes)
    return std::nullopt;
  auto sort = sample_sort_within_bound(
      {problem.call, 1, problem.length, {sizeof(uint64_t), true, sizeof(uint32_t)}}, budget);
  if (!sort) return std::nullopt;
  // Both kernels loop over the keys. Few measuring teams leave little for one team to join, and a
  // few waves of the others even out their work, yet cost little if there is none.
  const auto resident = static_cast<int>(divide_up<int64_t>(device.threads, usual_team_size));
  return WordSortShape{problem.length, static_cast<int>(fields), words, divide_up(resident, 2),
                       4 * resident,   *std::move(sort)};
}

}  // namespace ordo::ORDO_DETAIL
