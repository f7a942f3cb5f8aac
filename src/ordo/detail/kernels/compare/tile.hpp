// Merging in the scratch of one GPU team, for the comparator merge sort's initial runs and rounds.
//
// Each thread produces one block of consecutive outputs. It finds where its inputs begin by a
// merge-path search, merges serially into registers, and writes back after a barrier. Ties go to
// the left run, so the merge is stable. If each thread stops where the next began, every item was
// taken exactly once, whatever the comparator; merge() reports whether that held.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/compare/comparison.hpp>
#include <ordo/detail/tile/merge_path.hpp>

namespace ordo::ORDO_DETAIL {

// Adapts a predicate on indices to the operator< that a RunPair searches with. It calls
// goes_first(index in the right run, index in the left run).
template <class Index, class GoesFirst>
struct Contestant {
  const GoesFirst& goes_first;
  Index index;

  ORDO_FUNCTION bool operator<(const Contestant& left) const {
    return goes_first(index, left.index);
  }
};

// A RunPair (tile/merge_path.hpp) that is searched by such a predicate, which must outlive it.
template <class Index, class GoesFirst>
ORDO_FUNCTION auto compared_pair(const GoesFirst& goes_first, Index middle, Index end) {
  return run_pair(
      [&](Index i) {
        return Contestant<Index, GoesFirst>{goes_first, i};
      },
      middle, end);
}

// Two sorted ranges of slots. Their merge is written from slot `left` on.
struct TileRuns {
  int left;
  int left_end;
  int right;
  int right_end;

  ORDO_FUNCTION int count() const { return left_end - left + right_end - right; }
};

ORDO_FUNCTION TileRuns adjacent_runs(int begin, int middle, int end) {
  return {begin, middle, middle, end};
}

// A tile in scratch, which merge_tile_scratch() sizes:
//
//   items   (threads + 2) * block   the last two blocks are there to be read past the end
//   starts  threads + 1             where each thread's merge began in the left run
//   places  one for each item       its slot when the tile was filled; only with positions
template <class Comparison>
class MergeTile {
  using Item = typename Comparison::Item;

 public:
  static constexpr int block = merge_items(sizeof(Item), Comparison::has_positions);
  static constexpr int least_teams = sizeof(Item) > 8 ? 2 : Comparison::has_positions ? 3 : 4;

  ORDO_FUNCTION MergeTile(const Comparison& comparison, char* scratch, int threads)
      : comparison_(comparison),
        items_(reinterpret_cast<Item*>(scratch)),
        starts_(reinterpret_cast<uint16_t*>(
            scratch + round_up<size_t>((threads + 2) * block * sizeof(Item), 2))),
        places_(starts_ + threads + 1) {}

  // Calls f(j, first, offset) for this thread's slots below `count`, in a mapping that coalesces
  // global accesses. The j-th slot is first + offset, where offset is a compile-time constant that
  // folds into the address.
  template <class Team, class F>
  ORDO_FUNCTION static void for_slots(const Team& team, int count, const F& f) {
    int first = team.warp() * Team::lanes * block + team.lane();
    forget_value(first);
    ORDO_UNROLL
    for (int j = 0; j < block; ++j) {
      if (j * Team::lanes < count - first) f(j, first, j * Team::lanes);
    }
  }

  // Calls f(column stride), with a compile-time constant if the array is dense.
  template <class F>
  ORDO_FUNCTION static void with_stride(const Strided& array, const F& f) {
    if (array.column_stride == sizeof(Item)) {
      f(int64_t{sizeof(Item)});
    } else {
      f(array.column_stride);
    }
  }

  // Writes `count` slots from `slot` on to the sink from `column` on. position_of(place) gives the
  // position of the item that was loaded into slot `place`.
  template <class Team, class PositionOf>
  ORDO_FUNCTION void drain(const Team& team, int slot, int count, const Source& sink, int64_t row,
                           int64_t column, [[maybe_unused]] const PositionOf& position_of) const {
    if (!Comparison::has_positions || sink.keys.exists()) {
      with_stride(sink.keys, [&](int64_t stride) {
        for_slots(team, count, [&](int /*j*/, int first, int offset) {
          *reinterpret_cast<Item*>(sink.keys.at(row, column + first) + offset * stride) =
              items_[slot + first + offset];
        });
      });
    }
    if constexpr (Comparison::has_positions) {
      int64_t positions[block] = {};
      for_slots(team, count, [&](int j, int first, int offset) {
        positions[j] = position_of(places_[slot + first + offset]);
      });
      for_slots(team, count, [&](int j, int first, int offset) {
        put_position(sink.positions, row, column + first + offset, positions[j]);
      });
    }
  }

  ORDO_FUNCTION const Item& item(int slot) const { return items_[slot]; }
  ORDO_FUNCTION int place(int slot) const { return Comparison::has_positions ? places_[slot] : 0; }

  // Loads `count` slots from item_at(first, offset), whose arguments are as in for_slots(). Ends
  // with a barrier.
  template <class Team, class ItemAt>
  ORDO_FUNCTION void fill(const Team& team, int count, const ItemAt& item_at) const {
    Item mine[block] = {};
    for_slots(team, count, [&](int j, int first, int offset) { mine[j] = item_at(first, offset); });
    for_slots(team, count, [&](int j, int first, int offset) { items_[first + offset] = mine[j]; });
    // A merge compares items past the end and ignores the answers, but they must be real keys.
    for_strided(team, block + 1, [&](int i) { items_[count + i] = item_at(0, 0); });
    team.barrier();
  }

  // Sorts the slots below `end` in each thread's block. The caller adds a barrier.
  template <class Team>
  ORDO_FUNCTION void sort_blocks(const Team& team, int end) const {
    const int length = end - team.rank() * block;
    with_block(team, [&](auto& mine, auto& places) {
      if (length >= block) {
        comparison_.with_direction([&](const auto& precedes) {
          ORDO_NO_UNROLL
          for (int pass = 0; pass < block; pass += 2)
            transpose_twice(mine, places, precedes, [](int /*j*/) { return true; });
        });
      } else {
        const auto precedes = [&](const Item& a, const Item& b) {
          return comparison_.precedes(a, b);
        };
        ORDO_NO_UNROLL
        for (int pass = 0; pass < length; pass += 2)
          transpose_twice(mine, places, precedes, [&](int j) { return j + 1 < length; });
      }
    });
  }

  // The same, where slots j and j + 1 of the block belong together only if `links` has bit j.
  template <class Team>
  ORDO_FUNCTION void sort_pieces_of_blocks(const Team& team, uint32_t links) const {
    with_block(team, [&](auto& mine, auto& places) {
      comparison_.with_direction([&](const auto& precedes) {
        // Each pass shortens every chain of links in `rest` by one, so the loop lasts as long as
        // the longest piece needs. Adding `rest` changes no link, but keeps the compiler from
        // giving each a register for the whole loop.
        uint32_t rest = links;
        ORDO_NO_UNROLL
        while (true) {
          transpose_twice(mine, places, precedes,
                          [&](int j) { return ((links | rest) >> j & 1) != 0; });
          rest &= rest >> 1;
          if (rest == 0) break;
          rest &= rest >> 1;
        }
      });
    });
  }

  // Merges two runs in place, and returns whether this thread stopped where the next began, as it
  // does under a strict weak order. The runs must begin at a thread's block, and the slots after
  // them are overwritten. `Nested` says that items have moved since fill(), so their places must be
  // looked up. One barrier separates all reads of the runs from the writes, and the caller must add
  // one before reading the result or merging again.
  template <bool Nested, class Team>
  ORDO_FUNCTION bool merge(const Team& team, const TileRuns& runs) const {
    const int first = team.rank() * block;
    const int diagonal = smaller(first - runs.left, runs.count());
    Item mine[block];
    int places[block];
    const int stop = take<Nested>(team, runs, diagonal, block, mine, places);
    team.barrier();
    keep(first, block, mine, places);
    return diagonal + block >= runs.count() || starts_[team.rank() + 1] == stop;
  }

  // A nested merge of runs that begin anywhere, which leaves all other slots alone. It takes as
  // many threads as it needs, from the one whose block holds its first slot.
  template <class Team>
  ORDO_FUNCTION bool merge_anywhere(const Team& team, const TileRuns& runs) const {
    const int diagonal = (team.rank() - runs.left / block) * block;
    const int outputs = diagonal < 0 ? 0 : runs.count() - diagonal;
    Item mine[block] = {};
    int places[block] = {};
    const int stop = outputs > 0 ? take<true>(team, runs, diagonal, outputs, mine, places) : 0;
    team.barrier();
    if (outputs > 0) keep(runs.left + diagonal, outputs, mine, places);
    return outputs <= block || starts_[team.rank() + 1] == stop;
  }

 private:
  // A short merge ends at a multiple of this many outputs. A test after each would slow long ones.
  static constexpr int outputs_per_test = 8;

  // Calls f(items, places) on this thread's block, in registers.
  template <class Team, class F>
  ORDO_FUNCTION void with_block(const Team& team, const F& f) const {
    const int first = team.rank() * block;
    Item mine[block];
    int places[block];
    ORDO_UNROLL
    for (int j = 0; j < block; ++j) {
      mine[j] = items_[first + j];
      places[j] = first + j;
    }
    f(mine, places);
    keep(first, block, mine, places);
  }

  // Two passes of odd-even transposition, which is stable and sorts n items in n passes: the even
  // pairs, and then the odd ones. Items j and j + 1 are compared only if are_linked(j).
  template <class Precedes, class AreLinked>
  ORDO_FUNCTION static void transpose_twice(Item (&mine)[block], int (&places)[block],
                                            const Precedes& precedes, const AreLinked& are_linked) {
    ORDO_UNROLL
    for (int k = 0; k < block - 1; ++k) {
      const int j = k < block / 2 ? 2 * k : 2 * (k - block / 2) + 1;
      if (are_linked(j) && precedes(mine[j + 1], mine[j])) {
        exchange(mine[j], mine[j + 1]);
        exchange(places[j], places[j + 1]);
      }
    }
  }

  // Merges a block, or at least `outputs` items, into registers from the `diagonal`-th on. Records
  // where it started in the left run, and returns where it stopped.
  template <bool Nested, class Team>
  ORDO_FUNCTION int take(const Team& team, const TileRuns& runs, int diagonal, int outputs,
                         Item (&mine)[block], int (&places)[block]) const {
    const int middle = runs.left_end - runs.left;
    int a = 0;
    comparison_.with_direction([&](const auto& precedes) {
      const auto goes_first = [&](int in_right, int in_left) {
        return precedes(items_[runs.right - middle + in_right], items_[runs.left + in_left]);
      };
      const int split = compared_pair(goes_first, middle, runs.count()).split(diagonal);
      a = runs.left + split;
      int b = runs.right + diagonal - split;
      starts_[team.rank()] = static_cast<uint16_t>(a);

      Item left = items_[a];
      Item right = items_[b];
      ORDO_UNROLL
      for (int j = 0; j < block; ++j) {
        if (j % outputs_per_test == 0 && j + 1 < block && j >= outputs) break;
        const bool wins = precedes(right, left);
        const bool takes_right = (b < runs.right_end) & ((a >= runs.left_end) | wins);
        mine[j] = takes_right ? right : left;
        places[j] = takes_right ? b : a;
        if (Nested && Comparison::has_positions) places[j] = places_[places[j]];
        if (takes_right) {
          right = items_[++b];
        } else {
          left = items_[++a];
        }
      }
    });
    return a;
  }

  template <class T>
  ORDO_FUNCTION static void exchange(T& a, T& b) {
    const T kept = a;
    a = b;
    b = kept;
  }

  // Writes up to `count` of a thread's items back to scratch, from slot `first` on.
  ORDO_FUNCTION void keep(int first, int count, const Item (&mine)[block],
                          [[maybe_unused]] const int (&places)[block]) const {
    ORDO_UNROLL
    for (int j = 0; j < block; ++j) {
      if (j >= count) continue;
      items_[first + j] = mine[j];
      if constexpr (Comparison::has_positions)
        places_[first + j] = static_cast<uint16_t>(places[j]);
    }
  }

  const Comparison& comparison_;
  Item* items_;
  uint16_t* starts_;
  uint16_t* places_;
};

}  // namespace ordo::ORDO_DETAIL
