// Sorts by a comparator.
#include "support/typed.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Comparators, "host");
ORDO_SUITE_EXCEPT(ComparatorsOfRecords, "fiber64", "host");

// Compares remainders, or with a modulus of 0 or less is one of several comparators that are no
// order.
struct ByRemainder {
  int modulus;
  unsigned* calls = nullptr;

  KOKKOS_FUNCTION bool operator()(int a, int b) const {
    if (modulus > 0) return a % modulus < b % modulus;
    if (modulus == 0) return true;
    if (modulus == -1) return (a + 1) % 3 == b % 3;
    if (modulus == -2)
      return ((static_cast<unsigned>(a) * 0x9e3779b1U) ^
              (static_cast<unsigned>(b) * 0x85ebca6bU)) >>
                 31 !=
             0;
    // Ties that fall at random leave the splits in order, but teams disagree on them.
    if (modulus == -4)
      return a / 4000000 == b / 4000000
                 ? Kokkos::atomic_fetch_add(calls, 1U) * 0x9e3779b1U >> 31 != 0
                 : a < b;
    // Nearly an order, so that only the last rounds fail.
    return a % 997 != 0 && b % 997 != 0 && a < b;
  }
};

std::vector<int> random_keys(int64_t count) {
  return random_items(count,
                      [](unsigned random, int /*i*/) { return static_cast<int>(random >> 2); });
}

Reference reference_of(const std::vector<int>& keys, const std::vector<int64_t>& offsets,
                       int modulus, Direction direction) {
  const int sign = direction == ascending ? 1 : -1;
  return {static_cast<int64_t>(keys.size()), offsets, [&](int64_t a, int64_t b) {
            return sign * (keys[a] % modulus) < sign * (keys[b] % modulus);
          }};
}

const std::vector<Way> every_way{{},
                                 {{Algorithm::merge}, Memory::third},
                                 {{Algorithm::merge, all_scratch, 32}, Memory::least},
                                 {{Algorithm::automatic, 0}},
                                 // The smallest teams that merge four runs at once.
                                 {{Algorithm::merge, all_scratch, 64}}};
const std::vector<Rows> every_shape{
    {0, 5},    {3, 0},    {70, 1},   {37, 7, true}, {5, 61},   {3, 300, true}, {2, 1025},
    {1, 4096}, {1, 4353}, {3, 8449}, {1, 20001},    {301, 17}, {90, 100, true}};

TEST_P(Comparators, KeysAlone) {
  for (const Rows& rows : every_shape) {
    const auto input = random_keys(rows.size());
    const Direction direction = direction_for(rows.count);
    const Reference reference = reference_of(input, rows.offsets(), 101, direction);
    for (const Way& way : every_way) {
      const GuardedArray keys(input, rows);
      run<64>(backend(), way, sort_rows, keys.rows(), ByRemainder{101}, direction);
      ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
    }
  }
}

TEST_P(Comparators, WithIndices) {
  for (const Rows& rows : every_shape) {
    const auto input = random_keys(rows.size());
    const Direction direction = direction_for(rows.length);
    const Reference reference = reference_of(input, rows.offsets(), 1009, direction);
    for (const Way& way : every_way) {
      const GuardedArray keys(input, rows);
      const GuardedArray indices(input, rows);
      run<64>(backend(), way, sort_rows_with_indices, keys.rows(), indices.rows(), direction,
              ByRemainder{1009});
      ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
      ASSERT_TRUE(indices.holds(reference.indices())) << way;
    }
  }
}

TEST_P(Comparators, KeysThatCompareEqualOverwriteEachOther) {
  const Rows rows{1, 300};
  const auto input = random_items(300, [](unsigned /*random*/, int i) { return i; });
  for (const Algorithm algorithm : {Algorithm::bitonic, Algorithm::merge}) {
    const GuardedArray keys(input, rows);
    run<64>(backend(), {{algorithm}}, sort_rows, keys.rows(), ByRemainder{7}, ascending);
    EXPECT_TRUE(keys.holds(reference_of(input, rows.offsets(), 7, ascending).sorted(input)));
  }
}

TEST_P(Comparators, Segments) {
  std::vector<Way> ways = every_way;
  ways.push_back({{Algorithm::bitonic}});
  for (const int64_t longest : {9, 5000, 12001}) {
    const std::vector<int64_t> offsets = ragged_offsets(longest);
    const auto input = random_keys(offsets.back() + 9);
    const Reference reference = reference_of(input, offsets, 53, direction_for(longest));
    for (const Way& way : ways) {
      const GuardedArray keys(input);
      const GuardedArray indices(std::vector<int>(input.size(), -1));
      run<64>(backend(), way, sort_segments_with_indices, GuardedArray(offsets).flat(), keys.flat(),
              indices.flat(), ByRemainder{53}, direction_for(longest));
      ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
      ASSERT_TRUE(indices.holds(reference.indices())) << way;
    }
  }
}

// This device runs fewer threads at once than a usual team has.
TEST(ComparatorPlans, EveryRoundOfSegmentsHasATeam) {
  const detail::DeviceLimits tiny{16, 32768, 128};
  const auto shape = detail::merge_shape_of_segments({100000, 100000, 4, false, true}, false,
                                                     detail::Budget{tiny});
  ASSERT_GT(shape.rounds, 1);
  for (int round = 0; round < shape.rounds; ++round)
    EXPECT_GE(detail::teams_of_segment_round(shape, 50000, round, 20, tiny), 1) << round;
}

// Lengths around a thread's block, many empty segments in one run, and segments that begin and end
// on the boundaries of runs, which hold 32 or 544 keys with positions here.
TEST_P(Comparators, SegmentsOfMixedLengths) {
  std::vector<int64_t> offsets{600};
  for (const int length : random_items(150, [](unsigned random, int /*i*/) { return random % 40; }))
    offsets.push_back(offsets.back() + length);
  offsets.insert(offsets.end(), 17000, offsets.back());
  for (const int64_t end : {8 * 544, 9 * 544, 14 * 544 + 1, 16 * 544 - 1, 19 * 544})
    offsets.push_back(end);
  const auto input = random_keys(offsets.back() + 600);
  const Reference reference = reference_of(input, offsets, 53, ascending);
  for (const Way& way : {every_way[0], every_way[2], every_way[3]}) {
    const GuardedArray alone(input);
    run<64>(backend(), way, sort_segments, GuardedArray(offsets).flat(), alone.flat(),
            ByRemainder{53}, ascending);
    ASSERT_TRUE(alone.holds(reference.sorted(input))) << way;

    const GuardedArray keys(input);
    const GuardedArray indices(std::vector<int>(input.size(), -1));
    run<64>(backend(), way, sort_segments_with_indices, GuardedArray(offsets).flat(), keys.flat(),
            indices.flat(), ByRemainder{53}, ascending);
    ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
    ASSERT_TRUE(indices.holds(reference.indices())) << way;
  }
}

TEST_P(Comparators, TopK) {
  for (const Rows& rows : {Rows{9, 50, true}, {2, 19001}}) {
    const auto input = random_keys(rows.size());
    const Reference reference = reference_of(input, rows.offsets(), 4001, descending);
    const GuardedArray keys(input, rows);
    for (const int64_t k : {int64_t{0}, int64_t{3}, rows.length / 2, rows.length}) {
      for (const Way& way : {every_way[0], every_way[2], every_way[3]}) {
        const GuardedArray top(std::vector<int>(rows.count * k), {rows.count, k});
        const GuardedArray indices(std::vector<int>(rows.count * k), {rows.count, k});
        run<64>(backend(), way, top_k_rows, keys.rows(), top.rows(), indices.rows(),
                ByRemainder{4001});
        ASSERT_TRUE(top.holds(reference.first(k, reference.sorted(input)))) << way;
        ASSERT_TRUE(indices.holds(reference.first(k, reference.indices()))) << way;
      }
    }
    EXPECT_TRUE(keys.holds(input));
  }
}

std::vector<int> in_order(const std::vector<int>& items, const std::vector<int64_t>& offsets) {
  return reference_of(items, offsets, INT32_MAX, ascending).sorted(items);
}

TEST_P(Comparators, NoOrderLosesNoKey) {
  const GuardedArray calls(std::vector<unsigned>(1));
  for (const Rows& rows : {Rows{5, 61}, {40, 100}, {1, 17001}, {3, 12001}}) {
    const auto input = random_keys(rows.size());
    for (const int kind : {0, -1, -2, -3, -4}) {
      for (const Way& way : {every_way[0], every_way[2], every_way[3], every_way[4]}) {
        const GuardedArray alone(input, rows);
        run<64>(backend(), way, sort_rows, alone.rows(), ByRemainder{kind, calls.data()},
                ascending);
        ASSERT_EQ(in_order(alone.download(input), rows.offsets()), in_order(input, rows.offsets()))
            << kind << "; " << way;

        const GuardedArray keys(input, rows);
        const GuardedArray indices(input, rows);
        run<64>(backend(), way, sort_rows_with_indices, keys.rows(), indices.rows(), ascending,
                ByRemainder{kind, calls.data()});
        std::vector<int> named = indices.download(input);
        const auto columns = random_items(rows.size(), [&](unsigned /*random*/, int i) {
          return static_cast<int>(i % rows.length);
        });
        ASSERT_EQ(in_order(named, rows.offsets()), columns) << kind << "; " << way;
        for (int64_t i = 0; i < rows.size(); ++i) named[i] = input[i - i % rows.length + named[i]];
        ASSERT_TRUE(keys.holds(named)) << kind << "; " << way;
      }
    }
  }
}

TEST_P(Comparators, NoOrderKeepsKeysInTheirSegments) {
  const std::vector<int64_t> offsets = ragged_offsets(9001);
  const auto input = random_keys(offsets.back() + 9);
  const GuardedArray calls(std::vector<unsigned>(1));
  for (const int kind : {0, -2, -3, -4}) {
    for (const Way& way : {every_way[0], every_way[2], every_way[3]}) {
      const GuardedArray alone(input);
      run<64>(backend(), way, sort_segments, GuardedArray(offsets).flat(), alone.flat(),
              ByRemainder{kind, calls.data()}, ascending);
      ASSERT_EQ(in_order(alone.download(input), offsets), in_order(input, offsets))
          << kind << "; " << way;

      const GuardedArray keys(input);
      const GuardedArray indices(input);
      run<64>(backend(), way, sort_segments_with_indices, GuardedArray(offsets).flat(), keys.flat(),
              indices.flat(), ByRemainder{kind, calls.data()}, ascending);
      ASSERT_EQ(in_order(keys.download(input), offsets), in_order(input, offsets))
          << kind << "; " << way;
      std::vector<int> named = input;
      const std::vector<int> found = indices.download(input);
      for (size_t s = 0; s + 1 < offsets.size(); ++s) {
        for (int64_t i = offsets[s]; i < offsets[s + 1]; ++i)
          named[i] = input.at(offsets[s] + found[i]);
      }
      ASSERT_TRUE(keys.holds(named)) << kind << "; " << way;
    }
  }
}

// It has no default constructor.
struct Particle {
  double mass;
  std::int64_t id;
  float place[6];

  Particle(unsigned random, int i)
      : mass(random % 97), id(i), place{static_cast<float>(i),          1, 2, 3, 4,
                                        static_cast<float>(random % 89)} {}
};

struct Mass {
  KOKKOS_FUNCTION double operator()(const Particle& particle) const { return particle.mass; }
};

// Its state is a View.
struct ByTable {
  Kokkos::View<int*, Kokkos::MemoryUnmanaged> ranks;

  KOKKOS_FUNCTION bool operator()(double a, double b) const {
    return ranks(static_cast<int>(a)) < ranks(static_cast<int>(b));
  }
};

TEST_P(ComparatorsOfRecords, ProjectionComparatorAndDirectionCombine) {
  const auto ranks =
      random_items(97, [](unsigned random, int /*i*/) { return static_cast<int>(random % 40); });
  const GuardedArray table(ranks);
  for (const Rows& rows : {Rows{7, 33, true}, {2, 3001}}) {
    const auto input =
        random_items(rows.size(), [](unsigned random, int i) { return Particle(random, i); });
    const auto shorts = random_items(
        rows.size(), [](unsigned /*random*/, int i) { return static_cast<std::int16_t>(i); });
    const auto doubles =
        random_items(rows.size(), [](unsigned /*random*/, int i) { return 0.5 * i; });
    const auto rank = [&](int64_t i) { return ranks[static_cast<int>(input[i].mass)]; };
    const Reference reference(rows.size(), rows.offsets(),
                              [&](int64_t a, int64_t b) { return rank(a) > rank(b); });
    for (const Way& way : every_way) {
      const GuardedArray alone(input, rows);
      run<32>(backend(), way, sort_rows, alone.rows(), ByTable{table.flat()}, descending,
              by(Mass{}));
      ASSERT_TRUE(alone.holds(reference.sorted(input))) << way;

      const GuardedArray keys(input, rows);
      const GuardedArray first(shorts, rows);
      const GuardedArray second(doubles, {rows.count, rows.length, !rows.is_left});
      run<32>(backend(), way, sort_rows_by_key, keys.rows(), zip(first.rows(), second.rows()),
              by(Mass{}), ByTable{table.flat()}, descending);
      ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
      ASSERT_TRUE(first.holds(reference.sorted(shorts))) << way;
      ASSERT_TRUE(second.holds(reference.sorted(doubles))) << way;
    }
  }
}

TEST(ComparatorRefusals, NameTheirCauseAndTouchNothing) {
  const Rows rows{1, 50000};
  const auto input = random_keys(rows.size());
  const GuardedArray keys(input, rows);
  const auto refusal = [&](const Policy& policy, size_t bytes) {
    return refusal_of(
        [&] { sort_rows(keys.rows(), ByRemainder{5}, ascending, policy, Workspace<>(bytes)); });
  };
  EXPECT_EQ(refusal({Algorithm::radix}, 1 << 20),
            "ordo::sort_rows: policy.algorithm is radix, which cannot sort by a comparator");
  EXPECT_EQ(refusal({Algorithm::bitonic}, 1 << 20),
            "ordo::sort_rows: policy.algorithm is bitonic, which takes rows of up to 4096 such "
            "keys, but these have 50000");
  EXPECT_EQ(refusal({}, 100).rfind(
                "ordo::sort_rows: workspace has 100 bytes, but the call needs at least", 0),
            0U);
  const GuardedArray indices(input);
  const GuardedArray<int64_t> offsets(std::vector<int64_t>{0, 9, 4});
  EXPECT_EQ(refusal_of([&] {
              sort_segments_with_indices(offsets.flat(), keys.flat(), indices.flat(),
                                         ByRemainder{5}, ascending);
            }),
            "ordo::sort_segments_with_indices: offsets(2) is 4, but offsets(1) is 9; offsets must "
            "not fall");
  EXPECT_TRUE(keys.holds(input));
}

TEST(ComparatorPlans, KeepTheBoundsOnMemory) {
  for (int64_t length = 1; length < int64_t{1} << 34; length += length / 2 + 1) {
    for (const int64_t count : {1, 3000}) {
      const Kokkos::View<int**, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged> keys(
          reinterpret_cast<int*>(4096), Kokkos::LayoutStride(count, length, length, 1));
      for (const size_t scratch : {all_scratch, size_t{0}}) {
        const Plan planned = plan(sort_rows, keys, ByRemainder{5}, ascending,
                                  Policy{Algorithm::automatic, scratch}, Workspace<>());
        const size_t copy = count * length * sizeof(int);
        ASSERT_LE(planned.workspace_bytes,
                  scratch > 0 && length <= 2048 ? 0 : copy + copy / 20 + (1 << 20))
            << count << " x " << length;
      }
    }
  }
}

}  // namespace
}  // namespace ordo::test
