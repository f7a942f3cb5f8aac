// Runs, merges and searches, against CUB and Thrust.
#include "contenders/cub/sorted.hpp"

#include <algorithm>

#include "calls/cases.hpp"
#include "calls/ordo_side.hpp"

namespace ordo_bench::calls {
namespace {

Kokkos::View<int, MemorySpace> as_scalar(const Ints& count) {
  return Kokkos::View<int, MemorySpace>(count.data());
}

/// The two halves of a merge.
Ints make_half(const RaceCase& each, const Race& race, int which, Order order) {
  return make_ids(race.device(), (each.length + which) / 2, each.length, order, which);
}

}  // namespace

void prepare_find_runs(const RaceCase& each, Race& race) {
  const Runs runs = make_runs(race.device(), each.length, each.parameter);
  const Ints offsets = race.output<int>(runs.count + 1);
  const Ints count = race.output<int>(1);
  enter_ordo(race, ordo::find_runs, runs.keys, offsets, as_scalar(count));
  Side cub = cub_run_lengths(race.device(), runs.keys, offsets, count);
  cub.finish = [&race, offsets] { exclusive_scan(race.device(), offsets); };
  race.enter(cub);
}

void prepare_unique(const RaceCase& each, Race& race) {
  const Runs runs = make_runs(race.device(), each.length, each.parameter);
  const Ints out = race.output<int>(runs.count);
  const Ints count = race.output<int>(1);
  enter_ordo(race, ordo::unique, runs.keys, out, as_scalar(count));
  race.enter(cub_unique(race.device(), runs.keys, out, count));
}

void prepare_reduce_by_key(const RaceCase& each, Race& race) {
  const Runs runs = make_runs(race.device(), each.length, each.parameter);
  const Floats values = make_terms(race.device(), each.length);
  const Ints out = race.output<int>(runs.count);
  const Floats sums = race.output<float>(runs.count);
  const Ints count = race.output<int>(1);
  enter_ordo(race, ordo::reduce_by_key, runs.keys, values, out, sums, as_scalar(count));
  race.enter(cub_reduce_by_key(race.device(), runs.keys, values, out, sums, count));
}

void prepare_merge(const RaceCase& each, Race& race) {
  const Ints a = make_half(each, race, 0, Order::sorted);
  const Ints b = make_half(each, race, 1, Order::sorted);
  const Ints out = race.output<int>(each.length);
  enter_ordo(race, ordo::merge, a, b, out);
  race.enter(cub_merge(race.device(), a, b, out));
}

void prepare_merge_by_key(const RaceCase& each, Race& race) {
  const Pairs a{make_half(each, race, 0, Order::sorted), make_half(each, race, 0, Order::random)};
  const Pairs b{make_half(each, race, 1, Order::sorted), make_half(each, race, 1, Order::random)};
  const Pairs out{race.output<int>(each.length), race.output<int>(each.length)};
  enter_ordo(race, ordo::merge_by_key, a.keys, a.values, b.keys, b.values, out.keys, out.values);
  race.enter(cub_merge_by_key(race.device(), a, b, out));
}

void prepare_lower_bound(const RaceCase& each, Race& race) {
  const int count = each.length;
  const Ints keys = make_ids(race.device(), count, count, Order::sorted);
  const Ints queries = make_ids(race.device(), std::max(count / 8, 1), count, each.order, 1);
  const Ints positions = race.output<int>(queries.size());
  enter_ordo(race, ordo::lower_bound, keys, queries, positions);
  race.enter(thrust_lower_bound(race.device(), keys, queries, positions));
}

}  // namespace ordo_bench::calls
