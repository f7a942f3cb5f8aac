// The calls on runs of equal keys, on the host. Threads share the tiles: they mark the heads
// (heads.hpp) in a loop that has no branch, and then visit only those.
//
// A lone thread writes each tile's outputs while its keys are still in the cache, if nothing can
// stop the call midway.
#pragma once

#include <functional>
#include <ordo/detail/host/heads.hpp>
#include <ordo/detail/host/items.hpp>
#include <ordo/detail/keys/equality.hpp>
#include <ordo/detail/plan/host_kernel.hpp>

namespace ordo::ORDO_DETAIL {

// Makes a word of 32 bytes that are 0 or 1. A multiplication gathers eight at a time.
ORDO_HOST_INLINE uint32_t bits_of_flags(const uint8_t* flags) {
  constexpr uint64_t gathers =
      __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080 : 0x8040201008040201;
  uint32_t bits = 0;
  for (int i = 0; i < 32; i += 8)
    bits |= (load<uint64_t>(reinterpret_cast<const char*>(flags + i)) * gathers >> 56) << i;
  return bits;
}

// Sets the bits of a tile's keys that differ from the key before them.
template <class Equality>
void mark_changes(const Equality& given, const Heads& heads, int64_t tile) {
  constexpr int block = 512;
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): no store can alias a local
  const Equality equality = given;
  const auto& reader = equality.keys();
  const int64_t end = smaller((tile + 1) * Heads::tile_keys, heads.length + 1);
  for (int64_t first = tile * Heads::tile_keys; first < end; first += block) {
    const auto count = static_cast<int>(smaller<int64_t>(heads.length - first, block));
    uint8_t flags[block];
    if (count < block) memset(flags, 0, block);
    flags[0] = 1;
    if (reader.is_dense()) {
      for (int i = first == 0 ? 1 : 0; i < count; ++i)
        flags[i] = equality.differ(reader.dense(0, first + i - 1), reader.dense(0, first + i));
    } else {
      for (int i = first == 0 ? 1 : 0; i < count; ++i)
        flags[i] = equality.differ(reader(0, first + i - 1), reader(0, first + i));
    }
    Heads::Word* word = heads.words + first / Heads::word_keys;
    for (int i = 0; i < smaller(count + 1, block); i += 32)
      (word++)->bits = bits_of_flags(flags + i);
  }
}

// The words of tiles `first` to `end` - 1.
inline Extent words_of_tiles(const Heads& heads, int64_t first, int64_t end) {
  return {first * Heads::tile_words, smaller(end * Heads::tile_words, heads.word_count())};
}

// Calls visit(number, key) for each head in some tiles. The visitor is taken by value, so that the
// compiler knows that its stores leave its own members alone.
template <class Visit>
ORDO_HOST_INLINE void visit_heads(const Heads& heads, int64_t first, int64_t end, Visit visit) {
  const Heads::Word* const words = heads.words;
  const Extent range = words_of_tiles(heads, first, end);
  int64_t number = heads.tiles[first];
  for (int64_t word = range.begin; word < range.end; ++word) {
    const int64_t key = word * Heads::word_keys;
    uint32_t bits = words[word].bits;
    if (bits == all_ones<uint32_t>) {
      ORDO_UNROLL_BY_4
      for (int i = 0; i < Heads::word_keys; ++i) visit(number + i, key + i);
      number += Heads::word_keys;
    } else {
      for (; bits != 0; bits &= bits - 1) visit(number++, key + lowest_bit(bits));
    }
  }
}

// The steps whose types depend on the call's.
struct HostRunSteps {
  std::function<void(const Heads&, int64_t tile)> mark;
  bool mark_may_throw = false;
  std::function<void(const HostThreads&, const Heads&, char* tile_sums)> sum;
  size_t sum_bytes = 0;
};

class HostRuns : public HostKernel {
 public:
  static constexpr const char* label = "ordo::host_runs";

  HostRuns(RunJob job, HostRunSteps steps) : job_(std::move(job)), steps_(std::move(steps)) {
    Arena arena;
    Heads{job_.keys}.take_memory(arena);
    arena.take(job_.keys.length / RunTree::tile * steps_.sum_bytes);
    least_bytes = wanted_bytes = arena.bytes_needed();
  }

  void run(const HostThreads& threads, char* memory, size_t /*bytes*/) const {
    Arena arena(memory);
    Heads heads{job_.keys};
    heads.take_memory(arena);
    const int64_t tiles = heads.tile_count();
    const int parts = threads_for(threads.count, heads.length);
    const bool writes_at_once =
        parts == 1 && !job_.may_overflow() && !(job_.is_in_place() && steps_.mark_may_throw);

    heads.tiles[0] = 0;
    if (writes_at_once) {
      for (int64_t tile = 0; tile < tiles; ++tile) {
        heads.tiles[tile + 1] = heads.tiles[tile] + mark(heads, tile);
        write_heads(heads, tile, tile + 1);
      }
    } else {
      threads.share_range(parts, tiles, [&](int /*part*/, int64_t tile, int64_t end) {
        for (; tile < end; ++tile) heads.tiles[tile + 1] = mark(heads, tile);
      });
      for (int64_t tile = 0; tile < tiles; ++tile) heads.tiles[tile + 1] += heads.tiles[tile];
      job_.check_room(heads.total());
      // In place, a key may land only where one has been read.
      threads.share_range(
          job_.is_in_place() ? 1 : parts, tiles,
          [&](int /*part*/, int64_t first, int64_t end) { write_heads(heads, first, end); });
    }
    if (steps_.sum) steps_.sum(threads, heads, arena.take(0));
    write_totals(threads, heads);
  }

 private:
  // Returns the tile's number of heads.
  int64_t mark(const Heads& heads, int64_t tile) const {
    steps_.mark(heads, tile);
    const Extent range = words_of_tiles(heads, tile, tile + 1);
    if (heads.is_segmented) heads.mark_segments_in(tile);
    const Extent covered = heads.covered();
    const bool is_covered = covered.begin <= range.begin * Heads::word_keys &&
                            covered.end >= range.end * Heads::word_keys;
    uint32_t count = 0;
    for (int64_t word = range.begin; word < range.end; ++word) {
      if (!is_covered) heads.words[word].bits &= Heads::bits_within(word, covered);
      heads.words[word].before = count;
      count += count_ones(heads.words[word].bits);
    }
    return count;
  }

  void write_heads(const Heads& heads, int64_t first, int64_t end) const {
    for (const Move& move : job_.moves)
      with_copier(move.from, move.to, [&](auto copy) { visit_heads(heads, first, end, copy); });
    const Strided starts = job_.numbers.starts;
    if (!starts.exists()) return;
    with_host_word(starts.width, [&](auto zero) {
      visit_heads(heads, first, end, [starts](int64_t number, int64_t key) {
        store(starts.at(0, number), static_cast<decltype(zero)>(key + starts.base));
      });
    });
  }

  // The outputs that need all heads to be known.
  void write_totals(const HostThreads& threads, const Heads& heads) const {
    const RunNumbers& numbers = job_.numbers;
    const int64_t total = heads.total();
    threads.share_loop(
        larger<int64_t>(numbers.start_count - total, 0), [&](int64_t first, int64_t end) {
          with_host_word(numbers.starts.width, [=, starts = numbers.starts](auto zero) {
            const auto length = static_cast<decltype(zero)>(heads.length + starts.base);
            for (int64_t i = total + first; i < total + end; ++i) store(starts.at(0, i), length);
          });
        });
    threads.share_loop(numbers.new_offset_count, [&](int64_t first, int64_t end) {
      with_host_word(numbers.new_offsets.width, [=, offsets = numbers.new_offsets](auto zero) {
        for (int64_t i = first; i < end; ++i)
          store(offsets.at(0, i),
                static_cast<decltype(zero)>(heads.before(heads.offset(i)) + offsets.base));
      });
    });
    for (const Strided& count : {numbers.count, job_.returned_count}) {
      if (count.exists()) store_index(count, 0, 0, total);
    }
  }

  RunJob job_;
  HostRunSteps steps_;
};

}  // namespace ordo::ORDO_DETAIL
