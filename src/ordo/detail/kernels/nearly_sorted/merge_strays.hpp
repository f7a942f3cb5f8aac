// The last kernel of the sort of nearly sorted ids (sort.hpp). A team merges one bucket's natives,
// which are sorted, with the strays in its inbox, which are in any order.
//
// A stray's place is the number of natives below it, which a binary search finds, plus the number
// of strays below it. For the second, the strays are grouped by the block of natives that they fall
// in, and each is compared with the few others of its group. The natives fill the other places.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/kernels/nearly_sorted/ids.hpp>
#include <ordo/detail/tile/emit.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec, class Payload>
struct MergeStraysKernel {
  using Bits = typename Codec::Bits;
  static constexpr int most_threads = id_bucket_blocks;
  static constexpr int least_teams = 3;

  Strided keys;
  Sink sink;
  IdCodec<Codec> codec;
  NearlySortedMemory memory;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    if (*memory.unsorted != 0) return;
    auto& scratch = *reinterpret_cast<MergeStraysScratch*>(team.scratch());
    const auto bucket = static_cast<uint32_t>(team.index());
    const uint32_t natives = memory.sizes[bucket].natives;
    const uint32_t strays = memory.sizes[bucket].strays;
    const uint32_t start = memory.starts[bucket];
    const IdEntry* const inbox = memory.inbox_of(bucket);
    const uint32_t ahead = team.rank() * strays_per_thread;
    if (ahead < strays) prefetch(reinterpret_cast<const char*>(inbox + ahead));
    read_natives(team, bucket, scratch);
    place_strays(team, inbox, natives, strays, scratch);

    const Stripe<Team> stripe(team, static_cast<int>(natives + strays));
    uint32_t slots[lane_items];
    begin_items<Team>(slots);
    for_items<Team>(stripe.count, [&](int j) {
      const StrayMarks marks = marks_of(stripe, j, scratch);
      const uint32_t before = marks.strays_before(stripe.first);
      slots[j] = marks.is_stray(stripe.first) ? natives + before : stripe[j] - before;
    });
    emit<Payload>(
        team, sink, codec, stripe.strided_range(0, start),
        [&](int j) { return scratch.entries[slots[j]].code(); },
        [&](int j) { return scratch.entries[slots[j]].position(); });
  }

 private:
  // The marks of the block of item j. All of a thread's items have one place in their blocks.
  template <class Team>
  ORDO_FUNCTION static StrayMarks marks_of(const Stripe<Team>& stripe, int j,
                                           const MergeStraysScratch& scratch) {
    return scratch.marks[stripe.first / lane_items + j * (Team::lanes / lane_items)];
  }

  // Puts the tile's natives side by side in scratch, and clears the groups. Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void read_natives(const Team& team, uint32_t tile,
                                  MergeStraysScratch& scratch) const {
    const Stripe<Team> stripe(team, memory.length_of(tile));
    const uint32_t begin = tile * id_tile_length;
    Bits bits[lane_items];
    load_items<Team, Bits>(keys, stripe.strided_range(0, begin), bits);
    for_threads(team, id_tile_blocks, [&](int i) { scratch.marks[i] = memory.marks_of(tile)[i]; });
    scratch.groups[team.rank()] = 0;
    team.barrier();
    for_items<Team>(stripe.count, [&](int j) {
      const StrayMarks marks = marks_of(stripe, j, scratch);
      if (marks.is_stray(stripe.first)) return;
      scratch.entries[stripe[j] - marks.strays_before(stripe.first)] =
          IdEntry::make(codec.encode(bits[j]), begin + stripe[j]);
    });
    team.barrier();
  }

  // Leaves the strays sorted behind the natives, and marks their places in the merged order. Ends
  // with a barrier.
  template <class Team>
  ORDO_FUNCTION static void place_strays(const Team& team, const IdEntry* inbox, uint32_t natives,
                                         uint32_t strays, MergeStraysScratch& scratch) {
    const int rank = team.rank();
    const auto for_mine = [&](const auto& f) {
      for_few_items<Team, strays_per_thread>(
          divide_up(static_cast<int>(strays) - rank, int{most_threads}), f);
    };
    IdEntry mine[strays_per_thread] = {};
    uint32_t natives_below[strays_per_thread] = {};
    uint32_t order[strays_per_thread] = {};  // in the group at first, and then among all strays
    const auto group_of = [&](int j) { return scratch.groups + natives_below[j] / lane_items; };
    for_mine([&](int j) { mine[j] = inbox[rank + j * most_threads]; });
    scratch.marks[rank] = {0};
    for_mine([&](int j) {
      natives_below[j] = partition_point_by_halves(
          natives, [&](uint32_t i) { return scratch.entries[i] < mine[j]; });
      order[j] = team.add_scratch(group_of(j), 1);
    });
    team.barrier();
    scratch.groups[rank] = sum_of_earlier(team, scratch.groups[rank], scratch.partials);
    team.barrier();

    IdEntry* const grouped = scratch.entries + natives;
    for_mine([&](int j) { grouped[*group_of(j) + order[j]] = mine[j]; });
    team.barrier();
    for_mine([&](int j) {
      order[j] = *group_of(j);
      const uint32_t end = group_of(j)[1];
      ORDO_NO_UNROLL
      for (uint32_t i = order[j]; i < end; ++i) order[j] += grouped[i] < mine[j] ? 1 : 0;
      const uint32_t place = natives_below[j] + order[j];
      team.add_scratch(&scratch.marks[place / lane_items].word, 1U << place % lane_items);
    });
    team.barrier();

    for_mine([&](int j) { grouped[order[j]] = mine[j]; });
    const uint32_t bits = scratch.marks[rank].word;
    const uint32_t before = sum_of_earlier(team, count_ones(bits), scratch.partials);
    scratch.marks[rank] = {before << lane_items | bits};
    team.barrier();
  }
};

}  // namespace ordo::ORDO_DETAIL
