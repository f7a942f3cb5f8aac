// Builds the tournament tree that filter.hpp descends, with one launch for each level. Level 0 is
// the row, and each higher level holds the best key of each chunk of the level below.
//
//   level 2   1                          (ascending, chunks of 3)
//   level 1   4       1       2
//   level 0   7 4 9   1 8 5   6 3 2
//
// Chunks are consecutive ranges, so (code, chunk) orders them as (code, position) orders their best
// keys. The first k keys of a row therefore lie in its k best chunks, whatever the ties.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/cells.hpp>
#include <ordo/detail/plan/select_shape.hpp>
#include <ordo/detail/tile/warp_network.hpp>

namespace ordo::ORDO_DETAIL {

// Builds one level. A few lanes share a chunk, and reduce its codes by shuffles. The level stores
// a key with the least code, and not the code, so that all levels are read as the row is.
template <class Codec>
struct TournamentKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 6;

  Strided below;
  Strided above;
  Codec codec;
  int64_t rows;
  uint32_t length;  // below
  uint32_t chunks;  // of a row
  int chunk_log2;
  int lanes_log2;    // of the lanes that share a chunk
  bool goes_across;  // whether neighbouring threads take neighbouring rows

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    build(team, team.index() * (most_threads >> lanes_log2), rows * chunks);
  }

  // Does as many chunks from `first` on as the team, up to most_threads, has lanes for, but none
  // from `end` on.
  template <class Team>
  ORDO_FUNCTION void build(const Team& team, int64_t first, int64_t end) const {
    const int lanes = 1 << lanes_log2;
    for_threads(team, most_threads, [&](int rank) {
      const int64_t index = first + (rank >> lanes_log2);
      const Cell chunk = cell_of(index, rows, chunks, goes_across);
      const int lane = rank & (lanes - 1);
      const bool exists = index < end;

      BareEntry<Code> best{all_ones<Code>};
      if (exists)
        best.word = least_code(chunk.row, static_cast<uint32_t>(chunk.column) << chunk_log2, lane);
      ORDO_NO_UNROLL
      for (int mask = 1; mask < lanes; mask *= 2)
        best = one_of_pair(true, best, shuffle_entry(team, best, mask));
      if (exists && lane == 0) store(above.at(chunk.row, chunk.column), codec.decode(best.word));
    });
  }

  // The least code in this lane's share of the chunk that starts at `begin`.
  ORDO_FUNCTION Code least_code(int64_t row, uint32_t begin, int lane) const {
    const auto count = static_cast<int>(smaller(length - begin, uint32_t{1} << chunk_log2));
    const int64_t step = below.column_stride << lanes_log2;
    char* address = below.at(row, begin + lane);
    Code least = all_ones<Code>;
    ORDO_NO_UNROLL
    for (int first = lane; first < count; first += select_items << lanes_log2) {
      Bits bits[select_items];
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) {
        bits[j] = first + (j << lanes_log2) < count ? load<Bits>(address) : Bits{0};
        address += step;
        forget_origin(address);
      }
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) {
        if (first + (j << lanes_log2) < count) least = smaller(least, codec.encode(bits[j]));
      }
    }
    return least;
  }
};

// How many lanes share a chunk, as a power of two.
ORDO_FUNCTION int lanes_log2_of_chunk(int chunk_log2, int most_lanes) {
  return highest_bit(clamped((1 << chunk_log2) / select_items, 1, most_lanes));
}

template <class Device, class Codec>
void build_tournament(const Device& device, const Job& job, const Codec& codec,
                      const Tournament& tournament, const Strided& levels) {
  using Kernel = TournamentKernel<Codec>;
  Strided below = job.source.keys;
  for (int level = 1; level <= tournament.levels; ++level) {
    const Strided above = levels.from_byte(tournament.start_of(level) * levels.width);
    const uint32_t chunks = tournament.length_of(level);
    const bool goes_across = below.runs_across_rows(job.rows);
    const int lanes_log2 = lanes_log2_of_chunk(tournament.chunk_log2,
                                               lanes_along(device.limits(), job.rows, goes_across));
    launch_threads(device, "ordo::top_k::pyramid", job.rows * chunks << lanes_log2,
                   Kernel{below, above, codec, job.rows, tournament.length_of(level - 1), chunks,
                          tournament.chunk_log2, lanes_log2, goes_across});
    below = above;
  }
}

}  // namespace ordo::ORDO_DETAIL
