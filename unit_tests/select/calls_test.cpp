// The public top-k calls: their types, refusals and capture.
#include "select/selectors.hpp"
#include "support/graph_stream.hpp"
#include "support/refusal.hpp"

namespace ordo::test {
namespace {

TEST(Calls, LargeKInASmallWorkspace) {
  Top top = drawn(f32, 64, 100000, 2048);
  top.workspace = 4 << 20;
  EXPECT_TRUE(is_right(top, outcome_of<OnDefaultSpace, float>(top)));
}

TEST(Calls, IndexTypes) {
  const Top top = drawn(f32, 3, 256, 256);
  EXPECT_TRUE(is_right(top, outcome_of<OnDefaultSpace, float, std::uint8_t>(top)));
  for (const auto& [length, k] : ways) {
    const Top each = drawn(f32, 2, length, k);
    EXPECT_TRUE(is_right(each, outcome_of<OnDefaultSpace, float, std::int16_t>(each)));
    EXPECT_TRUE(is_right(each, outcome_of<OnDefaultSpace, float, int64_t>(each)));
  }
}

TEST(Calls, NegativeIntegersOfAnArrayWithNoOptions) {
  const Kokkos::View<int*> keys("keys", 3);
  const Kokkos::View<int*> top("top", 2);
  const Kokkos::View<int*> indices("indices", 2);
  int input[] = {-8, -2, -6};
  Kokkos::deep_copy(keys, Kokkos::View<int*, Kokkos::HostSpace>(input, 3));
  top_k(keys, top, indices);
  EXPECT_EQ(items_of(top), (std::vector<int>{-2, -6}));
  EXPECT_EQ(items_of(indices), (std::vector<int>{1, 2}));
}

template <class... Arguments>
std::string top_k_refusal(const Arguments&... arguments) {
  return refusal_of([&] { top_k_rows(arguments...); });
}

TEST(Calls, Refusals) {
  using Floats = Kokkos::View<float**>;
  using Ints = Kokkos::View<int**>;
  const Floats keys("keys", 4, 300);
  const Floats top("top", 4, 5);
  const Ints indices("indices", 4, 5);
  EXPECT_EQ(top_k_refusal(keys, Floats("top", 4, 301), Ints("indices", 4, 301)),
            "ordo::top_k_rows: top_keys is 4 x 301, but keys is 4 x 300; k is 301, and must be at "
            "most 300");
  EXPECT_EQ(top_k_refusal(keys, Floats("top", 3, 5), Ints("indices", 3, 5)),
            "ordo::top_k_rows: top_keys is 3 x 5, but keys is 4 x 300; they need the same rows");
  EXPECT_EQ(top_k_refusal(keys, top, Ints("indices", 4, 6)),
            "ordo::top_k_rows: top_indices is 4 x 6, but top_keys is 4 x 5");
  EXPECT_EQ(
      top_k_refusal(keys, top, Kokkos::View<std::uint8_t**>("indices", 4, 5)),
      "ordo::top_k_rows: the type of indices holds up to 255, but rows of 300 need up to 299");
  EXPECT_EQ(top_k_refusal(keys, Floats(keys.data(), 4, 5), indices),
            "ordo::top_k_rows: top_keys shares memory with keys, but they must not overlap");
  EXPECT_EQ(top_k_refusal(keys, top, Ints(reinterpret_cast<int*>(top.data()), 4, 5)),
            "ordo::top_k_rows: top_indices shares memory with top_keys, but they must not overlap");
  EXPECT_EQ(top_k_refusal(Floats("keys", 0, 300), Floats("top", 0, 5), Ints("indices", 0, 5)), "");
  EXPECT_EQ(top_k_refusal(Floats("keys", 4, 0), Floats("top", 4, 0), Ints("indices", 4, 0)), "");
}

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

TEST(Calls, AGraphReplaysOnNewKeys) {
  using Space = OnDefaultSpace::Space;
  constexpr int64_t rows = 32;
  GraphStream graphs;
  const Kokkos::DefaultExecutionSpace space(graphs.stream);
  for (const auto& [length, k] : ways) {
    const GuardedRows<float, Space> keys(rows, length, false);
    const GuardedRows<float, Space> top_keys(rows, k, false);
    const GuardedRows<int, Space> indices(rows, k, false);
    const Workspace<Space> workspace(
        plan(top_k_rows, space, keys.view(), top_keys.view(), indices.view()).workspace_bytes);

    const auto replay = graphs.capture(
        [&] { top_k_rows(space, keys.view(), top_keys.view(), indices.view(), workspace); });

    for (const auto distribution : {Distribution::random, Distribution::equal}) {
      const Top top = drawn(f32, rows, length, k, distribution);
      keys.set(top.keys);
      top_keys.set({});
      indices.set({});
      replay();
      space.fence();
      Outcome outcome;
      outcome.keys = top_keys.get(outcome.kept_guards);
      const Keys columns = indices.get(outcome.kept_guards);
      outcome.indices.assign(columns.begin(), columns.end());
      EXPECT_TRUE(is_right(top, outcome));
    }
  }
}

#endif

}  // namespace
}  // namespace ordo::test
