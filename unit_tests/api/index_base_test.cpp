// IndexBase{1}: every call that reads or writes indices, on each of the paths that write them.
#include "support/refusal.hpp"
#include "support/typed.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(FromOne, "host", "fiber64");

constexpr IndexBase one{1};
using Ints = std::vector<int>;

template <class Numbers>
Ints plus_one(const Numbers& numbers) {
  Ints all;
  for (const auto number : numbers) all.push_back(number < 0 ? -1 : static_cast<int>(number) + 1);
  return all;
}

Ints ids_below(int64_t count, int end) {
  return random_items(count, [&](unsigned random, int) { return static_cast<int>(random % end); });
}

Reference order_of(const Ints& keys, const std::vector<int64_t>& offsets) {
  return {static_cast<int64_t>(keys.size()), offsets,
          [&](int64_t a, int64_t b) { return keys[a] < keys[b]; }};
}

struct Less {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a < b; }
};

TEST_P(FromOne, ArgsortAndTopK) {
  for (const Rows& rows :
       {Rows{9, 20}, Rows{30, 300, true}, Rows{9, 1500, true}, Rows{1, 20001}, Rows{1, 270001}}) {
    const Ints keys = ids_below(rows.size(), 1000);
    const Reference order = order_of(keys, rows.offsets());
    const Ints expected = plus_one(order.indices());
    const GuardedArray<int> in(keys, rows);
    const GuardedArray<int> indices(keys, rows);
    const int bits = rows.length > 100000 ? 10 : 64;
    for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::merge}) {
      if (algorithm == Algorithm::merge && bits == 10) continue;
      indices.load(keys);
      run<32>(backend(), {{algorithm}}, argsort_rows, in.rows(), indices.rows(), KeyBits{bits},
              one);
      EXPECT_TRUE(indices.holds(expected)) << rows << ", " << algorithm;
    }
    if (!backend().is_simulated()) {
      indices.load(keys);
      run(backend(), {}, argsort_rows, in.rows(), indices.rows(), Less{}, one);
      EXPECT_TRUE(indices.holds(expected)) << rows;
    }
    for (const int64_t k : {int64_t{5}, rows.length / 20}) {
      const Rows top{rows.count, k, rows.is_left};
      const GuardedArray<int> top_keys(Ints(top.size()), top);
      const GuardedArray<int> top_indices(Ints(top.size()), top);
      for (const Memory memory : {Memory::wanted, Memory::least}) {
        run<32>(backend(), {{}, memory}, top_k_rows, in.rows(), top_keys.rows(), top_indices.rows(),
                ascending, one);
        EXPECT_TRUE(top_indices.holds(order.first(k, expected))) << rows << ", k = " << k;
      }
    }
  }
}

TEST_P(FromOne, Segments) {
  const std::vector<int64_t> offsets = ragged_offsets(18000);
  const Ints keys = ids_below(offsets.back() + 3, 50);
  const Ints expected = plus_one(order_of(keys, offsets).indices());
  const GuardedArray<int> starts(plus_one(offsets));
  const GuardedArray<int> in(keys);
  const GuardedArray<int> indices(Ints(keys.size(), -1));
  run<32>(backend(), {}, argsort_segments, starts.flat(), in.flat(), indices.flat(), one);
  EXPECT_TRUE(indices.holds(expected));

  const Rows top{static_cast<int64_t>(offsets.size()) - 1, 2};
  Ints first;
  for (int64_t s = 0; s < top.count; ++s) {
    for (int64_t i = offsets[s]; i < offsets[s] + 2; ++i)
      first.push_back(i < offsets[s + 1] ? expected[i] : -1);
  }
  const GuardedArray<int> top_keys(Ints(top.size()), top);
  const GuardedArray<int> top_indices(Ints(top.size()), top);
  run<32>(backend(), {}, top_k_segments, starts.flat(), in.flat(), top_keys.rows(),
          top_indices.rows(), ascending, one);
  EXPECT_TRUE(top_indices.holds(first));
}

// The greatest id, 256, has a bit more than any from 0 would.
TEST_P(FromOne, BinsAndMoves) {
  constexpr int count = 270001;
  constexpr int bins = 256;
  const Ints ids = ids_below(count, bins);
  const Reference order = order_of(ids, {0, count});
  Ints offsets(bins + 1);
  Ints last(bins);
  Ints inverse(count);
  const Ints sources = order.indices();
  for (int i = 0; i < count; ++i) {
    ++offsets[ids[i] + 1];
    last[ids[i]] = sources[i];
    inverse[sources[i]] = i;
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  const GuardedArray<int> cells(plus_one(ids));
  const GuardedArray<int> indices(ids);
  const GuardedArray<int> bin_offsets(offsets);
  run<32>(backend(), {}, bin_by_key, cells.flat(), indices.flat(), bin_offsets.flat(), one);
  EXPECT_TRUE(indices.holds(plus_one(sources)));
  EXPECT_TRUE(bin_offsets.holds(plus_one(offsets)));

  const GuardedArray<int> updates(sources);
  const GuardedArray<int> out(Ints(bins, 0));
  run<32>(backend(), {}, scatter, cells.flat(), updates.flat(), out.flat(), one);
  EXPECT_TRUE(out.holds(last));

  const GuardedArray<int> moved(ids);
  run<32>(backend(), {}, gather, indices.flat(), cells.flat(), moved.flat(), one);
  EXPECT_TRUE(moved.holds(plus_one(order.sorted(ids))));
  run<32>(backend(), {}, invert_permutation, indices.flat(), moved.flat(), one);
  EXPECT_TRUE(moved.holds(plus_one(inverse)));
  if (GetParam() == "graph") return;  // a replay would permute again
  run<32>(backend(), {}, permute, indices.flat(), cells.flat(), one);
  EXPECT_TRUE(cells.holds(plus_one(order.sorted(ids))));
}

TEST(IndexBase, RunsAndSearchesCountFromOneButCountsDoNot) {
  const GuardedArray<int> keys({2, 2, 5, 5, 5, 7});
  const GuardedArray<int> out(Ints(5));
  int count = 0;
  find_runs(keys.flat(), out.flat(), count, one);
  EXPECT_EQ(count, 3);
  EXPECT_TRUE(out.holds({1, 3, 6, 7, 7}));

  const GuardedArray<int> offsets({1, 4, 7});
  const GuardedArray<int> new_offsets(Ints(3));
  unique_segments(offsets.flat(), keys.flat(), new_offsets.flat(), out.flat(), one);
  EXPECT_TRUE(new_offsets.holds({1, 3, 5}));
  EXPECT_TRUE(out.holds({2, 5, 5, 7, 7}));

  const GuardedArray<int> queries({1, 5, 9});
  lower_bound(keys.flat(), queries.flat(), new_offsets.flat(), one);
  EXPECT_TRUE(new_offsets.holds({1, 3, 7}));
}

TEST(IndexBase, RefusalsCountFromTheBase) {
  const GuardedArray<int> keys(Ints(256));
  const GuardedArray<uint8_t> narrow(std::vector<uint8_t>(256));
  EXPECT_EQ(refusal_of([&] { argsort(keys.flat(), narrow.flat(), IndexBase{2}); }),
            "ordo::argsort: IndexBase is 2, but must be 0 or 1");
  EXPECT_EQ(refusal_of([&] { argsort(keys.flat(), narrow.flat(), one); }),
            "ordo::argsort: the type of indices holds up to 255, but 256 keys need up to 256");
  EXPECT_EQ(refusal_of([&] { permute(keys.flat(), narrow.flat(), one); }),
            "ordo::permute: indices(0) is 0, but must be at least 1 and at most the length of the "
            "shortest View, 256");
  const GuardedArray<int> offsets({1, 258});
  EXPECT_EQ(refusal_of([&] { sort_segments(offsets.flat(), keys.flat(), one); }),
            "ordo::sort_segments: offsets(1) is 258, but must be from 1 to the number of keys and "
            "1 more, 257");
}

}  // namespace
}  // namespace ordo::test
