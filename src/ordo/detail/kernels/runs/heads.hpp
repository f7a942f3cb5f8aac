// Finds the heads of the runs in a team's tile, and lists their places in scratch. The end of the
// last run counts as one more head, so every run ends at a head.
#pragma once

#include <ordo/detail/keys/equality.hpp>
#include <ordo/detail/plan/runs.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

struct HeadScratch {
  uint32_t of_warps[most_warps];
  uint32_t segment_starts[RunTree::tile / 32];  // a bit for each key
  uint16_t places[RunTree::tile];
};

// The tile's keys are shared out as in a Stripe.
template <class Team>
class TileHeads {
  static constexpr int tile = RunTree::tile;
  // A thread takes its keys in batches, which bounds its registers.
  static constexpr int batch = lane_items / 2;
  using Lanes = Unsigned<Team::lanes / 8>;

 public:
  int64_t begin;
  // The places at which the first run starts and the last ends. They are -1 or `tile` if outside.
  int low;
  int high;
  int64_t first_offset = 0;  // of those from `begin` on
  int count = 0;
  uint32_t cut_blocks = 0;  // a bit for each of the warp's blocks that has a head

  ORDO_FUNCTION TileHeads(const Team& team, const RunKeys& keys, uint32_t number,
                          HeadScratch& scratch)
      : begin(int64_t{number} * tile),
        low(place_of(keys.covered().begin)),
        high(place_of(keys.covered().end)),
        team_(team),
        keys_(keys),
        scratch_(scratch) {}

  ORDO_FUNCTION int operator[](int head) const { return scratch_.places[head]; }

  // Sets `count`. Ends with a barrier.
  template <class Equality>
  ORDO_FUNCTION void mark(const Equality& equality) {
    mine_ = changes(equality);
    if (keys_.is_segmented) mark_segments();
    if (low >= 0 || high < tile) {
      const uint32_t inside = keys_before(high) & ~keys_before(low);
      mine_ = (mine_ & inside) | (keys_before(low + 1) ^ keys_before(low)) |
              (keys_before(high + 1) ^ keys_before(high));
    }
    of_warp_ = team_.warp_sum(count_ones(mine_));
    if (team_.lane() == 0) scratch_.of_warps[team_.warp()] = of_warp_;
    team_.barrier();
    const bool names_a_warp = team_.lane() * Team::lanes < team_.size();
    const uint32_t theirs = names_a_warp ? scratch_.of_warps[team_.lane()] : 0;
    count = static_cast<int>(team_.warp_sum(theirs));
    before_warp_ = team_.warp_sum(team_.lane() < team_.warp() ? theirs : 0);
  }

  // Writes the list, and sets `cut_blocks`. The caller adds a barrier.
  ORDO_FUNCTION void list() {
    if (of_warp_ == 0) return;
    const Lanes earlier = (Lanes{1} << team_.lane()) - 1;
    uint32_t next = before_warp_;
    ORDO_NO_UNROLL
    for (int first = 0; first < lane_items; first += batch) {
      for_few_items<Team>(batch, [&](int j) {
        const bool is_head = (mine_ >> first & 1U << j) != 0;
        const auto lanes = static_cast<Lanes>(team_.ballot(is_head));
        if (is_head)
          scratch_.places[next + count_ones(lanes & earlier)] =
              static_cast<uint16_t>(place_at(first + j));
        next += count_ones(lanes);
        if (lanes != 0) cut_blocks |= 1U << (first + j) * Team::lanes / RunTree::fan_in;
      });
    }
  }

  // Calls f(number, place) for each offset in the tile, on some thread.
  template <class F>
  ORDO_FUNCTION void for_offsets(const F& f) const {
    ORDO_NO_UNROLL
    for (int64_t i = first_offset + team_.rank(); i <= keys_.segmented.segments;
         i += team_.size()) {
      const int place = place_of(keys_.offset(i));
      if (place == tile) return;
      if (place >= 0) f(i, place);
    }
  }

 private:
  ORDO_FUNCTION int place_of(int64_t key) const {
    return static_cast<int>(clamped<int64_t>(key - begin, -1, tile));
  }

  // The place of the thread's key j.
  ORDO_FUNCTION int place_at(int j) const {
    return (team_.warp() * lane_items + j) * Team::lanes + team_.lane();
  }

  // A bit for each of the thread's keys that lies before a place.
  ORDO_FUNCTION uint32_t keys_before(int place) const {
    return (1U << clamped(divide_up(place - place_at(0), int{Team::lanes}), 0, int{lane_items})) -
           1;
  }

  // Sets bit j to holds(j) for each of the thread's keys. A batch's loads are in flight at once.
  template <class Holds>
  ORDO_FUNCTION uint32_t bits_of(const Holds& holds) const {
    uint32_t bits = 0;
    ORDO_NO_UNROLL
    for (int first = 0; first < lane_items; first += batch) {
      uint32_t found = 0;
      for_few_items<Team>(batch, [&](int j) { found |= holds(first + j) ? 1U << j : 0; });
      bits |= found << first;
    }
    return bits;
  }

  // Bit j is set if the thread's key j differs from the one before.
  template <class Equality>
  ORDO_FUNCTION uint32_t changes(const Equality& equality) const {
    const auto& key_at = equality.keys();
    if (keys_.length < 2) return 0;
    if constexpr (compares_numbers<Equality>) {
      // A warp's dense numbers lie at constant offsets, if it is not at an end of the array.
      using Word = decltype(key_at(0, 0));
      const Strided& keys = key_at.arrays[0];
      const int64_t first = begin + place_at(0);
      const int64_t of_warp = first - team_.lane();
      if (keys.column_stride == sizeof(Word) && of_warp > 0 &&
          of_warp + Team::lanes * lane_items <= keys_.length) {
        const Word* const mine = reinterpret_cast<const Word*>(keys.data) + first;
        return bits_of([&](int j) {
          return equality.differ(mine[j * Team::lanes - 1], mine[j * Team::lanes]);
        });
      }
    }
    // Places outside the keys repeat the nearest, which spares the loads a branch.
    return bits_of([&](int j) {
      const auto i = clamped<int64_t>(begin + place_at(j), 1, keys_.length - 1);
      return equality.differ(key_at(0, i - 1), key_at(0, i));
    });
  }

  ORDO_FUNCTION void mark_segments() {
    uint32_t* const starts = scratch_.segment_starts;
    for_threads(team_, tile / 32, [&](int word) { starts[word] = 0; });
    first_offset = keys_.first_offset_from(begin);
    team_.barrier();
    // Only one of equal offsets adds its bit.
    for_offsets([&](int64_t i, int place) {
      if (i == 0 || keys_.offset(i - 1) < begin + place)
        team_.add_scratch(starts + place / 32, 1U << place % 32);
    });
    team_.barrier();
    mine_ |=
        bits_of([&](int j) { return (starts[place_at(j) / 32] >> place_at(j) % 32 & 1) != 0; });
  }

  const Team& team_;
  const RunKeys& keys_;
  HeadScratch& scratch_;
  uint32_t mine_ = 0;  // a bit for each of the thread's keys
  uint32_t of_warp_ = 0;
  uint32_t before_warp_ = 0;
};

}  // namespace ordo::ORDO_DETAIL
