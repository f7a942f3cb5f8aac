// Top-k by a threshold filter, for a k so large that a tournament tree would leave one team too
// much to read. A random sample of each row gives a bound. The whole device collects the keys that
// pass it, in any order and with their positions. Their first k are put in order by many teams for
// each row (rank.hpp), by one (tile.hpp), or by the sample sort.
//
// The bound is a quantile of (code, position), under which all keys differ, so the number that pass
// does not depend on the keys. If by chance it is below k or above the capacity, a Filter
// (filter.hpp) selects from that row again, so the result is always exact.
//
// Segments are planned as rows of their mean length. Each is sampled at the same rate as those, so
// as many of its keys pass, or all of a short one.
#pragma once

#include <ordo/detail/kernels/sample_sort/sort.hpp>
#include <ordo/detail/kernels/select/rank.hpp>
#include <ordo/detail/kernels/select/tile.hpp>

namespace ordo::ORDO_DETAIL {

// Draws a row's sample in threshold_groups groups, and keeps only the least entry of each. The
// bound is one of those, by its rank. One team for each row finds it, and clears the count of
// survivors. Its threads draw small groups themselves. Large ones take an earlier launch, with a
// warp for each.
template <class Codec, class Map>
struct SampleBoundKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, true>;
  static constexpr int most_threads = threshold_groups;
  static constexpr int least_teams = 2;

  Strided keys;
  Map map;
  Codec codec;
  uint32_t mean_length;
  Threshold threshold;
  ThresholdMemory memory;
  uint32_t seed;
  bool only_draws;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto* const drawn = reinterpret_cast<Entry*>(memory.drawn);
    if (only_draws) {
      const int64_t group = team.index() * (most_threads / Team::lanes) + team.warp();
      Entry least = least_drawn(group, team.lane(), Team::lanes);
      for (int mask = 1; mask < Team::lanes; mask *= 2)
        least = one_of_pair(true, least, shuffle_entry(team, least, mask));
      if (team.lane() == 0) drawn[group] = least;
      return;
    }
    const int64_t row = team.index();
    const int64_t group = row * threshold_groups + team.rank();
    auto* const minima = reinterpret_cast<Entry*>(team.scratch());
    Entry sorted[] = {threshold.draws_apart() ? drawn[group] : least_drawn(group, 0, 1)};
    bitonic_sort_in_warp(team, sorted, Team::lanes);
    const Entry mine = sorted[0];
    minima[team.rank()] = mine;
    team.barrier();
    const int rank = rank_among_warps(team, minima, mine);
    if (memory.splitters != nullptr)
      reinterpret_cast<Entry*>(memory.splitters)[row * threshold_groups + rank] = mine;
    if (rank != threshold.rank) return;
    reinterpret_cast<Bound<Code>*>(memory.bounds)[row] = {mine.code(), mine.position()};
    memory.passed(row) = 0;
  }

  // Searches the sorted minima of each other warp. If groups drew the same key, the earlier warp's
  // goes first.
  template <class Team>
  ORDO_FUNCTION static int rank_among_warps(const Team& team, const Entry* minima, Entry mine) {
    constexpr int warps = threshold_groups / Team::lanes;
    int before[warps] = {};
    ORDO_NO_UNROLL
    for (int left = Team::lanes; left > 0; left /= 2) {
      for_few_items<Team, warps>(warps, [&](int warp) {
        const Entry other = minima[warp * Team::lanes + before[warp] + (left - 1) / 2];
        const bool precedes = warp < team.warp() ? !(mine < other) : other < mine;
        before[warp] += precedes ? left - left / 2 : 0;
      });
    }
    int rank = 0;
    for_few_items<Team, warps>(
        warps, [&](int warp) { rank += warp == team.warp() ? team.lane() : before[warp]; });
    return rank;
  }

  // The least of a group's draws number `first`, `first` + `step` and so on.
  ORDO_FUNCTION Entry least_drawn(int64_t group, uint32_t first, uint32_t step) const {
    const uint32_t of_group = mix_bits(seed + static_cast<uint32_t>(group));
    Strided located = keys;
    const uint32_t length = map.locate(located, group / threshold_groups).length;
    const char* const row = located.at(group / threshold_groups, 0);
    const uint32_t draws = draws_of(group, length);
    auto least = last_entry<Entry>();
    ORDO_NO_UNROLL
    for (; first < draws; first += step * most_draws_at_once) {
      uint32_t columns[most_draws_at_once];
      Bits bits[most_draws_at_once];
      ORDO_UNROLL
      for (int j = 0; j < most_draws_at_once; ++j) {
        columns[j] = scaled(length, mix_bits(of_group + smaller(first + j * step, draws - 1)));
        bits[j] = load<Bits>(row + columns[j] * keys.column_stride);
      }
      ORDO_UNROLL
      for (int j = 0; j < most_draws_at_once; ++j)
        least = one_of_pair(true, least, Entry::make(codec.encode(bits[j]), columns[j]));
    }
    return least;
  }

  // A segment's draws are dealt out to its groups, some of which may get none.
  ORDO_FUNCTION uint32_t draws_of(int64_t group, uint32_t length) const {
    if (!Map::is_ragged) return threshold.draws;
    const uint64_t all = uint64_t{threshold.draws} * threshold_groups * length / mean_length;
    return static_cast<uint32_t>((all + group % threshold_groups) / threshold_groups);
  }
};

// A few lanes read each chunk of a row, and append the keys that pass the bound to the row's
// survivors. The count includes keys for which there was no room. In a long segment, each warp
// has several chunks.
template <class Codec, class Map>
struct ThresholdKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 && !Map::is_ragged ? 6 : 4;

  Strided keys;
  Map map;
  Codec codec;
  ThresholdMemory memory;
  int64_t rows;
  uint32_t capacity;
  uint32_t chunks;   // of a row
  int lanes_log2;    // of the lanes that share a chunk
  bool goes_across;  // whether neighbouring threads take neighbouring rows

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t index = (team.index() * most_threads + team.rank()) >> lanes_log2;
    // Threads past the last chunk stay, with no keys, since shuffles need the whole warp.
    const bool exists = index < rows * chunks;
    const Cell cell = cell_of(exists ? index : 0, rows, chunks, goes_across);
    const int lane = team.rank() & ((1 << lanes_log2) - 1);
    Strided located = keys;
    const uint32_t length = exists ? map.locate(located, cell.row).length : 0;
    uint32_t begin = static_cast<uint32_t>(cell.column) * lane_items << lanes_log2;
    ORDO_NO_UNROLL
    while (true) {
      screen(team, located, cell.row, lane, begin + lane, length);
      const uint32_t step = chunks * lane_items << lanes_log2;
      if (!Map::is_ragged || begin >= length || length - begin <= step) return;
      begin += step;
    }
  }

  // Screens a lane's keys of a chunk, of which the first is in column `first`.
  template <class Team>
  ORDO_FUNCTION void screen(const Team& team, const Strided& from, int64_t row, int lane,
                            uint32_t first, uint32_t length) const {
    const int count = first < length ? static_cast<int>(smaller<uint32_t>(
                                           ((length - first - 1) >> lanes_log2) + 1, lane_items))
                                     : 0;
    Bits bits[lane_items];
    load_items<Team, Bits>(from, StridedRange{row, first, 0, 1 << lanes_log2, count}, bits);
    const Bound<Code> bound = reinterpret_cast<const Bound<Code>*>(memory.bounds)[row];
    // Keys that tie with the bound pass up to its position, and the others of them need a lesser
    // code.
    const int early =
        bound.position < first ? 0 : static_cast<int>(((bound.position - first) >> lanes_log2) + 1);
    uint32_t passing = 0;
    if (early == 0) {
      for_few_items<Team>(
          lane_items, [&](int j) { passing |= codec.encode(bits[j]) < bound.code ? 1U << j : 0; });
    } else {
      for_few_items<Team>(
          lane_items, [&](int j) { passing |= codec.encode(bits[j]) <= bound.code ? 1U << j : 0; });
      for (int j = early; j < count; ++j) {
        if (codec.encode(load<Bits>(from.at(row, first + (j << lanes_log2)))) == bound.code)
          passing &= ~(1U << j);
      }
    }
    passing &= (1U << count) - 1;
    if (team.ballot(passing != 0) != 0) append(team, from, row, lane, first, passing);
  }

  // Appends each key j whose bit is set in `passing`. One atomic reserves the slots of a whole
  // chunk. Few keys pass, so they are read again, from the cache. Each lane writes one in a round,
  // and neighbouring lanes to neighbouring slots.
  template <class Team>
  ORDO_FUNCTION void append(const Team& team, const Strided& from, int64_t row, int lane,
                            uint32_t first, uint32_t passing) const {
    using Mask = Unsigned<Team::lanes <= 32 ? 4 : 8>;
    const Mask of_chunk = (all_ones<Mask> >> (8 * sizeof(Mask) - (1 << lanes_log2)))
                          << (team.lane() - lane);
    const Mask earlier = of_chunk & ((Mask{1} << team.lane()) - 1);
    const auto sum_of_chunk = [&](uint32_t sum) {
      if (1 << lanes_log2 == Team::lanes) return team.warp_sum(sum);
      ORDO_NO_UNROLL
      for (int mask = 1; mask < 1 << lanes_log2; mask *= 2) sum += team.shuffle_xor(sum, mask);
      return sum;
    };
    const uint32_t all = sum_of_chunk(count_ones(passing));
    uint32_t next =
        sum_of_chunk(lane == 0 && all > 0 ? team.add_global(&memory.passed(row), all) : 0);
    auto* const survivors = reinterpret_cast<Bits*>(memory.survivors.keys.at(row, 0));
    uint32_t* const positions = memory.survivors.position_row(row);
    ORDO_NO_UNROLL
    for (;; passing &= passing - 1) {
      const auto lanes = static_cast<Mask>(team.ballot(passing != 0));
      if (lanes == 0) return;
      const uint32_t slot = next + count_ones(lanes & earlier);
      next += count_ones(lanes & of_chunk);
      if (passing == 0 || slot >= capacity) continue;
      const uint32_t column = first + (lowest_bit(passing) << lanes_log2);
      survivors[slot] = load<Bits>(from.at(row, column));
      positions[slot] = column;
    }
  }
};

template <class Device, class Map, class Codec>
void collect_by_threshold(const Device& device, const Job& job, const Map& map, const Codec& codec,
                          const ThresholdShape& shape, const ThresholdMemory& memory) {
  const ItemSizes& sizes = shape.finish.sizes;
  const Strided& keys = job.source.keys;
  const auto length = static_cast<uint32_t>(job.length);
  SampleBoundKernel<Codec, Map> sample{keys,   map,           codec, length, shape.threshold,
                                       memory, device.seed(), true};
  if (shape.threshold.draws_apart())
    launch_threads(device, "ordo::top_k::draw", job.rows * threshold_groups * device.limits().lanes,
                   sample);
  sample.only_draws = false;
  device.launch("ordo::top_k::sample",
                {job.rows, threshold_groups, Threshold::scratch_bytes(sizes)}, sample);

  const bool goes_across = keys.runs_across_rows(job.rows);
  const int lanes_log2 = highest_bit(lanes_along(device.limits(), job.rows, goes_across));
  uint32_t chunks = divide_up<uint32_t>(length, lane_items << lanes_log2);
  // Finding a segment is slow, so it has no more warps than fill the device.
  if (Map::is_ragged)
    chunks = static_cast<uint32_t>(smaller<int64_t>(chunks, device.limits().threads >> lanes_log2));
  const auto capacity = static_cast<uint32_t>(shape.retry.capacity);
  launch_threads(device, "ordo::top_k::screen", job.rows * chunks << lanes_log2,
                 ThresholdKernel<Codec, Map>{keys, map, codec, memory, job.rows, capacity, chunks,
                                             lanes_log2, goes_across});
}

// The last launch of a shape that ranks, or sorts one tile.
template <class Device, class Map, class Codec>
void finish_threshold(const Device& device, const Job& job, const Map& map, const Codec& codec,
                      int64_t k, const ThresholdShape& shape, const ThresholdMemory& memory) {
  if (shape.ranks()) return rank_survivors(device, job, map, codec, k, shape, memory);
  select_by_tile(device, job.rows, {shape.finish.base.team_size, shape.finish_scratch_bytes()},
                 Filter<Codec, Map::is_ragged>{Selection<Codec>(job, codec, k), shape.retry,
                                               memory.for_filter()},
                 map, TopTileRows::screened);
}

template <class Device, class Codec>
void select_by_threshold(const Device& device, const Job& job, const Codec& codec, int64_t k,
                         const ThresholdShape& shape, Arena arena) {
  const ThresholdMemory memory(arena, job.rows, shape);
  const WholeRows rows{static_cast<uint32_t>(job.length)};
  collect_by_threshold(device, job, rows, codec, shape, memory);
  if (shape.ranks() || shape.sorts_one_tile())
    return finish_threshold(device, job, rows, codec, k, shape, memory);
  select_by_filter(device, job, codec, k, shape.finish.sizes, shape.retry, memory);
  sample_sort<Positions>(device, {job.rows, shape.retry.capacity, memory.survivors, job.sink},
                         codec, shape.finish, arena, static_cast<uint32_t>(k), memory.counts);
}

}  // namespace ordo::ORDO_DETAIL
