// The first kernel of a partition pass (partition.hpp). It takes a stratified random sample of each
// segment's (key, position) pairs, and clears the segment's counts. SampleKernel leaves the sample
// for a recursive sort. RankedSampleKernel sorts a small sample in the same launch, and
// sorted_sample.hpp one of up to a tile.
#pragma once

#include <ordo/detail/kernels/sample_sort/partition.hpp>

namespace ordo::ORDO_DETAIL {

// What the kernels that take a sample share.
template <class Codec>
struct SampleBase {
  using Bits = typename Codec::Bits;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  PartitionPass<Codec> pass;

  // Returns the team's share. A segment's first team also clears its counts for the count kernel.
  template <class Team>
  ORDO_FUNCTION PassShare begin(const Team& team) const {
    const PassShare mine = pass.share(team.index());
    if (mine.chunk == 0) {
      for_strided(team, plain_count_rows * pass.fan_out, [&](int i) { mine.counts[i] = 0; });
    }
    return mine;
  }

  ORDO_FUNCTION Bits key_at(const PassShare& mine, uint32_t column) const {
    return load<Bits>(pass.source.keys.at(mine.segment.row, column));
  }

  ORDO_FUNCTION uint32_t position_at(const PassShare& mine, uint32_t column) const {
    return pass.source.positions.exists() ? pass.source.position_row(mine.segment.row)[column]
                                          : column;
  }

  ORDO_FUNCTION void put(const PassShare& mine, int place, Bits bits, uint32_t position) const {
    store(pass.sample.keys.at(mine.index, place), bits);
    if (pass.sample.positions.exists()) pass.sample.position_row(mine.index)[place] = position;
  }
};

// Writes the sample unsorted. Each thread takes one key.
template <class Codec>
struct SampleKernel : SampleBase<Codec> {
  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const PassShare mine = this->begin(team);
    const int first = static_cast<int>(mine.chunk) * this->pass.team_size;
    for_threads(team, smaller(this->pass.team_size, this->pass.samples - first), [&](int rank) {
      const int i = first + rank;
      if (mine.segment.length == 0) {
        this->put(mine, i, 0, i);  // never read, but sorted with the rest
        return;
      }
      const uint32_t column = this->pass.sampled_column(mine, i);
      this->put(mine, i, this->key_at(mine, column), this->position_at(mine, column));
    });
  }
};

// Writes the sample sorted. Every team of a segment reads the whole sample into scratch, and ranks
// its own part of it by counting the smaller samples. The work is quadratic, but it spreads over a
// GPU that one team's sort would leave idle. No segment may be empty.
template <class Codec>
struct RankedSampleKernel : SampleBase<Codec> {
  using Splitter = typename PartitionPass<Codec>::Splitter;
  using SampleBase<Codec>::pass;
  static constexpr int group = sample_granule;

  int part_log2;  // a team ranks 2^part_log2 samples; that divides its size

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const PassShare mine = this->begin(team);
    const int part = 1 << part_log2;
    auto* const ranks = reinterpret_cast<uint32_t*>(team.scratch());
    auto* const sample = reinterpret_cast<Splitter*>(ranks + part);

    // Read the whole sample, with a group of loads in flight. All teams draw the same columns.
    for_strided(team, part, [&](int i) { ranks[i] = 0; });
    ORDO_NO_UNROLL
    for (int first = team.rank(); first < pass.samples; first += group * team.size()) {
      const auto index = [&](int k) { return smaller(first + k * team.size(), pass.samples - 1); };
      Splitter sampled[group];
      ORDO_UNROLL
      for (int k = 0; k < group; ++k) {
        const uint32_t column = this->pass.sampled_column(mine, index(k));
        sampled[k] = Splitter::make(pass.codec.encode(this->key_at(mine, column)),
                                    this->position_at(mine, column));
      }
      ORDO_UNROLL
      for (int k = 0; k < group; ++k) {
        if (first + k * team.size() < pass.samples) sample[index(k)] = sampled[k];
      }
    }
    team.barrier();

    // Rank the team's part. Several threads serve each of its samples, compare it with different
    // groups of the whole sample, and add up their counts.
    const int first = static_cast<int>(mine.chunk) << part_log2;
    const int count = smaller(part, pass.samples - first);
    for_threads(team, pass.team_size, [&](int rank) {
      const int i = rank & (part - 1);
      if (i >= count) return;
      const Splitter own = sample[first + i];
      uint32_t below = 0;
      ORDO_NO_UNROLL
      for (int other = (rank >> part_log2) * group; other < pass.samples;
           other += (pass.team_size >> part_log2) * group) {
        ORDO_UNROLL
        for (int k = 0; k < group; ++k) below += sample[other + k] < own ? 1 : 0;
      }
      team.add_scratch(ranks + i, below);
    });
    team.barrier();
    for_threads(team, count, [&](int i) {
      const Splitter own = sample[first + i];
      // Samples of the same column tie in rank. They are neighbours in the sample, so counting the
      // copies just before this one gives each its own place.
      int copies = 0;
      const auto is_copy = [&](const Splitter& other) { return !(other < own) && !(own < other); };
      while (copies < first + i && is_copy(sample[first + i - copies - 1])) ++copies;
      this->put(mine, static_cast<int>(ranks[i]) + copies, pass.codec.decode(own.code()),
                own.position());
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
