// Sorts an array, or long rows, of keys that have 32 or 64 bits and no payload. Equal keys then
// cannot be told apart, so they are encoded, sorted as words by an unstable method, and decoded.
//
// Dense keys are sorted where they lie, and others in a copy of one row. The method is quicksort
// (shared_quicksort.hpp) or, where many threads would wait for memory, the sample sort.
#pragma once

#include <ordo/detail/host/sample_sort.hpp>
#include <ordo/detail/host/shared_quicksort.hpp>

namespace ordo::ORDO_DETAIL {

// `words` is the row itself, or has room for it.
template <class Codec, class Word>
ORDO_OUT_OF_LINE void sort_word_row(const HostThreads& threads, int parts, const Job& job,
                                    int64_t row, const Codec& codec, Word* words) {
  threads.share_range(parts, job.length, [&](int /*part*/, int64_t first, int64_t end) {
    read_words({row, first, 1, end - first}, job.source.keys, codec, words + first);
  });
  const auto decode = [&](const Word* piece, int64_t count) {
    write_words({row, piece - words, 1, count}, job.sink.keys, codec, piece);
  };
  if (!is_rising(words, job.length))
    return SharedQuicksort<Word>(threads, parts, words, job.length).run(decode);
  threads.share_range(parts, job.length, [&](int /*part*/, int64_t first, int64_t end) {
    decode(words + first, end - first);
  });
}

template <class Codec>
void sort_word_rows(const HostThreads& all, const Job& job, const Codec& codec,
                    const HostShape& shape, const HostMemory& memory) {
  using Word = std::make_signed_t<typename Codec::Code>;
  if (shape.uses_sample_sort())
    return HostSampleSort<NoPayload, Codec, true>::sort_rows(all, job, codec, shape, memory);
  // Threads that sort a row together take about a tenth longer than if each had its own.
  const int together = threads_for(shape.threads, job.length, least_keys_of_thread);
  const bool shares_rows =
      10 * divide_up<int64_t>(job.rows, shape.buffers) * together <= 11 * job.rows;
  const int64_t in_task = shares_rows ? 1 : job.rows;
  const int parts = shares_rows ? 1 : together;
  const auto sort_rows = [&](int thread, int64_t task, char* mine) {
    char* const copy = shape.needs_buffers() ? memory.buffers + thread * memory.buffer_bytes : mine;
    for (int64_t row = task * in_task; row < (task + 1) * in_task; ++row) {
      char* const words = shape.sorts_in_place ? job.sink.keys.at(row, 0) : copy;
      sort_word_row(all, parts, job, row, codec, reinterpret_cast<Word*>(words));
    }
  };
  all.share("ordo::host_lines", shape.buffers, job.rows / in_task, sort_rows);
}

}  // namespace ordo::ORDO_DETAIL
