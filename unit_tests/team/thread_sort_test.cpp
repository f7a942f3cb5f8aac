// The sorts that the vector lanes of one thread make inside a user's kernel.
#include <ordo/team.hpp>

#include "sorted/cases.hpp"

#if !defined(ORDO_TEST_HAS_GPU)
namespace ordo::test {
// A thread whose vector lanes are fibers.
struct FiberLanes {
  fiber::Place place;
};
}  // namespace ordo::test

template <>
class ordo::detail::ThreadTeam<ordo::test::FiberLanes> : public test::FiberTeam<64> {
 public:
  explicit ThreadTeam(const test::FiberLanes& member) : test::FiberTeam<64>(member.place) {}

  template <class Work>
  static void alone(const Work& work) {
    work();
  }
};
#endif

namespace ordo::test {

// The rows have lengths of their own, so the threads of a warp part ways.
struct SortEachRow {
  Kokkos::View<const int64_t*> offsets;
  Kokkos::View<int64_t*> numbers;
  Kokkos::View<Record*> records;
  Kokkos::View<int*> values;
  Kokkos::View<float*> floats;
  Kokkos::View<int*> values_of_floats;
  Direction direction;

  template <class Member>
  KOKKOS_FUNCTION void sort_row(const Member& member, int row) const {
    const auto range = Kokkos::make_pair(offsets(row), offsets(row + 1));
    thread_sort(member, Kokkos::subview(numbers, range), direction);
    thread_sort_by_key(member, Kokkos::subview(records, range), Kokkos::subview(values, range),
                       by(IdOf{}), direction);
    thread_sort_by_key(member, Kokkos::subview(floats, range),
                       Kokkos::subview(values_of_floats, range), direction);
  }

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, offsets.extent_int(0) - 1),
                         [&](int row) { sort_row(member, row); });
  }
};

namespace {

ORDO_SUITE_EXCEPT(ThreadSort, "graph", "host", "fiber32");

TEST_P(ThreadSort, AnyVectorLength) {
  for_seeds(
      [](Dice& dice) {
        const int lanes = 1 << dice.below(backend().is_simulated() ? 7 : has_gpu() ? 6 : 3);
        std::vector<int64_t> offsets{3};
        while (offsets.size() < 6) offsets.push_back(offsets.back() + dice.up_to(1200) - 1);
        while (offsets.size() < 12) offsets.push_back(offsets.back() + dice.below(19));
        const int64_t length = offsets.back() + 3;
        const Direction direction = direction_for(dice.below(2));
        const auto records = random_items(
            length, [](unsigned random, int) { return Records<true>::make(random % 200, random); });
        const auto numbers =
            random_items(length, [&](unsigned, int i) { return int64_t{records[i].id} - 99; });
        const auto values = random_items(length, [](unsigned, int i) { return i; });
        const GuardedArray offset_array(offsets), number_array(numbers);
        const GuardedArray record_array(records);
        // Their zeros of both signs are equal keys.
        const auto floats = random_items(length, [&](unsigned random, int i) {
          return records[i].id < 80 ? std::copysign(0.F, random % 2 == 0 ? 1.F : -1.F)
                                    : static_cast<float>(records[i].id % 7);
        });
        const GuardedArray value_array(values), float_value_array(values);
        const GuardedArray float_array(floats);
        const SortEachRow sort{offset_array.flat(),
                               number_array.flat(),
                               record_array.flat(),
                               value_array.flat(),
                               float_array.flat(),
                               float_value_array.flat(),
                               direction};
        if (backend().is_simulated()) {
#if !defined(ORDO_TEST_HAS_GPU)
          fiber::run({11, lanes, 0}, lanes, 1, [&](const fiber::Place& place) {
            sort.sort_row(FiberLanes{place}, place.team);
          });
#endif
        } else {
          Kokkos::parallel_for("thread sort", Kokkos::TeamPolicy<>(1, has_gpu() ? 4 : 1, lanes),
                               sort);
          Kokkos::fence();
        }
        const Reference order(length, offsets, [&](int64_t a, int64_t b) {
          return Records<true>{direction}.less(records[a], records[b]);
        });
        EXPECT_TRUE(number_array.holds(order.sorted(numbers))) << lanes;
        EXPECT_TRUE(record_array.holds(order.sorted(records))) << lanes;
        EXPECT_TRUE(value_array.holds(order.sorted(values))) << lanes;
        const Reference of_floats(length, offsets, [&](int64_t a, int64_t b) {
          return Numbers<float>{direction}.less(floats[a], floats[b]);
        });
        EXPECT_TRUE(float_array.holds(of_floats.sorted(floats))) << lanes;
        EXPECT_TRUE(float_value_array.holds(of_floats.sorted(values))) << lanes;
      },
      25);
}

}  // namespace
}  // namespace ordo::test
