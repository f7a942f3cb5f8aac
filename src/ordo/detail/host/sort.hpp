// The entry points of the host sort, which the automatic policy uses for numeric keys on a CPU.
//
// A sequence is anything that is sorted on its own: a row, a segment or a bucket. Sequences of up
// to HostShape::capacity keys are shared out among the threads, and each is sorted whole by one
// thread, short ones several at a time (sorter.hpp). Longer ones go to a sample sort in which all
// threads take part (sample_sort.hpp), but for rows of plain words (word_rows.hpp).
//
// All paths sort words: signed integers whose order is the requested order of the keys. For keys
// alone a word is the key's code, and equal words are identical keys. With a payload a word also
// holds the item's number, which breaks ties and so makes the sort stable (order.hpp).
#pragma once

#include <atomic>
#include <ordo/detail/host/integers.hpp>
#include <ordo/detail/host/segment_tasks.hpp>
#include <ordo/detail/host/word_rows.hpp>

namespace ordo::ORDO_DETAIL {

// One thread's state for sorting whole sequences, a patch at a time.
template <class Payload, class Codec>
class PatchSorter {
 public:
  PatchSorter(const Job& job, const Codec& codec, const HostShape& shape, const HostMemory& memory,
              int thread, uint64_t seed)
      : codec_(codec),
        shape_(shape),
        input_{job.source.keys, {}, job.sink.original_values, {}, {}},
        output_(job.sink),
        worker_(shape.needs_buffers() ? memory.buffers + thread * memory.buffer_bytes : own_,
                shape.sorts_in_place ? 0 : shape.capacity, shape, seed) {}

  Sequences& sequences() { return worker_.sequences; }

  // Sorts `patch`, which must hold the sequences that sequences() lists. Meanwhile it prefetches
  // `next`, the patch that this thread is likely to sort afterwards.
  void sort(const Patch& patch, const Patch& next) {
    worker_.lookahead = {};
    for (const Strided* array : {&input_.keys, &output_.indices, &output_.values})
      worker_.lookahead.add(next, *array);
    if (shape_.sorts_in_place) {
      worker_.words =
          patch.is_flat_in(output_.keys) ? output_.keys.at(patch.row, patch.column) : own_;
    }
    sort_patch<Payload>(worker_, codec_, {patch, input_}, {patch, output_});
  }

 private:
  alignas(cache_line_bytes) char own_[own_buffer_bytes];
  Codec codec_;
  const HostShape& shape_;
  Sink input_;
  Sink output_;
  Worker worker_;
};

// If the threads need buffers in the workspace, only as many can run as there are buffers.
inline int threads_for_sequences(const HostShape& shape) {
  return shape.needs_buffers() ? shape.buffers : shape.threads;
}

// Sorts each row of the job.
template <class Payload, class Codec>
void host_sort(const HostThreads& all, const Job& job, const Codec& codec, const HostShape& planned,
               Arena arena) {
  const HostShape shape = for_batch_of(planned, job.rows);
  const HostMemory memory = HostMemory::of_rows(arena, job.rows, job.length, shape);
  if constexpr (may_be_words<Payload, Codec>) {
    if (shape.has_word_rows) return sort_word_rows(all, job, codec, shape, memory);
  } else {
    if (shape.uses_sample_sort())
      return HostSampleSort<Payload, Codec, false>::sort_rows(all, job, codec, shape, memory);
  }

  // Short rows take one vector lane each, so a patch of many rows fills whole vectors.
  int64_t in_patch = clamped<int64_t>(patch_keys / job.length, 1, Sequences::most);
  if (in_patch > most_vector_lanes) in_patch -= in_patch % most_vector_lanes;
  const int threads = threads_for_sequences(shape);
  const int64_t in_task =
      round_up(divide_up(keys_of_task(job.rows * job.length, threads), job.length), in_patch);
  const uint64_t seed = fresh_seed();
  const auto sort_rows = [&](int thread, int64_t task, char* mine) {
    auto& sorter =
        made_in<PatchSorter<Payload, Codec>>(mine, job, codec, shape, memory, thread, seed + task);
    const auto patch_at = [&](int64_t row) {
      return Patch{row, 0, smaller(in_patch, job.rows - row), job.length};
    };
    const int64_t end = smaller((task + 1) * in_task, job.rows);
    for (int64_t row = task * in_task; row < end; row += in_patch) {
      const Patch patch = patch_at(row);
      if (sorter.sequences().count() != patch.ranges)
        sorter.sequences().assign(static_cast<int>(patch.ranges), static_cast<int>(job.length));
      sorter.sort(patch, patch_at(row + patch.ranges));
    }
  };
  all.share("ordo::host_lines", threads, divide_up(job.rows, in_task), sort_rows);
}

// Sorts each segment. The job has one row, which holds all the keys, and the caller has checked the
// offsets. The first launch sorts the segments that fit a thread's buffers, and lists the others
// for the sample sort.
template <class Payload, class Codec>
void host_sort_segments(const HostThreads& all, const Segmented& segmented, const Job& job,
                        const Codec& codec, const HostShape& shape, Arena arena) {
  const HostMemory memory = HostMemory::of_segments(arena, job.length, shape);
  const int threads = threads_for_sequences(shape);
  const SegmentTasks tasks(segmented, threads);
  std::atomic<int64_t> long_sequences{0};
  const uint64_t seed = fresh_seed();
  const auto sort_segments = [&](int thread, int64_t task, char* mine) {
    auto& sorter =
        made_in<PatchSorter<Payload, Codec>>(mine, job, codec, shape, memory, thread, seed + task);
    Sequences& sequences = sorter.sequences();
    const int64_t first = tasks.first_segment(task);
    int64_t begin = segmented.offsets[first];
    const auto flush = [&] {
      if (sequences.words() > 0) {
        sorter.sort({0, begin - sequences.words(), 1, sequences.words()},
                    {0, begin, 1, smaller<int64_t>(patch_keys, segmented.keys - begin)});
      }
      sequences.clear();
    };
    const auto add_block = [&](int64_t /*first*/, const auto* offsets, int64_t count) {
      for (int64_t i = 0;; ++i) {
        i += sequences.add_while_room(offsets + i, count - i);
        begin = static_cast<int64_t>(word_at(offsets, i));
        if (i == count) return;
        flush();
        const int64_t length = static_cast<int64_t>(word_at(offsets, i + 1)) - begin;
        if (length > shape.capacity) {
          memory.sequences[long_sequences++] = {0, begin, length, 0, 0};
        } else {
          sequences.add(static_cast<int>(length));
        }
      }
    };
    for_integer_blocks<1>(segmented.offsets, first, tasks.first_segment(task + 1), add_block);
    flush();
  };
  all.share("ordo::host_lines", threads, tasks.count(), sort_segments);
  if (!shape.uses_sample_sort()) return;
  if constexpr (may_be_words<Payload, Codec>) {
    if (shape.sorts_in_place)
      return HostSampleSort<Payload, Codec, true>(all, job, codec, shape, memory, long_sequences)
          .run();
  }
  HostSampleSort<Payload, Codec, false>(all, job, codec, shape, memory, long_sequences).run();
}

}  // namespace ordo::ORDO_DETAIL
