// Finishes an order in which the keys are sorted by their leading words, by ordering each run of
// keys that tie in those.
//
// A team looks at a window of the order, with a thread for each column. It owns the short runs that
// start in the window's first `step` columns, which lie wholly in the window. It puts their keys'
// other words into scratch, and each key counts those of its run that precede it. No other team
// touches such a run, so it is rewritten in place.
//
// A long run is only checked. If it is not in order already, as equal keys are, the kernel asks for
// the sorts by all words.
#pragma once

#include <ordo/detail/kernels/words/pack.hpp>

namespace ordo::ORDO_DETAIL {

template <class Ordering>
struct TiesKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  // Counting is quadratic, and a team's threads beyond `step` are mostly idle.
  static constexpr int longest_short_run = 32;
  static constexpr int step = usual_team_size - longest_short_run;
  static constexpr int others = KeyWords<Ordering>::most - 1;

  KeyWords<Ordering> keys;
  int64_t length;
  int teams;
  const uint64_t* words;
  uint32_t* order;

  // A key's words but the leading one.
  struct Rest {
    uint64_t words[others];

    ORDO_FUNCTION bool precedes(const Rest& other, bool if_equal) const {
      ORDO_UNROLL
      for (int i = others - 1; i >= 0; --i)
        if_equal = words[i] == other.words[i] ? if_equal : words[i] < other.words[i];
      return if_equal;
    }
  };

  // The keys before and after a column that tie with it. Counting stops once the run is long.
  struct Run {
    int before = 0;
    int after = 0;

    ORDO_FUNCTION bool is_long() const { return before + after >= longest_short_run; }
  };

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    if (keys.packing->words <= 1) return;
    ORDO_NO_UNROLL
    for (int64_t first = team.index() * step; first < length; first += int64_t{teams} * step) {
      const int64_t column = first + team.rank();
      const Run run = column < length ? run_around(column) : Run{};
      const bool is_unordered = run.is_long() && run.before > 0 && team.rank() < step &&
                                rest_at(order[column]).precedes(rest_at(order[column - 1]), false);
      if (team.any(is_unordered)) {
        if (team.rank() == 0) keys.packing->sorts = 1 + keys.packing->words;
        return;
      }
      rank_short_runs(team, column, run);
    }
  }

  // A barrier must come between two calls.
  template <class Team>
  ORDO_FUNCTION void rank_short_runs(const Team& team, int64_t column, const Run& run) const {
    auto* const rests = reinterpret_cast<Rest*>(team.scratch());
    const int head = team.rank() - run.before;
    const bool is_owned = run.before + run.after > 0 && !run.is_long() && head >= 0 && head < step;
    const uint32_t position = is_owned ? order[column] : 0;
    if (is_owned) rests[team.rank()] = rest_at(position);
    team.barrier();
    if (!is_owned) return;
    const Rest mine = rests[team.rank()];
    int place = 0;
    ORDO_NO_UNROLL
    for (int other = head; other <= team.rank() + run.after; ++other)
      place += rests[other].precedes(mine, other < team.rank()) ? 1 : 0;
    order[column - run.before + place] = position;
  }

  ORDO_FUNCTION Run run_around(int64_t column) const {
    const uint64_t word = words[column];
    Run run;
    while (!run.is_long() && run.before < column && words[column - run.before - 1] == word)
      ++run.before;
    while (!run.is_long() && column + run.after + 1 < length &&
           words[column + run.after + 1] == word)
      ++run.after;
    return run;
  }

  ORDO_FUNCTION Rest rest_at(uint32_t position) const {
    Rest rest;
    ORDO_UNROLL
    for (int i = 0; i < others; ++i) rest.words[i] = keys.at(i + 1, position);
    return rest;
  }
};

}  // namespace ordo::ORDO_DETAIL
