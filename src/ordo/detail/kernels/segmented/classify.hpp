// The first step of the segmented sort (sort.hpp). One thread for each segment checks its offsets
// and records it by length: a tiny segment in a bitmap over the keys, a longer one in the list of
// its class, and one that no team can hold in the list of chunks. The lists are in no particular
// order, which does not affect the result.
#pragma once

#include <ordo/detail/kernels/segmented/lists.hpp>
#include <ordo/detail/tile/offsets.hpp>

namespace ordo::ORDO_DETAIL {

struct ClassifyKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Segmented segmented;
  Strided indices;
  TinyBitmap bitmap;  // if it has no words, tiny segments are in the first class
  // Class c holds the lengths above those of the class before it, up to longest[c].
  int longest[most_segment_classes];
  List<uint32_t> lists[most_segment_classes];
  List<Chunk> chunks;
  RoundCounters rounds;
  int longest_unchunked;
  int chunk_length;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    for_threads(team, most_threads, [&](int rank) {
      const int64_t segment = team.index() * most_threads + rank;
      // Threads past the last segment go on with an empty one, since all lanes must join a ballot.
      const Extent extent = segment < segmented.segments ? segmented[segment] : Extent{0, 0};
      if (!segmented.allows(extent)) abort_on_offsets();
      const int64_t length = extent.length();

      int64_t shorter = 0;
      if (bitmap.words != nullptr) {
        shorter = longest_tiny_segment;
        if (length > 1 && length <= shorter) bitmap.mark(team, extent);
        // A segment of one key sets no bit, so its tile may be skipped. Write its index here.
        if (length == 1 && indices.exists()) store_index(indices, extent.begin, 0, 0);
      }
      ORDO_UNROLL
      for (int c = 0; c < most_segment_classes; ++c) {
        if (lists[c].items != nullptr)
          enlist(team, lists[c], length > shorter && length <= longest[c], segment);
        shorter = larger<int64_t>(shorter, longest[c]);
      }
      if (length > longest_unchunked) enlist_chunks(team, segment, length);
    });
  }

  // Appends the segments of the lanes for which `belongs` holds, with one atomic for the warp. The
  // capacity suffices for any valid offsets, so an overflow means that they decrease somewhere.
  template <class Team>
  ORDO_FUNCTION static void enlist(const Team& team, const List<uint32_t>& list, bool belongs,
                                   int64_t segment) {
    const uint64_t members = team.ballot(belongs);
    if (members == 0) return;
    // Only lane 0 adds to the sum, which so broadcasts its result.
    const uint32_t first =
        team.warp_sum(team.lane() == 0 ? team.add_global(list.count, count_ones(members)) : 0);
    if (!belongs) return;
    const uint32_t place = first + count_ones(members & ((uint64_t{1} << team.lane()) - 1));
    if (place >= list.capacity) abort_on_offsets();
    list.items[place] = static_cast<uint32_t>(segment);
  }

  // Appends all chunks of a long segment, and records the step at which its merging starts.
  template <class Team>
  ORDO_FUNCTION void enlist_chunks(const Team& team, int64_t segment, int64_t length) const {
    const auto count = static_cast<uint32_t>(((length - 1) >> highest_bit(chunk_length)) + 1);
    const uint32_t first = team.add_global(chunks.count, count);
    if (uint64_t{first} + count > chunks.capacity) abort_on_offsets();
    team.add_global(rounds.starters(rounds_for(length, chunk_length) - 1), 1);
    for (uint32_t i = 0; i < count; ++i)
      chunks.items[first + i] = {static_cast<uint32_t>(segment), i};
  }
};

}  // namespace ordo::ORDO_DETAIL
