// Sorts the survivors of a threshold filter (threshold.hpp) with many teams for each row. If rows
// are few, one team's sort of a tile would leave the rest of the device idle.
//
// The sample's minima up to the bound are already in order, so they serve as splitters. Each team
// reads all survivors of its row, counts those before its two splitters, and sorts those between
// them by counting. Its scratch has room for all survivors, so any splitters will do.
#pragma once

#include <ordo/detail/kernels/select/filter.hpp>

namespace ordo::ORDO_DETAIL {

// Its scratch:  | RankHeader | entries |,  or else that of the retry.
template <class Codec, class Map>
struct RankKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, true>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Entry) <= 8 ? 4 : 2;

  // It ranks what it selects. A row's first team runs it if the threshold failed.
  Filter<Codec, false> retry;
  Map map;
  uint32_t capacity;
  const Entry* splitters;  // threshold_groups for each row
  int parts;               // the teams of a row: one for each splitter up to the bound

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int row = static_cast<int>(team.index()) / parts;
    const int part = static_cast<int>(team.index()) - row * parts;
    const Entry low = splitters[row * threshold_groups + larger(part - 1, 0)];
    const Entry high = splitters[row * threshold_groups + part];
    const uint32_t survivors = retry.memory.passed(row);
    Selection<Codec> from = retry.selection;
    const Span keys = map.open(from, row, part * most_threads + team.rank(), parts * most_threads);
    if (!will_do(survivors, from.k, keys.length, capacity)) {
      if (part == 0) retry.descend(team, from, row, keys, row);
      return;
    }

    auto* const header = reinterpret_cast<RankHeader*>(team.scratch());
    auto* const entries = reinterpret_cast<Entry*>(header + 1);
    if (team.rank() == 0) *header = {};
    team.barrier();
    const uint32_t before = team.warp_sum(collect(team, row, survivors, part > 0, low, high));
    if (team.lane() == 0) team.add_scratch(&header->before, before);
    team.barrier();

    const auto start = static_cast<int>(header->before);
    if (start >= from.k) return;
    for_first_k(team, from.k - start, entries, static_cast<int>(header->between),
                [&](int place, Entry entry) { from.write(row, start + place, entry); });
  }

 private:
  // Appends those of this thread's survivors that follow `low`, if it has one, up to `high`.
  // Returns the number of earlier ones.
  template <class Team>
  ORDO_FUNCTION uint32_t collect(const Team& team, int row, uint32_t count, bool has_low,
                                 const Entry& low, const Entry& high) const {
    auto* const header = reinterpret_cast<RankHeader*>(team.scratch());
    const Source& survivors = retry.memory.survivors;
    const auto* const keys = reinterpret_cast<const Bits*>(survivors.keys.at(row, 0));
    const uint32_t* const positions = survivors.position_row(row);
    uint32_t before = 0;
    ORDO_NO_UNROLL
    for (uint32_t first = team.rank(); first < count; first += most_threads * select_items) {
      Entry mine[select_items];
      uint32_t between = 0;
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) {
        const uint32_t slot = smaller(first + j * most_threads, count - 1);
        mine[j] = Entry::make(retry.selection.codec.encode(keys[slot]), positions[slot]);
      }
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) {
        const bool exists = first + j * most_threads < count;
        const bool is_early = has_low && !(low < mine[j]);
        before += exists && is_early ? 1 : 0;
        between |= exists && !is_early && !(high < mine[j]) ? 1U << j : 0;
      }
      if (between == 0) continue;
      Entry* next = reinterpret_cast<Entry*>(header + 1) +
                    team.add_scratch(&header->between, count_ones(between));
      ORDO_UNROLL
      for (int j = 0; j < select_items; ++j) {
        if ((between >> j & 1) != 0) *next++ = mine[j];
      }
    }
    return before;
  }
};

template <class Device, class Map, class Codec>
void rank_survivors(const Device& device, const Job& job, const Map& map, const Codec& codec,
                    int64_t k, const ThresholdShape& shape, const ThresholdMemory& memory) {
  using Kernel = RankKernel<Codec, Map>;
  const int parts = shape.threshold.rank + 1;
  device.launch("ordo::top_k::rank",
                {job.rows * parts, Kernel::most_threads, shape.finish_scratch_bytes()},
                Kernel{{Selection<Codec>(job, codec, k), *shape.ranked_retry, memory.for_filter()},
                       map,
                       static_cast<uint32_t>(shape.retry.capacity),
                       reinterpret_cast<const typename Kernel::Entry*>(memory.splitters),
                       parts});
}

}  // namespace ordo::ORDO_DETAIL
