// The host's parallel sample sort, for sequences that are too long for one thread's buffers.
//
// A sequence is cut into n blocks, each of about the size of a cache, and a random sample gives
// splitters for n buckets. One launch partitions each block by bucket and writes it to the
// workspace. Another gathers each bucket's range from every block, and sorts it into its place in
// the output. So the items cross memory twice, and the rest of the work stays in cache.
//
//   input      |    block 0     |    block 1     |    block 2     |
//   workspace  | A0 |  B0  | C0 |  A1  | B1 | C1 | A2 | B2 |  C2  |
//   output     |    A0 A1 A2    |    B0 B1 B2    |    C0 C1 C2    |   each bucket is then sorted
//
// The table of cuts has n + 1 entries for each block: where each bucket starts in it, and its end.
//
// With a payload the sort is stable, because blocks are partitioned stably, a bucket gathers them
// in order and is sorted stably, and a later copy of a key never goes to an earlier bucket.
#pragma once

#include <ordo/detail/backend/threads.hpp>
#include <ordo/detail/host/blocks.hpp>

namespace ordo::ORDO_DETAIL {

// Whether the keys themselves can be turned into words.
template <class Payload, class Codec>
inline constexpr bool may_be_words =
    !Payload::has_positions && sizeof(typename Codec::Bits) == sizeof(typename Codec::Code);

// InPlace is HostShape::sorts_in_place.
template <class Payload, class Codec, bool InPlace>
class HostSampleSort {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Word = std::make_signed_t<Code>;
  // One task sums the sizes of as many buckets as have their cuts in one cache line's worth of
  // bytes.
  static constexpr int64_t buckets_measured_together = cache_line_bytes / sizeof(uint32_t);

 public:
  // The caller has set the row, column and length of the first `sequences` of memory.sequences.
  HostSampleSort(const HostThreads& threads, const Job& job, const Codec& codec,
                 const HostShape& shape, const HostMemory& memory, int64_t sequences)
      : threads_(threads),
        codec_(codec),
        shape_(shape),
        memory_(memory),
        input_{job.source.keys, {}, job.sink.original_values, {}, {}},
        output_(job.sink),
        sequences_(sequences) {
    int64_t cuts = 0;
    for (LongSequence* sequence = memory.sequences; sequence != memory.sequences + sequences;
         ++sequence) {
      sequence->first_part = parts_;
      sequence->first_cut = cuts;
      const int64_t parts = shape.parts_of(sequence->length);
      parts_ += parts;
      cuts += parts * (parts + 1);
    }
  }

  static void sort_rows(const HostThreads& threads, const Job& job, const Codec& codec,
                        const HostShape& shape, const HostMemory& memory) {
    for (int64_t row = 0; row < job.rows; ++row) memory.sequences[row] = {row, 0, job.length, 0, 0};
    HostSampleSort(threads, job, codec, shape, memory, job.rows).run();
  }

  // A bucket that is not sorted in place must fit a thread's buffers. Fewer than one in ten million
  // does not. The input is untouched until the last launch, so we then start again with a new
  // sample.
  void run() {
    do {
      seed_ = fresh_seed();
      share("ordo::host_sample", sequences_, &HostSampleSort::draw_splitters);
      share("ordo::host_blocks", parts_, &HostSampleSort::partition_block);
    } while (!InPlace && !buckets_fit());
    share("ordo::host_buckets", parts_, &HostSampleSort::sort_bucket);
  }

 private:
  // A sequence has as many blocks as buckets, so one task number names both a block and a bucket.
  // `buckets` and `cuts` are the tables of the whole sequence.
  struct Part {
    const LongSequence& sequence;
    int64_t number;
    int64_t parts;
    HostBucket* buckets;
    uint32_t* cuts;
  };

  // Runs `step` for each task, in parallel.
  void share(const char* label, int64_t tasks,
             void (HostSampleSort::*step)(Worker&, int64_t) const) {
    const int threads = InPlace ? shape_.threads : shape_.buffers;
    threads_.share(label, threads, tasks, [&](int thread, int64_t task, char* mine) {
      Worker& worker =
          made_in<Worker>(mine, InPlace ? nullptr : memory_.buffers + thread * memory_.buffer_bytes,
                          InPlace ? 0 : shape_.capacity, shape_, seed_ + task);
      (this->*step)(worker, task);
    });
  }

  Part part_of(const LongSequence& sequence, int64_t number) const {
    return {sequence, number, shape_.parts_of(sequence.length),
            memory_.buckets + sequence.first_part, memory_.cuts + sequence.first_cut};
  }

  Part part_at(int64_t task) const {
    const LongSequence* const after = std::partition_point(
        memory_.sequences, memory_.sequences + sequences_,
        [&](const LongSequence& sequence) { return sequence.first_part <= task; });
    return part_of(after[-1], task - after[-1].first_part);
  }

  template <class Item>
  static Item* items_at(const Strided& array, const Patch& patch) {
    return reinterpret_cast<Item*>(array.at(patch.row, patch.column));
  }

  // Draws one key from each of `samples` equal ranges of the sequence, sorts them, and takes every
  // oversampling-th as a splitter. The sample borrows the memory where the blocks will go.
  void draw_splitters(Worker& worker, int64_t task) const {
    const Part part = part_of(memory_.sequences[task], 0);
    const LongSequence& sequence = part.sequence;
    const int64_t samples = part.parts * shape_.oversampling;
    const auto position_of = [&](int64_t sample) {
      const int64_t first = sequence.length * sample / samples;
      Rng rng(seed_ << 32 | static_cast<uint64_t>(sample));
      return first + rng.below(sequence.length * (sample + 1) / samples - first);
    };
    const Patch sampled{sequence.row, sequence.column, 1, samples};
    Bits* const keys = items_at<Bits>(memory_.blocks.keys, sampled);
    for (int64_t i = 0; i < samples; ++i)
      put_word(keys, i, load<Bits>(input_.keys.at(sequence.row, sequence.column + position_of(i))));

    const auto choose = [&](const auto& splitter_at) {
      for (int64_t bucket = 0; bucket + 1 < part.parts; ++bucket)
        part.buckets[bucket] = splitter_at((bucket + 1) * shape_.oversampling - 1);
      part.buckets[part.parts - 1] = {all_ones<Code>, all_ones<uint32_t>, 0};
    };
    if constexpr (InPlace) {
      Word* const words = reinterpret_cast<Word*>(keys);
      read_words(sampled, memory_.blocks.keys, codec_, words);
      sort_words<NativeVector<Word>>(words, samples, worker.rng, worker.lookahead);
      choose([&](int64_t i) { return HostBucket{unsigned_code(word_at(words, i)), 0, 0}; });
    } else {
      worker.sequences.assign(1, static_cast<int>(samples));
      const WordOrder order = find_order(worker, codec_, keys).order;
      choose([&](int64_t i) {
        return HostBucket{codec_.encode(word_at(keys, order[i])),
                          static_cast<uint32_t>(position_of(order[i])), 0};
      });
    }
  }

  // Writes one block to the workspace in the order of its buckets, and records its cuts.
  void partition_block(Worker& worker, int64_t task) const {
    const Part part = part_at(task);
    const int64_t first = part.number * shape_.block;
    const Patch block{part.sequence.row, part.sequence.column + first, 1,
                      smaller(shape_.block, part.sequence.length - first)};
    uint32_t* const cuts = part.cuts + part.number * (part.parts + 1);
    if constexpr (InPlace) {
      Word* const words = items_at<Word>(memory_.blocks.keys, block);
      read_words(block, input_.keys, codec_, words);
      cuts[0] = 0;
      cuts[part.parts] = static_cast<uint32_t>(block.length);
      BlockPartitioner<Word>{words, part.buckets, cuts}.partition(0, part.parts);
    } else {
      Bits* const keys = reinterpret_cast<Bits*>(worker.spare);
      read_items(block, input_.keys, keys);
      for (const Strided* array :
           {&input_.values, &memory_.blocks.keys, &memory_.blocks.values, &memory_.blocks.indices})
        worker.lookahead.add(block, *array);
      const uint32_t* const places =
          StablePartitioner<Codec>(codec_, part.buckets, part.parts,
                                   worker.words + 8 * shape_.block)
              .partition(keys, block.length, first, cuts,
                         items_at<Bits>(memory_.blocks.keys, block),
                         reinterpret_cast<Code*>(worker.words), worker.lookahead);
      place_payload(block, first, places);
    }
  }

  // Writes each item's value, or else its position, to its place in the workspace.
  void place_payload([[maybe_unused]] const Patch& block, [[maybe_unused]] int64_t first,
                     [[maybe_unused]] const uint32_t* places) const {
    if constexpr (Payload::has_values) {
      using Piece = typename Payload::Word;
      const Strided& values = memory_.blocks.values;
      for (int64_t byte = 0; byte < values.width; byte += sizeof(Piece)) {
        walk_patch<Piece>(block, input_.values.from_byte(byte),
                          [=, to = values.at(block.row, block.column) + byte,
                           stride = values.column_stride](int64_t i, const char* from) {
                            store(to + word_at(places, i) * stride, load<Piece>(from));
                          });
      }
    } else if constexpr (Payload::has_positions) {
      auto* const positions = items_at<uint32_t>(memory_.blocks.indices, block);
      for (int64_t i = 0, count = block.length; i < count; ++i)
        put_word(positions, word_at(places, i), static_cast<uint32_t>(first + i));
    }
  }

  void measure_buckets(Worker& /*worker*/, int64_t task) const {
    const Part part = part_at(task);
    if (part.number % buckets_measured_together != 0) return;
    const int64_t count = smaller(buckets_measured_together, part.parts - part.number);
    uint32_t sizes[buckets_measured_together] = {};
    for (int64_t block = 0; block < part.parts; ++block) {
      const uint32_t* const cuts = part.cuts + block * (part.parts + 1) + part.number;
      for (int64_t i = 0; i < count; ++i) sizes[i] += cuts[i + 1] - cuts[i];
    }
    for (int64_t i = 0; i < count; ++i) part.buckets[part.number + i].size = sizes[i];
  }

  bool buckets_fit() {
    share("ordo::host_sizes", parts_, &HostSampleSort::measure_buckets);
    return std::all_of(memory_.buckets, memory_.buckets + parts_,
                       [&](const HostBucket& bucket) { return bucket.size <= shape_.capacity; });
  }

  // Gathers one bucket and sorts it into the output. It starts after all items of earlier buckets,
  // whose number is the sum of its starts in the blocks.
  void sort_bucket(Worker& worker, int64_t task) const {
    const Part part = part_at(task);
    const LongSequence& sequence = part.sequence;
    const Patch from{sequence.row, sequence.column,         part.parts,
                     shape_.block, part.cuts + part.number, part.parts + 1};
    Patch to{sequence.row, sequence.column};
    for (int64_t block = 0; block < part.parts; ++block) {
      const uint32_t* const cut = from.cuts + block * from.step;
      to.column += cut[0];
      to.length += cut[1] - cut[0];
    }
    if (to.length == 0) return;
    if (part.number + 1 < part.parts) {
      Patch next = from;
      ++next.cuts;
      worker.lookahead.add(next, memory_.blocks.keys);
    }
    if constexpr (InPlace) {
      Word* const words = items_at<Word>(output_.keys, to);
      read_items(from, memory_.blocks.keys, reinterpret_cast<Bits*>(words));
      sort_words<NativeVector<Word>>(
          words, to.length, worker.rng, worker.lookahead,
          BlockPartitioner<Word>::range_of(part.buckets, part.number, part.number + 1));
      write_words(to, output_.keys, codec_, words);
    } else {
      worker.lookahead.add(from,
                           Payload::has_values ? memory_.blocks.values : memory_.blocks.indices);
      worker.lookahead.add(to, Payload::has_values ? output_.values : output_.indices);
      worker.lookahead.add(to, output_.keys);
      worker.sequences.assign(1, static_cast<int>(to.length));
      sort_patch<Payload>(worker, codec_, {from, memory_.blocks}, {to, output_});
    }
  }

  const HostThreads& threads_;
  Codec codec_;
  const HostShape& shape_;
  const HostMemory& memory_;
  Sink input_;
  Sink output_;
  int64_t sequences_;
  int64_t parts_ = 0;
  uint64_t seed_ = 0;
};

}  // namespace ordo::ORDO_DETAIL
