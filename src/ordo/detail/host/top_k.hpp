// Top-k of numbers on the host. A threshold filter (filter.hpp) leaves a few candidates of each
// row. The host sort then finds their order, for many rows at once, and the first k are written.
//
// The threads share the rows. If those are few and long, each thread filters one part of a row, and
// the first merges what the parts have left.
#pragma once

#include <ordo/detail/host/filter.hpp>
#include <ordo/detail/host/integers.hpp>
#include <ordo/detail/host/segment_tasks.hpp>
#include <ordo/detail/host/sorter.hpp>

namespace ordo::ORDO_DETAIL {

// One thread's state. Its buffers hold the candidates of the rows that it has not yet written, end
// to end as the sequences of a patch, and behind them those of the current row.
template <class Codec>
class RowSelector {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Word = std::make_signed_t<Code>;

 public:
  // `workspace` has the thread's buffers, unless they fit its own memory.
  RowSelector(const Job& job, const Segmented& segmented, const Codec& codec,
              const HostTopShape& shape, char* workspace, uint64_t seed)
      : job_(job),
        segmented_(segmented),
        codec_(codec),
        shape_(shape),
        worker_(shape.has_own_buffers() ? own_ : workspace, 0, HostShape{}, seed),
        positions_(reinterpret_cast<int64_t*>(worker_.words) + shape.capacity()),
        words_(reinterpret_cast<Word*>(positions_ + shape.capacity())) {}

  // Rows `row` to `end` - 1.
  void select_rows(int64_t row, int64_t end) {
    for (int64_t first = row; row < end;) {
      const Extent columns = columns_of(row);
      ThresholdFilter<Word> found = filter(row++, columns.begin, columns.end);
      // A sort would spend more on the surplus than a selection does.
      if (found.count > shape_.k + shape_.k / 2 + 2 * HostTopShape::group) found.keep_best();
      worker_.sequences.add(static_cast<int>(found.count));
      if (row < end && worker_.sequences.has_room_for(shape_.limit)) continue;
      write(first);
      first = row;
    }
  }

  // The candidates among columns `first` to `end` - 1 of a row.
  ThresholdFilter<Word> filter(int64_t row, int64_t first, int64_t end) {
    const int used = worker_.sequences.words();
    ThresholdFilter<Word> found(shape_, words_ + used, positions_ + used,
                                reinterpret_cast<Word*>(worker_.words), worker_.rng);
    const Strided& keys = job_.source.keys;
    if (end - first <= shape_.limit) {
      found.count = end - first;
      read_words({row, first, 1, found.count}, keys, codec_, found.words);
      for (int64_t i = 0; i < end - first; ++i) put_word(positions_, used + i, first + i);
      return found;
    }
    constexpr int64_t block = ThresholdFilter<Word>::block_keys;
    constexpr int64_t stretch = ThresholdFilter<Word>::stretch_keys;
    for (int64_t length = block; first < end && !found.is_closed(); first += length) {
      length = smaller(2 * length, block);
      if (sizeof(Bits) == sizeof(Word) && has_dense_words(keys)) {
        // After a skip, keys pass seldom, so only one stretch is filtered.
        const int64_t skipped =
            found.failing(codec_, reinterpret_cast<const Word*>(keys.at(row, first)), end - first);
        first += skipped;
        if (skipped > 0) length = stretch;
      }
      length = smaller(length, end - first);
      read_words({row, first, 1, length}, keys, codec_, block_);
      // The filter leaves memory idle, so a large input's next block is requested first.
      if (prefetches_ && length == block) {
        const uintptr_t next = reinterpret_cast<uintptr_t>(keys.at(row, first + length));
        for (size_t byte = 0; byte < block * sizeof(Bits) / 2; byte += cache_line_bytes)
          prefetch_on_host(reinterpret_cast<const void*>(next + byte));
      }
      found.filter(block_, static_cast<int>(length), first);
    }
    return found;
  }

  // Writes a row whose candidates this selector has filtered, and others have added to.
  void finish(int64_t row, const ThresholdFilter<Word>& found) {
    worker_.sequences.add(static_cast<int>(found.count));
    write(row);
  }

 private:
  Extent columns_of(int64_t row) const {
    return segmented_.segments > 0 ? segmented_[row] : Extent{0, job_.length};
  }

  // Writes the first k of each waiting row. The first of them is `row`.
  void write(int64_t row) {
    const WordOrder order =
        find_order(worker_, IntegerCodec<Code>(true, false), reinterpret_cast<Code*>(words_)).order;
    const Strided keys = job_.source.keys;
    const Strided top_keys = job_.sink.keys;
    const Strided indices = job_.sink.indices;
    with_host_word(indices.width, [&, positions = positions_, k = shape_.k](auto zero) {
      using Index = decltype(zero);
      worker_.sequences.for_each([&](int begin, int end) {
        const int64_t origin = columns_of(row).begin;
        const int64_t found = smaller<int64_t>(k, end - begin);
        for (int64_t i = 0; i < found; ++i) {
          const int64_t position = word_at(positions, order[begin + i]);
          store(indices.at(row, i), from_base<Index>(indices.base, position - origin));
          if (top_keys.exists()) store(top_keys.at(row, i), load<Bits>(keys.at(row, position)));
        }
        for (int64_t i = found; i < k; ++i) store(indices.at(row, i), all_ones<Index>);
        ++row;
      });
    });
    worker_.sequences.clear();
  }

  alignas(cache_line_bytes) char own_[HostTopShape::own_bytes];
  alignas(cache_line_bytes) Word block_[ThresholdFilter<Word>::block_keys];
  const Job& job_;
  const Segmented& segmented_;
  Codec codec_;
  const HostTopShape& shape_;
  Worker worker_;  // its words serve as the filter's spare buffer too
  int64_t* positions_;
  Word* words_;
  bool prefetches_ = has_dense_words(job_.source.keys) && job_.rows * job_.length > 1 << 20;
};

// The job's sink has the top indices, and may have the top keys. If there are segments, each stands
// for a row, and the source is one array with a row stride of 0.
template <class Codec>
void host_top_k(const HostThreads& threads, const Job& job, const Segmented& segmented,
                const Codec& codec, const HostTopShape& shape, char* memory) {
  using Selector = RowSelector<Codec>;
  using Found = ThresholdFilter<std::make_signed_t<typename Codec::Code>>;
  const uint64_t seed = fresh_seed();
  const auto selector_for = [&](int slot) -> Selector& {
    return made_in<Selector>(threads.memory_of(slot), job, segmented, codec, shape,
                             memory + shape.bytes_for(slot), seed + slot);
  };
  if (segmented.segments > 0) {
    const SegmentTasks tasks(segmented, shape.threads);
    const auto select = [&](int thread, int64_t task, char* /*mine*/) {
      selector_for(thread).select_rows(tasks.first_segment(task), tasks.first_segment(task + 1));
    };
    return threads.share(nullptr, shape.threads, tasks.count(), select);
  }
  if (shape.parts == 1) {
    const int64_t in_task =
        divide_up(keys_of_task(job.rows * job.length, shape.threads), job.length);
    const auto select = [&](int thread, int64_t task, char* /*mine*/) {
      selector_for(thread).select_rows(task * in_task, smaller((task + 1) * in_task, job.rows));
    };
    return threads.share(nullptr, shape.threads, divide_up(job.rows, in_task), select);
  }

  // A part's selector and candidates outlive the launch, in the memory of the thread of its number.
  struct Part {
    Selector* selector;
    Found found;
  };
  static_assert(sizeof(Selector) + sizeof(Part) <= thread_memory_bytes);
  const auto part_at = [&](int part) {
    return reinterpret_cast<Part*>(threads.memory_of(part) + sizeof(Selector));
  };
  for (int64_t row = 0; row < job.rows; ++row) {
    threads.share_range(shape.parts, job.length, [&](int part, int64_t first, int64_t end) {
      Selector& selector = selector_for(part);
      (new (part_at(part)) Part{&selector, selector.filter(row, first, end)})->found.keep_best();
    });
    Part& all = *part_at(0);
    for (int part = 1; part < shape.parts; ++part) {
      all.found.append(part_at(part)->found);
      all.found.keep_best();
    }
    all.selector->finish(row, all.found);
  }
}

}  // namespace ordo::ORDO_DETAIL
