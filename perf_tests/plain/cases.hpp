// The cases of the suite plain.
#pragma once

#include <string>
#include <vector>

#include "cases/race_name.hpp"
#include "plain/inputs.hpp"
#include "plain/race.hpp"

namespace ordo_bench::plain {

struct RaceCase;
using Prepare = void (*)(const RaceCase&, Race&);

struct RaceCase {
  Prepare prepare;
  std::string call;
  std::string key;
  bool by_comparator = false;
  int k = 0;       ///< of a top-k, or the mean length of a run
  int length = 0;  ///< of a row; 0 until it is known, for a call on one array
  int rows = 1;
  Order order = Order::random;

  [[nodiscard]] int keys() const { return rows * length; }
};

/// Every call, at each of these numbers of keys.
std::vector<RaceCase> make_cases(const std::vector<int>& sizes);

RaceName name_of(const RaceCase& each);

// Each gives a race its arguments and its sides.
void prepare_bin_by_key(const RaceCase& each, Race& race);
void prepare_permute(const RaceCase& each, Race& race);
void prepare_gather(const RaceCase& each, Race& race);
void prepare_invert_permutation(const RaceCase& each, Race& race);
void prepare_scatter(const RaceCase& each, Race& race);
void prepare_sort_ints(const RaceCase& each, Race& race);
void prepare_sort_records(const RaceCase& each, Race& race);
void prepare_argsort_ints(const RaceCase& each, Race& race);
void prepare_argsort_zip(const RaceCase& each, Race& race);
void prepare_top_k(const RaceCase& each, Race& race);
void prepare_top_k_rows(const RaceCase& each, Race& race);
void prepare_top_k_segments(const RaceCase& each, Race& race);
void prepare_sort_segments(const RaceCase& each, Race& race);
void prepare_find_runs(const RaceCase& each, Race& race);
template <class Key>
void prepare_unique(const RaceCase& each, Race& race);
void prepare_reduce_by_key(const RaceCase& each, Race& race);
template <class Key>
void prepare_merge(const RaceCase& each, Race& race);
void prepare_lower_bound(const RaceCase& each, Race& race);
void prepare_serial_sort(const RaceCase& each, Race& race);

}  // namespace ordo_bench::plain
