// For a large k, where a pyramid leaves one team too much: a sample of each row gives a bound, and
// the whole device collects the keys that pass it.
//
// The bound is a quantile of (code, position), under which all keys differ, so the number that pass
// does not depend on the keys. If by chance it is below k or above the capacity, the filter kernel
// does that row again.
#pragma once

#include <ordo/select/cells.hpp>
#include <ordo/select/sieve.hpp>

namespace ordo::detail {

template <class Codec>
struct SampleBoundKernel {
  using Code = typename Codec::Code;
  static constexpr int most_threads = most_filter_threads;
  static constexpr int least_teams = sizeof(Code) == 4 ? 2 : 1;

  Strided keys;
  Codec codec;
  FilterShape shape;
  FilterMemory memory;
  uint32_t seed;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index();
    const Screen& screen = shape.screen;
    const uint32_t length = shape.pyramid.length;
    const SampledKeys sample{keys.at(row, 0), keys.column_stride,
                             length,          screen.samples(length),
                             screen.gap,      mix_bits(seed + static_cast<uint32_t>(row))};
    const Bound<Code> bound =
        Sieve<Team, Codec>(team, codec, screen.team_size, screen.rank, screen.last_rank())
            .tighten(sample, all_ones<Code>);
    if (team.rank() != 0) return;
    reinterpret_cast<Bound<Code>*>(memory.bounds)[row] = bound;
    memory.counts[row] = 0;
  }
};

template <class Codec>
struct ScreenKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Strided keys;
  Codec codec;
  FilterMemory memory;
  int64_t rows;
  uint32_t length;
  uint32_t capacity;
  uint32_t stretches;  // of a row
  int lanes_log2;      // of the lanes that share a stretch
  bool goes_across;    // whether neighbouring threads take neighbouring rows

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    for_threads(team, most_threads, [&](int rank) {
      const int64_t index = (team.index() * most_threads + rank) >> lanes_log2;
      const bool exists = index < rows * stretches;
      const Cell cell = cell_of(exists ? index : 0, rows, stretches, goes_across);
      const int lane = rank & ((1 << lanes_log2) - 1);
      const uint32_t first = (static_cast<uint32_t>(cell.column) * lane_items << lanes_log2) + lane;
      const int count = exists && first < length ? items_from(first) : 0;

      Bits bits[lane_items] = {};
      walk_strided<Team>(keys, Walk{cell.row, first, 0, 1 << lanes_log2, count},
                         [&](int j, const char* address) { bits[j] = load<Bits>(address); });
      const Bound<Code> bound = reinterpret_cast<const Bound<Code>*>(memory.bounds)[cell.row];
      uint32_t passing = 0;
      ORDO_UNROLL
      for (int j = 0; j < lane_items; ++j)
        passing |= bound.admits(codec.encode(bits[j]), first + (j << lanes_log2)) ? 1U << j : 0;
      passing &= (1U << count) - 1;

      const uint32_t slot = reserve(team, lane, cell.row, count_ones(passing));
      if (passing != 0 && slot + count_ones(passing) <= capacity)
        write(cell.row, slot, first, passing, bits);
    });
  }

  ORDO_FUNCTION int items_from(uint32_t first) const {
    return static_cast<int>(
        smaller<uint32_t>(((length - first - 1) >> lanes_log2) + 1, lane_items));
  }

  // The first of `count` slots among the row's survivors. The lanes of a stretch share one atomic.
  template <class Team>
  ORDO_FUNCTION uint32_t reserve(const Team& team, int lane, int64_t row, uint32_t count) const {
    uint32_t before = 0;
    if constexpr (!is_host<Team>) {
      ORDO_NO_UNROLL
      for (int mask = 1; mask < 1 << lanes_log2; mask *= 2) {
        const uint32_t other = team.shuffle_xor(count, mask);
        before += (lane & mask) != 0 ? other : 0;
        count += other;
      }
    }
    uint32_t start = lane == 0 && count > 0 ? team.add_global(memory.counts + row, count) : 0;
    if constexpr (!is_host<Team>) {
      ORDO_NO_UNROLL
      for (int mask = 1; mask < 1 << lanes_log2; mask *= 2) start |= team.shuffle_xor(start, mask);
    }
    return start + before;
  }

  ORDO_FUNCTION void write(int64_t row, uint32_t slot, uint32_t first, uint32_t passing,
                           const Bits (&bits)[lane_items]) const {
    char* key = memory.survivors.keys.at(row, slot);
    uint32_t* position = memory.survivors.position_row(row) + slot;
    ORDO_UNROLL
    for (int j = 0; j < lane_items; ++j) {
      if ((passing >> j & 1) == 0) continue;
      store(key, bits[j]);
      key += sizeof(Bits);
      *position++ = first + (j << lanes_log2);
    }
  }
};

template <class Device, class Codec>
void screen_rows(const Device& device, const Job& job, const Codec& codec, const ItemSizes& sizes,
                 const FilterShape& shape, const FilterMemory& memory) {
  const Strided& keys = job.source.keys;
  const int team_size = shape.screen.team_size;
  device.launch("ordo::top_k::sample", {job.rows, team_size, sieve_scratch(team_size, sizes)},
                SampleBoundKernel<Codec>{keys, codec, shape, memory, device.seed()});

  using Kernel = ScreenKernel<Codec>;
  const bool goes_across = keys.runs_across_rows(job.rows);
  const int lanes_log2 = highest_bit(lanes_along(device.limits(), job.rows, goes_across));
  const auto length = static_cast<uint32_t>(job.length);
  const uint32_t stretches = divide_up<uint32_t>(length, lane_items << lanes_log2);
  const int64_t threads = job.rows * stretches << lanes_log2;
  device.launch("ordo::top_k::screen",
                {divide_up<int64_t>(threads, Kernel::most_threads), Kernel::most_threads, 0},
                Kernel{keys, codec, memory, job.rows, length, static_cast<uint32_t>(shape.capacity),
                       stretches, lanes_log2, goes_across});
}

}  // namespace ordo::detail
