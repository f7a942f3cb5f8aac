// A sort with positions may take its keys through two buffers (buffers.hpp). A caller that makes
// the keys only to sort them can keep them in the second, and need not have memory of its own:
//
// - The first step writes the first buffer, or else each tile where it has read it. So the second
//   buffer's keys may be the source, and the sink too.
// - The last step reads the first buffer, or else writes each tile where it has read it. So the
//   second buffer's positions may be the sink's indices.
#pragma once

#include <ordo/detail/plan/rows.hpp>
#include <ordo/detail/plan/segmented.hpp>

namespace ordo::ORDO_DETAIL {

// Where the second buffer's arrays lie, in bytes from the aligned start of the sort's workspace.
struct SecondBuffer {
  size_t keys;
  size_t positions;

  // `buffer` has been taken from Arena::nowhere().
  static std::optional<SecondBuffer> of(const Source& buffer) {
    if (!buffer.keys.exists() || !buffer.positions.exists()) return std::nullopt;
    const char* const start = Arena::nowhere().take(0);
    return SecondBuffer{static_cast<size_t>(buffer.keys.data - start),
                        static_cast<size_t>(buffer.positions.data - start)};
  }
};

// The problem has one row.
inline std::optional<SecondBuffer> second_buffer(const Problem& problem,
                                                 const RowSchedule& schedule) {
  Arena arena = Arena::nowhere();
  if (const auto* merge = as<MergeShape>(schedule.shape())) {
    return SecondBuffer::of(
        SortBuffers(arena, 1, problem.length, problem.sizes, merge->rounds).buffers[1]);
  }
  const auto* const sample = as<SampleSortShape>(schedule.shape());
  if (sample == nullptr) return std::nullopt;
  return SecondBuffer::of(SampleSortMemory(arena, 1, problem.length, *sample).buffers[1]);
}

// The lists of short segments overlay only the start of the first buffer.
inline std::optional<SecondBuffer> second_buffer(const Problem& problem, int64_t segments,
                                                 const SegmentedSchedule& schedule) {
  return SecondBuffer::of(
      SegmentedMemory(Arena::nowhere(), segments, problem.length, schedule.shape()).buffers[1]);
}

}  // namespace ordo::ORDO_DETAIL
