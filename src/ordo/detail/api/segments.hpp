// The types of the sorts of segments.
#pragma once

#include <ordo/detail/api/sorts.hpp>
#include <ordo/detail/engine/segments.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr Parameter read_offsets{"offsets", Role::offsets, Access::read, Accepts::integers};

struct SegmentsCall : SortCall<SegmentsFamily> {
  static constexpr size_t keys_at = 1;
};

struct SortSegments : SegmentsCall {
  static constexpr const char* name = "sort_segments";
  static constexpr Parameter parameters[] = {read_offsets, sorted_keys};
  ORDO_CALL_OPERATORS(SortSegments, offsets, keys)
};

struct SortSegmentsByKey : SegmentsCall {
  static constexpr const char* name = "sort_segments_by_key";
  static constexpr Parameter parameters[] = {read_offsets, sorted_keys, moved_slices};
  ORDO_CALL_OPERATORS(SortSegmentsByKey, offsets, keys, values)
};

template <bool SortsKeys>
struct SegmentIndices : SegmentsCall {
  static constexpr const char* name = SortsKeys ? "sort_segments_with_indices" : "argsort_segments";
  static constexpr Parameter parameters[] = {read_offsets, SortsKeys ? sorted_keys : read_keys,
                                             written_indices};
  ORDO_CALL_OPERATORS(SegmentIndices, offsets, keys, indices)
};

}  // namespace ordo::ORDO_DETAIL
