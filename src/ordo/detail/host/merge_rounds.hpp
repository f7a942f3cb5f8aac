// Sorts one sequence with several host threads: each sorts a part, and rounds then merge pairs of
// runs (merge_sort.hpp).
//
// Every round cuts its output where the parts were cut. A merge-path search finds the two ranges of
// input for each such slice, so all threads have equal work. The rounds go to and fro between the
// items and a buffer, so one that fails, as when a comparator throws, still has its input.
#pragma once

#include <ordo/detail/backend/exceptions.hpp>
#include <ordo/detail/backend/threads.hpp>
#include <ordo/detail/host/merge_sort.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {

// A sort costs far more for each key than a simple loop does, so fewer repay a thread.
inline constexpr int64_t least_merged_keys = 2048;

// Into how many parts to cut a sequence. If it is too short for all threads, the rounds cost much
// of its time, so it gets as many as the fewest rounds can join.
inline int merged_parts(int threads, int64_t count) {
  const int parts = threads_for(threads, count, least_merged_keys);
  return parts == threads ? parts : 1 << highest_bit(static_cast<uint32_t>(parts));
}

// `count` outputs from `out` on: `lefts` items from `left` on, and the others from `right` on.
struct MergeSlice {
  int64_t out;
  int64_t count;
  int64_t left;
  int64_t lefts;
  int64_t right;
  bool is_merged = false;
};

// Finds one part's slice of a round, in which each run has `run_parts` of the `parts`.
template <class Merge>
MergeSlice slice_of(const Merge& merge, typename Merge::Line items, int64_t count, int parts,
                    int run_parts, int part) {
  const auto start_of = [&](int index) { return count * smaller(index, parts) / parts; };
  const int pair = part - part % (2 * run_parts);
  const int64_t middle = start_of(pair + run_parts);
  const int64_t end = start_of(pair + 2 * run_parts);
  const auto left_at = [&](int64_t out) {
    return search_on_host(
        larger(start_of(pair), out - (end - middle)), smaller(out, middle),
        [&](int64_t i) { return !merge.less(items[middle + out - 1 - i], items[i]); });
  };
  const int64_t out = start_of(part);
  const int64_t left = left_at(out);
  return {out, start_of(part + 1) - out, left, left_at(start_of(part + 1)) - left,
          middle + out - left};
}

// Whether the slices took each item once, as they do unless the comparator is no order.
inline bool fit_together(const std::vector<MergeSlice>& slices, int run_parts) {
  for (int part = 0; part < static_cast<int>(slices.size()); ++part) {
    if (!slices[part].is_merged) return false;
    if (part % (2 * run_parts) != 0 &&
        slices[part].left != slices[part - 1].left + slices[part - 1].lefts)
      return false;
  }
  return true;
}

// One round, from the dense array `from`. Returns whether `to` has got each item once.
template <class Merge>
bool merge_round(const HostThreads& threads, int parts, int run_parts, const Merge& merge,
                 typename Merge::Line from, typename Merge::Line to, int64_t count,
                 FirstException& thrown) {
  std::vector<MergeSlice> slices(parts);
  threads.share_range(parts, parts, [&](int part, int64_t /*first*/, int64_t /*end*/) {
    try {
      MergeSlice slice = slice_of(merge, from, count, parts, run_parts, part);
      slice.is_merged =
          slice.lefts >= 0 && slice.lefts <= slice.count &&
          merge.try_merge({from[slice.left], slice.lefts},
                          {from[slice.right], slice.count - slice.lefts}, to.from(slice.out));
      slices[part] = slice;
    } catch (...) {
      thrown.keep_current();
    }
  });
  return fit_together(slices, run_parts);
}

template <class Merge>
ORDO_OUT_OF_LINE void merge_parts(const HostThreads& threads, int parts, const Merge& merge,
                                  typename Merge::Line items, int64_t count, char* buffer) {
  const auto falls_at = [&](int part) {
    return merge.less(items[count * part / parts], items[count * part / parts - 1]);
  };
  int in_order = 1;
  while (in_order < parts && !falls_at(in_order)) ++in_order;
  if (in_order == parts) return;

  const typename Merge::Line spare{buffer};
  const auto copy = [&](bool to_spare) {
    threads.share_range(parts, count, [&](int /*part*/, int64_t first, int64_t end) {
      to_spare ? items.from(first).read(spare[first], end - first)
               : items.from(first).write(spare[first], end - first);
    });
  };
  FirstException thrown;
  bool are_in_spare = false;
  for (int run_parts = 1, rounds = log2_up(parts); rounds > 0; run_parts *= 2, --rounds) {
    // The last round must end in the items.
    const bool reads_spare = rounds % 2 == 1 || items.stride != spare.stride;
    if (reads_spare && !are_in_spare) copy(true);
    if (!merge_round(threads, parts, run_parts, merge, reads_spare ? spare : items,
                     reads_spare ? items : spare, count, thrown)) {
      if (reads_spare) copy(false);
      break;
    }
    are_in_spare = !reads_spare;
  }
  thrown.rethrow_any();
}

// sort_part(items, count, buffer) must be stable. `buffer` has room for `count` items.
template <class Merge, class SortPart>
void sort_in_parts(const HostThreads& threads, const Merge& merge, typename Merge::Line items,
                   int64_t count, char* buffer, const SortPart& sort_part) {
  const int parts = merged_parts(threads.count, count);
  threads.share_range(parts, count, [&](int /*part*/, int64_t first, int64_t end) {
    sort_part(items.from(first), end - first, buffer + first * Merge::item_bytes);
  });
  if (parts > 1) merge_parts(threads, parts, merge, items, count, buffer);
}

template <class Merge>
void sort_in_parts(const HostThreads& threads, const Merge& merge, typename Merge::Line items,
                   int64_t count, char* buffer) {
  sort_in_parts(
      threads, merge, items, count, buffer,
      [&](typename Merge::Line part, int64_t length, char* own) { merge.sort(part, length, own); });
}

}  // namespace ordo::ORDO_DETAIL
