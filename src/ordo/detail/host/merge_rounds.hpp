// Sorts one sequence with several host threads: each sorts a part, and rounds then merge pairs of
// runs (merge_sort.hpp).
//
// Every round cuts its output where the parts were cut. A merge-path search finds the two ranges of
// input for each such slice, so all threads have equal work. They first copy their ranges to the
// buffer, and once all have done so, merge them back.
#pragma once

#include <ordo/detail/backend/exceptions.hpp>
#include <ordo/detail/backend/threads.hpp>
#include <ordo/detail/host/merge_sort.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {

// A sort costs far more for each key than a simple loop does, so fewer repay a thread.
inline constexpr int64_t least_merged_keys = 4096;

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

  bool is_possible() const { return lefts >= 0 && lefts <= count; }
  bool is_in_place() const { return lefts == count ? left == out : lefts == 0 && right == out; }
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

// Whether the slices take each item once, as they do unless the comparator is no order.
inline bool fit_together(const std::vector<MergeSlice>& slices, int run_parts) {
  for (int part = 0; part < static_cast<int>(slices.size()); ++part) {
    if (!slices[part].is_possible()) return false;
    if (part % (2 * run_parts) != 0 &&
        slices[part].left != slices[part - 1].left + slices[part - 1].lefts)
      return false;
  }
  return true;
}

template <class Merge>
ORDO_OUT_OF_LINE void merge_parts(const HostThreads& threads, int parts, const Merge& merge,
                                  typename Merge::Line items, int64_t count, char* buffer) {
  constexpr int64_t size = Merge::item_bytes;
  std::vector<MergeSlice> slices(parts);
  for (int run_parts = 1; run_parts < parts; run_parts *= 2) {
    threads.share_range(parts, parts, [&](int part, int64_t /*first*/, int64_t /*end*/) {
      const MergeSlice slice = slices[part] = slice_of(merge, items, count, parts, run_parts, part);
      if (!slice.is_possible() || slice.is_in_place()) return;
      items.from(slice.left).read(buffer + slice.out * size, slice.lefts);
      items.from(slice.right)
          .read(buffer + (slice.out + slice.lefts) * size, slice.count - slice.lefts);
    });
    if (!fit_together(slices, run_parts)) return;
    // Every slice must be written back, so an exception waits for the end of the round.
    FirstException thrown;
    threads.share_range(parts, parts, [&](int part, int64_t /*first*/, int64_t /*end*/) {
      const MergeSlice& slice = slices[part];
      if (slice.is_in_place()) return;
      try {
        merge.merge(buffer + slice.out * size, slice.lefts, slice.count, items.from(slice.out));
      } catch (...) {
        thrown.keep_current();
      }
    });
    thrown.rethrow_any();
  }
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
