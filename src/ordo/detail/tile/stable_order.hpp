// Orders a tile by bucket, and keeps each bucket's keys in input order. It is a counting sort in
// scratch with a counter for each bucket and warp, in two phases:
//
//   count  finds each key's rank among its warp's keys of its bucket, and scans the counters
//   order  builds the sorted list of tags, each of which is bucket << 16 | place in the tile
//
// The caller then fetches each item from the place that its tag names.
#pragma once

#include <ordo/detail/keys/entry.hpp>
#include <ordo/detail/plan/partition_scratch.hpp>
#include <ordo/detail/tile/collectives.hpp>
#include <ordo/detail/tile/odd_even_blocks.hpp>

namespace ordo::ORDO_DETAIL {

template <class Team>
class StableOrder {
  using Tag = BareEntry<uint32_t>;
  static constexpr int slots = item_slots<Team>;

 public:
  // `scratch` must hold stable_order_bytes().
  ORDO_FUNCTION StableOrder(const Team& team, char* scratch, int buckets)
      : team_(team), words_(reinterpret_cast<uint32_t*>(scratch)), buckets_(buckets) {}

  // The caller adds a barrier before count().
  ORDO_FUNCTION void clear() const {
    clear_counters<stable_counter_blocks>(team_, words_, threads());
  }

  // Turns each of the thread's `items` bucket numbers into bucket << 16 | rank. `partials` has a
  // word for each warp. Ends with a barrier.
  ORDO_FUNCTION void count(int items, uint32_t (&places)[slots], uint32_t* partials) const {
    bool is_counted = false;
    if constexpr (!is_host<Team>) is_counted = count_if_crowded(items, places);
    if (!is_counted) {
      for_items<Team>(items, [&](int j) {
        places[j] = places[j] << 16 | team_.add_scratch(counter_of(places[j]), 1);
      });
    }
    team_.barrier();
    scan(partials);
    team_.barrier();
  }

  // The tile's keys in lower buckets, between count() and order(). `bucket` may be one past the
  // last.
  ORDO_FUNCTION uint32_t start_of(int bucket) const { return words_[bucket * pitch()]; }

  // Replaces `places` with the thread's share of the sorted tags. On a GPU, the scratch is free
  // again when it returns.
  ORDO_FUNCTION void order(const Stripe<Team>& stripe, int length,
                           uint32_t (&places)[slots]) const {
    for_items<Team>(stripe.count, [&](int j) { places[j] += *counter_of(places[j] >> 16); });
    team_.barrier();

    // The tags overwrite the counters. One tag of padding follows, for the check below.
    for_items<Team>(stripe.count, [&](int j) {
      words_[places[j] & 0xffff] = (places[j] & 0xffff0000U) | stripe[j];
    });
    if (team_.rank() == 0) words_[length] = all_ones<uint32_t>;
    team_.barrier();
    begin_items<Team>(places);
    bool falls = false;
    for_items<Team>(stripe.count, [&](int j) {
      places[j] = words_[stripe[j]];
      falls |= words_[stripe[j] + 1] < places[j];
    });
    // The tags are already sorted if lanes that hit one counter were served in lane order. The GPUs
    // measured do so, but none promises it, so check, and sort if they did not.
    if constexpr (!is_host<Team>) {
      if (team_.any(falls)) sort(stripe, length, places);
    }
  }

 private:
  ORDO_FUNCTION int pitch() const { return counter_pitch(team_.size() / Team::lanes); }
  ORDO_FUNCTION int threads() const { return stable_counter_threads(buckets_, pitch()); }
  ORDO_FUNCTION uint32_t* counter_of(uint32_t bucket) const {
    return words_ + team_.warp() + bucket * pitch();
  }

  // As scan_counters, but with one block in registers at a time, since the caller's items fill
  // them.
  ORDO_FUNCTION void scan(uint32_t* partials) const {
    if constexpr (is_host<Team>) {
      scan_counters<stable_counter_blocks>(team_, words_, threads(), partials);
    } else {
      auto* const share =
          reinterpret_cast<CounterBlock*>(words_) + team_.rank() * stable_counter_blocks;
      const int blocks = team_.rank() < threads() ? stable_counter_blocks : 0;
      uint32_t sum = 0;
      ORDO_NO_UNROLL
      for (int i = 0; i < blocks; ++i) {
        const CounterBlock block = share[i];
        for (const uint32_t count : block.counts) sum += count;
      }
      sum = sum_of_earlier(team_, sum, partials);
      ORDO_NO_UNROLL
      for (int i = 0; i < blocks; ++i) {
        CounterBlock block = share[i];
        for (uint32_t& counter : block.counts) {
          const uint32_t count = counter;
          counter = sum;
          sum += count;
        }
        share[i] = block;
      }
    }
  }

  // Lanes that hit one counter are served one at a time. So where a warp's keys crowd into few
  // buckets, as skewed or nearly sorted ones do, lane 0 counts for all lanes that share its bucket.
  // Returns whether the keys were counted so.
  ORDO_FUNCTION bool count_if_crowded(int items, uint32_t (&places)[slots]) const {
    using Lanes = Unsigned<Team::lanes / 8>;
    const auto lanes_where = [&](bool flag) { return static_cast<Lanes>(team_.ballot(flag)); };
    const bool leads = team_.lane() == 0;
    const auto of_leader = [&](uint32_t word) { return team_.warp_sum(leads ? word : 0); };
    if (count_ones(lanes_where(places[0] == places[1])) <= Team::lanes / 4 ||
        lanes_where(items < lane_items) != 0)
      return false;
    for_few_items<Team>(lane_items, [&](int j) {
      const bool is_peer = places[j] == of_leader(places[j]);
      const Lanes peers = lanes_where(is_peer);
      uint32_t rank = 0;
      if (leads || !is_peer)
        rank = team_.add_scratch(counter_of(places[j]), leads ? count_ones(peers) : 1);
      const uint32_t as_peer =
          of_leader(rank) + count_ones(peers & ((Lanes{1} << team_.lane()) - 1));
      places[j] = places[j] << 16 | (is_peer ? as_peer : rank);
    });
    return true;
  }

  ORDO_FUNCTION void sort(const Stripe<Team>& stripe, int length, uint32_t (&tags)[slots]) const {
    auto* const shared = reinterpret_cast<Tag*>(words_);
    for_few_items<Team>(stripe.count, [&](int j) { shared[padded_slot(stripe, j)] = {tags[j]}; });
    for_threads(team_, lane_items - length % lane_items,
                [&](int i) { shared[padded(length + i)] = last_entry<Tag>(); });
    team_.barrier();
    sort_by_odd_even_blocks(team_, shared, divide_up(length, lane_items));
    begin_items<Team>(tags);
    for_few_items<Team>(stripe.count,
                        [&](int j) { tags[j] = shared[padded_slot(stripe, j)].word; });
    team_.barrier();
  }

  const Team& team_;
  uint32_t* words_;
  int buckets_;
};

}  // namespace ordo::ORDO_DETAIL
