// Sums parts of runs within a team's tile, in the order that tile/run_sums.hpp fixes. One thread
// adds up a whole part, so the team first brings the values into scratch, and sums each block that
// lies within a run.
#pragma once

#include <ordo/detail/kernels/runs/heads.hpp>
#include <ordo/detail/keys/box.hpp>
#include <ordo/detail/tile/run_sums.hpp>

namespace ordo::ORDO_DETAIL {

// Wide sums would not fit. Their values are then read where they lie, and the widest blocks are
// summed when they are needed.
template <class Sums>
struct SumScratch {
  static constexpr bool has_values = has_sums<Sums> && sum_bytes<Sums> <= 8;
  static constexpr bool has_blocks = has_sums<Sums> && sum_bytes<Sums> <= 256;
  // A spare slot after each block puts the next on other banks.
  static constexpr int pitch = RunTree::fan_in + 1;

  alignas(
      scratch_alignment) char values[has_values ? RunTree::fan_in * pitch * sum_bytes<Sums> : 1];
  alignas(scratch_alignment) char blocks[has_blocks ? RunTree::fan_in * sum_bytes<Sums> : 1];
};

template <class Team, class Sums>
class TileSums {
  using Sum = SumOf<Sums>;
  using Scratch = SumScratch<Sums>;
  static constexpr int block = RunTree::fan_in;

 public:
  ORDO_FUNCTION TileSums(const Team& team, const Sums& sums, int64_t begin, Scratch& scratch)
      : team_(team), sums_(sums), begin_(begin), scratch_(scratch) {}

  // Reads the tile's first `length` values, and calls meanwhile() while they are on their way. The
  // caller adds a barrier.
  template <class F>
  ORDO_FUNCTION void stage([[maybe_unused]] int length, const F& meanwhile) const {
    if constexpr (!Scratch::has_values) {
      meanwhile();
    } else {
      const Stripe<Team> stripe(team_, length);
      Box<Sum> read[lane_items] = {};
      visit_range<Team, typename Sums::Value, lane_items, Team::lanes>(
          sums_.values, stripe.strided_range(0, begin_),
          [&](int j, const char* address) { new (read + j) Box<Sum>(Sums::value_in(address)); });
      meanwhile();
      Box<Sum>* const mine = values() + stripe.first + stripe.first / block;
      for_few_items<Team>(lane_items, [&](int j) {
        new (mine + j * Team::lanes + j * Team::lanes / block) Box<Sum>(read[j]);
      });
    }
  }

  // Each warp sums its own blocks. The caller adds a barrier.
  ORDO_FUNCTION void sum_blocks([[maybe_unused]] const TileHeads<Team>& heads) const {
    if constexpr (Scratch::has_blocks) {
      constexpr int threads = block / lane_items;
      const int number = team_.rank() / threads;
      const auto cut = static_cast<uint32_t>(team_.ballot(heads.mine != 0) >> team_.lane());
      if (team_.lane() % threads == 0 && cut % (1U << threads) == 0 && number * block > heads.low &&
          number * block < heads.high)
        new (blocks() + number) Box<Sum>(add_up_block(number));
    }
  }

  // Adds the values from place `first` to before `end`, which continue the run of `sum`.
  ORDO_FUNCTION Sum add(Sum sum, int first, int end) const {
    const bool takes_blocks = end - first > sums_.serial_sum;
    // One loop serves all parts, since a short launch waits for each new stretch of instructions.
    ORDO_NO_UNROLL
    while (first < end) {
      const auto number = static_cast<int>(static_cast<unsigned>(first) / block);
      const bool are_blocks = takes_blocks && first == number * block && end - first >= block;
      const int stop = are_blocks ? end & -block : smaller(end, (number + 1) * block);
      const int count = are_blocks ? (stop - first) / block : stop - first;
      if constexpr (Scratch::has_values) {
        sum = add_stored(sum, are_blocks ? blocks() + number : values() + first + number, count);
      } else {
        sum = sums_.add_each(sum, 0, count, [&](int i) {
          return are_blocks ? block_at(number + i) : value_at(number, first + i);
        });
      }
      first = stop;
    }
    return sum;
  }

  ORDO_FUNCTION Sum sum_from(int head, int end) const {
    return add(value_at(head / block, head), head + 1, end);
  }

  // Sums the runs that start and end in the tile, while the team waits to learn their numbers. Each
  // sum replaces the run's first value. Thread 0 has other work, so it is the last to get a run.
  ORDO_FUNCTION void prepare_runs([[maybe_unused]] const TileHeads<Team>& heads) const {
    if constexpr (Scratch::has_values) {
      // If each thread would have several runs, it takes those that start among its own keys.
      const bool takes_own = heads.count > usual_team_size;
      const int run = takes_own ? heads.through_mine() - 1 : usual_team_size - 1 - team_.rank();
      if (takes_own ? heads.mine == 0 : run >= heads.count - 1) return;
      const int head = heads[run];
      if (takes_own) sum_own_runs(heads);
      if (run < heads.count - 1)
        new (values() + head + head / block) Box<Sum>(sum_from(head, heads[run + 1]));
    }
  }

  ORDO_FUNCTION void write_runs(const TileHeads<Team>& heads, int64_t before) const {
    constexpr int together = Scratch::has_values ? 4 : 1;
    const int runs = heads.count - 1;
    ORDO_NO_UNROLL
    for (int first = usual_team_size - 1 - team_.rank(); first < runs;
         first += together * usual_team_size) {
      Box<Sum> found[together];
      for_few_items<Team>(together, [&](int j) {
        const int run = smaller(first + j * usual_team_size, runs - 1);
        const int head = heads[run];
        new (found + j) Box<Sum>(Scratch::has_values ? value_at(head / block, head)
                                                     : sum_from(head, heads[run + 1]));
      });
      visit_strided<Team, together>(
          sums_.sums,
          {0, before + first, 0, usual_team_size, divide_up(runs - first, int{usual_team_size})},
          [&](int j, char* address) { new (address) Sum(found[j].get()); });
    }
  }

  // The sum of what the tile has of the run that goes on beyond it.
  ORDO_FUNCTION Sum open_sum(const TileHeads<Team>& heads) const {
    const int head = heads.count > 0 ? heads[heads.count - 1] : -1;
    return add(head >= 0 ? value_at(head / block, head) : block_at(0), head >= 0 ? head + 1 : block,
               RunTree::tile);
  }

 private:
  // Sums the runs that start and end among the thread's keys, of which one is a head.
  ORDO_FUNCTION void sum_own_runs(const TileHeads<Team>& heads) const {
    // A bit for each key that follows a head and precedes the thread's last head.
    const uint32_t inside = (1U << highest_bit(heads.mine)) - (heads.mine & (0 - heads.mine));
    const uint32_t terms = inside & ~heads.mine;
    if (terms == 0) return;
    Box<Sum>* const mine = values() + heads.first_place() + heads.first_place() / block;
    Box<Sum> read[lane_items - 1] = {};
    for_few_items<Team>(lane_items - 1, [&](int j) {
      if ((inside >> j & 1) != 0) new (read + j) Box<Sum>(mine[j]);
    });
    Box<Sum>* head = mine;
    for_few_items<Team>(lane_items - 2, [&](int j) {
      if ((heads.mine >> j & 1) != 0) head = mine + j;
      if ((terms >> (j + 1) & 1) == 0) return;
      new (read + j + 1) Box<Sum>(sums_.add(read[j].get(), read[j + 1].get()));
      new (head) Box<Sum>(read[j + 1]);
    });
  }

  ORDO_FUNCTION Box<Sum>* values() const { return reinterpret_cast<Box<Sum>*>(&scratch_.values); }
  ORDO_FUNCTION Box<Sum>* blocks() const { return reinterpret_cast<Box<Sum>*>(&scratch_.blocks); }

  // The value at a place of the tile, which lies in block `number`.
  ORDO_FUNCTION Sum value_at([[maybe_unused]] int number, int place) const {
    if constexpr (Scratch::has_values) {
      return values()[place + number].get();
    } else {
      return sums_.value_at(begin_ + place);
    }
  }

  // Adds `count` terms from scratch, a few at a time, so that their reads overlap.
  ORDO_FUNCTION Sum add_stored(Sum sum, const Box<Sum>* terms, int count) const {
    constexpr int together = 8;
    ORDO_NO_UNROLL
    for (; count > 0; count -= together, terms += together) {
      Box<Sum> read[together] = {};
      for_few_items<Team, together>(together, [&](int j) {
        if (j < count) new (read + j) Box<Sum>(terms[j]);
      });
      for_few_items<Team, together>(together, [&](int j) {
        if (j < count) sum = sums_.add(sum, read[j].get());
      });
    }
    return sum;
  }

  ORDO_FUNCTION Sum add_up_block(int number) const {
    return sums_.add_each(value_at(number, number * block), 1, int{block},
                          [&](int i) { return value_at(number, number * block + i); });
  }

  ORDO_FUNCTION Sum block_at(int number) const {
    if constexpr (Scratch::has_blocks) {
      return blocks()[number].get();
    } else {
      return add_up_block(number);
    }
  }

  const Team& team_;
  const Sums& sums_;
  int64_t begin_;
  Scratch& scratch_;
};

}  // namespace ordo::ORDO_DETAIL
