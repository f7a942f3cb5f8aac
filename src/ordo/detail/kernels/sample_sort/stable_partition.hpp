// What the kernels of a stable partition pass share. Such a pass keeps each bucket in input order,
// and moves the payload with the keys:
//
//   count, scan (stable_count.hpp) -> scatter (stable_scatter.hpp)
//
// The sample sort uses it for long rows with values, where fetching the values by position at the
// end would miss the cache for each one. No positions are stored, because within a segment a key's
// column breaks ties.
#pragma once

#include <ordo/detail/kernels/sample_sort/partition.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec>
struct StablePass : PartitionPass<Codec> {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;

  Chunking chunking;

  // The columns of `count` chunks from number `chunk` on, cut off at the end of the segment.
  ORDO_FUNCTION ColumnRange columns_of(const Segment& segment, uint32_t chunk, int count) const {
    const uint64_t length = chunking.chunk_length(segment);
    return {column_in(segment, chunk * length), column_in(segment, (chunk + count) * length)};
  }

  template <class Team, int Slots>
  ORDO_FUNCTION void find_buckets(const Classifier<Code>& classifier, const StridedRange& range,
                                  const Code (&bits)[Slots], uint32_t (&buckets)[Slots]) const {
    const auto code = [&](int j) { return this->codec.encode(static_cast<Bits>(bits[j])); };
    classifier.template classify<Team>(range.count, code, {static_cast<uint32_t>(range.column)},
                                       buckets);
  }
};

}  // namespace ordo::ORDO_DETAIL
