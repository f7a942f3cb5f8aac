// The cases of the top-k tests, which run as a TopTrial under the checks of run_checked.
#pragma once

#include "support/fixture.hpp"
#include "support/run.hpp"
#include "support/top.hpp"

namespace ordo::test {

struct Top {
  Type key;
  int64_t rows;
  int64_t length;
  int64_t k;
  Keys keys{};  // a plan needs none
  Direction direction = descending;
  bool is_left = false;
  Policy policy{};
  std::optional<size_t> workspace{};  // by default, what the plan wants
  Type index = i32;
};

std::ostream& operator<<(std::ostream& out, const Top& top);

inline Top drawn(Type key, int64_t rows, int64_t length, int64_t k,
                 Distribution distribution = Distribution::random) {
  return {key, rows, length, k, make_keys(key, distribution, rows, length, length + k)};
}

// Lengths and k for short and long lists, a network, a tile, minima in several tiles, a tournament
// tree, a threshold filter and a partial sample sort.
inline constexpr std::pair<int64_t, int64_t> ways[] = {{100, 5},     {200, 30},    {60, 50},
                                                       {700, 600},   {7000, 20},   {17001, 200},
                                                       {17001, 300}, {16500, 9000}};

// Each row or column is followed by guards that would win if they were read as keys.
Case case_of(const Top& top);

Plan plan_of(Backend& backend, const Top& top);

struct Selection : Outcome {
  Order indices;
  testing::AssertionResult is_right;
};

// `queue`, if there is one, takes the place of the backend's own call.
Selection selection_of(Backend& backend, const Top& top,
                       const std::function<void(const Call&)>& queue = nullptr);

}  // namespace ordo::test
