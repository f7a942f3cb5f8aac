// A round of the comparator merge sort of segments. It merges pairs of runs within each segment
// that still has several (pieces.hpp), and touches no other keys. Partitions find their own splits,
// so a round is one launch. The host cannot know how many rounds the longest segment needs, so it
// launches as many as one segment of all keys would, and the spare ones end after one load. Those
// that are likely to be spare have few teams, which take turns at the partitions.
//
// If an inconsistent comparator makes a round fail, the later rounds do nothing, and
// RepairSegmentsKernel copies that round's input, which is still whole, to the result.
#pragma once

#include <ordo/detail/kernels/compare/partition.hpp>
#include <ordo/detail/kernels/compare/pieces.hpp>

namespace ordo::ORDO_DETAIL {

// A Round of partition.hpp. Each inner boundary has two partitions: one for the piece after it, and
// one for the piece before it, if that is its segment's first. A pair's n-th piece stands for the
// outputs from n * run on. Where a partition is as long as several runs, the first of them takes
// it.
template <class Comparison>
struct SegmentRound {
  Comparison comparison;
  Pieces pieces;
  MergeBuffers buffers;
  RoundReport* reports;
  int64_t runs;
  int partition;  // its length, a multiple of a run's
  int number;

  ORDO_FUNCTION int64_t partitions() const { return 2 * (runs - 1); }
  ORDO_FUNCTION bool is_spare() const {
    return number > 0 && !reports[number - 1].calls_for_more();
  }
  ORDO_FUNCTION void fail() const { reports[number].lost_items = 1; }

  ORDO_FUNCTION Source source_of(const ComparedPartition& in) const {
    return buffers.before(in.rounds_left);
  }
  ORDO_FUNCTION Source sink_of(const ComparedPartition& in) const {
    return buffers.before(in.rounds_left - 1);
  }

  template <class Team>
  ORDO_FUNCTION ComparedPartition partition_for(const Team& team, int64_t index) const {
    const Share share = share_of(index);
    if (share.count == 0) return {};
    const auto by_warp = [&](const auto& pair, int64_t at) { return pair.split_by_warp(team, at); };
    const Splits splits = splits_by_warps(
        team, [&](int side) { return split_of(team, share, side, team.lane() == 0, by_warp); });
    return between(share, splits);
  }

  template <class Team>
  ORDO_FUNCTION ComparedPartition partition_at(const Team& team, int64_t index) const {
    const Share share = share_of(index);
    if (share.count == 0) return {};
    const auto alone = [](const auto& pair, int64_t at) { return pair.split(at); };
    return between(share,
                   {split_of(team, share, 0, true, alone), split_of(team, share, 1, true, alone)});
  }

 private:
  // `count` outputs, from the `diagonal`-th on, of the merge of the columns from `begin` to
  // `middle` with those from there to `end`.
  struct Share {
    int64_t begin = 0;
    int64_t middle = 0;
    int64_t end = 0;
    int64_t diagonal = 0;
    int count = 0;
    int rounds_left = 0;
  };

  ORDO_FUNCTION Share share_of(int64_t index) const {
    if (is_spare()) return {};
    const int64_t boundary = 1 + index / 2;
    const Extent segment = pieces.across(boundary);
    const int rounds_left = pieces.rounds_of(segment) - number;
    if (rounds_left <= 0) return {};
    const int64_t first = segment.begin / pieces.run;
    const int64_t own = boundary - 1 + index % 2;  // the initial run that holds the piece
    if (own < boundary && own != first) return {};

    const int64_t half = int64_t{1} << number;
    const int64_t in_pair = (own - first) & (2 * half - 1);
    const auto column = [&](int64_t piece) {
      return clamped((own - in_pair + piece) * pieces.run, segment.begin, segment.end);
    };
    Share share{column(0), column(half), column(2 * half), in_pair * pieces.run, 0, rounds_left};
    if (partition == pieces.run || share.diagonal % partition == 0) {
      share.count = static_cast<int>(
          clamped<int64_t>(share.end - share.begin - share.diagonal, 0, partition));
    }
    return share;
  }

  // Finds the first or last split with search(RunPair, diagonal). Of the threads that search
  // together, one is the reporter.
  template <class Team, class Search>
  ORDO_FUNCTION int64_t split_of(const Team& team, const Share& share, int side, bool is_reporter,
                                 const Search& search) const {
    const Source source = buffers.before(share.rounds_left);
    const auto goes_first = [&](int64_t b, int64_t a) {
      return comparison.precedes(Comparison::item_in(source, 0, share.begin + b),
                                 Comparison::item_in(source, 0, share.begin + a));
    };
    const int64_t merged = share.end - share.begin;
    const int64_t at = share.diagonal + side * share.count;
    const int64_t split = search(compared_pair(goes_first, share.middle - share.begin, merged), at);
    if (!is_reporter) return split;
    RoundReport& report = reports[number];
    if (at == 0 && share.rounds_left > 1) report.is_unfinished = 1;
    if (at > 0 && at < merged)
      add_to_checksum(team, report.checksum, side, share.begin + at, split);
    return split;
  }

  ORDO_FUNCTION ComparedPartition between(const Share& share, const Splits& splits) const {
    if (!splits.fit(share.count)) {
      fail();
      return {};
    }
    return {0,
            share.begin + splits.first,
            share.middle + share.diagonal - splits.first,
            share.begin + share.diagonal,
            static_cast<int>(splits.last - splits.first),
            share.count,
            share.rounds_left};
  }
};

template <class Comparison>
struct TiledSegmentRoundKernel : TiledRoundKernel<Comparison, SegmentRound<Comparison>> {
  int64_t teams;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    if (this->round.is_spare()) return;
    ORDO_NO_UNROLL
    for (int64_t index = team.index(); index < this->round.partitions(); index += teams) {
      this->merge(team, index);
      team.barrier();
    }
  }
};

// If a round failed, copies its input to the result, for each segment that took part in it.
template <class Comparison>
struct RepairSegmentsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 2;

  Pieces pieces;
  MergeBuffers buffers;
  const RoundReport* reports;
  int teams;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    int last = 0;  // the last round that did anything
    while (reports[last].calls_for_more()) ++last;
    if (!reports[last].has_failed()) return;
    for (int64_t column = team.index() * team.size() + team.rank(); column < pieces.segmented.keys;
         column += teams * team.size()) {
      const int rounds_left = pieces.rounds_of(pieces.segmented.around(column)) - last;
      if (rounds_left > 0) Comparison::copy(buffers.before(rounds_left), buffers.result, 0, column);
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
