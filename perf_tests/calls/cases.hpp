// The cases of the suite calls.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "calls/inputs.hpp"
#include "calls/race.hpp"
#include "cases/segments.hpp"

namespace ordo_bench::calls {

struct RaceCase;
using Prepare = void (*)(const RaceCase&, Race&);

struct RaceCase {
  Prepare prepare;
  std::string call;
  std::string key;
  std::vector<std::string> rivals;  ///< in the order in which they enter
  Order order = Order::random;
  int parameter = 0;  ///< the mean length of a run, k, the bits of an id, or the ids to a cell
  int length = 0;     ///< of a row; 0 until it is known, for a call on one array
  std::optional<Lengths> ragged = std::nullopt;  ///< cuts one array into segments
  int rows = 1;

  [[nodiscard]] int keys() const { return rows * length; }
};

// Each gives a race its outputs and its sides.
void prepare_find_runs(const RaceCase& each, Race& race);
void prepare_unique(const RaceCase& each, Race& race);
void prepare_reduce_by_key(const RaceCase& each, Race& race);
void prepare_merge(const RaceCase& each, Race& race);
void prepare_merge_by_key(const RaceCase& each, Race& race);
void prepare_lower_bound(const RaceCase& each, Race& race);
void prepare_top_k_segments(const RaceCase& each, Race& race);
void prepare_argsort(const RaceCase& each, Race& race);
void prepare_sort_by_key(const RaceCase& each, Race& race);
void prepare_bin_by_key(const RaceCase& each, Race& race);
void prepare_argsort_zip(const RaceCase& each, Race& race);
void prepare_segments_comparator(const RaceCase& each, Race& race);
void prepare_rows_comparator(const RaceCase& each, Race& race);
void prepare_particle_step(const RaceCase& each, Race& race);

}  // namespace ordo_bench::calls
