// Merges two sorted arrays on the host. Each thread has a range of the output, which it takes in
// blocks. A block that comes from one input alone is simply copied. Plain numbers of one sign are
// compared as they are stored. For other keys it loads what is compared into a buffer, in a loop
// that vectorizes. Keys that are alone are written as they are merged. Otherwise the merge notes
// each output's source, and every array is copied by those.
//
// The merge branches. Without branches it takes three times the instructions, which pays only where
// the inputs take turns at random.
#pragma once

#include <ordo/detail/host/items.hpp>
#include <ordo/detail/host/merge_sort.hpp>
#include <ordo/detail/keys/box.hpp>
#include <ordo/detail/plan/host_kernel.hpp>
#include <ordo/detail/tile/sorted_pair.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {

inline constexpr int merge_block_bytes = 8192;

// Writes `count` items. Their sources are numbered through `of_a` items of `a`, and on through `b`.
// Items that fit are first laid end to end, which spares the gather a choice.
ORDO_OUT_OF_LINE inline void copy_merged(const MergeMove& move, const uint32_t* sources, int of_a,
                                         int count) {
  const int64_t width = move.out.width;
  if (of_a == 0 || of_a == count)
    return copy_items(of_a == 0 ? move.b : move.a, move.out, 0, count);
  if (count * width <= merge_block_bytes) {
    alignas(cache_line_bytes) char buffer[merge_block_bytes];
    const Strided both{buffer, 0, width, move.out.width};
    copy_items(move.a, both, 0, of_a);
    copy_items(move.b, both.from_item(of_a), 0, count - of_a);
    with_copier(both, move.out, [&](auto copy) { visit_words(0, sources, count, copy); });
    return;
  }
  for (int i = 0; i < count; ++i) {
    const int source = static_cast<int>(sources[i]);
    memcpy(move.out.at(0, i), source < of_a ? move.a.at(0, source) : move.b.at(0, source - of_a),
           width);
  }
}

// Two runs of words. Neither is empty.
template <class Word>
struct WordRuns {
  const char* a;
  const char* a_end;
  const char* b;
  const char* b_end;

  template <bool Rises>
  ORDO_OUT_OF_LINE void merge_into(char* out) const {
    WordRuns left = *this;
    for (Word first = load<Word>(a), second = load<Word>(b);; out += sizeof(Word)) {
      if (Rises ? second < first : first < second) {
        store(out, second);
        left.b += sizeof(Word);
        if (left.b == left.b_end) break;
        second = load<Word>(left.b);
      } else {
        store(out, first);
        left.a += sizeof(Word);
        if (left.a == left.a_end) break;
        first = load<Word>(left.a);
      }
    }
    const char* const rest = left.a == left.a_end ? left.b : left.a;
    memcpy(out + sizeof(Word), rest, (left.a_end - left.a) + (left.b_end - left.b));
  }
};

template <class Ordering>
class HostMergePair : public HostKernel {
  using Item = Box<typename Ordering::Compared>;
  static constexpr int block = clamped<int>(merge_block_bytes / sizeof(Item), 2, 1024);
  static constexpr int64_t key_bytes = sizeof(typename Ordering::Key);

 public:
  static constexpr const char* label = "ordo::host_merge";

  HostMergePair(const SortedPair<Ordering>& pair, std::vector<MergeMove> moves)
      : pair_(pair), moves_(std::move(moves)) {
    algorithm = Algorithm::merge;
  }

  void run(const HostThreads& threads, char* /*memory*/, size_t /*bytes*/) const {
    threads.share_loop(pair_.length, [&](int64_t first, int64_t end) {
      int64_t a = pair_.runs().split(first);
      if (orders_numbers<Ordering> && has_dense_keys_alone()) {
        merge_stretch(a, first - a, end - first);
        return;
      }
      for (; first < end; first += block)
        a += merge_block(a, first - a, static_cast<int>(smaller<int64_t>(block, end - first)));
    });
  }

 private:
  // Fewer outputs do not repay a search.
  static constexpr int64_t least_halved = smaller(block, 32);

  // merge_block for dense numbers alone. It halves a stretch that cannot be merged as words, which
  // happens only around the zeros and where the NaNs start.
  int64_t merge_stretch(int64_t a, int64_t b, int64_t count) const {
    if (count <= least_halved) return merge_block(a, b, static_cast<int>(count));
    const int64_t of_a = count_of_a(a, b, count);
    if (of_a == 0 || of_a == count) {
      const MergeMove& keys = moves_.front();
      memcpy(keys.out.at(0, a + b), of_a == 0 ? keys.b.at(0, b) : keys.a.at(0, a),
             count * key_bytes);
      return of_a;
    }
    if (merge_words(a, b, of_a, count - of_a)) return of_a;
    const int64_t half = count / 2;
    const int64_t early = merge_stretch(a, b, half);
    return early + merge_stretch(a + early, b + half - early, count - half);
  }

  // How many of the `count` outputs that follow the first `a` and `b` keys of the inputs come from
  // `a`.
  int64_t count_of_a(int64_t a, int64_t b, int64_t count) const {
    const int64_t b_first = pair_.a_length + b;
    return search_on_host(
        larger<int64_t>(count - (pair_.length - b_first), 0), smaller(count, pair_.a_length - a),
        [&](int64_t i) { return !pair_.precedes(b_first + count - 1 - i, a + i); });
  }

  bool has_dense_keys_alone() const {
    const MergeMove& keys = moves_.front();
    return moves_.size() == 1 && are_dense(keys.a, keys.out) && are_dense(keys.b, keys.out) &&
           keys.out.width == key_bytes;
  }

  // Merges parts of the inputs, neither empty, if the order of their keys is that of unsigned words
  // or its reverse. It is between numbers of one sign that are neither zeros nor NaNs.
  bool merge_words([[maybe_unused]] int64_t a, [[maybe_unused]] int64_t b,
                   [[maybe_unused]] int64_t of_a, [[maybe_unused]] int64_t of_b) const {
    if constexpr (orders_numbers<Ordering>) {
      using Word = typename Ordering::Key;
      const MergeMove& keys = moves_.front();
      const WordRuns<Word> runs{keys.a.at(0, a), keys.a.at(0, a + of_a), keys.b.at(0, b),
                                keys.b.at(0, b + of_b)};
      const auto& codec = pair_.ordering.codec;
      const Word sign = load<Word>(runs.a) & top_bit<Word>;
      const char* const ends[] = {runs.a, runs.a_end - key_bytes, runs.b, runs.b_end - key_bytes};
      for (const char* end : ends) {
        const auto word = load<Word>(end);
        if ((word & top_bit<Word>) != sign || codec.is_ambiguous(codec.encode(word))) return false;
      }
      if (codec.encode(sign + 1) < codec.encode(sign + 2)) {
        runs.template merge_into<true>(keys.out.at(0, a + b));
      } else {
        runs.template merge_into<false>(keys.out.at(0, a + b));
      }
      return true;
    } else {
      return false;
    }
  }

  // Writes the `count` outputs that follow the first `a` and `b` keys of the inputs. Returns how
  // many came from `a`.
  int merge_block(int64_t a, int64_t b, int count) const {
    const auto of_a = static_cast<int>(count_of_a(a, b, count));
    uint32_t sources[block];
    if (of_a > 0 && of_a < count) {
      const MergeMove& keys = moves_.front();
      if (has_dense_keys_alone()) {
        merge(a, b, of_a, count,
              [from_a = keys.a.at(0, a), from_b = keys.b.at(0, b), to = keys.out.at(0, a + b)](
                  int64_t i, int64_t j, bool takes_b) {
                memcpy(to + (i + j) * key_bytes,
                       takes_b ? from_b + j * key_bytes : from_a + i * key_bytes, key_bytes);
              });
        return of_a;
      }
      merge(a, b, of_a, count, [of_a, to = &sources[0]](int64_t i, int64_t j, bool takes_b) {
        to[i + j] = static_cast<uint32_t>(takes_b ? of_a + j : i);
      });
    }
    for (const MergeMove& move : moves_) {
      copy_merged({move.a.from_item(a), move.b.from_item(b), move.out.from_item(a + b)}, sources,
                  of_a, count);
    }
    return of_a;
  }

  template <class Reader>
  ORDO_HOST_INLINE static void stage(const Ordering& ordering, const Reader reader, int64_t first,
                                     int count, Item* items) {
    if (reader.is_dense()) {
      for (int i = 0; i < count; ++i)
        new (items + i) Item(ordering.project(reader.dense(0, first + i)));
    } else {
      for (int i = 0; i < count; ++i) new (items + i) Item(ordering.project(reader(0, first + i)));
    }
  }

  // Calls take(i, j, takes_b) for each output. It is key i of the block's part of `a`, or key j of
  // its part of `b`.
  template <class Take>
  ORDO_OUT_OF_LINE void merge(int64_t a, int64_t b, int of_a, int count, const Take take) const {
    const Ordering& ordering = pair_.ordering;
    alignas(Item) unsigned char bytes[block * sizeof(Item)];
    unsigned char* const start = bytes;
    auto* const items = reinterpret_cast<Item*>(start);
    stage(ordering, ordering.key_at, a, of_a, items);
    stage(ordering, pair_.b_at, b, count - of_a, items + of_a);

    const int64_t of_b = count - of_a;
    int64_t i = 0;
    int64_t j = 0;
    for (Item left = items[0], right = items[of_a];;) {
      if (ordering.precedes(right.get(), left.get())) {
        take(i, j, true);
        if (++j == of_b) break;
        new (&right) Item(items[of_a + j]);
      } else {
        take(i, j, false);
        if (++i == of_a) break;
        new (&left) Item(items[i]);
      }
    }
    for (; i < of_a; ++i) take(i, j, false);
    for (; j < of_b; ++j) take(i, j, true);
  }

  SortedPair<Ordering> pair_;
  std::vector<MergeMove> moves_;
};

}  // namespace ordo::ORDO_DETAIL
