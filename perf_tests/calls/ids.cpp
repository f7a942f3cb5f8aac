// Sorts of ids, alone and in threes, against CUB's radix sort.
#include "contenders/cub/ids.hpp"

#include <algorithm>

#include "calls/cases.hpp"
#include "calls/ordo_side.hpp"

namespace ordo_bench::calls {

void prepare_argsort(const RaceCase& each, Race& race) {
  const Device& device = race.device();
  const int bits = each.parameter;
  const Ints ids = make_ids(device, each.length, 1 << bits, each.order);
  const Ints indices = race.output<int>(each.length);
  enter_ordo(race, ordo::argsort, ids, indices, ordo::KeyBits{bits});
  race.enter(
      cub_sort_pairs(device, {ids, make_multiples(device, each.length, 1)}, bits, {{}, indices}));
}

void prepare_sort_by_key(const RaceCase& each, Race& race) {
  const Device& device = race.device();
  const int bits = each.parameter;
  const Pairs in{make_ids(device, each.length, 1 << bits, each.order),
                 make_ids(device, each.length, 1 << 30, Order::random, 1)};
  const Pairs out{race.in_place(in.keys), race.in_place(in.values)};
  enter_ordo(race, ordo::sort_by_key, out.keys, out.values, ordo::KeyBits{bits});
  race.enter(cub_sort_pairs(device, in, bits, out));
}

void prepare_bin_by_key(const RaceCase& each, Race& race) {
  const Device& device = race.device();
  const int cells = std::max(each.length / each.parameter, 1);
  int bits = 1;
  while (1 << bits < cells) {
    ++bits;
  }
  const Ints ids = make_ids(device, each.length, cells, each.order);
  const Ints indices = race.output<int>(each.length);
  const Ints offsets = race.output<int>(cells + 1);
  enter_ordo(race, ordo::bin_by_key, ids, indices, offsets);
  race.enter(cub_sort_pairs(device, {ids, make_multiples(device, each.length, 1)}, bits,
                            {{}, indices}, offsets));
}

void prepare_argsort_zip(const RaceCase& each, Race& race) {
  const auto part = [&](int seed) {
    return make_ids(race.device(), each.length, std::max(each.length / 8, 1), each.order, seed);
  };
  const Ints x = part(0);
  const Ints y = part(1);
  const Ints z = part(2);
  const Ints indices = race.output<int>(each.length);
  enter_ordo(race, ordo::argsort, ordo::zip(x, y, z), indices);
  race.enter(cub_argsort_triples(race.device(), x, y, z, indices));
}

}  // namespace ordo_bench::calls
