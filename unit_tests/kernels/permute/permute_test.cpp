// permute, against a plain loop.
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "tensor.hpp"

namespace ordo::test {
namespace {

using Kokkos::View;

ORDO_SUITE_EXCEPT(Permute, "host");

// Every width of word, in records and in bands of both directions.
struct Mixture {
  using Left = Kokkos::LayoutLeft;
  using Right = Kokkos::LayoutRight;

  explicit Mixture(size_t rows)
      : bytes(Right(rows)),
        doubles(Left(rows + 5)),
        shorts(Right(rows, 3)),
        colours(layout_of({rows}, {2})),
        particles(Right(rows)),
        complexes(Left(rows, 2)),
        wide_right(Right(rows, 3, 15)),
        wide_left(Left(rows, 37)),
        no_columns(Right(rows, 0)),
        floats(Left(rows, 3)) {}

  template <class F>
  auto with_views(const F& f) const {
    return f(bytes.view, doubles.view, shorts.view, colours.view, particles.view, complexes.view,
             wide_right.view, wide_left.view, no_columns.view, floats.view);
  }

  void expect_follows(const std::vector<int>& indices) {
    EXPECT_TRUE(bytes.follows(indices));
    EXPECT_TRUE(doubles.follows(indices));
    EXPECT_TRUE(shorts.follows(indices));
    EXPECT_TRUE(colours.follows(indices));
    EXPECT_TRUE(particles.follows(indices));
    EXPECT_TRUE(complexes.follows(indices));
    EXPECT_TRUE(wide_right.follows(indices));
    EXPECT_TRUE(wide_left.follows(indices));
    EXPECT_TRUE(floats.follows(indices));
  }

  Tensor<char*, Right> bytes;
  Tensor<double*, Left> doubles;
  Tensor<short**, Right> shorts;
  Tensor<Colour*> colours;
  Tensor<Particle*, Right> particles;
  Tensor<Kokkos::complex<double>**, Left> complexes;
  Tensor<int***, Right> wide_right;
  Tensor<short**, Left> wide_left;
  Tensor<int**, Right> no_columns;
  Tensor<float**, Left> floats;
};

Plan plan_mixture(Backend& backend, const Mixture& mixture, const GuardedArray<int>& indices,
                  const Policy& policy, const AnyWorkspace& workspace) {
  return mixture.with_views([&](const auto&... views) {
    const auto request = detail::describe(permute, indices.flat(), views..., policy, Workspace<>());
    return take_step<64>(backend, request, Step::plan, workspace);
  });
}

void check_mixture(Backend& backend, size_t rows, const std::vector<int>& order,
                   const Policy& policy = {}, std::optional<size_t> bytes = {}) {
  SCOPED_TRACE(std::to_string(order.size()) + " indices into " + std::to_string(rows));
  Mixture mixture(rows);
  const GuardedArray indices(order);
  const Way way{policy, Memory::growing, bytes, true};
  mixture.with_views(
      [&](const auto&... views) { run<64>(backend, way, permute, indices.flat(), views...); });
  mixture.expect_follows(order);
}

TEST(EveryKernel, Permute) {
  for (const std::string& name : backends_except({"graph", "host"}))
    check_mixture(backend_named(name), 400, drawn(300, 400));
}

TEST_P(Permute, EveryLengthAroundATile) {
  for (const int count : {0, 1, 2, 127, 128, 129, 2049})
    check_mixture(backend(), std::max(count, 1), shuffled(count));
}

TEST_P(Permute, IndicesMayRepeatAndPointPastTheirOwnLength) {
  check_mixture(backend(), 700, drawn(700, 3));
  check_mixture(backend(), 700, drawn(130, 700));
}

TEST_P(Permute, LessScratchGivesTheSameResult) {
  const Mixture mixture(300);
  for (const size_t limit : {0, 3072, 6000, 10000}) {
    Policy policy;
    policy.scratch_limit = limit;
    EXPECT_LE(
        plan_mixture(backend(), mixture, GuardedArray(shuffled(200)), policy, {}).scratch_bytes,
        limit);
    check_mixture(backend(), 300, drawn(200, 300), policy);
  }
}

TEST_P(Permute, ASmallerWorkspaceMeansMoreBatches) {
  if (limits_of(backend()).is_host()) GTEST_SKIP() << "the host needs no workspace for these";
  const Mixture mixture(300);
  const GuardedArray indices(shuffled(256));
  const Plan best = plan_mixture(backend(), mixture, indices, {}, {});
  EXPECT_EQ(best.min_workspace_bytes, 256 * sizeof(double) + 128);
  for (const size_t bytes :
       {best.min_workspace_bytes, size_t{7000}, size_t{20000}, best.workspace_bytes}) {
    const size_t launches =
        plan_mixture(backend(), mixture, indices, {}, backend().fixed_workspace(bytes)).launches;
    EXPECT_EQ(launches > best.launches, bytes < best.workspace_bytes);
    check_mixture(backend(), 300, drawn(256, 300), {}, bytes);
  }
}

template <size_t... I>
void check_many_views(std::index_sequence<I...> /*numbers*/) {
  using Floats = Tensor<float*, Kokkos::LayoutRight>;
  std::array<Floats, sizeof...(I)> arrays{Floats(Kokkos::LayoutRight(1000 + I))...};
  const std::vector<int> order = shuffled(1000);
  const GuardedArray guarded(std::vector<uint16_t>(order.begin(), order.end()));
  const auto indices = guarded.flat();
  EXPECT_LE(plan(permute, indices, arrays[I].view...).launches, 4U);
  permute(Kokkos::DefaultExecutionSpace(), indices, arrays[I].view...);
  for (Floats& array : arrays) EXPECT_TRUE(array.follows(order));
}

TEST(PermuteCalls, ThirtyViewsShareTheirLaunches) {
  check_many_views(std::make_index_sequence<30>());
}

TEST_P(Permute, RankEight) {
  const Extents extents{40, 2, 3, 2, 2, 2, 2, 3};
  Tensor<float********> right(layout_of(extents, right_strides(extents)));
  Tensor<Colour********> gapped(layout_of(extents, gapped_left_strides(extents)));
  Tensor<double***> narrow(layout_of({40, 2, 3}, {9, 1, 3}));
  const std::vector<int> order = drawn(33, 40);
  const GuardedArray guarded(std::vector<int64_t>(order.begin(), order.end()));
  const auto indices = guarded.flat();
  run<64>(backend(), blocking, permute, indices, right.view, gapped.view, narrow.view);
  EXPECT_TRUE(right.follows(order));
  EXPECT_TRUE(gapped.follows(order));
  EXPECT_TRUE(narrow.follows(order));
}

TEST(PermuteCalls, ManyColumnsOfFewRowsTakeFewLaunches) {
  Tensor<float**, Kokkos::LayoutLeft> array(Kokkos::LayoutLeft(3, 20000));
  const GuardedArray guarded(std::vector<int>{2, 0, 1});
  const auto indices = guarded.flat();
  EXPECT_EQ(plan(permute, indices, array.view).launches, has_gpu() ? 2U : 1U);
  permute(indices, array.view);
  EXPECT_TRUE(array.follows({2, 0, 1}));
}

TEST(PermuteCalls, ColumnsOfOneViewMayGoTogether) {
  Tensor<int**, Kokkos::LayoutRight> array(Kokkos::LayoutRight(500, 2));
  const std::vector<int> order = shuffled(500);
  permute(GuardedArray(order).flat(), Kokkos::subview(array.view, Kokkos::ALL(), 1),
          Kokkos::subview(array.view, Kokkos::ALL(), 0));
  EXPECT_TRUE(array.follows(order));
}

TEST(PermuteCalls, Refusals) {
  Tensor<double*, Kokkos::LayoutRight> array(Kokkos::LayoutRight(6));
  const auto& view = array.view;
  const GuardedArray guarded(shuffled(4));
  const auto indices = guarded.flat();
  EXPECT_EQ(refusal_of([&] { permute(indices, view, View<int*>("short", 3)); }),
            "ordo::permute: views[1] has 3 rows, but needs at least the length of indices, 4");
  EXPECT_EQ(refusal_of([&] { permute(indices, view, view); }),
            "ordo::permute: views[1] shares memory with views[0], but they must not overlap");
  EXPECT_EQ(refusal_of([&] { permute(indices, view, indices); }),
            "ordo::permute: views[1] shares memory with indices, but they must not overlap");
  EXPECT_EQ(refusal_of([&] { permute(indices, view, Workspace<>(view.data() + 5, 8)); }),
            "ordo::permute: workspace shares memory with views[0], but they must not overlap");
  EXPECT_EQ(refusal_of([&] {
              permute(View<int*>("zeros", 32768), View<double*>("long", 32768), Workspace<>(255));
            }),
            "ordo::permute: workspace has 255 bytes, but the call needs at least 262272");
  EXPECT_EQ(refusal_of([&] {
              permute(indices, Tensor<int**>(layout_of({4, 3}, {2, 1})).view);
            }),
            "ordo::permute: views[0] is 4 x 3 with strides 2 and 1, so its elements overlap; an "
            "output needs distinct elements");
  for (const int bad : {-1, 6}) {
    EXPECT_EQ(
        refusal_of([&] {
          permute(GuardedArray(std::vector<int>{1, 0, bad}).flat(), view, View<int*>("longer", 9));
        }),
        "ordo::permute: indices(2) is " + std::to_string(bad) +
            ", but must be at least 0 and below the length of the shortest View, 6");
  }
  EXPECT_TRUE(array.follows({}));
}

// Two Views over one buffer are refused just if they name an item twice.
TEST(PermuteCalls, OverlapsAreFoundExactly) {
  using Words = View<int****, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged>;
  const View<int*> memory("memory", 1000);
  const View<int*> indices("indices", 1);
  std::mt19937 random(1);
  int apart = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    Words views[2];
    std::set<size_t> distinct;
    for (Words& view : views) {
      Extents extents;
      Extents strides;
      for (int d = 0; d < 4; ++d) {
        extents.push_back(1 + random() % 3);
        strides.push_back(random() % 60);
      }
      const size_t start = random() % 100;
      for (const size_t offset : row_offsets(extents, strides)) {
        for (size_t i = 0; i < extents[0]; ++i) distinct.insert(start + i * strides[0] + offset);
      }
      view = Words(memory.data() + start, layout_of(extents, strides));
    }
    const bool is_apart = distinct.size() == views[0].size() + views[1].size();
    const std::string refusal = refusal_of([&] { plan(permute, indices, views[0], views[1]); });
    ASSERT_EQ(refusal.empty(), is_apart) << trial << ": " << refusal;
    apart += is_apart ? 1 : 0;
  }
  EXPECT_GT(apart, 200);
  EXPECT_LT(apart, 1800);
}

#if defined(ORDO_TEST_HAS_GPU)
TEST(PermuteCalls, AGraphReplaysOnNewIndices) {
  Backend& graphs = backend_named("graph");
  Mixture mixture(5000);
  const GuardedArray indices(std::vector<int>(5000));
  const Workspace<> workspace(
      plan_mixture(backend_named("graph"), mixture, indices, {}, {}).workspace_bytes);
  const auto queue = [&](const auto&... views) {
    permute(space_of(graphs), indices.flat(), views..., workspace);
  };
  const auto replay = graphs.capture([&] { mixture.with_views(queue); });
  for (const unsigned seed : {1, 2}) {
    indices.load(shuffled(5000, seed));
    replay();
    graphs.wait();
    mixture.expect_follows(shuffled(5000, seed));
  }
}
#endif

}  // namespace
}  // namespace ordo::test
