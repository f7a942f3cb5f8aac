// The threshold filter, which sheds most keys of a long row by a sample.
#include "kernels/select/cases.hpp"
#include "support/typed.hpp"

namespace ordo::test {
namespace {

Backend& gpu() { return backend_named(has_gpu() ? "default" : "fiber32"); }

// With a k of 1000, one team sorts the survivors of each of so many rows.
int64_t many_rows() { return limits_of(gpu()).threads / 32000 + 3; }

// The parts of a top-k of floats that is planned to use the threshold filter.
struct Filter {
  using Codec = detail::StableFloatCodec<float>;

#if defined(ORDO_TEST_HAS_GPU)
  Kokkos::DefaultExecutionSpace space;
  decltype(detail::device_of(space)) device = detail::device_of(space);
#else
  FiberDevice<32> device = dynamic_cast<FiberBackend<32>&>(gpu()).device();
#endif
  detail::NumberSort sort;
  detail::ThresholdShape shape;

  explicit Filter(const detail::Description& call)
      : sort(detail::number_sort_of<Codec, detail::Positions>(call)),
        shape(*detail::as<detail::ThresholdShape>(
            detail::SelectSchedule(sort.problem, sort.kept, sort.policy, device.limits())
                .shape())) {}

  Codec codec() const { return sort.codec<Codec>(); }
};

template <class... Options>
auto request_for(const Call& call, const Options&... options) {
  return detail::describe(top_k_rows, rows_view<const float>(call.keys), rows_view<float>(call.out),
                          rows_view<int>(call.carried), options...);
}

// A sample misleads too seldom to wait for, so this bends the planned one. The callers' sizes suit
// CUDA's scratch, so a device that has more is held to that.
testing::AssertionResult selects_with_bent_sample(Top top, int percent, int team_size = 0) {
  top.policy = {Algorithm::automatic, 48 << 10};
  const auto queue = [&](const Call& call) {
    const auto request =
        request_for(call, call.direction, call.policy, DefaultBackend::typed(call.workspace));
    const Filter filter(request.description());
    auto shape = filter.shape;
    shape.threshold.rank =
        std::min(shape.threshold.rank * percent / 100, detail::threshold_groups - 1);
    if (team_size > 0)
      shape.finish.base = detail::scratch_tile_shape(team_size, shape.finish.sizes);
    detail::Job job = filter.sort.job;
    job.sink.original_keys = job.source.keys;
    detail::select_by_threshold(filter.device, job, filter.codec(), filter.sort.kept, shape,
                                detail::Arena(request.settings.workspace->data));
  };
  return selection_of(gpu(), top, queue).is_right;
}

TEST(Threshold, ARowIsDoneAgainIfTooFewOrTooManyPass) {
  const Top top = drawn(f32, many_rows(), 100000, 1000, Distribution::distinct16);
  EXPECT_TRUE(selects_with_bent_sample(top, 30));
  EXPECT_TRUE(selects_with_bent_sample(top, 300));
}

// On a device with few threads, only a lone row counts as few.
TEST(Threshold, ManyTeamsRankTheSurvivorsOfFewRows) {
  const int64_t rows = limits_of(gpu()).threads >= 48000 ? 3 : 1;
  for (const Distribution distribution : every_distribution()) {
    const Selection outcome = selection_of(gpu(), drawn(f32, rows, 30000, 500, distribution));
    EXPECT_TRUE(outcome.is_right) << distribution;
    EXPECT_EQ(outcome.launches.back(), "ordo::top_k::rank");
  }
  const Top top = drawn(f32, rows, 30000, 500, Distribution::distinct16);
  EXPECT_TRUE(selects_with_bent_sample(top, 30));
  EXPECT_TRUE(selects_with_bent_sample(top, 300));
}

// With this k the survivors nearly always fit a tile, but not surely, so the sample sort has them.
TEST(Threshold, SurvivorsMayOutnumberTheTileThatSortsThem) {
  const Top top = drawn(f32, 5 * many_rows(), 65536, 2600, Distribution::zipf);
  EXPECT_TRUE(selects_with_bent_sample(top, 100, 64));
  EXPECT_TRUE(selects_with_bent_sample(top, 30));
}

// The second pass would hide a threshold that always failed.
TEST(Threshold, LeavesFromKToTheCapacityWhateverTheKeys) {
  constexpr int64_t rows = 8;
  constexpr int64_t length = 70000;
  constexpr int64_t k = 1000;
  constexpr int64_t stride = detail::FilterMemory::tally_stride;
  Top top = drawn(f32, rows, length, k);
  top.is_left = true;
  TopTrial trial(gpu(), case_of(top), k);
  const auto request = request_for(trial.call({}));
  const Filter filter(request.description());
  const auto shape = filter.shape;
  const Kokkos::View<char*> workspace("workspace", plan_of(gpu(), top).workspace_bytes);
  detail::Arena arena(workspace.data());
  const detail::ThresholdMemory memory(arena, rows, shape);
  for (const Distribution distribution : every_distribution()) {
    top.keys = make_keys(f32, distribution, rows, length, 1);
    trial.load(case_of(top));
    detail::collect_by_threshold(filter.device, filter.sort.job, detail::WholeRows{length},
                                 filter.codec(), shape, memory);
    const auto counts = Kokkos::create_mirror_view_and_copy(
        Kokkos::HostSpace(), Kokkos::View<std::uint32_t*>(memory.tallies, rows * stride));
    int failed = 0;
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t count = counts(row * stride);
      failed += count < k || count > shape.retry.capacity ? 1 : 0;
    }
    EXPECT_LE(failed, 2) << distribution;
  }
}

}  // namespace
}  // namespace ordo::test
