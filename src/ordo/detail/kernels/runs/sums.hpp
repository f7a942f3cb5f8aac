// Sums the values of each run on a GPU, in the order that tile/run_sums.hpp fixes. One thread must
// add up a whole node, so a team first brings the terms of several nodes into scratch, where those
// threads need not wait for memory.
#pragma once

#include <ordo/detail/kernels/runs/outputs.hpp>
#include <ordo/detail/keys/box.hpp>
#include <ordo/detail/tile/run_sums.hpp>

namespace ordo::ORDO_DETAIL {

// Room for some sums in scratch. Wider sums would not fit, and are added where they lie.
template <class Sums, int Count>
struct StagedTerms {
  using Sum = typename Sums::Sum;
  static constexpr bool is_used = sizeof(Sum) <= 8;

  alignas(8) char bytes[is_used ? Count * sizeof(Sum) : 8];

  // `threads` threads copy the terms, of which this is number `rank`. Each has Most loads in
  // flight.
  template <int Most>
  ORDO_FUNCTION void stage(const Sums& sums, const Terms& terms, int rank, int threads) {
    if constexpr (is_used) {
      ORDO_NO_UNROLL
      for (int first = rank; first < terms.count; first += Most * threads) {
        Box<Sum> read[Most];
        ORDO_UNROLL
        for (int j = 0; j < Most; ++j)
          new (read + j) Box<Sum>(sums.term(terms, smaller(first + j * threads, terms.count - 1)));
        ORDO_UNROLL
        for (int j = 0; j < Most; ++j) {
          if (first + j * threads < terms.count)
            new (bytes + (first + j * threads) * sizeof(Sum)) Sum(read[j].get());
        }
      }
    }
  }

  // The sum of `count` of the staged terms, from number `first` on.
  ORDO_FUNCTION Sum add_up(const Sums& sums, [[maybe_unused]] const Terms& terms, int first,
                           int count) const {
    if constexpr (is_used) {
      return sums.add_up(count,
                         [&](int i) { return reinterpret_cast<const Sum*>(bytes)[first + i]; });
    } else {
      return sums.add_up(count, [&](int i) { return sums.term(terms, first + i); });
    }
  }
};

// Stores the nodes of one level. A quarter of a team stages the terms of each of its slots.
template <class Sums>
struct StoreNodesKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  static constexpr int slots = 4;

  struct Scratch {
    Terms terms[slots];
    StagedTerms<Sums, SumTree::fan_in + 2> staged[slots];  // each starts in another bank
  };

  Sums sums;
  Heads heads;
  int level;

  Launch launch() const {
    return {divide_up<int64_t>(sums.tree.slots_of(level), slots), most_threads, sizeof(Scratch)};
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto& scratch = *reinterpret_cast<Scratch*>(team.scratch());
    const int64_t slot = team.index() * slots + team.rank();
    const bool has_slot = team.rank() < slots && slot < sums.tree.slots_of(level);
    const Terms mine = has_slot ? sums.terms_of_slot(heads, level, slot) : Terms{};
    if (team.rank() < slots) scratch.terms[team.rank()] = mine;
    if (!team.any(mine.count > 0)) return;
    constexpr int threads = most_threads / slots;
    const int served = team.rank() / threads;
    scratch.staged[served].template stage<lane_items>(sums, scratch.terms[served],
                                                      team.rank() % threads, threads);
    team.barrier();
    if (mine.count > 0)
      sums.store_node(level, slot, scratch.staged[team.rank()].add_up(sums, mine, 0, mine.count));
  }
};

// Writes the sum of each run that starts in a team's tile, with a thread for each. The last of them
// may reach far beyond the tile, so its terms are staged apart.
template <class Sums>
struct SumRunsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  static constexpr int each = 8;
  static constexpr int tile = each * most_threads;

  struct Scratch {
    Terms of_last;
    uint16_t heads[tile];
    StagedTerms<Sums, tile> values;
    StagedTerms<Sums, SumTree::fan_in> last;
  };

  Sums sums;
  Heads heads;
  int64_t room;

  Launch launch() const {
    return {divide_up<int64_t>(heads.length, tile), most_threads, sizeof(Scratch)};
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto& scratch = *reinterpret_cast<Scratch*>(team.scratch());
    const int64_t begin = team.index() * tile;
    const int64_t end = smaller(begin + tile, heads.length);
    const int64_t before = heads.before(begin);
    const auto runs = static_cast<int>(heads.before(end) - before);
    if (runs == 0 || heads.total() > room) return;

    const Terms values{0, begin, static_cast<int>(end - begin)};
    scratch.values.template stage<each>(sums, values, team.rank(), most_threads);
    const HeadsOfThread<each> mine(heads, team, begin);
    const auto skipped = static_cast<uint32_t>(before - mine.first_number);
    for_few_items<Team, each>(each, [&](int j) {
      if (!mine.has(j)) return;
      const int place = mine.first + j * Team::lanes;
      scratch.heads[mine.numbers[j] - skipped] = static_cast<uint16_t>(place);
    });
    team.barrier();
    if (team.rank() == 0) {
      const int64_t head = begin + scratch.heads[runs - 1];
      scratch.of_last = sums.terms_of_run({head, heads.next_head(head + 1)});
    }
    for_strided(team, runs - 1, [&](int run) {
      const int head = scratch.heads[run];
      const int length = scratch.heads[run + 1] - head;
      if (length > SumTree::fan_in)
        return sums.write(before + run, {begin + head, begin + head + length});
      sums.put(before + run, scratch.values.add_up(sums, values, head, length));
    });
    team.barrier();
    const Terms last = scratch.of_last;
    scratch.last.template stage<SumTree::fan_in / most_threads>(sums, last, team.rank(),
                                                                most_threads);
    team.barrier();
    if (team.rank() == 0)
      sums.put(before + runs - 1, scratch.last.add_up(sums, last, 0, last.count));
  }
};

}  // namespace ordo::ORDO_DETAIL
