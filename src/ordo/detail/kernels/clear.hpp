// Zeroes the counters and flags that later kernels add to.
#pragma once

#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

struct ClearKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  // Enough stores to pay for starting a team; more would leave fewer teams to fill the device.
  static constexpr int words_per_team = 4096;

  uint32_t* words;
  int64_t count;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t first = team.index() * words_per_team;
    for_strided(team, static_cast<int>(smaller<int64_t>(count - first, words_per_team)),
                [&](int i) { words[first + i] = 0; });
  }
};

template <class Device>
void clear_words(const Device& device, const char* label, uint32_t* words, int64_t count) {
  const int64_t teams = divide_up<int64_t>(count, ClearKernel::words_per_team);
  device.launch(label, {teams, ClearKernel::most_threads, 0}, ClearKernel{words, count});
}

}  // namespace ordo::ORDO_DETAIL
