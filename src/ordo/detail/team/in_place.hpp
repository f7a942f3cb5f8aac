// The merge sort of the sorts inside a kernel, which uses no extra memory.
//
// A block that consists of two sorted runs is halved. A merge-path search finds how much of each
// run belongs in the first half, and a rotation brings those parts together:
//
//   |  A1  |    A2    |   B1   |  B2  |   ->   |  A1  |   B1   ||    A2    |  B2  |
//
// Each half is again a block of two runs, and halving goes on down to the size of a tile. The merge
// is stable because ties go to run A in the search, so B1 overtakes only greater keys.
#pragma once

#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

// Each thread owns 2^share_log2_ neighbouring places of the row, and works on the block that
// contains them. All threads of a block repeat the same search, so they need no memory to share its
// result.
template <class Team, class Order, class Row>
class InPlaceMerge {
 public:
  ORDO_FUNCTION InPlaceMerge(const Team& team, const Order& order, const Row& row, int64_t length)
      : team_(team), order_(order), row_(row), length_(length) {
    while ((int64_t{team.size()} << share_log2_) < length) ++share_log2_;
  }

  // Partitions each pair of runs of 2^run_log2 keys, until every tile of 2^tile_log2 holds the keys
  // that the merge would put there, as two sorted runs. Ends with a barrier.
  ORDO_FUNCTION void partition_pairs(int run_log2, int tile_log2) const {
    int size_log2 = run_log2 + 1;
    int64_t boundary = block_start(size_log2) + (int64_t{1} << run_log2);
    for (; size_log2 > larger(tile_log2, share_log2_); --size_log2) {
      boundary = halve_together(size_log2, boundary);
    }
    for (; size_log2 > tile_log2; --size_log2) halve_alone(int64_t{1} << size_log2);
    team_.barrier();
  }

  // The same for a few lanes that can all shuffle. They halve one block after another together, so
  // that they share memory sectors.
  ORDO_FUNCTION void partition_pairs_in_turn(int run_log2, int tile_log2) const {
    ORDO_NO_UNROLL
    for (int size_log2 = run_log2 + 1; size_log2 > tile_log2; --size_log2) {
      const int64_t size = int64_t{1} << size_log2;
      ORDO_NO_UNROLL
      for (int64_t start = 0; start + size / 2 < length_; start += size) {
        const int64_t boundary = size_log2 > run_log2 ? start + size / 2 : descent_in(start, size);
        rotate(find_rotation(start, size, boundary), team_.rank(), team_.size(),
               [&] { team_.barrier(); });
      }
    }
  }

 private:
  // Exchanges the ranges [first, boundary) and [boundary, last).
  struct Rotation {
    int64_t first;
    int64_t boundary;
    int64_t last;
  };

  ORDO_FUNCTION int64_t block_start(int size_log2) const {
    return int64_t{team_.rank()} << share_log2_ >> size_log2 << size_log2;
  }

  ORDO_FUNCTION bool less(int64_t i, int64_t j) const {
    return order_.less(row_.keys[i], row_.keys[j]);
  }

  // Where a block's second run starts, which is at its only descent, or else the block's end. All
  // lanes search together, a few keys each at a time.
  ORDO_FUNCTION int64_t descent_in(int64_t start, int64_t size) const {
    constexpr int together = 4;
    const int64_t end = smaller(start + size, length_);
    ORDO_NO_UNROLL
    for (int64_t first = start + 1; first < end; first += together * team_.size()) {
      uint32_t found = all_ones<uint32_t>;
      ORDO_UNROLL
      for (int j = 0; j < together; ++j) {
        const int64_t i = smaller(first + j * team_.size() + team_.rank(), end - 1);
        if (less(i, i - 1)) found = static_cast<uint32_t>(i - first);
      }
      ORDO_NO_UNROLL
      for (int mask = 1; mask < team_.size(); mask *= 2)
        found = smaller(found, team_.shuffle_xor(found, mask));
      if (found != all_ones<uint32_t>) return first + found;
    }
    return end;
  }

  // Finds the rotation that halves a block whose second run starts at `boundary`. The bounds of the
  // search keep it within the block even if the comparator is inconsistent.
  ORDO_FUNCTION Rotation find_rotation(int64_t start, int64_t size, int64_t boundary) const {
    const int64_t half = start + size / 2;
    const int64_t end = smaller(start + size, length_);
    if (end <= half || boundary >= end) return {boundary, boundary, boundary};
    int64_t low = larger(start, half - (end - boundary));
    int64_t high = smaller(boundary, half);
    while (low < high) {
      const int64_t middle = low + (high - low) / 2;
      if (less(boundary + (half - middle) - 1, middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return {low, boundary, boundary + (half - low)};
  }

  ORDO_FUNCTION void reverse(int64_t first, int64_t last, int helper, int helpers) const {
    ORDO_NO_UNROLL
    for (first += helper, last -= helper + 1; first < last; first += helpers, last -= helpers) {
      row_.swap(first, last);
    }
  }

  // Rotates by three reversals, shared among `helpers` threads, which wait() synchronizes. The
  // first wait lets all finish their searches. A thread with nothing to move still waits, since a
  // barrier needs the whole team.
  template <class Wait>
  ORDO_FUNCTION void rotate(const Rotation& rotation, int helper, int helpers,
                            const Wait& wait) const {
    const bool moves = rotation.first < rotation.boundary && rotation.boundary < rotation.last;
    wait();
    if (moves) {
      reverse(rotation.first, rotation.boundary, helper, helpers);
      reverse(rotation.boundary, rotation.last, helper, helpers);
    }
    wait();
    if (moves) reverse(rotation.first, rotation.last, helper, helpers);
    wait();
  }

  // Halves a block that several threads own. Returns the boundary between the two runs of the half
  // that contains this thread's places.
  ORDO_FUNCTION int64_t halve_together(int size_log2, int64_t boundary) const {
    const int64_t start = block_start(size_log2);
    const Rotation rotation = find_rotation(start, int64_t{1} << size_log2, boundary);
    const auto leader = static_cast<int>(start >> share_log2_);
    rotate(rotation, team_.rank() - leader,
           smaller(1 << (size_log2 - share_log2_), team_.size() - leader),
           [&] { team_.barrier(); });
    return block_start(size_log2 - 1) == start ? rotation.first : rotation.last;
  }

  // Halves each block of `size` within this thread's own places. There is no memory to keep their
  // boundaries, so each is found again as the block's only descent. A block without one is sorted.
  ORDO_FUNCTION void halve_alone(int64_t size) const {
    const int64_t first = block_start(share_log2_);
    const int64_t last = smaller(first + (int64_t{1} << share_log2_), length_);
    for (int64_t start = first; start < last; start += size) {
      const int64_t end = smaller(start + size, last);
      int64_t boundary = start + 1;
      while (boundary < end && !less(boundary, boundary - 1)) ++boundary;
      rotate(find_rotation(start, size, boundary), 0, 1, [] {});
    }
  }

  const Team& team_;
  const Order& order_;
  const Row& row_;
  int64_t length_;
  int share_log2_ = 0;
};

// A bottom-up merge sort. sort_tiles(has_two_runs) sorts each tile of 2^tile_log2 keys. To merge a
// pair of runs, rotations first move every key to the tile where it belongs. That leaves two sorted
// runs in each tile, and sorting the tiles again completes the merge.
template <class Team, class Order, class Row, class SortTiles>
ORDO_FUNCTION void sort_by_tiles(const Team& team, const Order& order, const Row& row,
                                 int64_t length, int tile_log2, const SortTiles& sort_tiles) {
  ORDO_NO_UNROLL
  for (int run_log2 = tile_log2;; ++run_log2) {
    sort_tiles(run_log2 > tile_log2);
    if (int64_t{1} << run_log2 >= length) return;
    InPlaceMerge<Team, Order, Row>(team, order, row, length).partition_pairs(run_log2, tile_log2);
  }
}

}  // namespace ordo::ORDO_DETAIL
