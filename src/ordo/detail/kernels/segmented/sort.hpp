// The segmented sort, for segments of varying length whose offsets only the device can read. One
// kernel classifies the segments by length, and each class is then sorted by the kernel that suits
// it. The host launches the kernels that suit the numbers of keys and segments, and never waits for
// a count.
//
//   tiny      in place, many segments to a tile (tiny.hpp)
//   short     bitonic network in registers (kernels/merge/runs.hpp)
//   a tile    the sample sort's base case, in up to four team sizes
//   longer    in a team's registers, if segments are that long on average (in_registers.hpp)
//   longest   chunks sorted by a network or as tiles, then merge rounds (rounds.hpp)
//
// Every one of these kernels is stable. The tiny segments go first, because their kernel also
// writes the other keys of its tiles, which the later kernels then overwrite.
#pragma once

#include <ordo/detail/backend/host_device.hpp>
#include <ordo/detail/kernels/clear.hpp>
#include <ordo/detail/kernels/merge/runs.hpp>
#include <ordo/detail/kernels/sample_sort/base_case.hpp>
#include <ordo/detail/kernels/segmented/in_registers.hpp>
#include <ordo/detail/kernels/segmented/rounds.hpp>
#include <ordo/detail/kernels/segmented/tiny.hpp>
#include <ordo/detail/tile/backup.hpp>

namespace ordo::ORDO_DETAIL {

template <class Payload, class Device, class Codec>
class SegmentedSort {
 public:
  // The job has a single row, which holds the keys of all segments.
  SegmentedSort(const Device& device, const Segmented& segmented, const Job& job,
                const Codec& codec, const SegmentedShape& shape, char* memory)
      : device_(device),
        segmented_(segmented),
        source_(rows_from_each_item(job.source)),
        sink_(rows_from_each_item(job.sink)),
        codec_(codec),
        shape_(shape),
        memory_(Arena(memory), segmented.segments, segmented.keys, shape) {
    if (!Payload::has_positions) memory_.buffers[1] = source_;
  }

  void run() const {
    classify();
    if (shape_.tiny_team_size > 0) sort_tiny();
    for (size_t c = 0; c < shape_.classes.size(); ++c)
      sort_class(shape_.classes[c], memory_.lists[c]);
    if (shape_.rounds > 0) sort_chunks();
    if constexpr (!is_host_device<Device>) {
      if (shape_.in_registers.longest > 0) sort_in_registers();
      if (shape_.shared_rounds > 0) merge_in_one_launch();
    }
    for (int left = shape_.rounds - shape_.shared_rounds - 1; left >= 0; --left)
      merge_chunks(left, left == 0 ? backup() : Sink::into(memory_.buffers[(left - 1) % 2]));
  }

 private:
  void classify() const {
    clear_words(device_, "ordo::ragged::clear", memory_.cleared, memory_.cleared_words);
    ClassifyKernel kernel{segmented_,
                          sink_.indices,
                          memory_.bitmap,
                          {},
                          {},
                          memory_.chunks,
                          memory_.rounds,
                          shape_.longest_unchunked(),
                          shape_.chunks.longest};
    for (size_t c = 0; c < shape_.classes.size(); ++c) {
      kernel.longest[c] = shape_.classes[c].longest;
      kernel.lists[c] = memory_.lists[c];
    }
    constexpr int team_size = ClassifyKernel::most_threads;
    device_.launch("ordo::ragged::classify",
                   {divide_up<int64_t>(segmented_.segments, team_size), team_size, 0}, kernel);
  }

  void sort_tiny() const {
    const int team_size = shape_.tiny_team_size;
    // A team sorts the segments that start in its share of the keys, so its tile leaves room for
    // the last one to reach beyond that.
    const int share = team_size * lane_items - longest_tiny_segment;
    device_.launch(
        "ordo::ragged::tiny",
        {divide_up<int64_t>(segmented_.keys, share), team_size,
         tiny_scratch(team_size, shape_.sizes)},
        TinyKernel<Codec, Payload>{segmented_, memory_.bitmap, source_.keys, sink_, codec_, share});
  }

  void sort_class(const ClassShape& shape, const List<uint32_t>& list) const {
    const SegmentClass segments{segmented_, list, shape.above, shape.longest};
    const Work work{list.count, list.items == nullptr ? segmented_.segments : list.capacity, 0};
    if (shape.is_network) {
      sort_by_network(work, shape, ClassRuns{segments, shape.longest}, sink_);
    } else {
      launch("ordo::ragged::tile", work, 1, shape.team_size, shape.scratch_bytes,
             tile_kernel<Payload>(shape, segments, sink_));
    }
  }

  void sort_in_registers() const {
    const ClassShape& shape = shape_.in_registers;
    device_.launch(
        "ordo::ragged::registers", {segmented_.segments, shape.team_size, shape.scratch_bytes},
        SegmentsInRegistersKernel<Codec, Payload>{{source_.keys, sink_, codec_, device_.seed()},
                                                  {segmented_, {}, shape.above, shape.longest}});
  }

  // Sorts each chunk into the buffer that its segment's first round reads. The network kernel has a
  // single sink, so it takes one launch for each buffer.
  void sort_chunks() const {
    const ClassShape& shape = shape_.chunks;
    if (shape.is_network) {
      for (int buffer = 0; buffer < smaller(shape_.rounds, 2); ++buffer) {
        const ChunkPartitions chunks = chunk_partitions(shape.longest, true, buffer);
        sort_by_network(work_of(chunks), shape, chunks, Sink::into(memory_.buffers[buffer]));
      }
      return;
    }
    const ChunkPartitions chunks = chunk_partitions(shape.longest, true, 0);
    auto base_case = tile_kernel<WithoutValues<Payload>>(shape, ChunkSegments{chunks},
                                                         Sink::into(memory_.buffers[0]));
    launch("ordo::ragged::chunks", work_of(chunks), 1, shape.team_size, shape.scratch_bytes,
           SortChunksKernel<decltype(base_case)>{base_case, memory_.buffers[1]});
  }

  void merge_in_one_launch() const {
    const ChunkPartitions partitions =
        chunk_partitions(shape_.chunks.longest, false, shape_.rounds - 1);
    const int team_size = shape_.chunk_team_size();
    const size_t scratch_bytes = shape_.round_scratch();
    using Kernel = RoundsKernel<Codec, WithoutValues<Payload>>;
    device_.launch(
        "ordo::ragged::rounds",
        {teams_for<Kernel>(work_of(partitions), 1, team_size), team_size, scratch_bytes},
        Kernel{partitions, shape_.rounds - shape_.shared_rounds, memory_.rounds, memory_.buffers[0],
               memory_.buffers[1], codec_, static_cast<int>(scratch_bytes - ticket_bytes)});
  }

  // Launches the round that is followed by `left` more.
  void merge_chunks(int left, const Sink& sink) const {
    const Source& source = memory_.buffers[left % 2];
    const bool is_tiled = shape_.merges_in_scratch;
    const DeviceLimits limits = device_.limits();
    const ChunkPartitions partitions = chunk_partitions(
        is_tiled || limits.is_host() ? shape_.chunks.longest : lane_items, false, left);
    if (is_tiled) {
      launch("ordo::ragged::round", work_of(partitions), 1, shape_.chunk_team_size(),
             shape_.round_scratch(),
             TiledMergeKernel<Codec, Payload, ChunkPartitions>{{partitions, source, sink, codec_}});
    } else {
      const int team_size = shape_.chunks.team_size;
      launch(
          "ordo::ragged::direct_round", work_of(partitions), shares_of_team(team_size, 1, limits),
          team_size, 0,
          DirectMergeKernel<Codec, Payload, ChunkPartitions>{{partitions, source, sink, codec_}});
    }
  }

  // Makes the backup copy of the chunked segments, and returns the sink for the last round.
  Sink backup() const {
    const ChunkPartitions chunks = chunk_partitions(shape_.chunks.longest, false, 0);
    const int team_size = shape_.chunk_team_size();
    const auto launch_backup = [&](const auto& kernel) {
      this->launch("ordo::ragged::stash", work_of(chunks), 1, team_size, 0, kernel);
    };
    return back_up_with<Payload>(sink_, codec_, memory_.buffers[1].keys, memory_.saved_values,
                                 ChunkRanges{chunks}, team_size, launch_backup);
  }

  // What ListKernel needs to know of a list, and the bound on its length that sizes the launch.
  struct Work {
    const uint32_t* count;
    int64_t most_items;
    int split_log2;
  };

  static Work work_of(const ChunkPartitions& partitions) {
    return {partitions.list.count, int64_t{partitions.list.capacity} << partitions.in_chunk_log2(),
            partitions.in_chunk_log2()};
  }

  ChunkPartitions chunk_partitions(int partition_length, bool sorts_chunks, int step) const {
    return {segmented_,       memory_.chunks, shape_.chunks.longest,
            partition_length, sorts_chunks,   step};
  }

  template <class Map>
  void sort_by_network(const Work& work, const ClassShape& shape, const Map& runs,
                       const Sink& sink) const {
    launch("ordo::ragged::network", work,
           shares_of_team(shape.team_size, shape.longest / lane_items, device_.limits()),
           shape.team_size, 0,
           RegisterRunsKernel<Codec, Payload, Map>{{runs, source_, sink, codec_}});
  }

  template <class Carried, class Map>
  BaseCaseKernel<Codec, Carried, short_position_bits, Map> tile_kernel(const ClassShape& shape,
                                                                       const Map& segments,
                                                                       const Sink& sink) const {
    return {
        {source_, sink}, segments, codec_, static_cast<uint32_t>(shape.longest), device_.seed()};
  }

  // Enough teams for the longest possible list at `share` items each, but no more than run at once,
  // as any further would start only when the others had finished. A multiprocessor is taken to have
  // 2048 threads, of which it runs as many as the kernel's bounds promise.
  template <class Kernel>
  int teams_for(const Work& work, int share, int team_size) const {
    constexpr int resident = Kernel::most_threads * Kernel::least_teams;
    const DeviceLimits limits = device_.limits();
    const int64_t at_once = limits.is_host() ? limits.threads
                                             : divide_up<int64_t>(limits.threads, 2048) *
                                                   larger(resident / team_size, 1);
    return static_cast<int>(
        clamped<int64_t>(divide_up<int64_t>(work.most_items, share), 1, at_once));
  }

  // Launches `kernel` over a list, of which each of its teams takes `share` items.
  template <class Kernel>
  void launch(const char* label, const Work& work, int share, int team_size, size_t scratch_bytes,
              const Kernel& kernel) const {
    const int teams = teams_for<Kernel>(work, share, team_size);
    device_.launch(label, {teams, team_size, scratch_bytes},
                   ListKernel<Kernel>{kernel, work.count, work.most_items, work.split_log2,
                                      highest_bit(share), teams});
  }

  const Device& device_;
  Segmented segmented_;
  Source source_;
  Sink sink_;
  Codec codec_;
  const SegmentedShape& shape_;
  SegmentedMemory memory_;
};

}  // namespace ordo::ORDO_DETAIL
