// The count and the scan of a stable partition pass (stable_partition.hpp). Together they find the
// column at which each chunk's keys of each bucket start. Chunking, in plan/sample_sort_shape.hpp,
// describes the matrix of counts that they fill.
#pragma once

#include <ordo/detail/kernels/sample_sort/stable_partition.hpp>

namespace ordo::ORDO_DETAIL {

// A team builds the histogram of one group of chunks; its share's `chunk` is the group's number. It
// saves the running counts at the start of each chunk, and at the end the group's totals and their
// prefix sum over the buckets.
template <class Codec>
struct StableCountKernel {
  using Code = typename Codec::Code;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 ? 4 : 3;

  StablePass<Codec> pass;
  int classifier_offset;  // in scratch; the counters come first, once the classifier is built

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const PassShare mine = pass.share(team.index());
    const Chunking& chunking = pass.chunking;
    const int64_t row = mine.segment.row;
    const auto group =
        pass.columns_of(mine.segment, mine.chunk * chunking.per_group, chunking.per_group);
    if (pass.cut_if_uniform(team, mine) || group.begin == group.end) return;
    pass.prefetch_tile(team, row, group);
    Classifier<Code> classifier(team.scratch() + classifier_offset, pass.team_size);
    pass.build_and_save(team, mine, team.scratch(), classifier);
    auto* const counters = reinterpret_cast<uint32_t*>(team.scratch());
    clear_counters<1>(team, counters, pass.team_size);
    // Saves the counters to a row of the counts, after all earlier additions and before any later.
    const auto copy_counters = [&](int64_t to_row, int buckets) {
      team.barrier();
      uint32_t* const to = mine.counts + to_row * pass.fan_out;
      for_strided(team, buckets, [&](int bucket) { to[bucket] = counters[bucket]; });
      team.barrier();
    };

    const uint32_t chunk_length = chunking.chunk_length(mine.segment);
    uint32_t chunk = mine.chunk * chunking.per_group;
    uint32_t chunk_begin = group.begin;
    pass.for_tiles(team, row, group, [&](uint32_t begin, int length) {
      const StridedRange range = Stripe<Team>(team, length).strided_range(row, begin);
      ORDO_ITEMS(team, Code, bits, item_slots<Team>);
      ORDO_ITEMS(team, uint32_t, buckets, item_slots<Team>);
      load_items<Team, typename Codec::Bits>(pass.source.keys, range, bits);
      pass.template find_buckets<Team>(classifier, range, bits, buckets);
      if (begin == chunk_begin) {
        copy_counters(chunking.before_row(chunk++), mine.buckets);
        chunk_begin += chunk_length;
      }
      for_items<Team>(range.count, [&](int j) { team.add_scratch(counters + buckets[j], 1); });
    });
    copy_counters(Chunking::sizes_row(mine.chunk), pass.fan_out);
    scan_counters<1>(team, counters, divide_up(pass.fan_out, 4), counters + 4 * pass.team_size);
    copy_counters(Chunking::below_row(mine.chunk), pass.fan_out);
  }
};

// Each group has counted its keys in every bucket. A prefix sum replaces each count with the output
// column of the group's first key in that bucket. A team takes a strip of neighbouring buckets. The
// groups are divided into `parts` ranges, and a thread takes one bucket in one range: it sums its
// range, adds the sums before it, and then scans its range.
struct ScanGroupsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  // How many reads a thread has in flight. More hide more latency, and cost registers.
  static constexpr int batch = 8;

  Segments segments;
  UniformMarks uniform_segments;
  uint32_t* counts;
  uint32_t* ends;  // where each bucket ends; these are the next step's segments
  Chunking chunking;
  int count_rows;
  int fan_out;
  int parts;
  int strip;

  ORDO_FUNCTION int strips() const { return divide_up(fan_out, strip); }
  size_t scratch_bytes() const { return 2 * sizeof(uint32_t) * parts * strip; }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const uint32_t index = static_cast<uint32_t>(team.index()) / strips();
    const int first_bucket = static_cast<int>(team.index() - int64_t{index} * strips()) * strip;
    const bool is_uniform = uniform_segments[index];
    const Segment segment = segments[index];
    if (is_uniform) return;
    const auto groups = static_cast<int>(divide_up<uint64_t>(
        segment.length, uint64_t{chunking.chunk_length(segment)} * chunking.per_group));
    auto* const sizes = in_scratch<uint32_t>(team, 0);
    uint32_t* const below = sizes + parts * strip;

    // Calls f(thread's rank, its bucket, that bucket's counter in row 0, first group, end group).
    const auto for_parts = [&](const auto& f) {
      for_threads(team, parts * strip, [&](int rank) {
        const int bucket = first_bucket + rank % strip;
        const int each = divide_up(groups, parts);
        const int first = rank / strip * each;
        if (bucket >= fan_out) return;
        f(rank, bucket, counts + int64_t{index} * count_rows * fan_out + bucket, first,
          smaller(first + each, groups));
      });
    };
    for_parts([&](int rank, int /*bucket*/, const uint32_t* counter, int first, int end) {
      uint32_t size = 0;
      uint32_t lower = 0;
      for (int group = first; group < end; group += batch) {
        ORDO_UNROLL
        for (int k = 0; k < batch; ++k) {
          size += group + k < end ? counter[Chunking::sizes_row(group + k) * fan_out] : 0;
          lower += group + k < end ? counter[Chunking::below_row(group + k) * fan_out] : 0;
        }
      }
      sizes[rank] = size;
      below[rank] = lower;
    });
    team.barrier();
    for_parts([&](int rank, int bucket, uint32_t* counter, int first, int end) {
      // The range's keys follow those of all lower buckets, and this bucket's in earlier ranges.
      uint32_t column = segment.begin;
      for (int other = rank % strip; other < parts * strip; other += strip) {
        column += below[other] + (other < rank ? sizes[other] : 0);
      }
      if (rank / strip == parts - 1) ends[int64_t{index} * fan_out + bucket] = column + sizes[rank];
      for (int group = first; group < end; group += batch) {
        uint32_t read[batch];
        ORDO_UNROLL
        for (int k = 0; k < batch; ++k)
          read[k] = group + k < end ? counter[Chunking::sizes_row(group + k) * fan_out] : 0;
        ORDO_UNROLL
        for (int k = 0; k < batch; ++k) {
          if (group + k < end) counter[Chunking::sizes_row(group + k) * fan_out] = column;
          column += read[k];
        }
      }
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
