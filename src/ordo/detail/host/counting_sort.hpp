// The host's counting sort, for bin_by_key and for an argsort of ids with few bits.
//
// Each thread counts one part of the keys in a table of its own. A scan, by bin and then by part,
// turns the counts into the places where each part's keys go, and the threads then write their
// keys' positions there in order. So the sort is stable.
//
// Afterwards the last part's table holds the end of every bin. bin_by_key therefore lends its
// offsets as that table, and on one thread needs no other memory.
#pragma once

#include <ordo/detail/host/items.hpp>
#include <ordo/detail/layout/arena.hpp>
#include <ordo/detail/layout/array.hpp>
#include <ordo/detail/plan/host_kernel.hpp>

namespace ordo::ORDO_DETAIL {

// A key's bin is (key ^ flip) & mask, which must be below `bins`.
struct BinnedKeys {
  Integers keys;
  int64_t count;
  int64_t bins;
  uint64_t flip = 0;
  uint64_t mask = ~uint64_t{0};
};

// Counter holds the number of keys. The indices must have dense words.
template <class Counter>
class CountingSort {
 public:
  // Tables are a cache line apart, so that threads share none.
  static size_t table_bytes(int64_t bins) {
    return round_up(bins * sizeof(Counter), Arena::alignment);
  }

  // `others` has the tables of all parts but the last.
  CountingSort(const BinnedKeys& input, int parts, char* others, char* last)
      : input_(input), parts_(parts), others_(others), last_(last) {}

  void run(const HostThreads& threads, const Strided& indices) const {
    threads.share_range(parts_, input_.count, [&](int part, int64_t first, int64_t end) {
      Counter* const table = table_of(part);
      memset(table, 0, input_.bins * sizeof(Counter));
      visit_bins(first, end, [table](int64_t /*i*/, int64_t bin) { take(table, bin); });
    });
    scan(threads);
    threads.share_range(parts_, input_.count, [&](int part, int64_t first, int64_t end) {
      const auto write = [&](auto* out) {
        using Index = std::remove_pointer_t<decltype(out)>;
        visit_bins(first, end,
                   [out, table = table_of(part), base = indices.base](int64_t i, int64_t bin) {
                     put_word(out, take(table, bin), static_cast<Index>(i + base));
                   });
      };
      if (indices.width == 4) return write(reinterpret_cast<uint32_t*>(indices.data));
      write(reinterpret_cast<uint64_t*>(indices.data));
    });
  }

 private:
  ORDO_HOST_INLINE static Counter take(Counter* table, int64_t bin) {
    const Counter old = word_at(table, bin);
    put_word<Counter>(table, bin, old + 1);
    return old;
  }

  Counter* table_of(int part) const {
    return reinterpret_cast<Counter*>(
        part + 1 == parts_ ? last_ : others_ + part * table_bytes(input_.bins));
  }

  template <class Visit>
  void visit_bins(int64_t first, int64_t end, const Visit& visit) const {
    if (input_.mask == ~uint64_t{0}) return visit_indices(input_.keys, first, end, visit);
    visit_indices(input_.keys, first, end,
                  [visit, flip = input_.flip, mask = input_.mask](int64_t i, int64_t key) {
                    visit(i, static_cast<int64_t>((key ^ flip) & mask));
                  });
  }

  // With several threads, a first sweep finds where each one's range of bins starts.
  void scan(const HostThreads& threads) const {
    if (parts_ == 1) return scan_tables<1>(0, input_.bins, 0);
    const int ranges = threads_for(parts_, parts_ * input_.bins);
    std::vector<Counter, OwnAllocator<Counter>> starts(ranges + 1);
    if (ranges > 1) {
      threads.share_range(ranges, input_.bins, [&](int range, int64_t first, int64_t end) {
        Counter sum = 0;
        for (int part = 0; part < parts_; ++part) {
          const Counter* const table = table_of(part);
          for (int64_t bin = first; bin < end; ++bin) sum += word_at(table, bin);
        }
        starts[range + 1] = sum;
      });
      for (int range = 1; range < ranges; ++range) starts[range] += starts[range - 1];
    }
    threads.share_range(ranges, input_.bins, [&](int range, int64_t first, int64_t end) {
      scan_tables<0>(first, end, starts[range]);
    });
  }

  // Parts is their number if that is known, or else 0.
  template <int Parts>
  void scan_tables(int64_t first, int64_t end, Counter start) const {
    const auto step = [&start](Counter* table, int64_t bin) {
      const Counter count = word_at(table, bin);
      put_word(table, bin, start);
      start += count;
    };
    const CountingSort self = *this;
    for (int64_t bin = first; bin < end; ++bin) {
      for (int part = 0; Parts != 1 && part + 1 < self.parts_; ++part)
        step(self.table_of(part), bin);
      step(reinterpret_cast<Counter*>(self.last_), bin);
    }
  }

  BinnedKeys input_;
  int parts_;
  char* others_;
  char* last_;
};

// A part should have more keys than counters to clear and scan. That also bounds the tables by the
// size of the indices.
inline int counting_parts(int threads, int64_t count, int64_t bins) {
  const int parts = threads_for(threads, count, larger(least_loop_items, bins));
  // In small bins, the parts take cache lines of the indices from each other. That costs about as
  // much as eight threads gain, unless a lone thread would miss its cache as well.
  const bool contends = count < 32 * bins * parts && count < int64_t{1} << 21;
  return contends && parts < 8 ? 1 : parts;
}

// bin_by_key, with indices and offsets that have dense words. Counter is as wide as an offset.
template <class Counter>
class HostBins : public HostKernel {
 public:
  static constexpr const char* label = "ordo::bin_by_key";

  HostBins(const BinnedKeys& input, const Strided& indices, const Strided& offsets, int threads)
      : input_(input),
        indices_(indices),
        offsets_(offsets),
        table_bytes_(CountingSort<Counter>::table_bytes(input.bins)) {
    algorithm = Algorithm::radix;
    const int parts = counting_parts(threads, input.count, input.bins * offsets.width / 4);
    wanted_bytes = Arena::bytes_for((parts - 1) * table_bytes_);
  }

  void run(const HostThreads& threads, char* memory, size_t bytes) const {
    const int parts = 1 + (bytes == 0 ? 0 : static_cast<int>(bytes / table_bytes_));
    memset(offsets_.data, 0, offsets_.width);
    CountingSort<Counter>(input_, parts, memory, offsets_.at(0, 1)).run(threads, indices_);
    // The table counted from 0.
    if (offsets_.base == 0) return;
    const Integers ends{{offsets_.data, 0, offsets_.width, offsets_.width}};
    threads.share_loop(input_.bins + 1, [&](int64_t first, int64_t end) {
      copy_integers(ends, offsets_, first, end);
    });
  }

 private:
  BinnedKeys input_;
  Strided indices_;
  Strided offsets_;
  size_t table_bytes_;
};

// An argsort of rows of integers that have few bits, one row after another.
template <class Counter>
class HostIdSort : public HostKernel {
  using Sort = CountingSort<Counter>;

 public:
  static constexpr const char* label = "ordo::counting_sort";

  // Shorter rows sort as fast with vectors, and many rows are better shared out whole.
  static bool suits(const Job& job, int key_bits, int threads) {
    return key_bits <= 16 && job.length > larger(4096, 1 << key_bits) &&
           job.length < top_bit<Counter> && !job.sink.keys.exists() &&
           has_dense_words(job.sink.indices) &&
           (job.rows == 1 || counting_parts(threads, job.length, 1 << key_bits) == threads);
  }

  // A key's code is key ^ flip.
  HostIdSort(const Job& job, int key_bits, uint64_t flip, int threads)
      : job_(job), bins_(int64_t{1} << key_bits), flip_(flip) {
    algorithm = Algorithm::radix;
    least_bytes = Arena::bytes_for(Sort::table_bytes(bins_));
    wanted_bytes =
        Arena::bytes_for(counting_parts(threads, job.length, bins_) * Sort::table_bytes(bins_));
  }

  void run(const HostThreads& threads, char* memory, size_t bytes) const {
    const size_t table = Sort::table_bytes(bins_);
    for (int64_t row = 0; row < job_.rows; ++row) {
      const BinnedKeys input{{job_.source.keys.from_row(row)},
                             job_.length,
                             bins_,
                             flip_,
                             static_cast<uint64_t>(bins_ - 1)};
      Sort(input, static_cast<int>(bytes / table), memory + table, memory)
          .run(threads, job_.sink.indices.from_row(row));
    }
  }

 private:
  Job job_;
  int64_t bins_;
  uint64_t flip_;
};

}  // namespace ordo::ORDO_DETAIL
