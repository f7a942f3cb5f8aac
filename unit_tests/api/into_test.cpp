// Sorts `into` other Views, and values that have a higher rank than their keys.
#include "support/refusal.hpp"
#include "support/typed.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Into, "host", "fiber64");
ORDO_SUITE_EXCEPT(Slices, "host", "fiber32", "fiber64", "graph");

using Ints = std::vector<int>;

struct Greater {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a > b; }
};

// Keys with ties, their numbers as values, and outputs that hold -1.
struct Pairs {
  Ints keys;
  Ints values;
  Reference order;
  GuardedArray<int> in_keys;
  GuardedArray<int> in_values;
  GuardedArray<int> out_keys;
  GuardedArray<int> out_values;

  Pairs(const Rows& rows, const std::vector<int64_t>& offsets, bool is_output_left = false)
      : keys(random_items(rows.size(),
                          [](unsigned random, int) { return static_cast<int>(random % 200); })),
        values(random_items(rows.size(), [](unsigned, int i) { return i; })),
        order(rows.size(), offsets, [&](int64_t a, int64_t b) { return keys[a] > keys[b]; }),
        in_keys(keys, rows),
        in_values(values, rows),
        out_keys(Ints(keys.size(), -1), {rows.count, rows.length, is_output_left}),
        out_values(Ints(keys.size(), -1), {rows.count, rows.length, is_output_left}) {}

  Ints written(const Ints& items) const {
    Ints sorted = order.sorted(items);
    const Ints indices = order.indices();
    for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = indices[i] < 0 ? -1 : sorted[i];
    return sorted;
  }

  // Checks all four arrays, and empties the outputs again.
  testing::AssertionResult gave(const Ints& second) const {
    for (const auto& result : {in_keys.holds(keys), in_values.holds(values),
                               out_keys.holds(written(keys)), out_values.holds(second)}) {
      if (!result) return result;
    }
    out_keys.load(Ints(keys.size(), -1));
    out_values.load(Ints(keys.size(), -1));
    return testing::AssertionSuccess();
  }
  testing::AssertionResult gave_keys() const { return gave(Ints(keys.size(), -1)); }
  testing::AssertionResult gave_pairs() const { return gave(written(values)); }
};

TEST_P(Into, RowsOfNumbers) {
  const Policy two_passes{Algorithm::radix, 8000, 32};
  const Policy digits{Algorithm::radix, all_scratch, 128};
  for (const auto& [rows, policy, bits] : {std::tuple{Rows{7, 20}, Policy{}, 64},
                                           {Rows{20, 300, true}, {}, 64},
                                           {Rows{9, 1500, true}, {}, 64},
                                           {Rows{1, 17001}, {}, 64},
                                           {Rows{2, 17001}, forced_radix, 64},
                                           {Rows{1, 30001}, two_passes, 64},
                                           {Rows{1, 9001}, forced_merge, 64},
                                           {Rows{1, 132001}, digits, 8}}) {
    const Pairs pairs(rows, rows.offsets(), rows.count == 7);
    const auto keys = pairs.in_keys.rows();
    run<32>(backend(), {policy}, sort_rows, keys, into(pairs.out_keys.rows()), descending,
            KeyBits{bits});
    EXPECT_TRUE(pairs.gave_keys()) << rows;
    run<32>(backend(), {policy}, sort_rows_by_key, keys, pairs.in_values.rows(), descending,
            KeyBits{bits}, into(pairs.out_keys.rows(), pairs.out_values.rows()));
    EXPECT_TRUE(pairs.gave_pairs()) << rows;
    run<32>(backend(), {policy}, sort_rows_with_indices, keys, pairs.out_values.rows(), descending,
            KeyBits{bits}, into(pairs.out_keys.rows()));
    EXPECT_TRUE(pairs.gave(pairs.order.indices())) << rows;
  }
}

TEST_P(Into, SegmentsAndComparators) {
  if (backend().is_simulated()) GTEST_SKIP() << "the host runs the same copies";
  const std::vector<int64_t> offsets = ragged_offsets(18000);
  const Pairs pairs({1, offsets.back() + 3}, offsets);
  const GuardedArray<int64_t> starts(offsets);
  const Kokkos::View<const int*> keys = pairs.in_keys.flat();
  const auto outputs = into(pairs.out_keys.flat(), pairs.out_values.flat());
  run(backend(), {}, sort_segments, starts.flat(), keys, into(pairs.out_keys.flat()), descending);
  EXPECT_TRUE(pairs.gave_keys());
  run(backend(), {}, sort_segments_by_key, starts.flat(), keys, pairs.in_values.flat(), outputs,
      descending);
  EXPECT_TRUE(pairs.gave_pairs());
  run(backend(), {}, sort_segments, starts.flat(), keys, into(pairs.out_keys.flat()), Greater{});
  EXPECT_TRUE(pairs.gave_keys());
  run(backend(), {}, sort_segments_by_key, starts.flat(), keys, pairs.in_values.flat(), outputs,
      Greater{});
  EXPECT_TRUE(pairs.gave_pairs());
}

TEST(IntoRefusals, AnOutputMustMatchItsInputAndLieApart) {
  const GuardedArray<int> keys({3, 1, 2});
  const GuardedArray<int> longer(Ints(4));
  EXPECT_EQ(refusal_of([&] { ordo::sort(keys.flat(), into(longer.flat())); }),
            "ordo::sort: out_keys is 4 long, but keys is 3 long");
  EXPECT_EQ(refusal_of([&] { ordo::sort(keys.flat(), into(keys.flat())); }),
            "ordo::sort: out_keys shares memory with keys, but they must not overlap");
  const GuardedArray<int> matrix(Ints(8), {4, 2});
  EXPECT_EQ(
      refusal_of([&] { sort_by_key(keys.flat(), matrix.rows()); }),
      "ordo::sort_by_key: values is 4 x 2, but keys is 3 long; they need the same first extent");
  EXPECT_TRUE(keys.holds({3, 1, 2}));
}

// Row i holds 3 * numbers[i] and the next two, or -1 where that is negative.
Ints slices_of(const Ints& numbers) {
  Ints all;
  for (const int number : numbers) {
    for (int c = 0; c < 3; ++c) all.push_back(number < 0 ? -1 : 3 * number + c);
  }
  return all;
}

TEST_P(Slices, FollowTheirKeys) {
  const std::vector<int64_t> offsets = ragged_offsets(9000);
  const int64_t count = offsets.back() + 3;
  for (const bool is_left : {false, true}) {
    const Way way{{}, is_left ? Memory::least : Memory::wanted};
    const Pairs whole({1, count}, {0, count});
    const GuardedArray<int> slices(slices_of(whole.values), {count, 3, is_left});
    run(backend(), way, sort_by_key, whole.in_keys.flat(),
        zip(slices.rows(), whole.in_values.flat()), descending);
    EXPECT_TRUE(whole.in_keys.holds(whole.written(whole.keys)));
    EXPECT_TRUE(whole.in_values.holds(whole.written(whole.values)));
    EXPECT_TRUE(slices.holds(slices_of(whole.written(whole.values))));

    const Pairs ragged({1, count}, offsets);
    const GuardedArray<int64_t> starts(offsets);
    const GuardedArray<int> out(Ints(3 * count, -1), {count, 3, !is_left});
    slices.load(slices_of(ragged.values));
    run(backend(), way, sort_segments_by_key, starts.flat(), ragged.in_keys.flat(), slices.rows(),
        descending, into(ragged.out_keys.flat(), out.rows()));
    EXPECT_TRUE(ragged.gave_keys());
    EXPECT_TRUE(slices.holds(slices_of(ragged.values)));
    EXPECT_TRUE(out.holds(slices_of(ragged.written(ragged.values))));
  }
}

}  // namespace
}  // namespace ordo::test
