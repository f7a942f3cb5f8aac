// Prepares the filter of the long segments that lie among short ones. Its launch has a team for
// each stretch of the keys (LongSegments), and most return at once. The others build their owner's
// part of a tournament tree of one level, and the last of a segment's teams to finish goes on to
// descend it. So no team waits, and a call without long segments pays for only one idle launch.
#pragma once

#include <ordo/detail/kernels/select/filter.hpp>

namespace ordo::ORDO_DETAIL {

// Returns true to one of the segment's teams, when all chunks that lie inside it have been built.
// The first team also has the keys before its stretch.
template <class Team, class Codec>
ORDO_FUNCTION bool completes_tree(const Team& team, const LongSegments& long_ones,
                                  const Span& segment, const Filter<Codec, true>& filter) {
  using Level = TournamentKernel<Codec>;
  const Tournament& tree = filter.shape.tournament;
  const Level level{filter.selection.keys,
                    filter.memory.levels,
                    filter.selection.codec,
                    1,
                    tree.length,
                    tree.length_of(1),
                    tree.chunk_log2,
                    lanes_log2_of_chunk(tree.chunk_log2, Team::lanes),
                    false};
  const auto mine = static_cast<uint32_t>(team.index());
  const uint32_t end = segment.begin + segment.length;
  const uint32_t first = long_ones.first_from(segment.begin);
  const uint32_t from = mine == first ? segment.begin : mine << long_ones.stretch_log2;
  const uint32_t last = smaller((mine + 1) << long_ones.stretch_log2, end) >> level.chunk_log2;
  const int step = smaller(team.size(), int{Level::most_threads}) >> level.lanes_log2;
  ORDO_NO_UNROLL
  for (uint32_t chunk = divide_up(from, 1U << tree.chunk_log2); chunk < last; chunk += step)
    level.build(team, chunk, last);

  if constexpr (!Team::fences_for_team) team.fence();
  team.barrier();
  bool is_last = false;
  if (team.rank() == 0) {
    team.fence();
    is_last = first + team.add_global(&long_ones.stretches[first].built, 1) + 1 ==
              long_ones.first_from(end);
    team.fence();
  }
  if (!team.any(is_last)) return false;
  if constexpr (!Team::fences_for_team) team.fence();
  return true;
}

}  // namespace ordo::ORDO_DETAIL
