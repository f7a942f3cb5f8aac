// The kernel of invert_permutation, inverse(indices(i)) = i, and the steps that check its input.
#pragma once

#include <ordo/detail/kernels/permute/sources.hpp>
#include <ordo/detail/plan/permute_shape.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// An index out of range aborts, so even bad indices write only within `inverse`.
struct InvertKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  static constexpr int per_team = most_threads * words_in_flight;

  Sources indices;
  Strided inverse;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t start = team.index() * per_team;
    const auto left = static_cast<int>(smaller<int64_t>(indices.count - start, per_team));
    // Neighbouring threads take neighbouring indices.
    constexpr int step = most_threads;
    for_threads(team, most_threads, [&](int first) {
      if (first >= left) return;
      const int count = smaller(divide_up(left - first, int{step}), int{words_in_flight});
      int64_t targets[words_in_flight] = {};
      indices.read(start + first, step, count, targets);
      with_word(inverse.width, [&](auto zero) {
        ORDO_UNROLL
        for (int j = 0; j < words_in_flight; ++j) {
          if (j < count)
            store(inverse.at(0, targets[j]),
                  static_cast<decltype(zero)>(start + first + j * step + inverse.base));
        }
      });
    });
  }
};

// Finds repeats among n indices below n: there is one exactly if some number is missing. Threads
// that mark one byte all write the same value.
struct IndexMarks {
  enum class Step { clear, mark };

  Integers indices;
  volatile char* marks;
  Step step;

  ORDO_FUNCTION void operator()(int64_t i) const {
    marks[step == Step::clear ? i : indices[i]] = step == Step::clear ? 0 : 1;
  }
};

struct IsUnmarked {
  const char* marks;

  ORDO_FUNCTION bool operator()(int64_t number) const { return marks[number] == 0; }
  static bool may_hold_in(int64_t /*first*/, int64_t /*end*/) { return true; }
};

}  // namespace ordo::ORDO_DETAIL
