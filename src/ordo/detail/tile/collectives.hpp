// Reductions and prefix sums over a team, such as those that find a tile's range of codes and turn
// bucket counts into offsets. Each warp combines its own lanes, and the warps then exchange one
// partial result each through `partials` in scratch. The caller may reuse that memory only after
// another barrier.
#pragma once

#include <ordo/detail/keys/codec.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// Passes each 32-bit word of an item through shuffle(word).
template <class Item, class Shuffle>
ORDO_FUNCTION Item shuffled(const Item& item, const Shuffle& shuffle) {
  struct Words {
    uint32_t at[sizeof(Item) / 4];
  };
  auto words = bit_cast<Words>(item);
  ORDO_UNROLL
  for (uint32_t& word : words.at) word = shuffle(word);
  return bit_cast<Item>(words);
}

// The least word of a warp. A team reduces 32 bits at a time, so a wider word goes high half first.
template <class Team, class Word>
ORDO_FUNCTION Word warp_min(const Team& team, Word word) {
  if constexpr (sizeof(Word) == 4) {
    return team.warp_min(word);
  } else {
    const uint32_t high = team.warp_min(static_cast<uint32_t>(word >> 32));
    const uint32_t low = word >> 32 == high ? static_cast<uint32_t>(word) : all_ones<uint32_t>;
    return uint64_t{high} << 32 | team.warp_min(low);
  }
}

template <class Team, class Word>
ORDO_FUNCTION Range<Word> warp_range(const Team& team, Range<Word> range) {
  return {warp_min(team, range.low),
          static_cast<Word>(~warp_min(team, static_cast<Word>(~range.high)))};
}

// Returns a word that all lanes have alike. After a reduction the compiler knows that, and keeps
// one copy of whatever follows from it, which spares the lanes' registers.
template <class Team>
ORDO_FUNCTION uint32_t same_in_warp(const Team& team, uint32_t word) {
  return team.warp_min(word);
}

// The sum of the words of this lane and those before it.
template <class Team, class Word>
ORDO_FUNCTION Word warp_scan(const Team& team, Word sum) {
  ORDO_UNROLL
  for (int distance = 1; distance < Team::lanes; distance *= 2) {
    const Word earlier =
        shuffled(sum, [&](uint32_t word) { return team.shuffle_up(word, distance); });
    if (team.lane() >= distance) sum += earlier;
  }
  return sum;
}

// The sum of the counts of the threads before this one. Contains one barrier, and the caller adds
// another before it uses `partials` again.
template <class Team>
ORDO_FUNCTION uint32_t sum_of_earlier(const Team& team, uint32_t count, uint32_t* partials) {
  const uint32_t through_mine = warp_scan(team, count);
  if (team.lane() == Team::lanes - 1) partials[team.warp()] = through_mine;
  team.barrier();
  return through_mine - count +
         team.warp_sum(team.lane() < team.warp() ? partials[team.lane()] : 0);
}

// Returns to every thread the union of all threads' ranges. Contains one barrier.
template <class Team, class Word>
ORDO_FUNCTION Range<Word> team_range(const Team& team, Range<Word> mine, Range<Word>* partials) {
  const Range<Word> of_warp = warp_range(team, mine);
  if (team.lane() == 0) partials[team.warp()] = of_warp;
  team.barrier();
  const bool names_a_warp = team.lane() * Team::lanes < team.size();
  return warp_range(team, names_a_warp ? partials[team.lane()] : Range<Word>{});
}

// Zeroes the counters. Each of `threads` threads owns Blocks consecutive CounterBlocks; an odd
// number avoids bank conflicts.
template <int Blocks, class Team>
ORDO_FUNCTION void clear_counters(const Team& team, uint32_t* counters, int threads) {
  for_threads(team, threads, [&](int thread) {
    ORDO_UNROLL
    for (int i = 0; i < Blocks; ++i) {
      reinterpret_cast<CounterBlock*>(counters)[thread * Blocks + i] = {};
    }
  });
}

// An exclusive prefix sum of the counters, in place. It contains one barrier, and the caller adds
// another before reading the result. ReadsTwice saves registers by loading the counters again after
// the barrier.
template <int Blocks, bool ReadsTwice = false, class Team>
ORDO_FUNCTION void scan_counters(const Team& team, uint32_t* counters, int threads,
                                 [[maybe_unused]] uint32_t* partials) {
  uint32_t sum = 0;
  const auto replace = [&sum](uint32_t& counter) {
    const uint32_t count = counter;
    counter = sum;
    sum += count;
  };
  if constexpr (is_host<Team>) {
    for (int i = 0; i < 4 * Blocks * threads; ++i) replace(counters[i]);
  } else {
    CounterBlock* const share = reinterpret_cast<CounterBlock*>(counters) + team.rank() * Blocks;
    const bool has_share = team.rank() < threads;
    CounterBlock blocks[Blocks] = {};
    if (has_share) {
      ORDO_UNROLL
      for (int i = 0; i < Blocks; ++i) {
        blocks[i] = share[i];
        sum +=
            blocks[i].counts[0] + blocks[i].counts[1] + blocks[i].counts[2] + blocks[i].counts[3];
      }
    }
    const uint32_t through_mine = warp_scan(team, sum);
    if (team.lane() == Team::lanes - 1) partials[team.warp()] = through_mine;
    team.barrier();
    sum = through_mine - sum + team.warp_sum(team.lane() < team.warp() ? partials[team.lane()] : 0);
    if (has_share) {
      ORDO_UNROLL
      for (int i = 0; i < Blocks; ++i) {
        if constexpr (ReadsTwice) blocks[i] = share[i];
        ORDO_UNROLL
        for (int k = 0; k < 4; ++k) replace(blocks[i].counts[k]);
        share[i] = blocks[i];
      }
    }
  }
}

}  // namespace ordo::ORDO_DETAIL
