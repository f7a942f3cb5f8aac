// A two-way round of the comparator merge sort of rows. The output of each pair of runs is cut into
// partitions of equal length. A merge-path search finds each partition's split, which is the number
// of items of the left run that go before it, and a team or a thread then merges the partition
// (partition.hpp).
//
// Under a comparator that is not a strict weak order, partitions can overlap, which would duplicate
// some items and lose others. The round then records that it failed, the later rounds do nothing,
// and RepairKernel copies the failed round's input to the result. That input is still whole,
// because a round never writes the buffer that it reads.
#pragma once

#include <ordo/detail/kernels/compare/partition.hpp>

namespace ordo::ORDO_DETAIL {

// A Round of partition.hpp.
template <class Comparison>
struct ComparedRound {
  Comparison comparison;
  Pairs pairs;
  Source source;
  Source sink;
  // For each pair, the split before each partition and after the last, or -1 once a round has
  // failed. Null if one thread merges a whole pair, or if teams search for their own splits.
  int64_t* splits;
  Failures failures;
  int number;     // of the round, from 0
  uint32_t mark;  // 1 + the number of the source buffer

  ORDO_FUNCTION int64_t partitions() const { return pairs.count() * pairs.partitions; }
  ORDO_FUNCTION void fail() const { failures.mark() = mark; }
  ORDO_FUNCTION const Source& source_of(const ComparedPartition& /*in*/) const { return source; }
  ORDO_FUNCTION const Source& sink_of(const ComparedPartition& /*in*/) const { return sink; }

  // Returns f(runs), where `runs` is a RunPair (tile/merge_path.hpp) over this pair.
  template <class F>
  ORDO_FUNCTION int64_t search(const Pairs::Pair& pair, const F& f) const {
    const auto goes_first = [&](int64_t b, int64_t a) {
      return comparison.precedes(
          Comparison::item_in(source, pair.row, pair.begin + pairs.run + b - pair.left),
          Comparison::item_in(source, pair.row, pair.begin + a));
    };
    return f(compared_pair(goes_first, pair.left, pair.left + pair.right));
  }

  // Without stored splits the partition is a whole pair, less the items that a top-k drops.
  template <class Team>
  ORDO_FUNCTION ComparedPartition partition_at(const Team& /*team*/, int64_t partition) const {
    if (splits != nullptr) return stored(partition);
    return between(partition, [&](const Pairs::Pair& pair, int64_t /*index*/, int64_t /*diagonal*/,
                                  int count) {
      return Splits{0, search(pair, [&](const auto& runs) { return runs.split(count); })};
    });
  }

  // Without stored splits the team searches for its own, which saves a small sort one launch in
  // each round. The next round, or RepairKernel, then examines the checksum.
  template <class Team>
  ORDO_FUNCTION ComparedPartition partition_for(const Team& team, int64_t partition) const {
    if (splits != nullptr) return stored(partition);
    const auto find = [&](const Pairs::Pair& pair, int64_t /*index*/, int64_t diagonal, int count) {
      const uint32_t failed = failures.mark();
      const uint32_t checksum = number > 0 ? failures.checksum(number - 1) : 0;
      return splits_by_warps(team, [&](int side) -> int64_t {
        const int64_t at = diagonal + side * count;
        const int64_t split =
            search(pair, [&](const auto& runs) { return runs.split_by_warp(team, at); });
        if (team.lane() != 0 || failed != 0) return -1;
        if (checksum != 0) {
          // The round before failed, and its source was the other buffer.
          failures.mark() = 3 - mark;
          return -1;
        }
        if (at > 0 && at < pair.merged)
          add_to_checksum(team, failures.checksum(number), side, partition + side, split);
        return split;
      });
    };
    return between(partition, find);
  }

 private:
  // A partition from the splits that PartitionKernel stored. A pair has one more split than
  // partitions, hence the added index.
  ORDO_FUNCTION ComparedPartition stored(int64_t partition) const {
    return between(partition, [&](const Pairs::Pair& /*pair*/, int64_t index, int64_t /*diagonal*/,
                                  int /*count*/) {
      return Splits{splits[partition + index], splits[partition + index + 1]};
    });
  }

  // Makes a partition of its two splits, from find(pair, its index, diagonal, count). The diagonal
  // is the number of the pair's outputs before the partition. The result is empty if there is
  // nothing to merge or a round has failed. Splits that are out of order fail this round.
  template <class Find>
  ORDO_FUNCTION ComparedPartition between(int64_t partition, const Find& find) const {
    const int64_t index = partition / pairs.partitions;
    const Pairs::Pair pair = pairs[index];
    const int64_t diagonal = (partition - index * pairs.partitions) * pairs.partition;
    const auto count =
        static_cast<int>(clamped<int64_t>(pair.merged - diagonal, 0, pairs.partition));
    if (count == 0) return {};
    const Splits found = find(pair, index, diagonal, count);
    if (found.first < 0 || found.last < 0) return {};
    if (!found.fit(count)) {
      fail();
      return {};
    }
    return {pair.row,
            pair.begin + found.first,
            pair.begin + pairs.run + diagonal - found.first,
            pair.begin + diagonal,
            static_cast<int>(found.last - found.first),
            count};
  }
};

// Stores all splits of a round, each found by one thread or one warp.
template <class Comparison>
struct PartitionKernel {
  static constexpr int most_threads = 128;
  static constexpr int least_teams = 4;

  ComparedRound<Comparison> round;
  bool by_warps;  // a warp's search is shorter, but reads far more

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    for_threads(team, most_threads, [&](int rank) {
      const int64_t at = (team.index() * most_threads + rank) / (by_warps ? Team::lanes : 1);
      if (at >= round.pairs.split_count()) return;
      const int64_t index = at / (round.pairs.partitions + 1);
      const int64_t partition = at - index * (round.pairs.partitions + 1);
      const Pairs::Pair pair = round.pairs[index];
      const int64_t diagonal = smaller(partition * round.pairs.partition, pair.merged);
      // Two lambdas, since only a whole warp may call one that has a ballot.
      const auto by_warp = [&](const auto& runs) { return runs.split_by_warp(team, diagonal); };
      const auto alone = [&](const auto& runs) {
        return runs.split(diagonal, round.pairs.partition);
      };
      int64_t split = -1;
      if (round.failures.mark() == 0)
        split = by_warps ? round.search(pair, by_warp) : round.search(pair, alone);
      if (!by_warps || team.lane() == 0) round.splits[at] = split;
    });
  }
};

// If a round failed, copies its input, which still has every item once, to the result. A checksum
// without a mark means that the last round failed, since no later one was there to set the mark.
template <class Comparison>
struct RepairKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 2;

  int64_t rows;
  int64_t length;
  int teams;
  Failures failures;
  int last_round;     // whose mark is 1
  Source buffers[2];  // of the rounds with marks 1 and 2
  Source sink;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    if (failures.mark() == 0 && failures.checksum(last_round) == 0) return;
    const Source source = failures.mark() == 2 ? buffers[1] : buffers[0];
    for (int64_t i = team.index() * team.size() + team.rank(); i < rows * length;
         i += teams * team.size()) {
      const int64_t row = i / length;
      Comparison::copy(source, sink, row, i - row * length);
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
