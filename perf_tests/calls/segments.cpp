// Calls whose rival is Ordo's own simpler call: a comparator against none, and the top k of
// segments against those of rows.
#include "calls/cases.hpp"
#include "calls/ordo_side.hpp"

namespace ordo_bench::calls {
namespace {

struct Less {
  KOKKOS_FUNCTION bool operator()(int first, int second) const { return first < second; }
};

template <class Item>
auto as_rows(const Array<Item>& items, int rows) {
  return Kokkos::View<Item**, Kokkos::LayoutRight, MemorySpace>(items.data(), rows,
                                                                items.size() / rows);
}

Ints make_offsets(const RaceCase& each, Race& race) {
  if (!each.ragged) {
    return make_multiples(race.device(), each.rows + 1, each.length);
  }
  const Segments segments = make_segments(*each.ragged, each.keys(), {});
  race.shape = {segments.count(), segments.longest};
  const Ints offsets = allocate<int>(race.device(), segments.offsets.size());
  race.device().upload(offsets.data(), segments.offsets.data(), offsets.size() * sizeof(int));
  return offsets;
}

Ints make_keys(const RaceCase& each, Race& race) {
  return race.in_place(make_ids(race.device(), each.keys(), 1 << ragged_key_bits, each.order));
}

}  // namespace

void prepare_segments_comparator(const RaceCase& each, Race& race) {
  const Ints offsets = make_offsets(each, race);
  const Ints keys = make_keys(each, race);
  enter_ordo(race, ordo::sort_segments, offsets, keys, Less{});
  enter_ordo(race, ordo::sort_segments, offsets, keys);
}

void prepare_rows_comparator(const RaceCase& each, Race& race) {
  const Ints keys = make_keys(each, race);
  enter_ordo(race, ordo::sort_rows, as_rows(keys, each.rows), Less{});
  enter_ordo(race, ordo::sort_segments, make_offsets(each, race), keys);
}

void prepare_top_k_segments(const RaceCase& each, Race& race) {
  // The rows do not own these keys; the first side does.
  const Floats keys = make_normals(race.device(), each.keys());
  const auto top_keys = as_rows(race.output<float>(each.rows * each.parameter), each.rows);
  const auto top_indices = as_rows(race.output<int>(each.rows * each.parameter), each.rows);
  enter_ordo(race, ordo::top_k_segments, make_offsets(each, race), keys, top_keys, top_indices,
             ordo::descending);
  enter_ordo(race, ordo::top_k_rows, as_rows(keys, each.rows), top_keys, top_indices,
             ordo::descending);
}

}  // namespace ordo_bench::calls
