// Passes a GPU tile's items from thread to thread through scratch, a word or half a word of each at
// a time. So a tile that lies in registers may be several times the size of the scratch.
//
// A pass has two accesses, one that puts the threads' items into the plane and one that gets them
// out. The types below are the ways in which a thread's items can lie there.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/plan/row_tile.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr int half_block = lane_items / 2;

// Neighbouring parts, which move with one or two instructions.
template <class Part, int Count>
struct alignas(Count * sizeof(Part) < 16 ? Count * sizeof(Part) : 16) Neighbours {
  Part at[Count];
};

// Item j is at byte bytes[j].
struct AtBytes {
  const uint32_t (&bytes)[lane_items];

  template <class Part>
  ORDO_FUNCTION Part& at(Part* plane, int j) const {
    return *reinterpret_cast<Part*>(reinterpret_cast<char*>(plane) + bytes[j]);
  }
};

// Item j is in slot first + j * step.
template <class Team>
struct Spaced {
  int first;
  int step;

  template <class Part, class F>
  ORDO_FUNCTION void visit(Part* plane, const F& f) const {
    Part* const start = plane + first;
    if (step == Team::lanes) {
      for_few_items<Team>(lane_items, [&](int j) { f(j, start[j * Team::lanes]); });
    } else {
      int apart = step;
      forget_value(apart);  // the slots are cheaper to compute again than to hold in registers
      for_few_items<Team>(lane_items, [&](int j) { f(j, start[j * apart]); });
    }
  }
};

// The items are the thread's block, in an order that spares neighbouring threads a bank conflict.
struct InOwnBlock {
  int rank;
};

// The two halves of the items start at these slots, which are multiples of half_block.
struct InHalves {
  int starts[2];
};

template <class Team>
class Plane {
 public:
  // `threads` is the number that have items.
  ORDO_FUNCTION Plane(const Team& team, char* scratch, int threads)
      : team_(team), scratch_(scratch), takes_words_(threads <= most_whole_word_threads) {}

  // The bytes of a slot, for AtBytes.
  ORDO_FUNCTION uint32_t slot_bytes() const { return takes_words_ ? 4 : 2; }

  // The items that the last pass left, if they were short and not put AtBytes.
  ORDO_FUNCTION uint16_t* short_items() const { return reinterpret_cast<uint16_t*>(scratch_); }

  // Each thread that `gives` puts its items, and every thread gets new ones. `is_short` promises
  // items below 2^16. Begins with a barrier.
  template <class Item, class To, class From>
  ORDO_FUNCTION void pass(Item (&items)[lane_items], bool gives, const To& to, const From& from,
                          bool is_short = false) const {
    constexpr bool counts_bytes = std::is_same_v<To, AtBytes> || std::is_same_v<From, AtBytes>;
    if (is_short && !(counts_bytes && takes_words_)) {
      pass_part<uint16_t, true>(items, gives, to, from);
    } else if (takes_words_) {
      pass_part<uint32_t>(items, gives, to, from);
      if constexpr (sizeof(Item) == 8) pass_part<uint32_t>(items, gives, to, from);
    } else {
      ORDO_NO_UNROLL
      for (size_t byte = 0; byte < sizeof(Item); byte += 2)
        pass_part<uint16_t>(items, gives, to, from);
    }
  }

 private:
  // Each part in turn leaves the low end of the item, and its successor enters at the high end.
  template <class Part, bool IsWhole = false, class Item, class To, class From>
  ORDO_FUNCTION void pass_part(Item (&items)[lane_items], bool gives, const To& to,
                               const From& from) const {
    auto* const plane = reinterpret_cast<Part*>(scratch_);
    team_.barrier();
    if (gives) put(plane, to, items);
    team_.barrier();
    get(plane, from, [&](int j, Item part) {
      if constexpr (IsWhole || sizeof(Part) == sizeof(Item)) {
        items[j] = part;
      } else {
        items[j] = items[j] >> 8 * sizeof(Part) | part << 8 * (sizeof(Item) - sizeof(Part));
      }
    });
  }

  template <class Part, class Item>
  ORDO_FUNCTION static void put(Part* plane, const AtBytes& to, const Item* items) {
    for_few_items<Team>(lane_items, [&](int j) { to.at(plane, j) = static_cast<Part>(items[j]); });
  }

  template <class Part, class Item>
  ORDO_FUNCTION static void put(Part* plane, const Spaced<Team>& to, const Item* items) {
    to.visit(plane, [&](int j, Part& slot) { slot = static_cast<Part>(items[j]); });
  }

  template <class Part, class Item>
  ORDO_FUNCTION static void put(Part* plane, const InHalves& to, const Item* items) {
    for_few_items<Team, 2>(2, [&](int half) {
      Neighbours<Part, half_block> parts;
      for_few_items<Team, half_block>(half_block, [&](int j) {
        parts.at[j] = static_cast<Part>(items[half * half_block + j]);
      });
      store(reinterpret_cast<char*>(plane + to.starts[half]), parts);
    });
  }

  template <class Part, class Take>
  ORDO_FUNCTION static void get(Part* plane, const AtBytes& from, const Take& take) {
    for_few_items<Team>(lane_items, [&](int j) { take(j, from.at(plane, j)); });
  }

  template <class Part, class Take>
  ORDO_FUNCTION static void get(Part* plane, const Spaced<Team>& from, const Take& take) {
    from.visit(plane, take);
  }

  template <class Part, class Take>
  ORDO_FUNCTION static void get(Part* plane, const InOwnBlock& from, const Take& take) {
    const int first = from.rank * lane_items + (((from.rank >> 1) + (from.rank >> 3)) & 3) * 4;
    for_few_items<Team, 4>(4, [&](int quarter) {
      const auto parts =
          load<Neighbours<Part, 4>>(reinterpret_cast<char*>(plane + (first ^ 4 * quarter)));
      for_few_items<Team, 4>(4, [&](int j) { take(4 * quarter + j, parts.at[j]); });
    });
  }

  const Team& team_;
  char* scratch_;
  bool takes_words_;
};

}  // namespace ordo::ORDO_DETAIL
