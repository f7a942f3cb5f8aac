// The launches of a top-k of ragged segments (plan/select_segments.hpp).
#pragma once

#include <ordo/detail/kernels/select/lists.hpp>
#include <ordo/detail/kernels/select/minima.hpp>
#include <ordo/detail/kernels/select/register_tile.hpp>
#include <ordo/detail/kernels/select/threshold.hpp>
#include <ordo/detail/plan/select_segments.hpp>
#include <ordo/detail/tile/flat.hpp>

namespace ordo::ORDO_DETAIL {

// The FilterKernel of segments. It has a team for each, or for each stretch if an earlier launch
// has done the short ones.
template <class Codec>
struct SegmentFilterKernel {
  static constexpr int most_threads = FilterKernel<Codec>::most_threads;
  static constexpr int least_teams = FilterKernel<Codec>::least_teams;

  Filter<Codec, true> filter;
  SegmentRows map;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const LongSegments& long_ones = map.long_ones;
    const uint32_t row = long_ones.exist() ? long_ones.stretches[team.index()].owner
                                           : static_cast<uint32_t>(team.index());
    if (row == LongSegments::none) return;
    Selection<Codec> from = filter.selection;
    const Span keys = map.open(from, row, team.rank(), team.size());
    if (long_ones.exist() && !completes_tree(team, long_ones, keys, filter)) return;
    const FilterShape& shape = filter.shape;
    uint32_t survivors = shape.ranks ? 0 : filter.memory.passed(row);
    if (!will_do(survivors, from.k, keys.length, shape.capacity))
      survivors = filter.descend(team, from, row, keys, row);
    if (!shape.ranks && team.rank() == 0) filter.memory.counts[row] = survivors;
  }
};

// Replaces each top key that is a zero or a NaN by the one that its index names, for its own bits.
template <class Codec>
struct RestoreTopKeysKernel {
  using Bits = typename Codec::Bits;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  Selection<Codec> selection;
  SegmentRows map;
  FlatItems items;  // the segments by k

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    items.for_threads_of(team, [&](const FlatItems::Place* places, int /*count*/) {
      Bits tops[FlatItems::each];
      ORDO_UNROLL
      for (int j = 0; j < FlatItems::each; ++j)
        tops[j] = load<Bits>(selection.top_keys.at(places[j].row, places[j].column));
      ORDO_UNROLL
      for (int j = 0; j < FlatItems::each; ++j) {
        if (Codec::is_ambiguous(selection.codec.encode(tops[j]))) restore(places[j]);
      }
    });
  }

  ORDO_FUNCTION void restore(const FlatItems::Place& place) const {
    Strided segment = selection.keys;
    if (place.column >= map.locate(segment, place.row).length) return;
    Integers of_row{selection.top_indices};
    of_row.array.data = selection.top_indices.at(place.row, 0);
    store(selection.top_keys.at(place.row, place.column),
          load<Bits>(segment.at(0, of_row[place.column])));
  }
};

// Sorts survivors that exceed a tile. The sample sort cannot find a key in its segment, so it
// writes what the key's code stands for.
template <class Device, class Codec>
void sort_survivors_of_segments(const Device& device, const Job& rows, const SegmentRows& map,
                                const Codec& codec, int64_t k, const ThresholdShape& shape,
                                const SegmentSelectMemory& memory) {
  const Sink& sink = rows.sink;
  sample_sort<Positions>(device,
                         {rows.rows, shape.retry.capacity, memory.threshold->survivors,
                          Sink{sink.keys, sink.indices, {}, {}, {}}},
                         codec, shape.finish, memory.of_finish, static_cast<uint32_t>(k),
                         memory.threshold->counts);
  if constexpr (!Codec::is_exact) {
    const FlatItems items{rows.rows, k, sink.keys.runs_across_rows(rows.rows)};
    device.launch("ordo::top_k::restore", items.launch(),
                  RestoreTopKeysKernel<Codec>{Selection<Codec>(rows, codec, k), map, items});
  }
}

// The job's source is one row of all keys, and its sink has a row for each segment.
template <class Device, class Codec>
void select_from_segments(const Device& device, const Job& job, const Segmented& segmented,
                          const Codec& codec, int64_t k, const ItemSizes& sizes,
                          const SegmentSelectShape& shape, const SegmentSelectMemory& memory) {
  const SegmentRows map{segmented, memory.long_ones};
  Job rows{segmented.segments, divide_up(job.length, segmented.segments), job.source, job.sink};
  rows.source.keys.row_stride = rows.source.keys.column_stride;  // so they never run across rows
  const auto filter_of = [&](const FilterShape& filter) {
    return Filter<Codec, true>{Selection<Codec>(job, codec, k), filter, memory.for_filter()};
  };
  const auto filter_with = [&](int64_t teams, const FilterShape& filter) {
    device.launch("ordo::top_k::filter", {teams, filter.team_size, filter.scratch_bytes(sizes)},
                  SegmentFilterKernel<Codec>{filter_of(filter), map});
  };

  const auto* const tiles = as<TopTileShape>(shape.first);
  if (tiles != nullptr && tiles->base.rows > 0) {
    device.launch(
        "ordo::top_k::registers", {rows.rows, tiles->base.team_size, tiles->base.scratch_bytes},
        TopRegisterTileKernel<Codec>{Selection<Codec>(job, codec, k), map, device.seed()});
  } else if (tiles != nullptr) {
    select_by_tile(device, rows.rows, tiles->base, filter_of(tiles->filter), map,
                   TopTileRows::short_ones, tiles->base.capacity());
  } else if (const auto* lists = as<ShortlistShape>(shape.first)) {
    select_by_lists(device, rows, map, codec, k, *lists);
  } else if (const auto* minima = as<MinimaShape>(shape.first)) {
    select_by_minima(device, rows, map, codec, k, sizes, *minima);
  } else if (const auto* filter = as<FilterShape>(shape.first)) {
    build_tournament(device, job, codec, filter->tournament, memory.filter->levels);
    filter_with(rows.rows, *filter);
  } else {
    const auto& threshold = *as<ThresholdShape>(shape.first);
    collect_by_threshold(device, rows, map, codec, threshold, *memory.threshold);
    if (threshold.ranks() || threshold.sorts_one_tile())
      return finish_threshold(device, rows, map, codec, k, threshold, *memory.threshold);
    filter_with(rows.rows, threshold.retry);
    sort_survivors_of_segments(device, rows, map, codec, k, threshold, memory);
  }

  if (!map.long_ones.exist()) return;
  if (tiles == nullptr) return filter_with(map.long_ones.count, shape.of_long.filter);
  select_by_tile(device, map.long_ones.count, shape.of_long.base, filter_of(shape.of_long.filter),
                 map, TopTileRows::long_ones, tiles->base.capacity());
}

}  // namespace ordo::ORDO_DETAIL
