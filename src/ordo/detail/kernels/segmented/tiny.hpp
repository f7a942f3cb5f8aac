// Sorts the tiny segments of a segmented sort where they lie. A team takes a range of the keys as
// one tile, and sorts it by (segment, code, position in the segment). That keeps each key in its
// segment and ties in input order. Every key starts within a segment's length of its place, so the
// block odd-even transposition sort needs only a few passes.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/segmented/classify.hpp>
#include <ordo/detail/tile/odd_even_blocks.hpp>

namespace ordo::ORDO_DETAIL {

// Packs (start of the segment in the tile, code, position in the segment) into an entry, most
// significant first.
template <class Code>
struct TinyEntry {
  using Entry = EntryOf<Code, true, short_position_bits>;
  static constexpr int position_bits = 5;
  static_assert(longest_tiny_segment == 1 << position_bits);

  Entry entry;

  ORDO_FUNCTION static Entry make(uint32_t start, Code code, uint32_t position) {
    if constexpr (sizeof(Code) == 4) {
      return {(uint64_t{start} << 32 | code) << position_bits | position};
    } else {
      return {static_cast<uint32_t>(code) << 16 | position, static_cast<uint32_t>(code >> 16),
              start << 16 | static_cast<uint32_t>(code >> 48)};
    }
  }

  ORDO_FUNCTION uint32_t start() const {
    if constexpr (sizeof(Code) == 4) {
      return static_cast<uint32_t>(entry.word >> (32 + position_bits));
    } else {
      return entry.high >> 16;
    }
  }

  ORDO_FUNCTION Code code() const {
    if constexpr (sizeof(Code) == 4) {
      return static_cast<uint32_t>(entry.word >> position_bits);
    } else {
      return entry.code() << 16 | entry.place >> 16;
    }
  }

  ORDO_FUNCTION uint32_t position() const { return entry.position() & (longest_tiny_segment - 1); }
};

// Each key of a longer segment counts as a segment of its own, and is written back where it was. A
// tile with no tiny segment of two or more keys is skipped.
template <class Codec, class Payload>
struct TinyKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Tiny = TinyEntry<Code>;
  using Entry = typename Tiny::Entry;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 ? 4 : 3;

  Segmented segmented;
  TinyBitmap bitmap;
  Strided keys;
  Sink sink;
  Codec codec;
  int share;  // keys for each team; it sorts the segments that start among them

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t from = team.index() * share;
    if (from + team.rank() * lane_items < segmented.keys)
      prefetch(keys.at(from + team.rank() * lane_items, 0));
    // Both ends move up to the start of a segment, so the teams' tiles meet and cut no tiny one.
    const int64_t begin = larger(next_start(from), segmented.offsets[0]);
    const int64_t end = smaller(next_start(smaller(from + share, segmented.keys)),
                                segmented.offsets[segmented.segments]);
    if (end <= begin) return;
    const auto length = static_cast<int>(end - begin);
    const int blocks = divide_up(length, lane_items);

    bool has_work = false;
    for_threads(team, divide_up(length, 32),
                [&](int i) { has_work |= bitmap.bits_from(begin + 32 * i) != 0; });
    if (!team.any(has_work)) return;

    auto* const entries = reinterpret_cast<Entry*>(team.scratch());
    const Stripe<Team> stripe(team, length);
    const StridedRange range = stripe.strided_range(begin, 0);
    ORDO_ITEMS(team, Code, bits, item_slots<Team>);
    load_items<Team, Bits>(keys, range, bits);
    // Each item reads the 32 bits that end at its own. Rebasing the bitmap keeps the offsets small.
    const int64_t first = begin + stripe.first - 31;
    const TinyBitmap mine{bitmap.words + (first >> 5)};
    for_items<Team>(stripe.count, [&](int j) {
      // A key's position in its segment is the length of the run of set bits that ends at its own.
      const uint32_t position = 31 - highest_bit(~mine.bits_from((first & 31) + j * Team::lanes));
      entries[padded_slot(stripe, j)] =
          Tiny::make(stripe[j] - position, codec.encode(static_cast<Bits>(bits[j])), position);
    });
    for_threads(team, blocks * lane_items - length,
                [&](int i) { entries[padded(length + i)] = last_entry<Entry>(); });
    team.barrier();

    sort_by_odd_even_blocks(team, entries, blocks);
    const auto sorted = [&](int j) { return Tiny{entries[padded_slot(stripe, j)]}; };
    emit<Payload, Team>(
        team, sink, codec, range, [&](int j) { return sorted(j).code(); },
        [&](int j) { return sorted(j).position(); },
        [&](int j) { return sorted(j).start() + sorted(j).position(); });
  }

  // Returns the first key from `key` on that is not in the same tiny segment as the one before it.
  ORDO_FUNCTION int64_t next_start(int64_t key) const {
    const uint32_t clear = ~bitmap.bits_from(key);
    return key + highest_bit(clear & (0 - clear));
  }
};

}  // namespace ordo::ORDO_DETAIL
