// The first kernel of the sort of nearly sorted ids (sort.hpp). A thread reads the ids around one
// boundary between tiles, and takes their median as the splitter there. A team reports disorder if
// its splitters fall, or if too many of the ids that it has read are below the one before.
#pragma once

#include <ordo/detail/kernels/nearly_sorted/ids.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec>
struct SurveyKernel {
  static constexpr int most_threads = surveyed_tiles + 1;
  static constexpr int least_teams = 8;
  // If one id in ten strays, then fewer than one in 10^8 medians of 31 is a stray's.
  static constexpr int reach = 15;
  // A stray makes about one descent, and half of all shuffled ids make one.
  static constexpr int steps = most_threads * 2 * reach;
  static constexpr uint32_t most_descents = steps / 6;
  // The strays of tiles that share one splitter crowd into the buckets at the ends of that stretch,
  // and would queue for the counters of inboxes that then overflow.
  static constexpr uint32_t most_descents_if_flat =
      steps * most_strays / (surveyed_tiles * id_tile_length);

  struct Scratch {
    uint32_t splitters[most_threads];
    uint32_t partials[most_warps];
  };

  Strided keys;
  IdCodec<Codec> codec;
  NearlySortedMemory memory;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(team.scratch());
    const int rank = team.rank();
    const auto tile = static_cast<uint32_t>(team.index() * surveyed_tiles + rank);
    uint32_t splitter = tile == 0 ? 0 : all_ones<uint32_t>;
    uint32_t descents = 0;
    if (tile > 0 && tile < memory.tiles) {
      const int64_t middle = smaller<uint32_t>(tile * id_tile_length, memory.length - 1 - reach);
      uint32_t previous = 0;
      splitter = median_around<reach>([&](int i) {
        const uint32_t code = codec.encode(load<typename Codec::Bits>(keys.at(0, middle + i)));
        descents += code < previous ? 1 : 0;
        return previous = code;
      });
    }
    scratch.splitters[rank] = splitter;
    if (rank < surveyed_tiles && tile < memory.tiles) {
      memory.splitters[tile] = splitter;
      memory.sizes[tile] = {};
    }
    descents += sum_of_earlier(team, descents, scratch.partials);
    const bool falls = rank > 0 && splitter < scratch.splitters[rank - 1];
    const bool is_flat = rank == surveyed_tiles && splitter == scratch.splitters[0];
    const uint32_t most = is_flat ? uint32_t{most_descents_if_flat} : uint32_t{most_descents};
    const bool is_disordered = team.any(falls || descents > most);
    if (rank == 0) memory.verdicts[team.index()] = is_disordered ? 1 : 0;
  }
};

}  // namespace ordo::ORDO_DETAIL
