// The calls on runs of equal keys, on the host. Threads share the tiles: they mark the heads
// (heads.hpp) in a loop that has no branch, and then visit only those.
//
// A lone thread writes the outputs of a few tiles while their keys are still in the cache, if
// nothing can stop the call midway.
#pragma once

#include <functional>
#include <numeric>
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

// Sets the bits of `count` words, comparing dense numbers as they are stored with the key before
// each. Returns false, as the bits may be wrong, if a float is a zero or a NaN. It prefetches
// `lead` keys ahead.
template <class Bits>
bool mark_unlike_bits(const NumberEquality<Bits>& equality, int64_t first, int count,
                      Heads::Word* words, int64_t lead) {
  using Word = std::make_signed_t<Bits>;
  using V = NativeVector<Word>;
  const auto* keys = reinterpret_cast<const Word*>(equality.keys().arrays[0].at(0, first));
  const bool are_floats = equality.infinity != all_ones<Bits>;
  const auto magnitude = static_cast<Word>(are_floats ? equality.magnitude : 0);
  const auto infinity = static_cast<Word>(are_floats ? equality.infinity : 0);
  constexpr Word least = (std::numeric_limits<Word>::min)();
  V signs = V::splat(0);
  for (int word = 0; word < count; ++word, keys += Heads::word_keys) {
    uint32_t bits = 0;
    for (size_t byte = 0; lead > 0 && byte < Heads::word_keys * sizeof(Word);
         byte += cache_line_bytes)
      prefetch_closely(reinterpret_cast<const char*>(keys + lead) + byte);
    ORDO_UNROLL
    for (int i = 0; i < Heads::word_keys; i += V::lanes) {
      const auto key = V::load(keys + i).all;
      bits |= V::splat(least).lanes_below({key ^ V::load(keys + i - 1).all ^ least}) << i;
      signs.all |= ((key & magnitude) - 1) | (infinity - (key & magnitude));
    }
    words[word].bits = bits;
  }
  return !are_floats || signs.lanes_below(V::splat(0)) == 0;
}

// Sets the bits of some tiles' keys that differ from the key before them.
template <class Equality>
void mark_changes(const Equality& given, const Heads& heads, int64_t tile, int64_t tiles_end) {
  constexpr int block = 512;
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): no store can alias a local
  const Equality equality = given;
  const auto& reader = equality.keys();
  const int64_t end = smaller(tiles_end * Heads::tile_keys, heads.length + 1);
  for (int64_t first = tile * Heads::tile_keys, step = 0; first < end; first += step) {
    Heads::Word* word = heads.words + first / Heads::word_keys;
    // The first key has none before it, so its word goes alone.
    step = first == 0 ? Heads::word_keys
                      : smaller<int64_t>(block, round_up<int64_t>(end - first, Heads::word_keys));
    const auto count = static_cast<int>(smaller(heads.length - first, step));
    if constexpr (compares_numbers<Equality> && sizeof(reader(0, 0)) >= 4) {
      const int whole = count / Heads::word_keys;
      constexpr int64_t far = 4096 / sizeof(reader(0, 0));
      const int64_t lead = first + block + far <= heads.length ? far : 0;
      if (first > 0 && whole > 0 && reader.is_dense() &&
          mark_unlike_bits(equality, first, whole, word, lead)) {
        step = whole * Heads::word_keys;
        continue;
      }
    }
    uint8_t flags[block];
    memset(flags + count, 0, step - count);
    flags[0] = 1;
    if (reader.is_dense()) {
      for (int i = first == 0 ? 1 : 0; i < count; ++i)
        flags[i] = equality.differ(reader.dense(0, first + i - 1), reader.dense(0, first + i));
    } else {
      for (int i = first == 0 ? 1 : 0; i < count; ++i)
        flags[i] = equality.differ(reader(0, first + i - 1), reader(0, first + i));
    }
    for (int i = 0; i < step; i += Heads::word_keys) (word++)->bits = bits_of_flags(flags + i);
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
  std::function<void(const Heads&, int64_t tile, int64_t end)> mark;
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
      mark_and_write(heads);
    } else {
      threads.share_range(
          parts, tiles, [&](int /*part*/, int64_t first, int64_t end) { mark(heads, first, end); });
      add_counts(heads, 0, tiles);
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
  // A short input is likely to be in a cache.
  static constexpr int64_t least_streamed_keys = 1 << 17;

  // Marking only reads, and copying many keys mostly writes. Memory is fastest if it does both at
  // once, so the two then take turns at every tile.
  void mark_and_write(const Heads& heads) const {
    constexpr int64_t most_tiles = 16;
    const bool streams =
        heads.length >= least_streamed_keys && !job_.moves.empty() && !heads.is_segmented;
    for (int64_t first = 0, step = most_tiles; first < heads.tile_count();) {
      const int64_t end = smaller(first + step, heads.tile_count());
      mark(heads, first, end);
      add_counts(heads, first, end);
      write_heads(heads, first, end);
      step = streams && heads.tiles[end] - heads.tiles[end - 1] > Heads::tile_keys / 2 ? 1
                                                                                       : most_tiles;
      if (step == 1 && end + 1 < heads.tile_count()) prefetch_outputs(heads.tiles[end]);
      first = end;
    }
  }

  // Requests the outputs of a tile from `number` on, so that they arrive while it is marked.
  void prefetch_outputs(int64_t number) const {
    for (const Move& move : job_.moves) {
      const int64_t step = larger<int64_t>(int64_t{cache_line_bytes} / move.to.width, 1);
      for (int64_t i = 0; i < Heads::tile_keys; i += step)
        prefetch_on_host(move.to.at(0, number + i));
    }
  }

  // Leaves each tile's number of heads in the next entry of heads.tiles.
  void mark(const Heads heads, int64_t first, int64_t end) const {
    steps_.mark(heads, first, end);
    if (heads.is_segmented)
      heads.mark_segments_in(first * Heads::tile_keys, end * Heads::tile_keys);
    const Extent covered = heads.covered();
    for (int64_t tile = first; tile < end; ++tile) {
      const Extent range = words_of_tiles(heads, tile, tile + 1);
      const bool is_covered = covered.begin <= range.begin * Heads::word_keys &&
                              covered.end >= range.end * Heads::word_keys;
      uint32_t count = 0;
      for (int64_t word = range.begin; word < range.end; ++word) {
        if (!is_covered) heads.words[word].bits &= Heads::bits_within(word, covered);
        heads.words[word].before = count;
        count += count_ones(heads.words[word].bits);
      }
      heads.tiles[tile + 1] = count;
    }
  }

  static void add_counts(const Heads& heads, int64_t first, int64_t end) {
    std::partial_sum(heads.tiles + first, heads.tiles + end + 1, heads.tiles + first);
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
