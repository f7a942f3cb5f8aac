// One pass of the LSD radix sort (sort.hpp). A team takes a tile:
//
//   1. It counts the keys with each value of the digit, and publishes the counts (lookback.hpp).
//   2. It orders the tile by the digit, stably (tile/stable_order.hpp).
//   3. It learns where the earlier tiles' keys of each value end, and writes its own after them.
//
// The look-back comes as late as it can, so that the earlier tiles have had time to publish. A
// row's last tile is padded with the greatest digit, so only reads and writes need to know its
// length.
//
// A thread holds 64 bits of each item, which pass through scratch as two words of 32. If a key and
// its payload do not both fit, the payload is read once the keys have been written:
//
//   key      payload     first: low, high   then: low, high
//   <= 32    <= 32       key, payload
//   <= 32    64          key                payload, payload
//   64       <= 32       key, key           -, payload
//   64       64          key, key           payload, payload
#pragma once

#include <ordo/detail/kernels/lsd_radix/count.hpp>
#include <ordo/detail/kernels/lsd_radix/lookback.hpp>
#include <ordo/detail/tile/stable_order.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload>
struct DigitPassKernel {
  using Bits = typename Codec::Bits;
  using Word = Unsigned<Payload::has_values ? value_word_bytes<Payload> : 4>;  // of the payload
  static constexpr bool has_wide_keys = sizeof(Bits) == 8;
  static constexpr bool has_wide_words = sizeof(Word) == 8;
  static constexpr bool holds_both = Payload::has_positions && !has_wide_keys && !has_wide_words;
  static constexpr bool may_pair = holds_both && sizeof(Bits) == 4 && sizeof(Word) == 4;
  static constexpr int most_threads = most_digit_threads(sizeof(Bits));
  static constexpr int least_teams = 2;

  Segments rows;
  DigitArrays from;  // if it has no positions, they are its columns
  DigitArrays to;
  Codec codec;
  Digit digit;
  int pass;
  uint32_t tiles_per_row;
  uint32_t tiles_ahead;
  DigitStarts starts;
  uint64_t* board;
  uint32_t* tickets;

  struct Tile {
    uint32_t index;  // among those of all rows
    uint32_t row;
    uint32_t earlier;  // tiles in its row
    uint32_t begin;
    int length;
  };

  // A thread's share of a tile.
  template <class Team>
  struct Items {
    Stripe<Team> stripe;
    uint32_t* staged;  // the tile's scratch
    uint32_t low[lane_items];
    uint32_t high[lane_items];
    uint32_t tags[lane_items];

    ORDO_FUNCTION uint32_t origin(int j) const { return tags[j] & 0xffff; }

    // These are ordered, after regroup() and a barrier.
    ORDO_FUNCTION uint32_t high_word(int j) const { return staged[origin(j)]; }
    ORDO_FUNCTION uint64_t both_words(int j) const { return uint64_t{high_word(j)} << 32 | low[j]; }

    // Keeps the compiler from holding one phase's addresses in registers for the next.
    ORDO_FUNCTION void start_phase() {
      forget_value(stripe.first);
      for_few_items<Team>(lane_items, [&](int j) { forget_value(tags[j]); });
    }

    // Orders the low words in registers, and leaves the high ones in scratch, which must be free.
    ORDO_FUNCTION void regroup(const Team& team, bool has_low, bool has_high) {
      if (has_low) {
        start_phase();
        for_few_items<Team>(lane_items, [&](int j) { staged[stripe[j]] = low[j]; });
        team.barrier();
        for_few_items<Team>(lane_items, [&](int j) { low[j] = staged[origin(j)]; });
        if (has_high) team.barrier();
      }
      start_phase();
      if (has_high) for_few_items<Team>(lane_items, [&](int j) { staged[stripe[j]] = high[j]; });
    }

    ORDO_FUNCTION void load_both(const Strided& array, const StridedRange& range) {
      uint64_t words[lane_items];
      load_items<Team, uint64_t>(array, range, words);
      for_few_items<Team>(lane_items, [&](int j) {
        low[j] = static_cast<uint32_t>(words[j]);
        high[j] = static_cast<uint32_t>(words[j] >> 32);
      });
    }
  };

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Tile tile = take_tile(team);
    if (tile.length <= 0) return;
    char* const scratch = team.scratch() + sizeof(DigitPassHeader);
    Items<Team> items{{team, tile.length}, reinterpret_cast<uint32_t*>(scratch), {}, {}, {}};
    read(tile, items);
    if (tiles_ahead > 0) prefetch_ahead(team, tile);

    const StableOrder<Team> order(team, scratch, static_cast<int>(digit.mask) + 1);
    order.clear();
    team.barrier();
    find_digits(team, tile, items);
    order.count(lane_items, items.tags, header(team).partials);
    publish_counts(team, tile, order);
    Stripe<Team> whole = items.stripe;
    whole.count = lane_items;
    order.order(whole, team.size() * lane_items, items.tags);

    // The last pass of an argsort writes no keys. Wide ones are moved anyway, as a branch around
    // that would spill registers.
    const bool has_keys = to.keys.exists();
    items.regroup(team, has_keys || has_wide_keys || Payload::has_values,
                  has_wide_keys || (holds_both && has_words()));
    look_back(team, tile);
    if (may_pair && to.are_paired) {
      return write(team, tile, items, to.keys, [&](int j) {
        return uint64_t{word_of(tile, items, j)} << 32 | key_of(items, j);
      });
    }
    if (has_keys) {
      write(team, tile, items, to.keys, [&](int j) { return key_of(items, j); });
    }
    if constexpr (Payload::has_positions) move_payload(team, tile, items);
  }

 private:
  template <class Team>
  ORDO_FUNCTION static DigitPassHeader& header(const Team& team) {
    return *reinterpret_cast<DigitPassHeader*>(team.scratch());
  }

  // Whether the payload is stored, and is one Word.
  ORDO_FUNCTION bool has_words() const {
    return from.payload.exists() && from.payload.width == int{sizeof(Word)};
  }

  template <class Team>
  ORDO_FUNCTION Tile take_tile(const Team& team) const {
    if (team.rank() == 0) header(team).ticket = team.add_global(tickets, 1);
    team.barrier();
    const uint32_t index = same_in_warp(team, header(team).ticket);
    const uint32_t row = index / tiles_per_row;
    const uint32_t earlier = index - row * tiles_per_row;
    const int whole = team.size() * lane_items;
    const uint32_t begin = earlier * whole;
    const int left = static_cast<int>(rows[row].length) - static_cast<int>(begin);
    return {index, row, earlier, begin, smaller(left, whole)};
  }

  template <class Team>
  ORDO_FUNCTION void read(const Tile& tile, Items<Team>& items) const {
    const StridedRange range = items.stripe.strided_range(tile.row, tile.begin);
    if constexpr (has_wide_keys) {
      items.load_both(from.keys, range);
    } else if (may_pair && from.are_paired) {
      items.load_both(from.keys, range);
    } else {
      load_items<Team, Bits>(from.keys, range, items.low);
      if constexpr (holds_both) {
        if (has_words()) load_items<Team, Word>(from.payload, range, items.high);
      }
    }
  }

  // Keeps memory busy while the teams count and order. A prefetch fetches 64 bytes. A payload that
  // is read after the keys have been written would leave the cache again before its turn.
  template <class Team>
  ORDO_FUNCTION void prefetch_ahead(const Team& team, const Tile& tile) const {
    const uint32_t column = tile.begin + (tiles_ahead * team.size() + team.rank()) * lane_items;
    if (column + lane_items > rows.row_length) return;
    const auto fetch = [&](const Strided& array) {
      prefetch(array.at(tile.row, column));
      if (array.column_stride > 4) prefetch(array.at(tile.row, column + lane_items / 2));
    };
    fetch(from.keys);
    if (holds_both && from.payload.exists() && !from.are_paired) fetch(from.payload);
  }

  // Sets the tags to the digits of the keys, and of the padding.
  template <class Team>
  ORDO_FUNCTION void find_digits(const Team& team, const Tile& tile, Items<Team>& items) const {
    for_few_items<Team>(lane_items, [&](int j) {
      const auto code = static_cast<uint32_t>(codec.encode(static_cast<Bits>(items.low[j])));
      items.tags[j] = digit.of(code);
      if constexpr (may_pair) items.low[j] = Codec::is_exact ? code : items.low[j] ^ digit.mask;
    });
    if (tile.length < team.size() * lane_items) {
      forget_value(items.stripe.count);
      for_few_items<Team>(lane_items, [&](int j) {
        if (j >= items.stripe.count) items.tags[j] = digit.mask;
      });
    }
  }

  template <class Team>
  ORDO_FUNCTION DigitLookback<Team> lookback_of(const Team& team, const Tile& tile,
                                                int pair) const {
    const int pairs = starts.radix / 2;
    return {team, board + int64_t{tile.index} * pairs + pair, pairs, pass};
  }

  // Leaves each value's start in the tile << 16 | its count in the shifts, for look_back().
  template <class Team>
  ORDO_FUNCTION void publish_counts(const Team& team, const Tile& tile,
                                    const StableOrder<Team>& order) const {
    for_threads(team, static_cast<int>(digit.mask / 2 + 1), [&](int pair) {
      const uint32_t even = order.start_of(2 * pair);
      const uint32_t odd = order.start_of(2 * pair + 1);
      const uint32_t end = order.start_of(2 * pair + 2);
      uint32_t* const mine = header(team).shifts + 2 * pair;
      mine[0] = even << 16 | (odd - even);
      mine[1] = odd << 16 | (end - odd);
      if (tile.earlier > 0)
        lookback_of(team, tile, pair).publish_counts(both_numbers(odd - even, end - odd));
    });
  }

  // Sets the shifts. Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void look_back(const Team& team, const Tile& tile) const {
    for_threads(team, static_cast<int>(digit.mask / 2 + 1), [&](int pair) {
      const DigitLookback<Team> lookback = lookback_of(team, tile, pair);
      const uint64_t before = tile.earlier > 0
                                  ? lookback.ends_before(tile.earlier)
                                  : both_numbers(starts.start_of(tile.row, pass, 2 * pair),
                                                 starts.start_of(tile.row, pass, 2 * pair + 1));
      uint32_t* const mine = header(team).shifts + 2 * pair;
      lookback.publish_ends(before + both_numbers(mine[0] & 0xffff, mine[1] & 0xffff));
      mine[0] = even_number(before) - (mine[0] >> 16);
      mine[1] = odd_number(before) - (mine[1] >> 16);
    });
    team.barrier();
  }

  template <class Team>
  ORDO_FUNCTION static uint32_t column_of(const Team& team, const Items<Team>& items, int j) {
    return header(team).shifts[items.tags[j] >> 16] + items.stripe[j];
  }

  // Keys that may be paired are held as codes, or scrambled if a code would lose bits. A compiler
  // would otherwise keep each in the pair of registers from which it is to be stored, and run out
  // of them.
  template <class Team>
  ORDO_FUNCTION Bits key_of(const Items<Team>& items, int j) const {
    if constexpr (may_pair)
      return Codec::is_exact ? codec.decode(items.low[j]) : items.low[j] ^ digit.mask;
    return static_cast<Bits>(has_wide_keys ? items.both_words(j) : items.low[j]);
  }

  // The payload of ordered item j, if it has at most 32 bits.
  template <class Team>
  ORDO_FUNCTION uint32_t word_of(const Tile& tile, const Items<Team>& items, int j) const {
    return Payload::has_values || has_words() ? items.high_word(j) : tile.begin + items.origin(j);
  }

  template <class Team, class Item>
  ORDO_FUNCTION static void write(const Team& team, const Tile& tile, Items<Team>& items,
                                  const Strided& array, const Item& item) {
    items.start_phase();
    forget_value(items.stripe.count);
    const LongRow out(array, tile.row);
    for_items<Team>(items.stripe.count,
                    [&](int j) { store(out[column_of(team, items, j)], item(j)); });
  }

  template <class Team>
  ORDO_FUNCTION void move_payload(const Team& team, const Tile& tile, Items<Team>& items) const {
    if (!holds_both && has_words()) {
      items.start_phase();
      const StridedRange range = items.stripe.strided_range(tile.row, tile.begin);
      if constexpr (has_wide_words) {
        items.load_both(from.payload, range);
      } else {
        load_items<Team, Word>(from.payload, range, items.high);
      }
      team.barrier();
      items.regroup(team, has_wide_words, true);
      team.barrier();
    }
    if constexpr (!Payload::has_values) {
      with_word(to.payload.width, [&](auto zero) {
        write(team, tile, items, to.payload, [&](int j) {
          return from_base<decltype(zero)>(to.payload.base, word_of(tile, items, j));
        });
      });
    } else if (has_words()) {
      write(team, tile, items, to.payload, [&](int j) {
        return static_cast<Word>(has_wide_words ? items.both_words(j) : items.high_word(j));
      });
    } else {
      // A value of several words fills enough of a memory sector to be gathered directly.
      items.start_phase();
      for_few_items<Team>(items.stripe.count, [&](int j) {
        const char* const source = from.payload.at(tile.row, tile.begin + items.origin(j));
        char* const target = to.payload.at(tile.row, column_of(team, items, j));
        ORDO_NO_UNROLL
        for (int64_t byte = 0; byte < to.payload.width; byte += sizeof(Word))
          store(target + byte, load<Word>(source + byte));
      });
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
