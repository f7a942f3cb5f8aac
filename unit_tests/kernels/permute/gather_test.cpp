// gather, against a plain loop.
#include <deque>

#include "tensor.hpp"

namespace ordo::test {
namespace {

using Kokkos::View;

ORDO_SUITE_EXCEPT(Gather, "host");

// Gathers between layouts that differ, into longer Views than it needs.
void check_gather(Backend& backend, int count, size_t length) {
  using Left = Kokkos::LayoutLeft;
  using Right = Kokkos::LayoutRight;
  const size_t room = count + 2;
  Tensor<float***, Right> cubes{Right(length, 3, 5)};
  Tensor<float***> new_cubes(layout_of({room, 3, 5}, gapped_left_strides({room, 3, 5})));
  Tensor<Colour**, Left> colours{Left(length + 1, 2)};
  Tensor<Colour**, Right> new_colours{Right(room, 2)};
  Tensor<Particle*, Right> particles{Right(length)};
  Tensor<Particle*> new_particles(layout_of({room}, {2}));
  Tensor<short*, Right> shorts{Right(length)};
  Tensor<short*, Right> new_shorts{Right(room)};
  Tensor<char**, Right> wide{Right(length, 300)};
  Tensor<char**, Right> new_wide{Right(room, 300)};
  const std::vector<int> indices = drawn(count, static_cast<int>(length));
  if (count < 100) {
    run<64>(backend, blocking, gather, GuardedArray(indices).flat(), wide.view, new_wide.view);
    EXPECT_TRUE(new_wide.follows(indices, wide));
  }
  run<64>(backend, blocking, gather, GuardedArray(indices).flat(),
          zip(cubes.view, colours.view, particles.view),
          zip(new_cubes.view, new_colours.view, new_particles.view));
  const GuardedArray wide_indices(std::vector<uint64_t>(indices.begin(), indices.end()));
  Way in_no_memory = blocking;
  in_no_memory.bytes = 0;
  run<64>(backend, in_no_memory, gather, wide_indices.flat(),
          View<const short*, Right>(shorts.view), new_shorts.view);
  EXPECT_TRUE(new_cubes.follows(indices, cubes));
  EXPECT_TRUE(new_colours.follows(indices, colours));
  EXPECT_TRUE(new_particles.follows(indices, particles));
  EXPECT_TRUE(new_shorts.follows(indices, shorts));
  EXPECT_TRUE(cubes.follows({}));
}

TEST(EveryKernel, Gather) { check_gather(backend_named("default"), 3000, 700); }

TEST_P(Gather, CountsAroundATeam) {
  for (const int count : {0, 1, 9, 2047, 2049}) check_gather(backend(), count, 1000);
}

// More Views than one launch takes, by indices that are near each other and by others.
TEST_P(Gather, SingleColumnsShareLaunches) {
  using Right = Kokkos::LayoutRight;
  constexpr int count = 4500;
  std::vector<int> indices = drawn(count, count);
  for (const bool are_near : {false, true}) {
    if (are_near) std::sort(indices.begin(), indices.end());
    for (int i = 0; i < 4 && !are_near; ++i) indices[count / 2 + i] = i % 2 * (count - 1);
    std::deque<Tensor<short*, Right>> shorts;
    for (int i = 0; i < 20; ++i) shorts.emplace_back(Right(count));
    Tensor<double*> doubles(layout_of({count}, {3}));
    Tensor<double*> new_doubles(layout_of({count}, {2}));
    const auto views = [&](int first, const auto& last) {
      const auto at = [&](int i) { return shorts[first + i].view; };
      return zip(at(0), at(1), last, at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9));
    };
    const Outcome outcome = run<64>(backend(), {}, gather, GuardedArray(indices).flat(),
                                    views(0, doubles.view), views(10, new_doubles.view));
    if (backend().is_simulated()) {
      EXPECT_EQ(outcome.plan.launches, 2U);
    }
    for (int i = 0; i < 10; ++i) EXPECT_TRUE(shorts[10 + i].follows(indices, shorts[i]));
    EXPECT_TRUE(new_doubles.follows(indices, doubles));
  }
}

TEST(GatherCalls, Refusals) {
  const GuardedArray guarded(std::vector<int>{1, 0, 3});
  const auto indices = guarded.flat();
  const View<float**> in("in", 4, 2);
  Tensor<float**, Kokkos::LayoutRight> out(Kokkos::LayoutRight(3, 2));
  EXPECT_EQ(refusal_of([&] { gather(indices, in, View<float**>("wide", 3, 5)); }),
            "ordo::gather: out is 3 x 5, but in is 4 x 2; only their first extents may differ");
  EXPECT_EQ(
      refusal_of([&] { gather(indices, zip(in), zip(View<float*>("flat", 3))); }),
      "ordo::gather: out[0] is 3 long, but in[0] is 4 x 2; only their first extents may differ");
  EXPECT_EQ(refusal_of([&] { gather(indices, in, View<float**>("short", 2, 2)); }),
            "ordo::gather: out has 2 rows, but needs at least the length of indices, 3");
  EXPECT_EQ(refusal_of([&] { gather(indices, in, in); }),
            "ordo::gather: out shares memory with in, but they must not overlap");
  EXPECT_EQ(refusal_of([&] { gather(indices, View<float**>("few", 3, 2), out.view); }),
            "ordo::gather: indices(2) is 3, but must be at least 0 and below the length of the "
            "shortest input, 3");
  EXPECT_TRUE(out.follows({}));
}

}  // namespace
}  // namespace ordo::test
