#include <cstdlib>
#include <limits>
#include <set>

#include "keys/npy.hpp"
#include "select/selectors.hpp"
#include "support/graph_stream.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define ORDO_TEST_HAS_GPU 1
#endif

namespace ordo::test {
namespace {

struct Selector {
  std::string name;
  detail::DeviceLimits (*limits)();
  Outcome (*floats)(const Top&);
  std::vector<std::pair<Type, Outcome (*)(const Top&)>> others;

  Outcome operator()(const Top& top) const {
    for (const auto& [type, run] : others) {
      if (type.kind == top.key.kind && type.bytes == top.key.bytes) return run(top);
    }
    return floats(top);
  }
};

std::ostream& operator<<(std::ostream& out, const Selector& selector) {
  return out << selector.name;
}

std::vector<Selector> selectors() {
  using On = OnDefaultSpace;
  std::vector<Selector> all{
      {"default",
       [] { return detail::device_of(Kokkos::DefaultExecutionSpace()).limits(); },
       outcome_of<On, float>,
       {{f64, outcome_of<On, double>},
        {i32, outcome_of<On, int>},
        {u32, outcome_of<On, unsigned>},
        {i8, outcome_of<On, std::int8_t>},
        {boolean, outcome_of<On, bool>}}}};
#if !defined(ORDO_TEST_HAS_GPU)
  all[0].others.emplace_back(i64, outcome_of<On, int64_t>);
  all.push_back({"fiber32",
                 FiberDevice<32>::limits,
                 outcome_of<OnFibers<32>, float>,
                 {{f64, outcome_of<OnFibers<32>, double>}, {i32, outcome_of<OnFibers<32>, int>}}});
  all.push_back({"fiber64",
                 FiberDevice<64>::limits,
                 outcome_of<OnFibers<64>, float>,
                 {{u16, outcome_of<OnFibers<64>, std::uint16_t>}}});
#endif
  return all;
}

Top drawn(Type key, int64_t rows, int64_t length, int64_t k,
          Distribution distribution = Distribution::random) {
  return {key, rows, length, k, make_keys(key, distribution, rows, length, length + k)};
}

class TopK : public testing::TestWithParam<Selector> {
 protected:
  static testing::AssertionResult selects(const Top& top) { return is_right(top, GetParam()(top)); }

  static Plan plan_of(int64_t rows, int64_t length, int64_t k, const Policy& policy = {}) {
    return GetParam()({f32, rows, length, k, {}, descending, false, policy}).plan;
  }

  static std::vector<Type> types() {
    std::vector<Type> all{f32};
    for (const auto& other : GetParam().others) all.push_back(other.first);
    return all;
  }

  // Each n in [low, high) whose plan_at(n) takes another way than plan_at(n + 1), by bisection.
  template <class PlanAt>
  static void find_thresholds(int64_t low, int64_t high, const PlanAt& plan_at,
                              std::vector<int64_t>& found) {
    const auto way = [&](int64_t n) {
      const Plan plan = plan_at(n);
      return std::make_tuple(plan.algorithm, plan.launches, plan.keys_per_lane,
                             plan.min_workspace_bytes == 0);
    };
    if (way(low) == way(high)) return;
    if (high == low + 1) return found.push_back(low);
    find_thresholds(low, (low + high) / 2, plan_at, found);
    find_thresholds((low + high) / 2, high, plan_at, found);
  }
};

using EveryKernel = TopK;

const auto name_of_selector = [](const auto& selector) { return selector.param.name; };
INSTANTIATE_TEST_SUITE_P(, TopK, testing::ValuesIn(selectors()), name_of_selector);
INSTANTIATE_TEST_SUITE_P(, EveryKernel, testing::ValuesIn(selectors()), name_of_selector);

// Lengths and k for short and long lists, a tile, a filter alone, a pyramid, a screen and a cut.
constexpr std::pair<int64_t, int64_t> ways[] = {{100, 5},   {200, 50},   {700, 600},  {7000, 20},
                                                {9001, 33}, {9001, 300}, {6500, 6400}};

TEST_P(EveryKernel, Runs) {
  for (const Type type : types()) {
    std::set<std::string> labels;
    for (const auto& [length, k] : ways) {
      // Too many keys for a cut to be chosen whatever k is.
      const int64_t rows = k == 300 ? GetParam().limits().threads / length + 2 : 2;
      const Top top = drawn(type, rows, length, k, Distribution::extremes);
      const Outcome outcome = GetParam()(top);
      EXPECT_TRUE(is_right(top, outcome));
      labels.insert(outcome.launches.begin(), outcome.launches.end());
    }
    for (const std::string kernel : {"lists", "prefix", "pyramid", "filter", "sample", "screen"})
      EXPECT_EQ(labels.count("ordo::top_k::" + kernel), 1U) << kernel << " for " << type;
  }
  Top top = drawn(f32, 1, 9001, 9001);
  top.policy.algorithm = Algorithm::merge;
  const Outcome outcome = GetParam()(top);
  EXPECT_TRUE(is_right(top, outcome));
  EXPECT_EQ(outcome.launches.back(), "ordo::top_k::take");
}

TEST_P(TopK, EveryDistribution) {
  for (const Distribution distribution : every_distribution()) {
    for (const auto& [length, k] : ways) {
      if (k > 1000) continue;
      Top top = drawn(f32, 2, length, k, distribution);
      EXPECT_TRUE(selects(top)) << distribution;
      top.direction = ascending;
      top.is_left = true;
      EXPECT_TRUE(selects(top)) << distribution;
    }
  }
}

TEST_P(TopK, EveryKeyType) {
  for (const Type type : types()) {
    for (const auto distribution : {Distribution::any_bits, Distribution::outlier}) {
      for (const auto& [length, k] : ways) {
        Top top = drawn(type, 1, length, k, distribution);
        top.direction = distribution == Distribution::outlier ? descending : ascending;
        EXPECT_TRUE(selects(top)) << distribution;
      }
    }
  }
}

TEST_P(TopK, EveryKOfShortRows) {
  for (const int64_t length : {1, 2, 7, 8, 9, 17, 33}) {
    for (int64_t k = 0; k <= length; ++k) {
      Top top = drawn(f32, 11, length, k, Distribution::extremes);
      top.is_left = k % 2 == 0;
      EXPECT_TRUE(selects(top));
    }
  }
}

TEST_P(TopK, ManyRows) {
  for (const auto& [length, k] : {std::pair<int, int>{10, 1}, {77, 8}, {260, 9}}) {
    Top top = drawn(f32, 131, length, k, Distribution::distinct16);
    EXPECT_TRUE(selects(top));
    top.is_left = true;
    EXPECT_TRUE(selects(top));
  }
  for (const int64_t k : {20, 400}) {
    Top top = drawn(f32, 9, 8500, k, Distribution::zipf);
    top.is_left = true;
    EXPECT_TRUE(selects(top));
  }
}

TEST_P(TopK, BothSidesOfEveryThreshold) {
  for (const int64_t k : {3, 40, 700}) {
    std::vector<int64_t> lengths;
    find_thresholds(
        k, 30000, [&](int64_t length) { return plan_of(1, length, k); }, lengths);
    EXPECT_FALSE(lengths.empty());
    for (const int64_t length : lengths) {
      for (const int64_t side : {length, length + 1})
        EXPECT_TRUE(selects(drawn(f32, 1, side, k, Distribution::bfloat16)));
    }
  }
  for (const int64_t length : {250, 1000, 10000}) {
    std::vector<int64_t> counts{length - 1};
    find_thresholds(
        1, length, [&](int64_t k) { return plan_of(1, length, k); }, counts);
    for (const int64_t k : counts) {
      for (const int64_t side : {k, k + 1})
        EXPECT_TRUE(selects(drawn(f32, 1, length, side, Distribution::bfloat16)));
    }
  }
}

TEST_P(TopK, APyramidOfTwoLevels) {
  const int64_t k = detail::most_ranked(GetParam().limits());
  int64_t length = 20001;
  const size_t launches = plan_of(1, length, k).launches;
  while (plan_of(1, length, k).launches == launches) length += length / 8;
  const Top top = drawn(f32, 1, length, k, Distribution::bfloat16);
  const Outcome outcome = GetParam()(top);
  EXPECT_TRUE(is_right(top, outcome));
  const Labels& labels = outcome.launches;
  EXPECT_EQ(std::count(labels.begin(), labels.end(), "ordo::top_k::pyramid"), 2);
}

// No sample leaves room for a k that almost fills a tile.
TEST_P(TopK, TheLargestKThatIsSelected) {
  constexpr int64_t length = 140000;
  const int64_t rows = GetParam().limits().threads / 8192 + 1;  // too many for a sort to win
  int64_t k = 1000;
  while (plan_of(rows, length, k + 250).min_workspace_bytes < length * sizeof(float)) k += 250;
  const Top top = drawn(f32, rows, length, k, Distribution::zipf);
  const Outcome outcome = GetParam()(top);
  EXPECT_TRUE(is_right(top, outcome));
  EXPECT_EQ(outcome.launches,
            (Labels{"ordo::top_k::pyramid", "ordo::top_k::filter", "ordo::top_k::prefix"}));
}

TEST_P(TopK, ACutTakesNoMoreLaunchesThanAnArgsort) {
  for (const int64_t length : {20001, 70001}) {
    for (const Distribution distribution : {Distribution::extremes, Distribution::equal}) {
      const Top top = drawn(f32, 2, length, 9001, distribution);
      const Outcome outcome = GetParam()(top);
      EXPECT_TRUE(is_right(top, outcome));
      // The host has no cut: it takes the first k of its own argsort.
      if (outcome.launches.front().rfind("ordo::host_", 0) == 0) continue;
      for (const std::string& label : outcome.launches)
        EXPECT_EQ(label.rfind("ordo::radix::", 0), 0U) << label;
    }
  }
}

TEST_P(TopK, StridedRowsWithAndWithoutCopies) {
  const detail::DeviceLimits device = GetParam().limits();
  Top top = drawn(f32, device.threads / 600 + 9, 700, 600, Distribution::extremes);
  top.is_left = true;
  const Outcome staged = GetParam()(top);
  EXPECT_TRUE(is_right(top, staged));
  EXPECT_EQ(staged.plan.launches, device.is_host() ? 1U : 4U);
  top.workspace = 0;
  const Outcome direct = GetParam()(top);
  EXPECT_TRUE(is_right(top, direct));
  EXPECT_EQ(direct.plan.launches, 1U);
}

TEST_P(TopK, ManyRowsNeedNoScreen) {
  const int64_t rows = GetParam().limits().threads / 4096 + 17;
  Top top = drawn(f32, rows, 8200, 600, Distribution::masked);
  top.is_left = true;
  const Outcome outcome = GetParam()(top);
  EXPECT_TRUE(is_right(top, outcome));
  const Labels& labels = outcome.launches;
  EXPECT_EQ(std::count(labels.begin(), labels.end(), "ordo::top_k::filter"), 1);
  EXPECT_EQ(std::count(labels.begin(), labels.end(), "ordo::top_k::screen"), 0);
}

// Each pass of the sieve sheds only a few of the far keys, and ends in one of its outer bins.
TEST_P(TopK, KeysAtEveryScale) {
  Top top{f32, 1, 7000, 40, Keys(7000, 0x7f7fffff), ascending};
  for (int bit = 0; bit < 31; ++bit) top.keys[97 * bit] = 0x7f7fffff - ((1 << bit) - 1);
  EXPECT_TRUE(selects(top));
  top.direction = descending;
  EXPECT_TRUE(selects(top));
}

TEST_P(TopK, AnyScratchAndAnyHint) {
  for (const auto& [length, k] : ways) {
    Top top = drawn(f32, 1, length, k, Distribution::distinct16);
    for (const size_t scratch : {0, 1000, 6000}) {
      top.policy = {Algorithm::automatic, scratch};
      EXPECT_TRUE(selects(top));
    }
    for (const int team_size : {1, 100, 5000}) {
      top.policy = {};
      top.policy.team_size = team_size;
      EXPECT_TRUE(selects(top));
    }
  }
}

TEST_P(TopK, ForcedAlgorithms) {
  for (const Algorithm algorithm : {Algorithm::bitonic, Algorithm::merge, Algorithm::radix}) {
    Top top = drawn(f32, 5, 300, 7, Distribution::extremes);
    top.policy.algorithm = algorithm;
    for (const bool is_left : {false, true}) {
      top.is_left = is_left;
      const Outcome outcome = GetParam()(top);
      EXPECT_TRUE(is_right(top, outcome));
      EXPECT_EQ(outcome.plan.algorithm, algorithm);
    }
  }
}

TEST_P(TopK, ASmallWorkspaceMeansBatches) {
  for (const int64_t k : {10, 300, 8400}) {
    Top top = drawn(f32, 3, 8500, k);
    const Plan whole = plan_of(top.rows, top.length, k);
    const size_t least = whole.min_workspace_bytes;
    for (const size_t bytes : {least, whole.workspace_bytes - 1}) {
      top.workspace = bytes;
      const Outcome outcome = GetParam()(top);
      EXPECT_TRUE(is_right(top, outcome));
      EXPECT_GT(outcome.plan.launches, whole.launches);
    }
    top.workspace = least - 1;
    EXPECT_THROW(GetParam()(top), Error);
  }
}

TEST_P(TopK, WorkspacesKeepTheirBounds) {
  for (const int64_t k : {1, 50, 2000}) {
    EXPECT_EQ(plan_of(100, 2000, k).workspace_bytes, 0U);
    EXPECT_LT(plan_of(2, 300000, k).workspace_bytes, size_t{2} * 300000);
  }
  EXPECT_LE(plan_of(2, 300000, 300000).workspace_bytes, size_t{2} * 300000 * 21 + (1 << 20));
}

TEST_P(TopK, MaskedLogits) {
  constexpr float masked = -std::numeric_limits<float>::infinity();
  const Top top{f32, 1, 5, 4, keys_of({masked, 1.F, masked, masked, 4.F})};
  EXPECT_EQ(GetParam()(top).indices, (Order{4, 1, 0, 2}));
}

TEST(Calls, LargeKInASmallWorkspace) {
  Top top = drawn(f32, 64, 100000, 2048);
  top.workspace = 4 << 20;
  EXPECT_TRUE(is_right(top, outcome_of<OnDefaultSpace, float>(top)));
}

template <class View>
auto items_of(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::value_type>(host.data(), host.data() + host.size());
}

// A sample misleads too seldom to wait for, so these tests bend the planned one.
template <int Percent>
struct WithBentSample : OnDefaultSpace {
  template <class... Arguments>
  static Labels run(const Arguments&... arguments) {
    const auto request = top_k_rows.request(arguments...);
    auto shape = std::get<detail::FilterShape>(request.schedule().shape());
    shape.screen.rank = shape.screen.rank * Percent / 100;
    const ToolEvents events = tool_events_of([&] {
      detail::select_by_filter(request.device, request.job, request.codec, request.k,
                               request.problem.sizes, shape,
                               detail::Arena(request.settings.workspace->data()));
    });
    request.device.fence();
    return events.launches;
  }
};

TEST(Screen, ARowIsDoneAgainIfTooFewOrTooManyPass) {
  const Top top = drawn(f32, 3, 100000, 1000, Distribution::distinct16);
  EXPECT_TRUE(is_right(top, outcome_of<WithBentSample<30>, float>(top)));
  EXPECT_TRUE(is_right(top, outcome_of<WithBentSample<300>, float>(top)));
}

// The filter would hide a screen that always failed.
TEST(Screen, LeavesFromKToTheCapacityWhateverTheKeys) {
  using Space = OnDefaultSpace::Space;
  constexpr int64_t rows = 8;
  constexpr int64_t length = 40000;
  constexpr int64_t k = 1000;
  const GuardedRows<float, Space> keys(rows, length, true);
  const GuardedRows<float, Space> top_keys(rows, k, true);
  const GuardedRows<int, Space> indices(rows, k, true);
  const auto request = top_k_rows.request(keys.view(), top_keys.view(), indices.view());
  const auto shape = std::get<detail::FilterShape>(request.schedule().shape());
  const Kokkos::View<char*, Space> workspace("workspace", request.plan().workspace_bytes);
  detail::Arena arena(workspace.data());
  const detail::FilterMemory memory(arena, rows, sizeof(float), shape);
  for (const Distribution distribution : every_distribution()) {
    keys.set(make_keys(f32, distribution, rows, length, 1));
    detail::screen_rows(request.device, request.job, request.codec, request.problem.sizes, shape,
                        memory);
    int failed = 0;
    for (const int64_t count : items_of(Kokkos::View<std::uint32_t*, Space>(memory.counts, rows)))
      failed += count < k || count > shape.capacity ? 1 : 0;
    EXPECT_LE(failed, 2) << distribution;
  }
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
std::string refusal_of(const Arguments&... arguments) {
  try {
    top_k_rows(arguments...);
  } catch (const Error& error) {
    return error.what();
  }
  return "no refusal";
}

TEST(Calls, Refusals) {
  using Floats = Kokkos::View<float**>;
  using Ints = Kokkos::View<int**>;
  const Floats keys("keys", 4, 300);
  const Floats top("top", 4, 5);
  const Ints indices("indices", 4, 5);
  EXPECT_EQ(refusal_of(keys, Floats("top", 4, 301), Ints("indices", 4, 301)),
            "ordo::top_k_rows: top_keys is 4 x 301, but keys is 4 x 300; k is 301, and must be at "
            "most 300");
  EXPECT_EQ(refusal_of(keys, Floats("top", 3, 5), Ints("indices", 3, 5)),
            "ordo::top_k_rows: top_keys is 3 x 5, but keys is 4 x 300; they need the same rows");
  EXPECT_EQ(refusal_of(keys, top, Ints("indices", 4, 6)),
            "ordo::top_k_rows: top_indices is 4 x 6, but top_keys is 4 x 5");
  EXPECT_EQ(
      refusal_of(keys, top, Kokkos::View<std::uint8_t**>("indices", 4, 5)),
      "ordo::top_k_rows: the type of indices holds up to 255, but rows of 300 need up to 299");
  EXPECT_EQ(refusal_of(keys, Floats(keys.data(), 4, 5), indices),
            "ordo::top_k_rows: top_keys shares memory with keys, but they must not overlap");
  EXPECT_EQ(refusal_of(keys, top, Ints(reinterpret_cast<int*>(top.data()), 4, 5)),
            "ordo::top_k_rows: top_indices shares memory with top_keys, but they must not overlap");
  EXPECT_EQ(refusal_of(Floats("keys", 0, 300), Floats("top", 0, 5), Ints("indices", 0, 5)),
            "no refusal");
  EXPECT_EQ(refusal_of(Floats("keys", 4, 0), Floats("top", 4, 0), Ints("indices", 4, 0)),
            "no refusal");
}

#if defined(ORDO_TEST_HAS_GPU)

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

class RealData : public testing::Test {
 protected:
  void SetUp() override {
    if (folder() == nullptr) GTEST_SKIP() << "ORDO_DATA_DIR is not set, so there is no real data";
  }

  static Keys read(const std::string& name) {
    return ordo_bench::read_npy(std::string(folder()) + "/model/" + name).items;
  }

 private:
  static const char* folder() { return std::getenv("ORDO_DATA_DIR"); }
};

TEST_F(RealData, TopOneIsThePublishedArgmax) {
  const Top top{f64, 10000, 10, 1, read("mnist_test_set_pyx.npy")};
  const Keys labels = read("mnist_test_set_pyx_argmax_predicted_labels.npy");
  EXPECT_EQ((outcome_of<OnDefaultSpace, double>(top).indices), Order(labels.begin(), labels.end()));
}

TEST_F(RealData, TopFiveLogits) {
  const Top top{f32, 2, 32000, 5, read("stories42M_logits_2x32000_f32.npy")};
  for (const Selector& selector : selectors()) {
    EXPECT_EQ(selector(top).indices,
              (Order{29889, 29892, 322, 6047, 423, 787, 423, 290, 29889, 963}));
  }
}

}  // namespace
}  // namespace ordo::test
