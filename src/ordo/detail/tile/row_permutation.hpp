// Moves the items of a tile's rows as a sort moved their keys. They are read in order and permuted
// through scratch, which beats a gather from global memory.
#pragma once

#include <ordo/detail/tile/plane.hpp>
#include <ordo/detail/tile/row_share.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team>
class RowPermutation {
 public:
  // `positions` are the sorted ones of the thread's share. They become bytes of the plane.
  ORDO_FUNCTION RowPermutation(const Plane<Team>& plane, const RowShare<Team>& share,
                               const TileRows& rows, uint32_t (&positions)[lane_items])
      : plane_(plane), is_active_(share.is_active), sorted_{positions} {
    // Threads that go across the rows find them interleaved.
    const int spacing = rows.writes_across ? rows.count : 1;
    const int start = rows.writes_across ? share.row : share.row * rows.pitch;
    const uint32_t first_byte = share.is_active ? start * plane.slot_bytes() : 0;
    const uint32_t apart = share.is_active ? spacing * plane.slot_bytes() : 0;
    for_few_items<Team>(lane_items,
                        [&](int j) { positions[j] = first_byte + positions[j] * apart; });
    in_order_ = {start + share.first * spacing, share.step * spacing};
  }

  // `read` is the thread's whole share, and `written` its first items. The arrays may be the same.
  template <class Word>
  ORDO_FUNCTION void move(const Strided& from, const StridedRange& read, const Strided& to,
                          const StridedRange& written) const {
    Unsigned<sizeof(Word) == 8 ? 8 : 4> words[lane_items];
    load_items<Team, Word>(from, read, words);
    plane_.pass(words, is_active_, in_order_, sorted_);
    visit_range<Team, Word, lane_items, Team::lanes>(
        to, written, [&](int j, char* address) { store(address, static_cast<Word>(words[j])); });
  }

 private:
  Plane<Team> plane_;
  bool is_active_;
  AtBytes sorted_;
  Spaced<Team> in_order_{};
};

}  // namespace ordo::ORDO_DETAIL
