// The host's sort of keys that are read through an Ordering: by a comparator, a projection or a
// zip. This file shares out the rows or segments and writes the outputs. A Finder sorts one
// sequence:
//
//   MergedKeys, MergedOrder   by comparisons (compared.hpp)
//   PackedOrder               by words that hold the leading bits of each key (packed.hpp)
//
// Short sequences are sorted whole by one thread each, in its own memory or in a slice of the
// workspace. Long ones take turns, with all threads. A Finder has:
//
//   algorithm      for the plan
//   item_bytes     of the record that it keeps for each key. It needs as much again for a buffer
//   finds_order    if false, it sorts the keys where they lie, and needs only the buffer
//   held(length, threads)                    how many records a sequence needs
//   find(threads, sequence, memory, bytes)   sorts; returns the positions, within the records
#pragma once

#include <atomic>
#include <ordo/detail/host/items.hpp>
#include <ordo/detail/host/merge_rounds.hpp>
#include <ordo/detail/host/segment_tasks.hpp>
#include <ordo/detail/plan/host_kernel.hpp>
#include <ordo/detail/plan/problem.hpp>
#include <ordo/detail/plan/reorder.hpp>

namespace ordo::ORDO_DETAIL {

struct Sequence {
  int64_t row;
  int64_t begin;
  int64_t length;

  Strided in(const Strided& array) const { return array.from_row(row).from_item(begin); }
};

// Writes the first `kept` outputs of a sequence. `spare` is for the arrays that move in place.
inline void write_outputs(const HostThreads& threads, const Reordering& outputs,
                          const Sequence& sequence, int64_t kept, const Integers& order,
                          char* spare, size_t bytes) {
  for (const Move& move : outputs.moves) {
    if (move.is_in_place()) {
      permute_items(threads, order, kept, sequence.in(move.to), spare, bytes);
    } else {
      threads.share_loop(kept, [&](int64_t first, int64_t end) {
        gather_items(order, sequence.in(move.from), sequence.in(move.to), first, end);
      });
    }
  }
  if (!outputs.indices.exists()) return;
  // Each thread reads the records that it has merged.
  threads.share_range(merged_parts(threads.count, kept), kept,
                      [&](int /*part*/, int64_t first, int64_t end) {
                        copy_integers(order, sequence.in(outputs.indices), first, end);
                      });
}

template <class Finder>
class HostOrderedSort : public HostKernel {
  static constexpr int64_t least_key_bytes = (Finder::finds_order ? 2 : 1) * Finder::item_bytes;
  // One thread sorts a shorter sequence faster than several, all the more if it can use vectors.
  static constexpr int64_t least_shared_keys = Finder::algorithm == Algorithm::merge ? 8192 : 24576;

 public:
  static constexpr const char* label = "ordo::host_ordered";

  HostOrderedSort(const Finder& finder, const Problem& problem, Reordering outputs,
                  const Segmented& segmented, int64_t kept, int threads)
      : finder_(finder),
        outputs_(std::move(outputs)),
        segmented_(segmented),
        rows_(problem.rows),
        length_(problem.length),
        kept_(kept),
        threads_(threads_for(threads, rows_ * length_, 2 * least_merged_keys)) {
    algorithm = Finder::algorithm;
    const int64_t held = finder_.held(length_, 1);
    if (fits_a_thread(held)) return;
    least_bytes = Arena::bytes_for(held * least_key_bytes);

    // An array that moves in place is gathered behind the records. With more room than the buffer
    // had, wide items move in fewer slices.
    int64_t key_bytes = least_key_bytes;
    for (const Move& move : outputs_.moves) {
      if (Finder::finds_order && move.is_in_place())
        key_bytes = larger(key_bytes, Finder::item_bytes + move.to.width);
    }
    const size_t one = finder_.held(length_, threads_) * key_bytes;
    const size_t many = smaller<int64_t>(rows_, threads_) * slot_bytes(held * key_bytes);
    wanted_bytes = clamped(Arena::bytes_for(larger(one, many)), least_bytes,
                           larger(most_workspace(problem), least_bytes));
  }

  void run(const HostThreads& threads, char* memory, size_t bytes) const {
    if (segmented_.segments > 0) return sort_segments(threads, memory, bytes);
    const int64_t held = finder_.held(length_, 1);
    const bool is_own = fits_a_thread(held);
    const auto slots = static_cast<int>(clamped<int64_t>(
        is_own ? threads_ : bytes / slot_bytes(held * least_key_bytes), 1, threads_));

    // Threads that share a row wait for each other, so they must gain a quarter to be worth it.
    const bool may_share = length_ >= least_shared_keys;
    const int together = may_share ? merged_parts(threads.count, length_) : 1;
    if (5 * rows_ < 4 * divide_up<int64_t>(rows_, slots) * together || rows_ == 1) {
      for (int64_t row = 0; row < rows_; ++row) {
        sort(may_share ? threads : HostThreads{}, {row, 0, length_},
             is_own ? threads.memory : memory,
             is_own ? threads.count * thread_memory_bytes : bytes);
      }
      return;
    }
    const auto used = static_cast<int>(smaller<int64_t>(slots, rows_));
    const size_t slot = used == 1 ? bytes : bytes / used / Arena::alignment * Arena::alignment;
    const int64_t in_task = divide_up(keys_of_task(rows_ * length_, used), length_);
    const auto sort_rows = [&](int thread, int64_t task, char* mine) {
      for (int64_t row = task * in_task; row < smaller((task + 1) * in_task, rows_); ++row) {
        sort({}, {row, 0, length_}, is_own ? mine : memory + thread * slot,
             is_own ? thread_memory_bytes : slot);
      }
    };
    threads.share(nullptr, used, divide_up(rows_, in_task), sort_rows);
  }

 private:
  static bool fits_a_thread(int64_t held) {
    return static_cast<size_t>(held * least_key_bytes) <= thread_memory_bytes;
  }

  static size_t slot_bytes(size_t bytes) { return round_up(bytes, Arena::alignment); }

  ORDO_OUT_OF_LINE void sort(const HostThreads& threads, const Sequence& sequence, char* memory,
                             size_t bytes) const {
    [[maybe_unused]] const Integers order = finder_.find(threads, sequence, memory, bytes);
    if constexpr (Finder::finds_order) {
      const int64_t kept = smaller(kept_, sequence.length);
      const size_t records = kept * Finder::item_bytes;
      write_outputs(threads, outputs_, sequence, kept, order, memory + records, bytes - records);
    }
  }

  // A segment that is too long for a thread's memory has the slice of the workspace that matches
  // its keys. One with more than half of a thread's share of all keys waits for all threads.
  void sort_segments(const HostThreads& threads, char* memory, size_t bytes) const {
    // Whole records, so that a slice is aligned for them.
    const size_t key_bytes = bytes / length_ / Finder::item_bytes * Finder::item_bytes;
    const auto sort_one = [&](const HostThreads& team, const Sequence& segment, char* mine) {
      if (fits_a_thread(segment.length)) return sort(team, segment, mine, thread_memory_bytes);
      sort(team, segment, memory + segment.begin * key_bytes, segment.length * key_bytes);
    };
    const int64_t longest_alone =
        threads_ == 1 ? length_ : larger(length_ / (2 * threads_), least_shared_keys);
    std::vector<Sequence> waiting(length_ / (longest_alone + 1));
    std::atomic<size_t> listed{0};
    const SegmentTasks tasks(segmented_, threads_);
    threads.share(nullptr, threads_, tasks.count(), [&](int /*thread*/, int64_t task, char* mine) {
      const int64_t end = tasks.first_segment(task + 1);
      for (int64_t segment = tasks.first_segment(task); segment < end; ++segment) {
        const Extent extent = segmented_[segment];
        if (extent.length() > longest_alone) {
          waiting[listed++] = {0, extent.begin, extent.length()};
        } else if (extent.length() >
                   (outputs_.indices.exists() || !outputs_.is_in_place() ? 0 : 1)) {
          sort_one({}, {0, extent.begin, extent.length()}, mine);
        }
      }
    });
    for (size_t i = 0; i < listed; ++i) sort_one(threads, waiting[i], threads.memory);
  }

  Finder finder_;
  Reordering outputs_;
  Segmented segmented_;
  int64_t rows_;
  int64_t length_;
  int64_t kept_;
  int threads_;
};

}  // namespace ordo::ORDO_DETAIL
