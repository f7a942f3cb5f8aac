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
  // Short runs of uneven lengths would mispredict a loop over each. So they wait in a list, and
  // every pass over it adds one more value to each run and drops those that have ended.
  struct ShortRuns {
    static constexpr int most = 256;

    struct Run {
      uint16_t number;
      uint16_t next;
      uint16_t end;
      uint16_t unused;
    };

    int64_t first_number = 0;
    int64_t first_key = 0;
    int count = 0;
    Run runs[most + Heads::word_keys];

    bool has_room_for(int64_t key) const { return count <= most && key - first_key < 1 << 15; }

    ORDO_OUT_OF_LINE void finish(const Sums own) {
      const int64_t numbers = first_number;
      const int64_t keys = first_key;
      for (int left = std::exchange(count, 0); left > 0;) {
        int kept = 0;
        for (int i = 0; i < left; ++i) {
          const Run run = runs[i];
          const int64_t number = numbers + run.number;
          own.put(number, own.add(*reinterpret_cast<const Sum*>(own.sums.at(0, number)),
                                  own.value_at(keys + run.next)));
          runs[kept] = run;
          runs[kept].next = run.next + 1;
          kept += run.next + 1 < run.end ? 1 : 0;
        }
        left = kept;
      }
    }
  };

  // Writes the runs that start in some words. No store can alias `mine`, which is a copy.
  static void write_runs(const SumRuns mine, const Heads& heads, int64_t word, int64_t end) {
    const Sums& sums = mine.sums;
    int64_t number = heads.before(word * Heads::word_keys);
    int64_t head = -1;  // of the run whose end is not yet known
    // Blocks are read in pairs, which the hardware's prefetcher does not follow.
    constexpr int lead_words = 32;
    constexpr int in_line =
        clamped<int>(cache_line_bytes / sizeof(typename Sums::Value), 1, Heads::word_keys);
    const int64_t prefetched_words = heads.length / Heads::word_keys - lead_words;
    ShortRuns waiting;
    waiting.first_number = number;
    waiting.first_key = word * Heads::word_keys;
    for (const Heads::Word* const words = heads.words; word < end; ++word) {
      uint32_t bits = words[word].bits;
      if (word < prefetched_words) {
        for (int i = 0; i < Heads::word_keys; i += in_line)
          prefetch_closely(sums.values.at(0, (word + lead_words) * Heads::word_keys + i));
      }
      if (bits == 0) continue;
      const int64_t key = word * Heads::word_keys;
      if (head >= 0) sums.put(number++, mine.sum_of_run(head, key + lowest_bit(bits)));
      head = key + lowest_bit(bits);
      if (bits == all_ones<uint32_t>) {
        ORDO_UNROLL_BY_4
        for (int i = 1; i < Heads::word_keys; ++i) sums.put(number++, sums.value_at(head++));
        continue;
      }
      uint32_t later = bits & (bits - 1);
      if (later == 0) continue;
      if (later == bits << (key + lowest_bit(later) - head)) {
        for (; later != 0; later &= later - 1) {
          const int64_t next = key + lowest_bit(later);
          sums.put(number++, mine.add_values(sums.value_at(head), head + 1, next));
          head = next;
        }
        continue;
      }
      if (!waiting.has_room_for(key)) {
        waiting.finish(sums);
        waiting.first_number = number;
        waiting.first_key = key;
      }
      int count = waiting.count;
      for (; later != 0; later &= later - 1) {
        const int64_t next = key + lowest_bit(later);
        waiting.runs[count] = {static_cast<uint16_t>(number - waiting.first_number),
                               static_cast<uint16_t>(head + 1 - waiting.first_key),
                               static_cast<uint16_t>(next - waiting.first_key), 0};
        count += head + 1 < next ? 1 : 0;
        sums.put(number++, sums.value_at(head));
        head = next;
      }
      waiting.count = count;
    }
    waiting.finish(sums);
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
      if (span == block && last - first >= 2 * block && (first + block) % tile != 0) {
        sum = add_two_blocks(sum, first);
        span = 2 * block;
      } else {
        sum = sums.add(sum, span == block ? sum_of_values(first) : sum_of_tiles(first, span));
      }
    }
    return add_values(sum, first, end);
  }

  ORDO_HOST_INLINE Sum sum_of_values(int64_t first) const {
    Sum sum = sums.value_at(first);
    ORDO_UNROLL_BY_4
    for (int i = 1; i < block; ++i) sum = sums.add(sum, sums.value_at(first + i));
    return sum;
  }

  // The two chains of additions overlap.
  ORDO_HOST_INLINE Sum add_two_blocks(const Sum& sum, int64_t first) const {
    Sum early = sums.value_at(first);
    Sum late = sums.value_at(first + block);
    ORDO_UNROLL_BY_4
    for (int i = 1; i < block; ++i) {
      early = sums.add(early, sums.value_at(first + i));
      late = sums.add(late, sums.value_at(first + block + i));
    }
    return sums.add(sums.add(sum, early), late);
  }

  void sum_tile(int64_t index) const {
    const int64_t first = index * tile;
    Sum sum = sums.add(sum_of_values(first), sum_of_values(first + block));
    for (int i = 2; i < block; i += 2) sum = add_two_blocks(sum, first + i * block);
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
