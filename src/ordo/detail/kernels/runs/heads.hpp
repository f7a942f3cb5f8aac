// Finds the heads of the runs in a team's tile, and lists their places in scratch. The end of the
// last run counts as one more head, so every run ends at a head.
#pragma once

#include <ordo/detail/keys/equality.hpp>
#include <ordo/detail/plan/runs.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

struct HeadScratch {
  uint32_t of_warps[most_warps];
  uint32_t segment_starts[RunTree::tile / 32];  // a bit for each key
  uint16_t places[RunTree::tile];
};

// Each thread has lane_items neighbouring keys of the tile.
template <class Team>
class TileHeads {
  static constexpr int tile = RunTree::tile;
  static constexpr uint32_t all_mine = (1U << lane_items) - 1;
  static constexpr int vector_bytes = 16;
  using Lanes = Unsigned<Team::lanes / 8>;

 public:
  int64_t begin;
  // The places at which the first run starts and the last ends. They are -1 or `tile` if outside.
  int low;
  int high;
  int64_t first_offset = 0;  // of those from `begin` on
  int count = 0;
  uint32_t mine = 0;  // a bit for each of the thread's keys that is a head

  ORDO_FUNCTION TileHeads(const Team& team, const RunKeys& keys, uint32_t number,
                          HeadScratch& scratch)
      : begin(int64_t{number} * tile),
        low(place_of(keys.covered().begin)),
        high(place_of(keys.covered().end)),
        team_(team),
        keys_(keys),
        scratch_(scratch) {}

  ORDO_FUNCTION int operator[](int head) const { return scratch_.places[head]; }

  // Reads the keys.
  template <class Equality>
  ORDO_FUNCTION void compare(const Equality& equality) {
    mine = changes(equality);
  }

  // Completes `mine`, and sets `count`. Ends with a barrier.
  ORDO_FUNCTION void mark() {
    if (keys_.is_segmented) mark_segments();
    if (low >= 0 || high < tile) {
      const uint32_t inside = keys_before(high) & ~keys_before(low);
      mine = (mine & inside) | (keys_before(low + 1) ^ keys_before(low)) |
             (keys_before(high + 1) ^ keys_before(high));
    }
    const uint32_t in_warp = warp_scan(team_, static_cast<uint32_t>(count_ones(mine)));
    if (team_.lane() == Team::lanes - 1) scratch_.of_warps[team_.warp()] = in_warp;
    team_.barrier();
    const bool names_a_warp = team_.lane() * Team::lanes < usual_team_size;
    const uint32_t theirs = names_a_warp ? scratch_.of_warps[team_.lane()] : 0;
    count = static_cast<int>(team_.warp_sum(theirs));
    through_mine_ =
        static_cast<int>(in_warp + team_.warp_sum(team_.lane() < team_.warp() ? theirs : 0));
  }

  // The place of the thread's first key, and the number of heads up to its last.
  ORDO_FUNCTION int first_place() const { return team_.rank() * lane_items; }
  ORDO_FUNCTION int through_mine() const { return through_mine_; }

  // Writes the list. The caller adds a barrier.
  ORDO_FUNCTION void list() const {
    uint16_t* next = scratch_.places + through_mine_;
    ORDO_NO_UNROLL
    for (uint32_t left = mine; left != 0;) {
      const int j = highest_bit(left);
      left ^= 1U << j;
      *--next = static_cast<uint16_t>(first_place() + j);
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

  // A bit for each of the thread's keys that lies before a place.
  ORDO_FUNCTION uint32_t keys_before(int place) const {
    return (1U << clamped(place - first_place(), 0, int{lane_items})) - 1;
  }

  // Bit j is set if the thread's key j differs from the one before. Bits outside the keys, and that
  // of the first, are arbitrary.
  template <class Equality>
  ORDO_FUNCTION uint32_t changes(const Equality& equality) const {
    if (keys_.length < 2) return 0;
    if constexpr (compares_numbers<Equality>) {
      const Strided& keys = equality.keys().arrays[0];
      if (keys.column_stride == sizeof(equality.magnitude) &&
          reinterpret_cast<std::uintptr_t>(keys.data) % vector_bytes == 0)
        return changes_of_dense(equality, keys.data);
    }
    // Neighbouring lanes read neighbouring keys, and each takes its own bits from the ballots.
    // Places outside the keys repeat the nearest, which spares the loads a branch.
    constexpr int batch = lane_items / 2;  // it bounds the registers
    const auto& key_at = equality.keys();
    const int least = begin == 0 ? 1 : 0;
    const int last = place_of(keys_.length - 1);
    const int first_in_warp = team_.lane() * lane_items;
    Lanes found = 0;
    ORDO_NO_UNROLL
    for (int first = 0; first < lane_items; first += batch) {
      bool differs[batch];
      for_few_items<Team>(batch, [&](int j) {
        const int place = (team_.warp() * lane_items + first + j) * Team::lanes + team_.lane();
        const int64_t i = begin + clamped(place, least, last);
        differs[j] = equality.differ(key_at(0, i - 1), key_at(0, i));
      });
      for_few_items<Team>(batch, [&](int j) {
        const auto lanes = static_cast<Lanes>(team_.ballot(differs[j]));
        found = first + j == first_in_warp / Team::lanes ? lanes : found;
      });
    }
    return static_cast<uint32_t>(found >> first_in_warp % Team::lanes) & all_mine;
  }

  // The same for dense, aligned numbers, which each thread reads for itself in whole vectors.
  template <class Word>
  ORDO_FUNCTION uint32_t changes_of_dense(const NumberEquality<Word>& equality,
                                          const char* keys) const {
    constexpr int of_vector = vector_bytes / sizeof(Word);
    constexpr int batch = smaller(4 * of_vector, int{lane_items});
    struct alignas(vector_bytes) Vector {
      Word words[of_vector];
    };
    const int left = place_of(keys_.length) - first_place();
    if (left <= 0) return 0;
    const char* next = keys + (begin + first_place()) * sizeof(Word);
    Word words[batch + 1];
    words[batch] = load<Word>(next == keys ? next : next - sizeof(Word));
    uint32_t bits = 0;
    ORDO_NO_UNROLL
    for (int first = 0; first < lane_items; first += batch, next += batch * sizeof(Word)) {
      words[0] = words[batch];
      if (left >= lane_items) {
        for_few_items<Team>(batch / of_vector, [&](int v) {
          const auto vector = load<Vector>(next + v * vector_bytes);
          for_few_items<Team>(of_vector,
                              [&](int j) { words[1 + v * of_vector + j] = vector.words[j]; });
        });
      } else {
        for_few_items<Team>(batch, [&](int j) {
          words[1 + j] = first + j < left ? load<Word>(next + j * sizeof(Word)) : Word{0};
        });
      }
      uint32_t found = 0;
      if (equality.compares_bits()) {
        for_few_items<Team>(batch, [&](int j) { found |= words[j] != words[j + 1] ? 1U << j : 0; });
      } else {
        for_few_items<Team>(
            batch, [&](int j) { found |= equality.differ(words[j], words[j + 1]) ? 1U << j : 0; });
      }
      bits |= found << first;
    }
    return bits;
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
    mine |= starts[first_place() / 32] >> first_place() % 32 & all_mine;
  }

  const Team& team_;
  const RunKeys& keys_;
  HeadScratch& scratch_;
  int through_mine_ = 0;
};

}  // namespace ordo::ORDO_DETAIL
