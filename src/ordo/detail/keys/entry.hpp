// An entry is the unit that a tile sorts: a key's code and, if there is a payload, the key's
// position in the input. Entries compare by code and then by position. With positions they all
// differ, so any correct sort of them, even a sorting network, is a stable sort of the keys.
#pragma once

#include <ordo/detail/backend/instructions.hpp>
#include <ordo/detail/keys/codec.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

// A code alone, for keys without a payload.
template <class Code>
struct BareEntry {
  static constexpr uint32_t last_position = 0;

  Code word;

  ORDO_FUNCTION static BareEntry make(Code code, uint32_t /*position*/) { return {code}; }
  ORDO_FUNCTION Code code() const { return word; }
  ORDO_FUNCTION static uint32_t position() { return 0; }
  ORDO_FUNCTION bool operator<(const BareEntry& other) const { return word < other.word; }
};

// With positions this narrow, a packed entry has 52 bits and so is also a subnormal double. GPUs
// with fast double-precision units compare and exchange those faster than 64-bit integers.
inline constexpr int short_position_bits = 20;

// A 32-bit code above a position, in one word, so that one comparison orders both.
template <int PositionBits>
struct PackedEntry {
  static constexpr uint32_t last_position = all_ones<uint32_t> >> (32 - PositionBits);

  uint64_t word;

  ORDO_FUNCTION static PackedEntry make(uint32_t code, uint32_t position) {
    if constexpr (PositionBits == 32) {
      return {uint64_t{code} << 32 | position};
    } else {
      // Word by word, which spares a GPU the widening.
      return {uint64_t{code >> (32 - PositionBits)} << 32 | ((code << PositionBits) + position)};
    }
  }
  ORDO_FUNCTION uint32_t code() const { return static_cast<uint32_t>(word >> PositionBits); }
  ORDO_FUNCTION uint32_t position() const { return static_cast<uint32_t>(word) & last_position; }
  ORDO_FUNCTION bool operator<(const PackedEntry& other) const {
    return PositionBits <= short_position_bits ? less_52_bits(word, other.word) : word < other.word;
  }
};

// A 64-bit code and a position. As three 32-bit words it takes 12 bytes of scratch and not 16.
struct WideEntry {
  static constexpr uint32_t last_position = all_ones<uint32_t>;

  uint32_t place;
  uint32_t low;
  uint32_t high;

  ORDO_FUNCTION static WideEntry make(uint64_t code, uint32_t position) {
    return {position, static_cast<uint32_t>(code), static_cast<uint32_t>(code >> 32)};
  }
  ORDO_FUNCTION uint64_t code() const { return uint64_t{high} << 32 | low; }
  ORDO_FUNCTION uint32_t position() const { return place; }
  ORDO_FUNCTION bool operator<(const WideEntry& other) const {
    const bool tail_is_less =
        (uint64_t{low} << 32 | place) < (uint64_t{other.low} << 32 | other.place);
    return static_cast<bool>((high < other.high) | ((high == other.high) & tail_is_less));
  }
};

// A 64-bit code above a short position. Its head of 52 bits is compared and exchanged as a short
// PackedEntry is, which leaves the integer unit a third of a WideEntry's work.
struct SplitEntry {
  static constexpr uint32_t last_position = PackedEntry<short_position_bits>::last_position;
  static constexpr int tail_bits = 32 - short_position_bits;  // of the code

  uint32_t tail;
  uint32_t head_low;
  uint32_t head_high;

  ORDO_FUNCTION static SplitEntry of_parts(uint64_t head, uint32_t tail) {
    return {tail, static_cast<uint32_t>(head), static_cast<uint32_t>(head >> 32)};
  }
  ORDO_FUNCTION static SplitEntry make(uint64_t code, uint32_t position) {
    return of_parts(code >> tail_bits,
                    (static_cast<uint32_t>(code) << short_position_bits) + position);
  }
  ORDO_FUNCTION uint64_t head() const { return uint64_t{head_high} << 32 | head_low; }
  ORDO_FUNCTION uint64_t code() const { return head() << tail_bits | tail >> short_position_bits; }
  ORDO_FUNCTION uint32_t position() const { return tail & last_position; }
  ORDO_FUNCTION bool operator<(const SplitEntry& other) const {
    const bool wins_tie = !less_52_bits(other.head(), head()) & (tail < other.tail);
    return static_cast<bool>(less_52_bits(head(), other.head()) | wins_tie);
  }
};

template <class Code, bool HasPositions, int PositionBits = 32>
using EntryOf =
    std::conditional_t<!HasPositions, BareEntry<Code>,
                       std::conditional_t<sizeof(Code) == 4, PackedEntry<PositionBits>, WideEntry>>;

// The entry of a tile in scratch. The other kernels gain too little from a SplitEntry.
template <class Code, bool HasPositions, int PositionBits>
using TileEntryOf =
    std::conditional_t<sizeof(Code) == 8 && HasPositions && PositionBits == short_position_bits,
                       SplitEntry, EntryOf<Code, HasPositions, PositionBits>>;

// The entry that pads a tile. It follows every real entry, or else equals it in every bit.
template <class Entry>
ORDO_FUNCTION Entry last_entry() {
  return Entry::make(all_ones<decltype(Entry{}.code())>, Entry::last_position);
}

// `second` if `take_second`, else `first`, without a branch.
template <class Entry>
ORDO_FUNCTION Entry either(bool take_second, Entry first, Entry second) {
  if constexpr (std::is_same_v<Entry, WideEntry>) {
    return {take_second ? second.place : first.place, take_second ? second.low : first.low,
            take_second ? second.high : first.high};
  } else if constexpr (std::is_same_v<Entry, SplitEntry>) {
    return Entry::of_parts(take_second ? second.head() : first.head(),
                           take_second ? second.tail : first.tail);
  } else {
    return {take_second ? second.word : first.word};
  }
}

// The compare-exchange of the sorting networks: it leaves the lesser entry in `low`.
template <class Entry>
ORDO_FUNCTION void put_in_order(Entry& low, Entry& high) {
  const Entry first = low;
  const Entry second = high;
  if constexpr (sizeof(Entry) == 4) {
    low.word = smaller(first.word, second.word);
    high.word = larger(first.word, second.word);
  } else if constexpr (std::is_same_v<Entry, PackedEntry<short_position_bits>>) {
    order_52_bits(low.word, high.word);
  } else if constexpr (std::is_same_v<Entry, SplitEntry>) {
    const bool swap = second < first;
    uint64_t lesser = first.head();
    uint64_t greater = second.head();
    order_52_bits(lesser, greater);
    low = Entry::of_parts(lesser, swap ? second.tail : first.tail);
    high = Entry::of_parts(greater, swap ? first.tail : second.tail);
  } else {
    const bool swap = second < first;
    low = either(swap, first, second);
    high = either(swap, second, first);
  }
}

// One thread's half of a compare-exchange between two threads. Returns the lesser entry if
// `keep_low`, and otherwise the greater.
template <class Entry>
ORDO_FUNCTION Entry one_of_pair(bool keep_low, Entry mine, Entry other) {
  if constexpr (sizeof(Entry) == 4) {
    return {keep_low ? smaller(mine.word, other.word) : larger(mine.word, other.word)};
  } else {
    return either((other < mine) == keep_low, mine, other);
  }
}

}  // namespace ordo::ORDO_DETAIL
