// A grouping pass (group.hpp) that reads strided rows where they lie, which spares their
// transposition. A team takes the same columns of a few neighbouring rows, and so uses whole memory
// sectors. It hands each row to one warp, which groups it as a team of its own would:
//
//   column       0       1       2      ...
//   memory    a b c d a b c d a b c d          neighbouring threads read neighbouring keys
//   warp 0    a       a       a
//   warp 1      b       b       b
//
// The rows are equally long, so the warps meet the same barriers.
#pragma once

#include <ordo/detail/kernels/sample_sort/group.hpp>

namespace ordo::ORDO_DETAIL {

// One warp as a team with its own scratch. Its barrier is still that of the whole team.
template <class Team>
struct WarpAsTeam : Team {
  char* own_scratch;

  ORDO_FUNCTION static int size() { return Team::lanes; }
  ORDO_FUNCTION static int warp() { return 0; }
  ORDO_FUNCTION int rank() const { return this->lane(); }
  ORDO_FUNCTION char* scratch() const { return own_scratch; }
};

template <class Codec, bool HasPositions>
struct GroupAcrossKernel {
  using Group = GroupKernel<Codec, HasPositions>;
  using Code = typename Codec::Code;
  static constexpr int most_threads = Group::most_threads;
  static constexpr int least_teams = sizeof(Code) == 4 ? 3 : 2;

  Group group;  // for teams of one warp
  int rows_log2;
  int row_scratch;
  uint32_t all_rows;

  // Neighbouring teams take neighbouring rows, which may share a sector.
  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const PartitionPass<Codec>& pass = group.pass;
    const uint32_t bands = ((all_rows - 1) >> rows_log2) + 1;
    const uint32_t chunk = static_cast<uint32_t>(team.index()) / bands;
    const uint32_t first_row = (static_cast<uint32_t>(team.index()) - chunk * bands) << rows_log2;
    // A warp beyond the last row builds that row's classifier, and has no keys.
    const auto row_of = [&](int number) { return smaller(first_row + number, all_rows - 1); };
    const bool has_row = first_row + team.warp() < all_rows;
    const WarpAsTeam<Team> warp{team, team.scratch() + team.warp() * row_scratch};
    const PassShare mine = pass.share(row_of(team.warp()) * pass.teams_per_segment + chunk);
    Classifier<Code> classifier(in_scratch<char>(warp, group.layout.classifier), Team::lanes);

    // The thread reads for lane `lane` of warp `number`.
    const int number = team.rank() & ((1 << rows_log2) - 1);
    const int lane = team.rank() >> rows_log2;
    const auto to_read = [&](uint32_t tile) {
      const uint32_t first = tile * group.tiles.length + lane;
      const int left = static_cast<int>(mine.segment.length - first);
      return StridedRange{row_of(number), first, 0, Team::lanes,
                          clamped((left + Team::lanes - 1) / Team::lanes, 0, lane_items)};
    };
    const auto prefetch_tile = [&](uint32_t tile) {
      for (uint32_t column = tile * group.tiles.length + team.rank();
           column < smaller((tile + 1) * group.tiles.length, mine.segment.length);
           column += team.size())
        prefetch(pass.source.keys.at(first_row, column));
    };
    prefetch_tile(chunk);
    pass.build(warp, mine, in_scratch<char>(warp, group.layout.staged), classifier);

    ORDO_NO_UNROLL
    for (uint32_t tile = chunk; tile * group.tiles.length < mine.segment.length;
         tile += pass.teams_per_segment) {
      Code codes[lane_items];
      load_items<Team, typename Codec::Bits>(pass.source.keys, to_read(tile), codes);
      prefetch_tile(tile + pass.teams_per_segment);
      team.barrier();  // the last tile has left the scratch
      Code* const to = in_scratch<Code>(team, number * row_scratch + group.layout.staged) + lane;
      for_few_items<Team>(lane_items, [&](int j) { to[j * Team::lanes] = codes[j]; });
      const auto counters = group.counters_of(warp, mine);
      counters.clear();
      team.barrier();
      const Code* const from = in_scratch<Code>(warp, group.layout.staged) + team.lane();
      for_few_items<Team>(lane_items, [&](int j) { codes[j] = from[j * Team::lanes]; });

      const uint32_t begin = tile * group.tiles.length;
      const auto length =
          static_cast<int>(has_row ? smaller(mine.segment.length - begin, group.tiles.length) : 0);
      group.stage(warp, classifier, counters, codes, {begin, length}, has_row ? mine.buckets : 0,
                  group.tiles.ends_of(mine.index, mine.segment, tile));
      group.write(warp, group.tiles.entries.at(mine.segment.row, begin), length);
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
