// Sorts one tile in scratch: one wide split, by atomic counters, and then a short local finish.
#pragma once

#include <ordo/keys/payload.hpp>
#include <ordo/layout/job.hpp>
#include <ordo/radix/bucket_maps.hpp>
#include <ordo/radix/settle.hpp>

#ifndef ORDO_X_CROWDED
#define ORDO_X_CROWDED 40
#endif
namespace ordo::detail {

// Blocks of four counters for each thread: 20 buckets for its 16 keys.
inline constexpr int tile_counter_blocks = 5;
inline constexpr int tile_buckets_per_thread = 4 * tile_counter_blocks;

// Scratch holds this header, and then first the counters and the sampled map, later the entries.
template <class Code>
struct alignas(16) TileHeader {
  Range<Code> code_ranges[most_warps];
  Range<uint32_t> position_ranges[most_warps];
  uint32_t sums[most_warps];
};

inline size_t tile_sort_scratch(int team_size, const ItemSizes& sizes) {
  const bool is_wide = sizes.code() == 8;
  const size_t map = is_wide ? SampledMap<uint64_t>::scratch_bytes(team_size)
                             : SampledMap<uint32_t>::scratch_bytes(team_size);
  const size_t counters =
      static_cast<size_t>(team_size) * tile_buckets_per_thread * sizeof(uint32_t);
  const size_t entries = static_cast<size_t>(padded(team_size * lane_items)) * sizes.entry();
  return (is_wide ? sizeof(TileHeader<uint64_t>) : sizeof(TileHeader<uint32_t>)) +
         larger(counters + map, entries);
}

template <class Team, class Codec, bool HasPositions>
class TileSort {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  static constexpr int slots = item_slots<Team>;

  // Settling a fuller bucket than this costs more than starting again with the sampled map.
  static constexpr uint32_t crowded = ORDO_X_CROWDED;

 public:
  using Entry = EntryOf<Code, HasPositions>;

  ORDO_FUNCTION TileSort(const Team& team, const Codec& codec, const Source& source, int64_t row,
                         uint32_t begin, int length)
      : team_(team),
        codec_(codec),
        source_(source),
        row_(row),
        begin_(begin),
        length_(length),
        stripe_(team, length),
        threads_(round_up(divide_up(length, lane_items), 32)),
        header_(reinterpret_cast<TileHeader<Code>*>(team.scratch())),
        counters_(reinterpret_cast<uint32_t*>(header_ + 1)) {}

  // Returns the sorted entries, padded, after a barrier.
  ORDO_FUNCTION const Entry* run(uint32_t seed) const {
    Code codes[slots];
    uint32_t places[slots];
    const Range<Code> range = read(codes);
    if (!count_linear(codes, range, places)) count_sampled(codes, range, seed, places);
    scan_counters<tile_counter_blocks>(team_, counters_, threads_, header_->sums);
    auto* const entries = reinterpret_cast<Entry*>(counters_);
    scatter(codes, places, entries);
    settle(team_, entries, divide_up(length_, lane_items));
    return entries;
  }

 private:
  // Also clears the counters. Ends with a barrier.
  ORDO_FUNCTION Range<Code> read(Code (&codes)[slots]) const {
    load_items<Team, Bits>(source_.keys, stripe_.walk(row_, begin_), codes);
    if (has_stored_positions() && team_.rank() * lane_items < length_) {
      prefetch(source_.positions.at(row_, begin_ + team_.rank() * lane_items));
    }
    clear_counters<tile_counter_blocks>(team_, counters_, threads_);
    Range<Code> range;
    for_padded_items<Team>(stripe_.count, [&](int j) {
      codes[j] = codec_.encode(static_cast<Bits>(codes[j]));
      range.include(codes[j]);
    });
    return team_range(team_, range, header_->code_ranges);
  }

  // A place is a key's bucket and its turn in that bucket.
  ORDO_FUNCTION uint32_t take_place(uint32_t bucket) const {
    return team_.add_scratch(counters_ + bucket, 1) << 16 | bucket;
  }

  // False if a bucket is crowded. A thread stops as soon as it sees one, because atomics on one
  // counter run one at a time. Ends with a barrier.
  ORDO_FUNCTION bool count_linear(const Code (&codes)[slots], Range<Code> range,
                                  uint32_t (&places)[slots]) const {
    const LinearMap<Codec> map(range, threads_ * tile_buckets_per_thread);
    if (!map.is_usable()) return false;
    int count = stripe_.count;
    uint32_t latest = 0;
    for_padded_items<Team>(count, [&](int j) {
      if (j % 4 == 0 && latest >= crowded << 16) count = 0;
      const uint32_t bucket = map(codes[j]);
      if (j < count) {
        places[j] = take_place(bucket);
        latest = larger(latest, places[j]);
      }
    });
    return !team_.any(latest >= crowded << 16);
  }

  // Ends with a barrier.
  ORDO_FUNCTION void count_sampled(const Code (&codes)[slots], Range<Code> range, uint32_t seed,
                                   uint32_t (&places)[slots]) const {
    const int buckets = threads_ * tile_buckets_per_thread;
    clear_counters<tile_counter_blocks>(team_, counters_, threads_);

    uint32_t positions[slots];
    read_positions(positions);
    Range<uint32_t> span;
    for_items<Team>(stripe_.count, [&](int j) { span.include(positions[j]); });
    span = team_range(team_, span, header_->position_ranges);

    const SampledMap<Code> map(reinterpret_cast<char*>(counters_ + buckets), threads_, buckets);
    map.build(team_, range, span.high - span.low, [&](int i, int samples) {
      const uint32_t column = begin_ + sample_place(i, samples, length_, seed);
      return codec_.encode(load<Bits>(source_.keys.at(row_, column)));
    });
    map.template apply<Team>(
        stripe_.count, codes, [&](int j) { return positions[j] - span.low; }, places);
    for_items<Team>(stripe_.count, [&](int j) { places[j] = take_place(places[j]); });
    team_.barrier();
  }

  // The entries overwrite the counters. Ends with a barrier.
  ORDO_FUNCTION void scatter(const Code (&codes)[slots], uint32_t (&places)[slots],
                             Entry* entries) const {
    uint32_t positions[slots];
    read_positions(positions);
    team_.barrier();
    for_items<Team>(stripe_.count,
                    [&](int j) { places[j] = counters_[places[j] & 0xffff] + (places[j] >> 16); });
    team_.barrier();
    for_items<Team>(stripe_.count, [&](int j) {
      entries[padded(static_cast<int>(places[j]))] = Entry::make(codes[j], positions[j]);
    });
    for_threads(team_, -length_ & (lane_items - 1),
                [&](int i) { entries[padded(length_ + i)] = last_entry<Entry>(); });
    team_.barrier();
  }

  ORDO_FUNCTION bool has_stored_positions() const {
    return HasPositions && source_.positions.exists();
  }

  ORDO_FUNCTION void read_positions(uint32_t (&positions)[slots]) const {
    if (has_stored_positions()) {
      load_items<Team, uint32_t>(source_.positions, stripe_.walk(row_, begin_), positions);
    } else {
      for_items<Team>(is_host<Team> ? stripe_.count : slots,
                      [&](int j) { positions[j] = begin_ + stripe_[j]; });
    }
  }

  const Team& team_;
  const Codec& codec_;
  const Source& source_;
  int64_t row_;
  uint32_t begin_;
  int length_;
  Stripe<Team> stripe_;
  int threads_;  // that have a share of the counters
  TileHeader<Code>* header_;
  uint32_t* counters_;
};

}  // namespace ordo::detail
