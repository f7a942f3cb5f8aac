// The second kernel of the sort of nearly sorted ids (sort.hpp). A team tells the strays of one
// tile from its natives, and sends them to the inboxes of their buckets.
//
// Each boundary between blocks gets a guide: a median of the ids around it, kept between the tile's
// splitters. A block's natives are ids between its two guides that do not fall. So if the guides do
// not fall either, the tile's natives are sorted, however well or badly the guides were chosen.
#pragma once

#include <ordo/detail/kernels/nearly_sorted/ids.hpp>
#include <ordo/detail/tile/backup.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload>
struct FindStraysKernel {
  using Bits = typename Codec::Bits;
  static constexpr int most_threads = id_tile_blocks;
  static constexpr int least_teams = 4;

  Strided keys;
  Strided values;
  IdCodec<Codec> codec;
  NearlySortedMemory memory;  // its copies exist only if they are to be made

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto& scratch = *reinterpret_cast<FindStraysScratch*>(team.scratch());
    const auto tile = static_cast<uint32_t>(team.index());
    const int block = team.rank();
    if (team.any(reads_disorder(tile, block))) return give_up(team);
    const int length = memory.length_of(tile);
    const Range<uint32_t> span{memory.splitters[tile], tile + 1 < memory.tiles
                                                           ? memory.splitters[tile + 1]
                                                           : all_ones<uint32_t>};
    const Stripe<Team> stripe(team, length);
    const StridedRange range = stripe.strided_range(0, int64_t{tile} * id_tile_length);
    const bool holds_all = read(team, stripe, range, scratch);
    const Range<uint32_t> guides = find_guides(team, span, scratch);

    const int items = clamped(length - block * lane_items, 0, lane_items);
    uint32_t bits = strays_of(scratch.codes + padded(block * lane_items), guides);
    bits &= (1U << items) - 1;
    uint32_t strays = sum_of_earlier(team, count_ones(bits), scratch.partials);
    memory.marks_of(tile)[block] = {strays << lane_items | bits};
    for (; bits != 0 && strays < most_strays; bits &= bits - 1)
      scratch.stray_places[strays++] = static_cast<uint16_t>(block * lane_items + lowest_bit(bits));
    if (block == id_tile_blocks - 1) {
      scratch.strays = strays;
      memory.sizes[tile].natives = length - strays;
    }
    if (team.any(!holds_all || guides.high < guides.low || bits != 0)) return give_up(team);

    for_strided(team, static_cast<int>(scratch.strays), [&](int i) {
      const int place = scratch.stray_places[i];
      const uint32_t code = scratch.codes[padded(place)];
      const uint32_t bucket = bucket_of(code, tile, span);
      const uint32_t slot = team.add_global(&memory.sizes[bucket].strays, 1);
      if (slot < most_strays)
        memory.inbox_of(bucket)[slot] = IdEntry::make(code, tile * id_tile_length + place);
    });
    if constexpr (Payload::has_values) {
      if (memory.saved_values.exists()) {
        copy_items<Team, typename Payload::Word>(range, values, memory.saved_values,
                                                 [](auto) { return true; });
      }
    }
  }

 private:
  // Each thread reads one verdict, and the team so reads those of the many tiles around its own.
  ORDO_FUNCTION bool reads_disorder(uint32_t tile, int rank) const {
    const uint32_t verdict = tile / surveyed_tiles / most_threads * most_threads + rank;
    return verdict < memory.survey_teams() && memory.verdicts[verdict] != 0;
  }

  // Makes the inbox of the team's own bucket overflow.
  template <class Team>
  ORDO_FUNCTION void give_up(const Team& team) const {
    if (team.rank() == 0) team.add_global(&memory.sizes[team.index()].strays, most_strays + 1);
  }

  // Puts the tile's codes into scratch, padded with the greatest. Returns whether those of this
  // thread are exact. Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION bool read(const Team& team, const Stripe<Team>& stripe, const StridedRange& range,
                          FindStraysScratch& scratch) const {
    Bits bits[lane_items];
    load_items<Team, Bits>(keys, range, bits);
    Bits all = 0;
    for_all_items<Team>(stripe.count, [&](int j, bool exists) {
      scratch.codes[padded_slot(stripe, j)] = exists ? codec.encode(bits[j]) : all_ones<uint32_t>;
      all |= bits[j];
    });
    if (memory.saved_keys.exists()) {
      visit_range<Team, Bits, lane_items, Team::lanes>(
          memory.saved_keys, range, [&](int j, char* address) { store(address, bits[j]); });
    }
    team.barrier();
    return codec.holds(all);
  }

  // The guides before and after the thread's block. One median of 15 ids in 30,000 may be a
  // stray's, which would fail the attempt, so a guide is the median of seven of those.
  template <class Team>
  ORDO_FUNCTION static Range<uint32_t> find_guides(const Team& team, Range<uint32_t> span,
                                                   FindStraysScratch& scratch) {
    const int block = team.rank();
    if (block == 0) {
      scratch.medians[0] = span.low;
      scratch.medians[id_tile_blocks] = scratch.guides[id_tile_blocks] = span.high;
    } else {
      const uint32_t* const first = scratch.codes + padded(block * lane_items);
      const uint32_t median = median_around<7>([&](int i) { return first[i < 0 ? i - 1 : i]; });
      scratch.medians[block] = clamped(median, span.low, span.high);
    }
    team.barrier();
    scratch.guides[block] = median_around<3>(
        [&](int i) { return scratch.medians[clamped(block + i, 0, id_tile_blocks)]; });
    team.barrier();
    return {scratch.guides[block], scratch.guides[block + 1]};
  }

  // A bit for each stray of a block. A native is not below the last one, nor above the next id if
  // that could be a native: an id that has stepped up would make strays of those that follow it. A
  // code below `floor` wraps round, and so counts as too high.
  ORDO_FUNCTION static uint32_t strays_of(const uint32_t* codes, Range<uint32_t> guides) {
    uint32_t floor = guides.low;
    uint32_t bits = 0;
    ORDO_UNROLL
    for (int j = 0; j < lane_items; ++j) {
      const uint32_t next = j + 1 < lane_items ? codes[j + 1] : guides.high;
      const bool is_native = codes[j] - floor <= smaller(guides.high - floor, next - floor);
      floor = is_native ? codes[j] : floor;
      bits |= is_native ? 0 : 1U << j;
    }
    return bits;
  }

  // The nearest bucket whose splitters enclose the code.
  ORDO_FUNCTION uint32_t bucket_of(uint32_t code, uint32_t tile, Range<uint32_t> span) const {
    if (span.low <= code && code <= span.high) return tile;
    const uint32_t bound = code < span.low ? code : code - 1;
    return partition_point_by_halves(memory.tiles - 1,
                                     [&](uint32_t i) { return memory.splitters[i + 1] <= bound; });
  }
};

}  // namespace ordo::ORDO_DETAIL
