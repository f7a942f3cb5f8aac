// A stable merge sort on one host thread, for items that only a comparator can order.
//
// It recurses depth first, so most levels run in the cache. To merge two runs, it copies them to a
// buffer and merges them back, from both ends at once and without branches. Existing order is
// cheap: runs that do not overlap are left alone, only the overlap of long runs is moved, and a
// streak of items from one run is copied with one comparison for every six.
//
// Input that is sorted but for strays, however far they are from their places, is first sifted, and
// only the strays are sorted.
//
// The comparator may throw, or be no strict weak order. Reads then still stay within the buffer.
// And since the buffer keeps a merge's input, a merge that fails puts that back, and loses no item.
#pragma once

#include <ordo/detail/backend/vector.hpp>

namespace ordo::ORDO_DETAIL {

// partition_point_by_halves from `low` to `high`, for host lambdas, which nvcc does not let a
// device function call.
template <class IsBefore>
int64_t search_on_host(int64_t low, int64_t high, const IsBefore& is_before) {
  for (int64_t left = high - low; left > 0; left /= 2)
    low += (left - left / 2) & -int64_t{is_before(low + (left - 1) / 2)};
  return low;
}

// Items of Size bytes and any alignment. With a negative stride they are seen in reverse.
template <int64_t Size>
struct ItemLine {
  char* first;
  int64_t stride = Size;

  char* operator[](int64_t i) const { return first + i * stride; }
  ItemLine from(int64_t i) const { return {first + i * stride, stride}; }

  // These two copy the first `count` items to and from a dense buffer.
  ORDO_HOST_INLINE void read(char* buffer, int64_t count) const {
    if (stride == Size) return static_cast<void>(memcpy(buffer, first, count * Size));
    const ItemLine self = *this;
    for (int64_t i = 0; i < count; ++i) memcpy(buffer + i * Size, self[i], Size);
  }

  ORDO_HOST_INLINE void write(const char* buffer, int64_t count) const {
    if (stride == Size) return static_cast<void>(memcpy(first, buffer, count * Size));
    const ItemLine self = *this;
    for (int64_t i = 0; i < count; ++i) memcpy(self[i], buffer + i * Size, Size);
  }

  // Moves the first `count` items `places` further on.
  void shift(int64_t count, int64_t places) const {
    if (places == 0) return;
    if (stride == Size)
      return static_cast<void>(memmove(first + places * Size, first, count * Size));
    const ItemLine self = *this;
    for (int64_t i = count - 1; i >= 0; --i) memcpy(self[i + places], self[i], Size);
  }
};

// less(a, b) compares the items at two addresses.
template <int64_t Size, class Less>
struct MergeSort {
  using Line = ItemLine<Size>;
  static constexpr int64_t item_bytes = Size;

  Less less;

  // `buffer` has room for `count` items.
  void sort(Line items, int64_t count, char* buffer) const {
    if (count < 2) return;
    if constexpr (few > 0) {
      if (count <= few) return sort_few(items, static_cast<int>(count));
    }
    Strays strays;
    if (count >= least_sifted && sift(items, count, buffer, strays)) {
      const int64_t early = count - strays.lows;
      sort(items, strays.highs, buffer);
      sort(items.from(early), strays.lows, buffer);
      join(items, strays.highs, early, buffer);
      return join(items, early, count, buffer);
    }
    const int64_t lefts = count / 2;
    sort(items, lefts, buffer);
    sort(items.from(lefts), count - lefts, buffer);
    join(items, lefts, count, buffer);
  }

  // Merges the first `lefts` of `count` items with the others, where they lie.
  ORDO_OUT_OF_LINE void join(Line items, int64_t lefts, int64_t count, char* buffer) const {
    if (lefts == 0 || lefts == count || !less(items[lefts], items[lefts - 1])) return;
    if (count >= least_trimmed) {
      // Leave out the items at either end that are in their final places.
      const char* const middle = items[lefts];
      const char* const last = items[lefts - 1];
      count = search_on_host(lefts, count, [&](int64_t i) { return less(items[i], last); });
      const int64_t placed =
          search_on_host(0, lefts, [&](int64_t i) { return !less(middle, items[i]); });
      items = items.from(placed);
      lefts -= placed;
      count -= placed;
    }
    items.read(buffer, count);
    try {
      if (try_merge({buffer, lefts}, {buffer + lefts * Size, count - lefts}, items)) return;
    } catch (...) {
      items.write(buffer, count);
      throw;
    }
    items.write(buffer, count);
  }

  struct Run {
    const char* first;
    int64_t count;
  };

  // Merges two runs of one dense array into `out`. Returns false if the comparator has proved to be
  // no order, and `out` then lacks some items.
  ORDO_OUT_OF_LINE bool try_merge(Run left, Run right, Line out) const {
    constexpr int64_t streak_bytes = streak * Size;
    Ends ends(left, right, out);
    while (ends.left < ends.left_end && ends.right < ends.right_end) {
      while (ends.left_end - ends.left > streak_bytes &&
             !less(ends.right, ends.left + streak_bytes - Size))
        ends.take(ends.left, streak);
      while (ends.right_end - ends.right > streak_bytes &&
             less(ends.right + streak_bytes - Size, ends.left))
        ends.take(ends.right, streak);
      int64_t bytes = smaller(ends.left_end - ends.left, ends.right_end - ends.right);
      for (bytes = smaller(bytes, streak_bytes); bytes > 0; bytes -= Size) step(ends);
    }
    if (ends.have_crossed()) return false;
    if (ends.left < ends.left_end) ends.take(ends.left, (ends.left_end - ends.left) / Size);
    if (ends.right < ends.right_end) ends.take(ends.right, (ends.right_end - ends.right) / Size);
    return true;
  }

 private:
  // The length of the base case, which needs two copies on the stack. Large items have none.
  static constexpr int few = Size <= 32 ? 64 : Size <= 64 ? 32 : 0;
  static constexpr int64_t streak = 6;
  // For shorter merges, two binary searches cost more than they are likely to save.
  static constexpr int64_t least_trimmed = 1024;

  // A look for strays costs little, but much if every short range had one.
  static constexpr int64_t least_sifted = 512;

  struct Strays {
    int64_t highs = 0;
    int64_t lows = 0;
  };

  // Sifts the items that stray from a rising sequence, and arranges them as
  //
  //   | highs | the rising sequence | lows | those not seen |
  //
  // An item is low if it is less than the sequence so far ends with, and high if it is greater than
  // both that and an item a little further on. Each group keeps its order, and of equal items a
  // high one is the earliest and a low one the latest, so ties keep theirs. It gives up, and
  // returns false, once a quarter of those seen are strays.
  ORDO_OUT_OF_LINE bool sift(Line items, int64_t count, char* buffer, Strays& strays) const {
    constexpr int64_t together = 32;
    constexpr int64_t witnesses = 4;
    const Line highs{buffer};
    const Line lows{buffer + count / 2 * Size};
    Strays found;
    int64_t seen = 0;
    char* next = items.first;
    const auto arrange = [&] {
      const int64_t kept = seen - found.highs - found.lows;
      items.shift(kept, found.highs);
      items.write(highs.first, found.highs);
      items.from(seen - found.lows).write(lows.first, found.lows);
    };
    try {
      while (seen < count && 4 * (found.highs + found.lows) <= seen + 2 * together) {
        const int64_t end = smaller(seen + together, count - 1);
        const char* least_later = items[end];
        for (int64_t i = end + 1; i < smaller(end + witnesses, count); ++i)
          least_later = less(items[i], least_later) ? items[i] : least_later;
        char ceiling[Size];
        memcpy(ceiling, least_later, Size);
        const int64_t stride = items.stride;
        char* const first = items.first;
        const int64_t stop = end == count - 1 ? count : end;
        for (const char* item = items[seen]; seen < stop; ++seen, item += stride) {
          if (next != first && less(item, next - stride)) {
            memcpy(lows[found.lows++], item, Size);
          } else if (less(ceiling, item) && (next == first || less(next - stride, item))) {
            memcpy(highs[found.highs++], item, Size);
          } else {
            memmove(next, item, Size);
            next += stride;
          }
        }
      }
    } catch (...) {
      arrange();
      throw;
    }
    arrange();
    strays = found;
    return seen == count;
  }

  // What is left of two runs, and the next places at the front and the back of the output.
  struct Ends {
    const char* left;
    const char* left_end;
    const char* right;
    const char* right_end;
    Line front;
    char* back;

    ORDO_HOST_INLINE Ends(Run first, Run second, Line out)
        : left(first.first),
          left_end(left + first.count * Size),
          right(second.first),
          right_end(right + second.count * Size),
          front(out),
          back(out[first.count + second.count - 1]) {}

    // Moves items from one run to the front.
    ORDO_HOST_INLINE void take(const char*& run, int64_t count) {
      front.write(run, count);
      front = front.from(count);
      run += count * Size;
    }

    // A comparator that is no order can make both ends take one item.
    ORDO_HOST_INLINE bool have_crossed() const { return left > left_end || right > right_end; }
  };

  // Takes the least item to the front and the greatest to the back. The two halves do not depend on
  // each other, so the processor overlaps them. As many steps as the shorter run has items stay in
  // range, whatever the comparator says.
  ORDO_HOST_INLINE void step(Ends& ends) const {
    const int64_t takes_right = -int64_t{less(ends.right, ends.left)};
    memcpy(ends.front.first, ends.left + ((ends.right - ends.left) & takes_right), Size);
    ends.front.first += ends.front.stride;
    ends.right += Size & takes_right;
    ends.left += Size & ~takes_right;

    const int64_t takes_left = -int64_t{less(ends.right_end - Size, ends.left_end - Size)};
    memcpy(ends.back, ends.right_end - Size + ((ends.left_end - ends.right_end) & takes_left),
           Size);
    ends.back -= ends.front.stride;
    ends.left_end -= Size & takes_left;
    ends.right_end -= Size & ~takes_left;
  }

  // The base case works on copies, and writes only a good result back. A descent is an item less
  // than the one before it. With few descents insertion moves little and mispredicts seldom.
  ORDO_OUT_OF_LINE void sort_few(Line items, int count) const {
    char input[few * Size];
    char sorted[few * Size];
    items.read(input, count);
    int descents = 0;
    for (int i = 1; i < count; ++i) descents += less(input + i * Size, input + (i - 1) * Size);
    if (descents == 0) return;
    if (5 * descents <= count) {
      insert_all(input, sorted, count);
    } else {
      memcpy(sorted, input, count * Size);
      if (!merge_levels(input, sorted, count)) return;
    }
    items.write(sorted, count);
  }

  ORDO_HOST_INLINE void insert_all(const char* input, char* sorted, int count) const {
    for (int i = 0; i < count; ++i) {
      const char* const item = input + i * Size;
      char* hole = sorted + i * Size;
      for (; hole != sorted && less(item, hole - Size); hole -= Size)
        memcpy(hole, hole - Size, Size);
      memcpy(hole, item, Size);
    }
  }

  // Exchanges an item and the next one if they are out of order.
  ORDO_HOST_INLINE void order_pair(char* pair) const {
    const int64_t swaps = -int64_t{less(pair + Size, pair)};
    char low[Size];
    char high[Size];
    memcpy(low, pair + (Size & swaps), Size);
    memcpy(high, pair + (Size & ~swaps), Size);
    memcpy(pair, low, Size);
    memcpy(pair + Size, high, Size);
  }

  // Sorts two or more items into `to`. Both arrays start with the same items, and the levels take
  // turns between them. Halves differ by one item at most, so their merge needs no bounds checks.
  ORDO_OUT_OF_LINE bool merge_levels(char* other, char* to, int count) const {
    if (count <= 4) {
      // Odd-even transposition, which is stable because it exchanges only neighbours.
      order_pair(to);
      if (count == 2) return true;
      if (count == 4) order_pair(to + 2 * Size);
      order_pair(to + Size);
      order_pair(to);
      if (count == 3) return true;
      order_pair(to + 2 * Size);
      order_pair(to + Size);
      return true;
    }
    const int half = count / 2;
    if (!merge_levels(to, other, half) ||
        !merge_levels(to + half * Size, other + half * Size, count - half))
      return false;
    Ends ends({other, half}, {other + half * Size, count - half}, {to});
    for (int i = 0; i < half; ++i) step(ends);
    if (ends.have_crossed()) return false;
    if (count % 2 == 1)
      memcpy(ends.front.first, ends.left < ends.left_end ? ends.left : ends.right, Size);
    return true;
  }
};

}  // namespace ordo::ORDO_DETAIL
