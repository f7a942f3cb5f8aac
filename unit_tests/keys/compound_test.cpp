// Keys that are zips, pairs, arrays or enums.
#include "keys/natural_orders.hpp"

namespace ordo::test {
namespace {

ORDO_BACKENDS_EXCEPT(NaturalOrders, "fiber32", "fiber64", "host");

TEST_P(NaturalOrders, ZippedKeysOfOneWord) {
  for (const Rows& rows : every_shape) {
    const auto firsts = random_items(rows.size(), [](unsigned random, int /*i*/) {
      return static_cast<std::int8_t>(static_cast<int>(random >> 20) % 5 - 2);
    });
    const auto seconds = awkward_floats(rows.size());
    const Direction direction = direction_for(rows.count);
    const Reference reference(rows.size(), rows.offsets(), [&](int64_t a, int64_t b) {
      return 2 * compare(firsts[a], firsts[b], direction) +
                 compare(seconds[a], seconds[b], direction) <
             0;
    });
    for (const Way& way : every_way) {
      const GuardedArray first(firsts, rows);
      const GuardedArray second(seconds, rows);
      run(backend(), way, sort_rows, zip(first.rows(), second.rows()), direction);
      ASSERT_TRUE(first.holds(reference.sorted(firsts))) << way;
      ASSERT_TRUE(second.holds(reference.sorted(seconds))) << way;
    }
  }
}

// So long that the numbers, and then their order too, lie in the second buffer of their sort. Small
// teams make the radix sort take two passes.
TEST_P(NaturalOrders, ZippedKeysShareTheirSortsMemory) {
  const Rows rows{1, 400000};
  const auto firsts = random_items(rows.size(), [](unsigned random, int /*i*/) {
    return static_cast<std::int8_t>(random >> 9);
  });
  const auto seconds = awkward_floats(rows.size());
  const Reference reference(rows.size(), rows.offsets(), [&](int64_t a, int64_t b) {
    return firsts[a] != firsts[b] ? firsts[a] < firsts[b]
                                  : compare(seconds[a], seconds[b], ascending) < 0;
  });
  Policy small_teams{Algorithm::radix};
  small_teams.team_size = 64;
  for (const Policy& policy : {small_teams, Policy{Algorithm::merge}}) {
    const GuardedArray first(firsts, rows);
    const GuardedArray second(seconds, rows);
    const Outcome outcome =
        run(backend(), {policy}, sort_rows, zip(first.rows(), second.rows()), ascending);
    EXPECT_LE(outcome.plan.workspace_bytes, promised_bytes(rows.size(), 8, 0));
    ASSERT_TRUE(first.holds(reference.sorted(firsts))) << policy.algorithm;
    ASSERT_TRUE(second.holds(reference.sorted(seconds))) << policy.algorithm;
  }
}

// Long arrays of them, which a GPU sorts by words of their bits.
ORDO_SUITE_EXCEPT(WideTuples, "fiber64", "host");

struct Wide {
  int first;
  double second;
  std::int64_t third;
};

int64_t length_for_words(Backend& backend) {
  return std::max<int64_t>(2 * limits_of(backend).threads, 5003);
}

// make(a random number, index) gives each key.
Outcome check_wide(Backend& backend, Wide (*make)(unsigned, int), Direction direction,
                   const Way& way = {}, int base = 0) {
  const int64_t length = length_for_words(backend);
  const std::vector<Wide> keys = random_items(length, make);
  const auto part = [&](auto member) {
    return random_items(length, [&](unsigned /*random*/, int i) { return keys[i].*member; });
  };
  const Reference reference(length, {0, length}, [&](int64_t i, int64_t j) {
    const Wide& a = keys[i];
    const Wide& b = keys[j];
    const int leading =
        2 * compare(a.first, b.first, direction) + compare(a.second, b.second, direction);
    if (leading != 0) return leading < 0;
    return direction == ascending ? a.third < b.third : b.third < a.third;
  });
  const GuardedArray first(part(&Wide::first));
  const GuardedArray second(part(&Wide::second));
  const GuardedArray third(part(&Wide::third));
  const GuardedArray indices(std::vector<int>(length, -1));
  Outcome outcome =
      run<32>(backend, way, sort_with_indices, zip(first.flat(), second.flat(), third.flat()),
              indices.flat(), direction, IndexBase{base});
  std::vector<int> expected = reference.indices();
  for (int& index : expected) index += base;
  EXPECT_TRUE(indices.holds(expected));
  EXPECT_TRUE(first.holds(reference.sorted(part(&Wide::first))));
  EXPECT_TRUE(second.holds(reference.sorted(part(&Wide::second))));
  EXPECT_TRUE(third.holds(reference.sorted(part(&Wide::third))));
  return outcome;
}

// Spreads a number over all 64 bits.
std::int64_t scrambled(std::uint64_t number) {
  return static_cast<std::int64_t>(number * 0x9e3779b97f4a7c15U);
}

// A key of 160 bits whose leading word depends on `run` alone. Many keys of a run are equal.
Wide in_run(int run, unsigned random) {
  return {static_cast<int>(scrambled(run) >> 32),
          (run % 2 == 0 ? 1 : -1) * (1 + 0x1p-52 * (random % 3)), scrambled((random >> 8) % 5)};
}

Wide of_few_bits(unsigned random, int /*i*/) {
  return {static_cast<int>(random % 7) - 3, 1 + 0.25 * ((random >> 8) % 3),
          (std::int64_t{(random >> 16) % 50} - 20) * (std::int64_t{1} << 40) + 5};
}

TEST_P(WideTuples, ThatFitOneWord) {
  const Outcome outcome = check_wide(backend(), of_few_bits, descending);
  EXPECT_EQ(outcome.plan.algorithm, Algorithm::radix);
  check_wide(
      backend(),
      [](unsigned /*random*/, int /*i*/) {
        return Wide{4, -0.0, 4};
      },
      ascending);
}

// The runs have about 32 keys, the most that a team ranks, and start anywhere in its window.
TEST_P(WideTuples, WithShortRunsOfTies) {
  check_wide(
      backend(), [](unsigned random, int i) { return in_run(i / 63 * 2 + i % 63 % 2, random); },
      ascending);
  check_wide(
      backend(), [](unsigned random, int i) { return in_run(i / 2, random); }, descending);
}

TEST_P(WideTuples, WithLongRunsOfTies) {
  // One run is too long by one key.
  check_wide(
      backend(), [](unsigned random, int i) { return in_run(i < 33 ? 0 : i, random); }, ascending);
  // A long run of equal keys stays as it is.
  check_wide(
      backend(), [](unsigned random, int i) { return in_run(i % 3 * i, i % 3 * random); },
      ascending);
  // Two words of the three are in use.
  check_wide(
      backend(),
      [](unsigned random, int /*i*/) {
        return Wide{static_cast<int>(random % 3), awkward_float(random >> 4 & 7),
                    (random >> 8) % 100000 * std::int64_t{1000003}};
      },
      descending);
}

// Indices that count from 1 cannot serve as the order.
TEST_P(WideTuples, WithTheOrderInTheWorkspace) {
  check_wide(backend(), of_few_bits, ascending, {{}, Memory::least}, 1);
}

using Nested = Kokkos::pair<float, Kokkos::Array<float, 2>>;

TEST_P(NaturalOrders, WideKeysPutNansLastInEachPart) {
  for (const int64_t length : {500, 9001}) {
    const auto input = random_items(length, [](unsigned random, int /*i*/) {
      return Nested(awkward_float(random % 7),
                    {{awkward_float((random >> 8) % 7), awkward_float(random >> 16)}});
    });
    const Direction direction = direction_for(length);
    const Reference reference(length, {0, length}, [&](int64_t a, int64_t b) {
      const auto part = [&](int i) {
        return compare(input[a].second[i], input[b].second[i], direction);
      };
      return 4 * compare(input[a].first, input[b].first, direction) + 2 * part(0) + part(1) < 0;
    });
    const GuardedArray keys(input);
    run(backend(), {}, ordo::sort, keys.flat(), direction);
    EXPECT_TRUE(keys.holds(reference.sorted(input)));
  }
}

TEST(KokkosArrays, AreKeys) {
  const Kokkos::View<Kokkos::Array<int, 3>*, Kokkos::LayoutRight> keys("keys", 3);
  const Kokkos::View<int*, Kokkos::MemoryUnmanaged> parts(reinterpret_cast<int*>(keys.data()), 9);
  const GuardedArray copy(std::vector<int>{4, 1, 8, 4, 1, 2, 4, 0, 9});
  Kokkos::deep_copy(parts, copy.flat());
  ordo::sort(keys);
  Kokkos::deep_copy(copy.flat(), parts);
  EXPECT_TRUE(copy.holds({4, 0, 9, 4, 1, 2, 4, 1, 8}));
}

struct BySum {
  KOKKOS_FUNCTION bool operator()(const Tuple<int, int, int>& a,
                                  const Tuple<int, int, int>& b) const {
    const auto [x, y, z] = a;
    return x + y + z < b.get<0>() + b.get<1>() + b.get<2>();
  }
};

TEST(Zips, ATupleComparisonMixesComponents) {
  for (const int copies : {1, 2000}) {
    const auto column = [&](std::vector<int> three) {
      return random_items(3 * copies,
                          [&](unsigned /*random*/, int i) { return three[i / copies]; });
    };
    const GuardedArray x(column({4, 4, 4}));
    const GuardedArray y(column({1, 1, 0}));
    const GuardedArray z(column({8, 2, 9}));
    const auto blocks = [&](std::vector<int> order) {
      return random_items(3 * copies, [&](unsigned /*random*/, int i) {
        return order[i / copies] * copies + i % copies;
      });
    };
    const GuardedArray indices(std::vector<int>(3 * copies));
    argsort(zip(x.flat(), y.flat(), z.flat()), indices.flat());
    EXPECT_TRUE(indices.holds(blocks({2, 1, 0})));
    argsort(zip(x.flat(), y.flat(), z.flat()), indices.flat(), BySum{});
    EXPECT_TRUE(indices.holds(blocks({1, 0, 2})));
  }
}

TEST(Zips, RefusalsNameThePart) {
  const GuardedArray x(std::vector<int>(9));
  const GuardedArray y(std::vector<int>(9));
  const GuardedArray shorter(std::vector<int>(8));
  const GuardedArray indices(std::vector<int>(9));
  EXPECT_EQ(refusal_of([&] { argsort(zip(x.flat(), y.flat(), shorter.flat()), indices.flat()); }),
            "ordo::argsort: keys[2] is 8 long, but keys[0] is 9 long");
  EXPECT_EQ(refusal_of([&] { argsort(zip(x.flat(), indices.flat(), y.flat()), indices.flat()); }),
            "ordo::argsort: indices shares memory with keys[1], but they must not overlap");
  EXPECT_EQ(
      refusal_of([&] {
        argsort(zip(x.flat(), y.flat(), y.flat()), indices.flat(), Policy{Algorithm::radix});
      }),
      "ordo::argsort: policy.algorithm is radix, which cannot sort keys of more than 64 bits");
}

enum class Level : std::int64_t { below = -3, middle = 0, above = 5 };

TEST_P(NaturalOrders, EnumsSortAsTheirIntegers) {
  const GuardedArray keys(
      std::vector<Level>{Level::above, Level::below, Level::middle, Level::below});
  const GuardedArray indices(std::vector<int>(4));
  run(backend(), {}, argsort, keys.flat(), indices.flat());
  EXPECT_TRUE(indices.holds({1, 3, 2, 0}));
}

}  // namespace
}  // namespace ordo::test
