#include "calls/suite.hpp"

#include <utility>

#include "calls/cases.hpp"
#include "cases/names.hpp"
#include "run/races.hpp"
#include "run/runner.hpp"

namespace ordo_bench::calls {
namespace {

constexpr Names<Order, 3> order_names{{{"random", Order::random},
                                       {"nearly_sorted", Order::nearly_sorted},
                                       {"sorted", Order::sorted}}};

std::vector<RaceCase> calls_on_sorted_keys_and_top_k() {
  std::vector<RaceCase> all;
  for (const auto& [prepare, call] : {std::pair{prepare_find_runs, "find_runs"},
                                      {prepare_unique, "unique"},
                                      {prepare_reduce_by_key, "reduce_by_key"}}) {
    for (const int mean : {1, 4, 200, 0}) {
      all.push_back({prepare, call, "i32", {"cub"}, Order::sorted, mean});
    }
  }
  all.push_back({prepare_merge, "merge", "i32", {"cub"}, Order::sorted});
  all.push_back({prepare_merge_by_key, "merge_by_key", "i32", {"cub"}, Order::sorted});
  all.push_back({prepare_lower_bound, "lower_bound", "i32", {"thrust"}});
  for (const auto& [k, length] : {std::pair{8, 256}, {50, 1024}, {50, 65536}, {2048, 65536}}) {
    all.push_back({prepare_top_k_segments,
                   "top_k_segments",
                   "f32",
                   {"top_k_rows"},
                   Order::random,
                   k,
                   length});
  }
  return all;
}

std::vector<RaceCase> sorts() {
  std::vector<RaceCase> all;
  for (const Order order : {Order::random, Order::nearly_sorted}) {
    for (const auto& [prepare, call] :
         {std::pair{prepare_argsort, "argsort"}, {prepare_sort_by_key, "sort_by_key"}}) {
      for (const int bits : {12, 18, 21, 24, 27}) {
        all.push_back({prepare, call, "i32", {"cub"}, order, bits});
      }
    }
    for (const int to_a_cell : {4, 60}) {
      all.push_back({prepare_bin_by_key, "bin_by_key", "i32", {"cub"}, order, to_a_cell});
    }
  }
  all.push_back({prepare_argsort_zip, "argsort_zip", "3xi32", {"cub"}});
  for (const Lengths lengths : {Lengths::mesh, Lengths::power}) {
    all.push_back({prepare_segments_comparator, "segments_comparator", "i32", {"sort_segments"}});
    all.back().ragged = lengths;
  }
  for (const auto& [prepare, call] : {std::pair{prepare_segments_comparator, "segments_comparator"},
                                      {prepare_rows_comparator, "rows_comparator"}}) {
    for (const int length : {256, 4096, 65536}) {
      all.push_back({prepare, call, "i32", {"sort_segments"}, Order::random, 0, length});
    }
  }
  all.push_back(
      {prepare_particle_step, "particle_step", "i32", {"cub", "bin_sort"}, Order::nearly_sorted});
  return all;
}

RaceName name_of(const RaceCase& each) {
  const std::string shape =
      each.ragged ? name_in(lengths_names, *each.ragged) + ":" : std::to_string(each.rows) + "x";
  return {each.call, each.parameter, each.key, shape + std::to_string(each.length),
          name_in(order_names, each.order)};
}

RaceEntry entry_of(Device& device, const RaceCase& each, bool ordo_only) {
  std::vector<std::string> contenders{"ordo"};
  if (!ordo_only) {
    contenders.insert(contenders.end(), each.rivals.begin(), each.rivals.end());
  }
  const auto run = [&device, each, count = contenders.size()] {
    Race race(device, {each.rows, each.length});
    each.prepare(each, race);
    std::vector<Result> results = race.run(count);
    for (Result& result : results) {
      describe_shape(result, race.shape, each.keys());
    }
    return results;
  };
  return {name_of(each), contenders, run};
}

}  // namespace

bool run_suite(Device& device, const RaceOptions& options, std::ostream& out,
               std::ostream* progress) {
  std::vector<RaceEntry> races;
  const auto add = [&](const std::vector<RaceCase>& group, const std::vector<int>& usual_sizes) {
    for (const RaceCase& call : group) {
      for (const int size : options.sizes_or(usual_sizes)) {
        RaceCase each = call;
        each.length = call.length > 0 ? call.length : size;
        each.rows = size / each.length;
        if (each.rows > 0) {
          races.push_back(entry_of(device, each, options.ordo_only));
        }
      }
    }
  };
  add(calls_on_sorted_keys_and_top_k(), {100000, 1000000, 10000000, 100000000});
  add(sorts(), {1000000, 8000000, 64000000});
  return run_races("calls", {"rival", "second"}, races, out, progress);
}

}  // namespace ordo_bench::calls
