// The Finders of ordered_sort.hpp that compare keys, by a merge sort.
//
// A comparator is only ever called in ascending order. To sort descending, the merge sort is given
// the items back to front. That reverses ties on the way in and again on the way out, so they keep
// their order.
#pragma once

#include <ordo/detail/host/ordered_sort.hpp>
#include <ordo/detail/keys/ordering.hpp>

namespace ordo::ORDO_DETAIL {

// A copy of an item that may lie at any address, with the alignment that its type asks for.
template <class Item>
class AlignedCopy {
 public:
  ORDO_HOST_INLINE explicit AlignedCopy(const char* address) {
    memcpy(bytes_, address, sizeof(Item));
  }
  ORDO_HOST_INLINE const Item& get() const {
    const unsigned char* const first = bytes_;
    return *reinterpret_cast<const Item*>(first);
  }

 private:
  alignas(Item) unsigned char bytes_[sizeof(Item)];
};

// Compares two records that start with a key, or with a projected key if IsProjected.
template <class Ordering, bool IsProjected>
struct RecordOrder {
  using Compared = typename Ordering::Compared;
  using Stored = std::conditional_t<IsProjected, Compared, typename Ordering::Key>;

  Ordering ordering;

  ORDO_HOST_INLINE bool operator()(const char* first, const char* second) const {
    const AlignedCopy<Stored> a(first);
    const AlignedCopy<Stored> b(second);
    if constexpr (IsProjected || !Ordering::has_projection) {
      return less(a.get(), b.get());
    } else {
      return less(ordering.project(a.get()), ordering.project(b.get()));
    }
  }

  ORDO_HOST_INLINE bool less(const Compared& a, const Compared& b) const {
    if constexpr (Ordering::has_comparator) {
      return static_cast<bool>(ordering.comparator(a, b));
    } else {
      return ordering.precedes(a, b);
    }
  }

  // The line in which the merge sort must see `count` items.
  template <int64_t Size>
  ItemLine<Size> directed(ItemLine<Size> items, int64_t count) const {
    const bool is_reversed = Ordering::has_comparator && ordering.is_descending;
    return is_reversed ? ItemLine<Size>{items[count - 1], -items.stride} : items;
  }
};

// Keys that nothing follows are sorted where they lie.
template <class Ordering>
class MergedKeys {
 public:
  static constexpr Algorithm algorithm = Algorithm::merge;
  static constexpr int64_t item_bytes = sizeof(typename Ordering::Key);
  static constexpr bool finds_order = false;

  explicit MergedKeys(const Ordering& ordering) : merge_{{ordering}} {}

  static int64_t held(int64_t length, int /*threads*/) { return length; }

  Integers find(const HostThreads& threads, const Sequence& sequence, char* memory,
                size_t /*bytes*/) const {
    const Strided keys = sequence.in(merge_.less.ordering.key_at.arrays[0]);
    const ItemLine<item_bytes> items{keys.data, keys.column_stride};
    sort_in_parts(threads, merge_, merge_.less.directed(items, sequence.length), sequence.length,
                  memory);
    return {};
  }

 private:
  MergeSort<item_bytes, RecordOrder<Ordering, false>> merge_;
};

// A record is a projected key and its position, with no padding.
//
// For a top-k with a small k, each thread filters one part of the row. It keeps the best k so far,
// appends the keys that precede the last of them, and sorts whenever its room is full. The parts'
// best keys are then sorted together. Records are always appended in the order of the row.
template <class Ordering, class Position>
class MergedOrder {
  using Compared = typename Ordering::Compared;

 public:
  static constexpr Algorithm algorithm = Algorithm::merge;
  static constexpr int64_t item_bytes = sizeof(Compared) + sizeof(Position);
  static constexpr bool finds_order = true;

  MergedOrder(const Ordering& ordering, int64_t kept)
      : merge_{{ordering}}, kept_(kept), room_(2 * kept + 16) {}

  int64_t held(int64_t length, int threads) const {
    return length < 2 * room_ ? length : parts_for(length, threads) * room_;
  }

  Integers find(const HostThreads& threads, const Sequence& sequence, char* memory,
                size_t bytes) const {
    int64_t count = sequence.length;
    if (count < 2 * room_) {
      threads.share_range(merged_parts(threads.count, count), count,
                          [&](int /*part*/, int64_t first, int64_t end) {
                            const Ordering ordering = merge_.less.ordering;
                            for (int64_t i = first; i < end; ++i)
                              put(memory + i * item_bytes, compared_at(ordering, sequence, i), i);
                          });
      sort(threads, memory, count);
    } else {
      const int64_t part_bytes = 2 * room_ * item_bytes;
      const int parts =
          parts_for(count, static_cast<int>(smaller<int64_t>(threads.count, bytes / part_bytes)));
      threads.share_range(parts, count, [&](int part, int64_t first, int64_t end) {
        filter(sequence, first, end, memory + part * part_bytes);
      });
      for (int part = 1; part < parts; ++part)
        memcpy(memory + part * kept_ * item_bytes, memory + part * part_bytes, kept_ * item_bytes);
      if (parts > 1) sort(threads, memory, parts * kept_);
    }
    return {{memory + sizeof(Compared), 0, item_bytes, sizeof(Position)}};
  }

 private:
  int parts_for(int64_t length, int threads) const {
    return threads_for(threads, length, larger(least_loop_items, 2 * room_));
  }

  ORDO_HOST_INLINE static Compared compared_at(const Ordering& ordering, const Sequence& sequence,
                                               int64_t i) {
    return ordering.project(ordering.key_at(sequence.row, sequence.begin + i));
  }

  ORDO_HOST_INLINE static void put(char* record, const Compared& key, int64_t position) {
    memcpy(record, static_cast<const void*>(&key), sizeof(Compared));
    store(record + sizeof(Compared), static_cast<Position>(position));
  }

  // The buffer lies behind the records.
  ORDO_OUT_OF_LINE void sort(const HostThreads& threads, char* records, int64_t count) const {
    sort_in_parts(threads, merge_, merge_.less.directed(ItemLine<item_bytes>{records}, count),
                  count, records + count * item_bytes);
  }

  // Leaves the best k of keys `i` to `end` - 1 in `records`, sorted. There are at least room_ keys.
  void filter(const Sequence& sequence, int64_t i, int64_t end, char* records) const {
    const Ordering ordering = merge_.less.ordering;
    for (int64_t count = 0; count < room_; ++count, ++i)
      put(records + count * item_bytes, compared_at(ordering, sequence, i), i);
    sort({}, records, room_);
    while (i < end) {
      const AlignedCopy<Compared> worst(records + (kept_ - 1) * item_bytes);
      char* next = records + kept_ * item_bytes;
      for (char* const full = records + room_ * item_bytes; i < end; ++i) {
        const Compared key = compared_at(ordering, sequence, i);
        if (!ordering.precedes(key, worst.get())) continue;
        if (next == full) break;
        put(next, key, i);
        next += item_bytes;
      }
      sort({}, records, (next - records) / item_bytes);
    }
  }

  MergeSort<item_bytes, RecordOrder<Ordering, true>> merge_;
  int64_t kept_;
  int64_t room_;
};

}  // namespace ordo::ORDO_DETAIL
