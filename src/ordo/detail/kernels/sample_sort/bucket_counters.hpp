// Orders a tile of a partition pass by bucket: a counting sort in scratch, whose order within a
// bucket depends on the order of its atomics.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/tile/collectives.hpp>

namespace ordo::ORDO_DETAIL {

// Each key counts as Unit, so that a slot can be a number of bytes.
template <class Team, uint32_t Unit = 1>
class BucketCounters {
 public:
  // `counters` has four for each of the team's `threads`, and one more. With few buckets, each gets
  // several, so that a warp's atomics seldom collide.
  ORDO_FUNCTION BucketCounters(const Team& team, uint32_t* counters, int threads, int buckets)
      : team_(team),
        counters_(counters),
        threads_(threads),
        copies_log2_(
            smaller(highest_bit(4 * threads) - log2_up(buckets), highest_bit(Team::lanes))) {}

  // The caller adds a barrier before count().
  ORDO_FUNCTION void clear() const { clear_counters<1>(team_, counters_, threads_); }

  // Turns each of the thread's bucket numbers into a place: the key's rank in its counter << 16 |
  // the counter's byte. The tile has `length` keys. Ends with a barrier.
  template <int Slots>
  ORDO_FUNCTION void count(int items, uint32_t (&places)[Slots], int length,
                           uint32_t* partials) const {
    uint32_t bucket_bytes = 4U << copies_log2_;
    forget_value(bucket_bytes);  // a multiply-add is one instruction, and a shift and an add two
    const uint32_t mine = 4 * team_.lane() & (bucket_bytes - 1);
    for_items<Team>(items, [&](int j) {
      const uint32_t byte = places[j] * bucket_bytes + mine;
      places[j] = (team_.add_scratch(counter_at(byte), Unit) << 16) + byte;
    });
    team_.barrier();
    scan_counters<1>(team_, counters_, threads_, partials);
    if (team_.rank() == 0) counters_[4 * threads_] = length * Unit;
    team_.barrier();
  }

  // The number of keys in lower buckets. `bucket` may be one past the last.
  ORDO_FUNCTION uint32_t start_of(int bucket) const {
    return counters_[bucket << copies_log2_] / Unit;
  }

  ORDO_FUNCTION uint32_t slot_of(uint32_t place) const {
    return *counter_at(place & 0xffff) + (place >> 16);
  }

  // The bucket of a place, from any word whose high half is the place's low half.
  ORDO_FUNCTION uint32_t bucket_of(uint32_t word) const { return word >> (18 + copies_log2_); }

 private:
  ORDO_FUNCTION uint32_t* counter_at(uint32_t byte) const {
    return reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(counters_) + byte);
  }

  const Team& team_;
  uint32_t* counters_;
  int threads_;
  int copies_log2_;
};

}  // namespace ordo::ORDO_DETAIL
