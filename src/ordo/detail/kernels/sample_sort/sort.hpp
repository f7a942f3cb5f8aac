// The sample sort, which users know as Algorithm::radix. This file launches its kernels, in one of
// three ways that plan/sample_sort.hpp chooses by the length of a row:
//
//   fits a tile   base case
//   a few tiles   base case on each run -> merge by ranking
//   longer        partition passes, until buckets fit a tile -> base case on each bucket
//
// After plain or grouping passes (partition.hpp), keys with a payload carry their input positions,
// which break ties and by which the values are finally fetched. Stable passes move the values and
// keep each bucket in input order. Either way the sort is stable.
#pragma once

#include <ordo/detail/backend/host_device.hpp>
#include <ordo/detail/kernels/sample_sort/gathered.hpp>
#include <ordo/detail/kernels/sample_sort/partition_launcher.hpp>
#include <ordo/detail/kernels/sample_sort/rank_merge.hpp>
#include <ordo/detail/kernels/sample_sort/whole_rows.hpp>

namespace ordo::ORDO_DETAIL {

// Sorts each row of the job. Only the first `kept` columns of the sink are written; if that is not
// all of them, the sink must not be the source. If `lengths` is not null, it has the number of keys
// in each row, up to the job's length. Each team then has one row, and none is merged by ranking.
// IsLone says that the call has one row, which leaves out the kernel that reads across several.
template <class Payload, bool IsLone = false, class Device, class Codec>
void sample_sort(const Device& device, const Job& job, const Codec& codec,
                 const SampleSortShape& shape, Arena arena, uint32_t kept = all_columns,
                 const uint32_t* lengths = nullptr);

// Launches one team for each of `count` segments. A GPU uses entries with short positions where it
// can. It has a smaller kernel for the rows and runs of the input. One row of keys with no payload
// gains too little from that to be worth its compile time.
template <class Payload, bool IsLone, class Device, class Codec>
void sort_base_cases(const Device& device, const Codec& codec, const Segments& segments,
                     int64_t count, const BaseCases& cases, const SampleSortShape& shape) {
  const auto launch = [&](auto position_bits, auto map) {
    const BaseCaseShape& base = shape.base;
    device.launch("ordo::radix::finish", {count, base.team_size, base.scratch_bytes},
                  BaseCaseKernel<Codec, Payload, decltype(position_bits)::value, decltype(map)>{
                      cases, map, codec, static_cast<uint32_t>(base.capacity()), device.seed()});
  };
  if constexpr (!is_host_device<Device> && (Payload::has_positions || !IsLone)) {
    constexpr std::integral_constant<int, short_position_bits> short_bits;
    if (segments.ends == nullptr && !cases.source.positions.exists())
      return launch(short_bits, segments.as_runs());
    if constexpr (Payload::has_positions && sizeof(typename Codec::Code) == 4) {
      if (cases.in_place || shape.has_short_positions()) return launch(short_bits, segments);
    }
  }
  launch(std::integral_constant<int, 32>{}, segments);
}

// Sorts each row as a few runs in the workspace, and merges those into the sink.
template <class Payload, bool IsLone, class Device, class Codec>
void sort_runs_and_merge_by_rank(const Device& device, const Job& job, const Codec& codec,
                                 const SampleSortShape& shape, const SampleSortMemory& memory,
                                 uint32_t kept) {
  const Segments runs = Segments::runs(job.length, shape.run_length);
  const Source sorted{memory.buffers[0].keys,
                      job.sink.indices.exists() ? memory.buffers[0].positions : Strided{}};
  const Sink to_runs{sorted.keys, sorted.positions, memory.saved_values, job.sink.original_keys,
                     job.sink.original_values};
  sort_base_cases<Payload, IsLone>(device, codec, runs, job.rows * runs.per_row,
                                   {job.source, to_runs}, shape);
  Sink sink = job.sink;
  sink.original_values = memory.saved_values;
  using Kernel = RankMergeKernel<Codec, Payload>;
  const Kernel kernel{runs, sorted, sink, codec, job.source.positions.exists(), kept};
  device.launch("ordo::radix::join", {job.rows * kernel.teams_per_row(), Kernel::most_threads, 0},
                kernel);
}

// Leaves a sorted sample of each of the pass's segments in its memory. It has no values, but is
// sorted with the keys' Payload, so that no further kernels are compiled.
template <class Payload, bool IsLone, class Device, class Codec>
void sort_sample(const PartitionLauncher<Device, Codec>& step) {
  if (step.shape.ranks_sample()) return step.rank_sample();
  if constexpr (!is_host_device<Device>) {
    if (step.shape.sort_of_sample.empty())
      return step.template take_sorted_sample<Payload::has_positions>();
  }
  step.take_sample();
  const Source& sample = step.memory.sample;
  const Source sampled = step.shape.samples_by_index ? Source{sample.keys, {}} : sample;
  sample_sort<Payload, IsLone>(
      step.device, Job{step.count, step.shape.samples, sampled, Sink::into(sample)}, step.codec,
      step.shape.sort_of_sample.front(), step.memory.sort_of_sample);
}

// Ends a sort with a grouping pass and the base cases. After a stable pass, the sink's originals
// lie in the workspace.
template <class Payload, bool IsLone, class Device, class Codec>
void group_and_gather(const PartitionLauncher<Device, Codec>& step, const Job& job,
                      const BaseCaseShape& base, const SampleSortMemory& memory, uint32_t kept) {
  const auto table = static_cast<int>(base.scratch_bytes - stretch_table_bytes(base.team_size));
  const Launch launch{step.count * step.shape.fan_out, base.team_size, base.scratch_bytes};
  if constexpr (Payload::has_values) {
    if (step.shape.groups_stably()) {
      step.template group_stably<Payload>(job.sink.original_values, memory.grouped);
      return step.device.launch(
          "ordo::radix::stable_gather", launch,
          StableGatheredKernel<Codec, Payload>{step.segments, step.uniform_segments, memory.grouped,
                                               job.sink, step.codec, step.seed, table});
    }
  }
  Sink sink = job.sink;
  if (step.shape.grouping.rows == 1) {
    sink = step.template group<Payload>(job, memory);
  } else if constexpr (!IsLone) {
    step.template group_across<Payload::has_positions>(memory.grouped);
  }
  step.device.launch("ordo::radix::gather", launch,
                     GatheredBaseCaseKernel<Codec, Payload>{
                         step.segments, step.uniform_segments, memory.grouped, sink, step.codec,
                         kept, step.seed, table, static_cast<uint32_t>(launch.teams - 1)});
}

template <class Payload, bool IsLone, class Device, class Codec>
void sample_sort(const Device& device, const Job& job, const Codec& codec,
                 const SampleSortShape& shape, Arena arena, uint32_t kept,
                 const uint32_t* lengths) {
  SampleSortMemory memory(arena, job.rows, job.length, shape);
  Segments segments = Segments::whole_rows(job.length);
  segments.ends = lengths;
  if constexpr (!is_host_device<Device>) {
    if (shape.base.rows > 0) return sort_whole_rows<Payload>(device, job, codec, shape.base, kept);
    if (shape.run_length > 0) {
      return sort_runs_and_merge_by_rank<Payload, IsLone>(device, job, codec, shape, memory, kept);
    }
  }
  const bool goes_back = !Payload::has_positions || (shape.is_stable && !shape.has_second_values());
  if (goes_back) memory.buffers[1] = {job.sink.keys, {}};

  const size_t levels = shape.passes.size();
  // Stable passes take the values where they take the keys.
  const Strided values[2] = {memory.saved_values,
                             goes_back ? job.sink.values : memory.second_values};
  Sink sink = job.sink;
  Source source = job.source;
  UniformMarks uniform;
  for (size_t level = 0; level < levels; ++level) {
    const int64_t count = job.rows * segments.per_row;
    const PartitionLauncher<Device, Codec> step{
        device, codec, segments, count, source, shape.passes[level], memory.passes[level], uniform};
    source = memory.buffers[level % 2];
    sort_sample<Payload, IsLone>(step);
    if constexpr (!is_host_device<Device> && sizeof(typename Codec::Bits) >= least_grouped_key) {
      if (step.shape.is_grouping())
        return group_and_gather<Payload, IsLone>(step, Job{job.rows, job.length, job.source, sink},
                                                 shape.base, memory, kept);
    }
    if (!shape.is_stable) {
      step.count_and_scatter(source, level + 1 == levels ? kept : all_columns);
    } else if constexpr (Payload::has_values) {
      step.template partition_stably<Payload>(
          {source.keys, {}, values[level % 2], {}, sink.original_values});
      sink.original_keys = sink.original_keys.exists() ? source.keys : Strided{};
      sink.original_values = values[level % 2];
    }
    segments = step.buckets();
    uniform = step.memory.uniform_buckets;
  }
  if (shape.backs_up_late()) {
    sink = back_up_originals<Payload>(device, job, codec, memory.buffers[levels % 2].keys,
                                      memory.saved_values);
  }
  // A uniform bucket is finished only if the last pass has left it in the sink.
  const UniformMarks finished = source.keys.data == sink.keys.data ? uniform : UniformMarks{};
  sort_base_cases<Payload, IsLone>(device, codec, segments, job.rows * segments.per_row,
                                   {source, sink, kept, shape.is_stable, finished, levels > 0},
                                   shape);
}

}  // namespace ordo::ORDO_DETAIL
