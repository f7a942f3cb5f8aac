// Sums the values of each run on the host, in the order that tile/run_sums.hpp fixes, once the
// heads are known. The threads first sum the tiles that lie within one run. Each then writes the
// sums of the runs that start in its share of the keys.
#pragma once

#include <ordo/detail/backend/threads.hpp>
#include <ordo/detail/backend/vector.hpp>
#include <ordo/detail/host/heads.hpp>
#include <ordo/detail/tile/run_sums.hpp>

namespace ordo::ORDO_DETAIL {

template <class Sums>
struct SumRuns {
  using Sum = typename Sums::Sum;
  static constexpr int64_t block = RunTree::fan_in;
  static constexpr int64_t tile = RunTree::tile;

  Sums sums;
  Sum* tile_sums = nullptr;

  // `memory` has room for a Sum of each whole tile.
  void operator()(const HostThreads& threads, const Heads& heads, char* memory) const {
    const SumRuns bound{sums, reinterpret_cast<Sum*>(memory)};
    const int parts = threads_for(threads.count, heads.length);
    const Extent covered = heads.covered();
    threads.share_range(parts, covered.end / tile, [&](int /*part*/, int64_t index, int64_t end) {
      for (; index < end; ++index) {
        const int64_t first = index * tile;
        if (first > covered.begin && heads.before(first) == heads.before(first + tile))
          bound.sum_tile(index);
      }
    });
    threads.share_range(parts, heads.word_count(), [&](int /*part*/, int64_t word, int64_t end) {
      write_runs(bound, heads, word, end);
    });
  }

 private:
  // Writes the runs that start in some words. No store can alias `mine`, which is a copy.
  static void write_runs(const SumRuns mine, const Heads& heads, int64_t word, int64_t end) {
    const Sums& sums = mine.sums;
    int64_t number = heads.before(word * Heads::word_keys);
    int64_t head = -1;  // of the run whose end is not yet known
    for (const Heads::Word* const words = heads.words; word < end; ++word) {
      uint32_t bits = words[word].bits;
      if (bits == 0) continue;
      const int64_t key = word * Heads::word_keys;
      if (head >= 0) sums.put(number++, mine.sum_of_run(head, key + lowest_bit(bits)));
      head = key + lowest_bit(bits);
      if (bits == all_ones<uint32_t>) {
        ORDO_UNROLL_BY_4
        for (int i = 1; i < Heads::word_keys; ++i) sums.put(number++, sums.value_at(head++));
        continue;
      }
      for (bits &= bits - 1; bits != 0; bits &= bits - 1) {
        const int64_t next = key + lowest_bit(bits);
        sums.put(number++, mine.add_values(sums.value_at(head), head + 1, next));
        head = next;
      }
    }
    if (head >= 0) sums.put(number, mine.sum_of_run(head, heads.next_head(head + 1)));
  }

  ORDO_HOST_INLINE Sum add_values(Sum sum, int64_t first, int64_t end) const {
    for (; first < end; ++first) sum = sums.add(sum, sums.value_at(first));
    return sum;
  }

  ORDO_HOST_INLINE Sum sum_of_run(int64_t head, int64_t end) const {
    if (end - head <= block) return add_values(sums.value_at(head), head + 1, end);
    // Blocks are terms from `first` to `last`, which leaves out a short piece of a tile at each
    // end.
    const int64_t first_piece_end = smaller(round_up(head + 1, tile), end);
    const int64_t last_piece = larger(end / tile * tile, head + 1);
    int64_t first = first_piece_end - (head + 1) <= sums.serial_sum ? first_piece_end
                                                                    : round_up(head + 1, block);
    const int64_t last = end - last_piece <= sums.serial_sum ? last_piece : end;
    Sum sum = add_values(sums.value_at(head), head + 1, first);
    for (int64_t span = block; last - first >= block; first += span) {
      for (span = block; first % (span * block) == 0 && last - first >= span * block;)
        span *= block;
      sum = sums.add(sum, span == block ? sum_of_values(first) : sum_of_tiles(first, span));
    }
    return add_values(sum, first, end);
  }

  ORDO_HOST_INLINE Sum sum_of_values(int64_t first) const {
    Sum sum = sums.value_at(first);
    ORDO_UNROLL_BY_4
    for (int i = 1; i < block; ++i) sum = sums.add(sum, sums.value_at(first + i));
    return sum;
  }

  void sum_tile(int64_t index) const {
    Sum sum = sum_of_values(index * tile);
    for (int i = 1; i < block; ++i) sum = sums.add(sum, sum_of_values(index * tile + i * block));
    new (tile_sums + index) Sum(sum);
  }

  // The sum of a block of `span` values that is a tile or larger.
  Sum sum_of_tiles(int64_t first, int64_t span) const {
    if (span == tile) return tile_sums[first / tile];
    const int64_t part = span / block;
    Sum sum = sum_of_tiles(first, part);
    for (int i = 1; i < block; ++i) sum = sums.add(sum, sum_of_tiles(first + i * part, part));
    return sum;
  }
};

}  // namespace ordo::ORDO_DETAIL
