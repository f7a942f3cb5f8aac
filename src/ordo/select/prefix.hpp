// Sorts a tile and writes only its first k. The tile is a whole row, or the survivors of a filter.
#pragma once

#include <ordo/select/output.hpp>
#include <ordo/select/shape.hpp>

namespace ordo::detail {

template <class Codec>
struct PrefixKernel {
  using Entry = EntryOf<typename Codec::Code, true>;
  static constexpr int most_threads = most_threads_for(sizeof(Entry));
  static constexpr int least_teams = least_teams_at_most_threads;

  Selection<Codec> selection;
  Source source;
  const uint32_t* counts;  // null if every tile has `length` keys
  int length;
  uint32_t seed;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index();
    const int count = counts == nullptr ? length : static_cast<int>(counts[row]);
    const Entry* const entries =
        TileSort<Team, Codec, Entry>(team, selection.codec, source, row, 0, count, 0)
            .run(seed + static_cast<uint32_t>(row));
    for_strided(team, selection.k,
                [&](int place) { selection.write(row, place, entries[padded(place)]); });
  }
};

template <class Device, class Codec>
void select_by_prefix(const Device& device, const Job& job, const Codec& codec, int64_t k,
                      const PrefixShape& shape, const Source& tiles, const uint32_t* counts) {
  device.launch("ordo::top_k::prefix", {job.rows, shape.team_size, shape.scratch_bytes},
                PrefixKernel<Codec>{Selection<Codec>(job, codec, k), tiles, counts,
                                    static_cast<int>(job.length), device.seed()});
}

}  // namespace ordo::detail
