// What the kernels of one partition pass share. A pass distributes each long segment into buckets
// through global memory, and those buckets are the segments of the next pass or of the base case. A
// pass takes a sample (sample.hpp) and sorts it, and then goes one of three ways:
//
//   plain      count (count.hpp) -> scatter (scatter.hpp)
//   stable     the same, keeping each bucket in input order (stable_partition.hpp)
//   grouping   order each tile by bucket (group.hpp, stable_group.hpp); only a last pass can
//
// The splitters are evenly spaced quantiles of the sorted sample. They are compared as (code,
// position), under which all keys differ. So bucket sizes depend only on the luck of the sample:
// skew, outliers and repeated keys are partitioned as evenly as uniform keys.
//
// Equal keys with no payload may go to any of the buckets that hold their code. A hash of the
// column then serves as the position. It spreads them evenly wherever they lie, so their sample
// needs no positions.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/sample_sort/classifier.hpp>
#include <ordo/detail/plan/sample_sort_shape.hpp>
#include <ordo/detail/tile/sample.hpp>

namespace ordo::ORDO_DETAIL {

// 2^32 over the golden ratio. Its multiples, modulo 2^32, lie evenly.
inline constexpr uint32_t golden_step = 0x9e3779b9U;

template <class T, class Team>
ORDO_FUNCTION T* in_scratch(const Team& team, size_t offset) {
  return reinterpret_cast<T*>(team.scratch() + static_cast<int>(offset));
}

// A team's work: segment number `index`, of which it takes chunk number `chunk`.
struct PassShare {
  uint32_t index;
  uint32_t chunk;
  Segment segment;
  int buckets;       // in use; a short segment leaves the last ones empty
  uint32_t* counts;  // the segment's matrix of counts
  bool is_uniform;
};

struct ColumnRange {
  uint32_t begin;
  uint32_t end;
};

// The column that lies `offset` keys into the segment, or the segment's end if that comes first.
ORDO_FUNCTION uint32_t column_in(const Segment& segment, uint64_t offset) {
  return segment.begin + static_cast<uint32_t>(smaller<uint64_t>(offset, segment.length));
}

// Writes a part of a uniform segment. Without a stable pass, only keys with no payload are marked
// so. Their equal codes mean equal bits, so one key stands for all.
template <class Team, class Bits>
ORDO_FUNCTION void fill_columns(const Team& team, const Strided& array, int64_t row, uint32_t begin,
                                uint32_t length, Bits key) {
  const LongRow keys(array, row);
  ORDO_NO_UNROLL
  for (uint32_t i = team.rank(); i < length; i += team.size()) store(keys[begin + i], key);
}

// The arguments of every kernel of a pass. Each segment has `teams_per_segment` teams.
template <class Codec>
struct PartitionPass {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Splitter = EntryOf<Code, true>;

  Segments segments;
  Source source;
  Source sample;  // one row for each segment; it has positions if the keys have a payload
  Codec codec;
  uint32_t*
      counts;  // for each segment, a matrix of count_rows x fan_out (plan/sample_sort_shape.hpp)
  int count_rows;
  uint32_t* ends;                 // where each bucket ends; these are the next step's segments
  UniformMarks uniform_segments;  // read; the pass before marked them
  UniformMarks uniform_buckets;   // written
  SavedClassifiers classifiers;
  int samples;  // of each segment
  uint32_t seed;
  bool samples_by_index;  // the sorted sample holds each key's number in the sample as its position
  int fan_out;
  uint32_t buckets_per_key;  // 2^32 divided by the planned length of a bucket
  int team_size;
  uint32_t teams_per_segment;
  uint32_t least_chunk;  // in keys
  int sample_shift;      // 1 if the samples are pairs of neighbours, and else 0

  ORDO_FUNCTION PassShare share(int64_t team_index) const {
    const uint32_t index = static_cast<uint32_t>(team_index) / teams_per_segment;
    const bool is_uniform = uniform_segments[index];
    const Segment segment = segments[index];
    const int buckets = buckets_in_use(segment.length, buckets_per_key, fan_out);
    const uint32_t chunk = static_cast<uint32_t>(team_index) - index * teams_per_segment;
    uint32_t* const own_counts = counts + int64_t{index} * count_rows * fan_out;
    return {index, chunk, segment, buckets, own_counts, is_uniform};
  }

  // The column of the segment's i-th sample. The segment must not be empty. Neighbouring rows
  // draw the same columns, which share their memory sectors if the rows are strided.
  ORDO_FUNCTION uint32_t sampled_column(const PassShare& mine, uint32_t i) const {
    const uint32_t place =
        sample_place(i >> sample_shift, samples >> sample_shift,
                     mine.segment.length >> sample_shift, seed + mine.index / 16);
    return mine.segment.begin + (place << sample_shift) + (i & sample_shift);
  }

  // The columns of a team's chunk. Chunks have equal lengths and follow each other, so the last
  // ones may be short or empty.
  ORDO_FUNCTION ColumnRange columns(const PassShare& mine) const {
    // A chunk is a multiple of 32 keys, so that it is aligned in the cache as its segment is.
    const uint32_t even = mine.segment.length / teams_per_segment +
                          (mine.segment.length % teams_per_segment != 0 ? 1 : 0);
    const uint64_t part = round_up(larger(even, least_chunk), 32U);
    return {column_in(mine.segment, mine.chunk * part),
            column_in(mine.segment, (mine.chunk + 1) * part)};
  }

  // Calls f(begin, length) for each tile of the columns `left`, prefetching the next one first.
  template <class Team, class F>
  ORDO_FUNCTION void for_tiles(const Team& team, int64_t row, ColumnRange left, const F& f) const {
    ORDO_NO_UNROLL
    while (left.begin < left.end) {
      const uint32_t begin = left.begin;
      const uint32_t length = smaller<uint32_t>(team_size * lane_items, left.end - begin);
      left.begin += length;
      prefetch_tile(team, row, left);
      f(begin, static_cast<int>(length));
    }
  }

  // Starts to fetch the first tile of `next`, so that its latency overlaps other work.
  template <class Team>
  ORDO_FUNCTION void prefetch_tile(const Team& team, int64_t row, const ColumnRange& next) const {
    const uint32_t place = team.rank() * lane_items;
    if (place >= next.end - next.begin) return;
    prefetch(source.keys.at(row, next.begin + place));
    if (source.positions.exists()) prefetch(source.positions.at(row, next.begin + place));
  }

  // Builds the classifier from quantiles of the segment's sorted sample. Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void build(const Team& team, const PassShare& mine, char* spare,
                           Classifier<Code>& classifier) const {
    classifier.build(team, mine.buckets - 1, spare, [&](int i) {
      const int quantile = (i + 1) * samples / mine.buckets;
      const Code code = sampled_code(mine, quantile);
      if (!sample.positions.exists()) return Splitter::make(code, hash_at(mine, quantile, code));
      const uint32_t position = sample.position_row(mine.index)[quantile];
      return Splitter::make(code, samples_by_index ? sampled_column(mine, position) : position);
    });
  }

  ORDO_FUNCTION Code sampled_code(const PassShare& mine, int i) const {
    return codec.encode(load<Bits>(sample.keys.at(mine.index, i)));
  }

  // The hash that cuts the copies of `code` as the quantile cuts those in the sorted sample.
  ORDO_FUNCTION uint32_t hash_at(const PassShare& mine, int quantile, Code code) const {
    const auto equals = [&](int i) {
      return sampled_code(mine, clamped(i, 0, samples - 1)) == code;
    };
    const bool has_copy_before = equals(quantile - 1);
    const bool has_copy_after = equals(quantile + 1);
    if (!has_copy_before && !has_copy_after) return 0;
    int first = quantile;
    int last = quantile;
    ORDO_NO_UNROLL
    for (int step = 1 << highest_bit(samples); step > 0; step /= 2) {
      const bool goes_down = equals(first - step) && (first - step >= 0);
      const bool goes_up = equals(last + step) && (last + step < samples);
      first -= goes_down ? step : 0;
      last += goes_up ? step : 0;
    }
    return all_ones<uint32_t> / (last - first + 1) * (quantile - first);
  }

  // Builds the classifier for a count kernel. The segment's first team also saves it, and marks the
  // uniform buckets, if the pass has memory for them. The classifier is ready on return.
  template <class Team>
  ORDO_FUNCTION void build_and_save(const Team& team, const PassShare& mine, char* spare,
                                    Classifier<Code>& classifier) const {
    build(team, mine, spare, classifier);
    if (mine.chunk > 0) return;
    if (classifiers.data != nullptr) classifier.save(team, mine.buckets, classifiers[mine.index]);
    if (uniform_buckets.data == nullptr) return;
    for_strided(team, fan_out, [&](int bucket) {
      uniform_buckets.data[int64_t{mine.index} * fan_out + bucket] =
          classifier.is_uniform(bucket, mine.buckets) ? 1 : 0;
    });
  }

  // Returns whether the segment is uniform. If so there is nothing to count: any cut is a valid
  // partition, so its first team cuts it into equal buckets and marks them uniform.
  template <class Team>
  ORDO_FUNCTION bool cut_if_uniform(const Team& team, const PassShare& mine) const {
    if (!mine.is_uniform) return false;
    if (mine.chunk > 0) return true;
    const uint64_t part = mine.segment.length / mine.buckets + 1;
    for_strided(team, fan_out, [&](int bucket) {
      const int64_t at = int64_t{mine.index} * fan_out + bucket;
      uniform_buckets.data[at] = 1;
      ends[at] = column_in(mine.segment, (bucket + 1) * part);
    });
    return true;
  }

  // Sets buckets[j] to the bucket of the thread's j-th key, whose raw bits are bits[j].
  template <class Team, int Slots>
  ORDO_FUNCTION void classify(const Classifier<Code>& classifier, const StridedRange& range,
                              const Code (&bits)[Slots], uint32_t (&buckets)[Slots]) const {
    const auto column = static_cast<uint32_t>(range.column);
    const uint32_t step = sample.positions.exists() ? 1 : golden_step;
    const uint32_t* const stored =
        source.positions.exists() ? source.position_row(range.row) + column : nullptr;
    classifier.template classify<Team>(
        range.count, [&](int j) { return codec.encode(static_cast<Bits>(bits[j])); },
        {column * step, step, stored}, buckets);
  }
};

}  // namespace ordo::ORDO_DETAIL
