// Each way to select the top k, on each backend.
#include <limits>
#include <set>

#include "kernels/select/cases.hpp"
#include "support/typed.hpp"

namespace ordo::test {
namespace {

class Selects : public OnBackend {
 protected:
  static Selection selected(const Top& top) { return selection_of(backend(), top); }
  static testing::AssertionResult selects(const Top& top) { return selected(top).is_right; }
  static detail::DeviceLimits limits() { return limits_of(backend()); }

  static Plan plan_for(int64_t rows, int64_t length, int64_t k) {
    return plan_of(backend(), {f32, rows, length, k});
  }

  static std::vector<Type> types() {
    std::vector<Type> all;
    for (const Signature& signature : backend().signatures(Form::top)) {
      if (signature.carried.bytes == i32.bytes) all.push_back(signature.key);
    }
    EXPECT_GT(all.size(), 1U);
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

using TopK = Selects;
using EveryKernel = Selects;
using TopKOnGpu = Selects;

// A graph does not show its launches, and the host has none of the GPU's methods.
ORDO_BACKENDS_EXCEPT(TopK, "graph", "host");
ORDO_BACKENDS_EXCEPT(TopKOnGpu, "graph", "host", has_gpu() ? "" : "default");
ORDO_BACKENDS_EXCEPT(EveryKernel, "graph", "host", has_gpu() ? "" : "default");

TEST_P(EveryKernel, Runs) {
  for (const Type type : types()) {
    std::set<std::string> labels;
    for (const auto& [length, k] : ways) {
      // Too many keys for lists or a cut to be chosen whatever k is.
      const int64_t rows = k == 50 || k == 300 ? 2 * limits().threads / length + 2 : 2;
      const Top top = drawn(type, rows, length, k, Distribution::extremes);
      const Selection outcome = selected(top);
      EXPECT_TRUE(outcome.is_right);
      labels.insert(outcome.launches.begin(), outcome.launches.end());
    }
    for (const std::string kernel : {"lists", "minima", "pyramid", "filter", "sample", "screen"})
      EXPECT_EQ(labels.count("ordo::top_k::" + kernel), 1U) << kernel << " for " << type;
    EXPECT_EQ(labels.count("ordo::bitonic"), 1U) << type;
  }
  Top top = drawn(f32, 1, 9001, 9001);
  top.policy.algorithm = Algorithm::merge;
  const Selection outcome = selected(top);
  EXPECT_TRUE(outcome.is_right);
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

TEST_P(TopKOnGpu, ManyShortRowsAreSortedWholeForALargeK) {
  for (const auto& [length, k] :
       {std::pair<int, int>{5, 2}, {24, 13}, {100, 41}, {128, 128}, {200, 70}}) {
    Top top = drawn(f32, limits().threads / length + 9, length, k, Distribution::extremes);
    for (const bool is_left : {false, true}) {
      top.is_left = is_left;
      const Selection outcome = selected(top);
      EXPECT_TRUE(outcome.is_right);
      ASSERT_EQ(outcome.launches.size(), 1U);
      EXPECT_EQ(outcome.launches[0].rfind(length <= 128 ? "ordo::bitonic" : "ordo::radix::", 0),
                0U);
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

TEST_P(TopKOnGpu, BothSidesOfEveryThreshold) {
  for (const int64_t k : {3, 40, 700}) {
    std::vector<int64_t> lengths;
    find_thresholds(
        k, 30000, [&](int64_t length) { return plan_for(1, length, k); }, lengths);
    EXPECT_FALSE(lengths.empty());
    for (const int64_t length : lengths) {
      for (const int64_t side : {length, length + 1})
        EXPECT_TRUE(selects(drawn(f32, 1, side, k, Distribution::bfloat16)));
    }
  }
  for (const int64_t length : {250, 1000, 10000}) {
    std::vector<int64_t> counts{length - 1};
    find_thresholds(
        1, length, [&](int64_t k) { return plan_for(1, length, k); }, counts);
    for (const int64_t k : counts) {
      for (const int64_t side : {k, k + 1})
        EXPECT_TRUE(selects(drawn(f32, 1, length, side, Distribution::bfloat16)));
    }
  }
}

TEST_P(TopKOnGpu, APyramidOfTwoLevels) {
  const int64_t k = detail::most_ranked;
  int64_t length = 20001;
  const size_t launches = plan_for(1, length, k).launches;
  while (plan_for(1, length, k).launches == launches) length += length / 8;
  const Top top = drawn(f32, 1, length, k, Distribution::bfloat16);
  const Selection outcome = selected(top);
  EXPECT_TRUE(outcome.is_right);
  const Labels& labels = outcome.launches;
  EXPECT_EQ(std::count(labels.begin(), labels.end(), "ordo::top_k::pyramid"), 2);
}

TEST_P(TopKOnGpu, SurvivorsBeyondATileArePartitioned) {
  const Selection outcome =
      selected(drawn(f32, limits().threads / 28000 + 2, 280000, 14000, Distribution::zipf));
  EXPECT_TRUE(outcome.is_right);
  if (GetParam() == "graph") return;
  for (const char* label : {"ordo::top_k::screen", "ordo::radix::scatter"})
    EXPECT_EQ(std::count(outcome.launches.begin(), outcome.launches.end(), label), 1) << label;
}

// Each tile's keys are better than all before, or tie with them, so the scratch fills again and
// again.
TEST_P(TopKOnGpu, MinimaOfRisingAndOfEqualKeys) {
  for (const Distribution distribution :
       {Distribution::sorted, Distribution::equal, Distribution::distinct16}) {
    for (const int team_size : {64, 256}) {
      Top top = drawn(f32, 2, 8000, 60, distribution);
      top.policy.team_size = team_size;
      const Selection outcome = selected(top);
      EXPECT_TRUE(outcome.is_right);
      EXPECT_EQ(outcome.plan.team_size, team_size);
    }
  }
}

// Five of each thread's keys of a tile are better than all before. That overfills the scratch, but
// is too few for the team to foresee.
TEST_P(TopKOnGpu, MinimaOfManyLongRowsThatImproveHereAndThere) {
  constexpr int64_t length = 16000;
  Top top = drawn(f32, limits().threads / 1024 + 1, length, 20);
  top.policy.team_size = 64;
  for (int64_t i = 0; i < top.rows * length; ++i) {
    if (i % length / 64 % 16 < 5) top.keys[i] = 0x42000000 + i % length / 2;
  }
  const Selection outcome = selected(top);
  EXPECT_TRUE(outcome.is_right);
  EXPECT_EQ(outcome.launches, Labels{"ordo::top_k::minima"});
}

TEST_P(TopKOnGpu, ACutOfManyStridedRowsTakesCopies) {
  Top top = drawn(f32, limits().threads / 10000 + 4, 20001, 15000, Distribution::extremes);
  const size_t launches = plan_for(top.rows, top.length, top.k).launches;
  top.is_left = true;
  const Selection outcome = selected(top);
  EXPECT_TRUE(outcome.is_right);
  EXPECT_EQ(outcome.plan.launches, launches + 3);
}

TEST_P(TopKOnGpu, ACutTakesNoMoreLaunchesThanAnArgsort) {
  for (const int64_t length : {20001, 70001}) {
    for (const Distribution distribution : {Distribution::extremes, Distribution::equal}) {
      const Top top = drawn(f32, 2, length, length / 2, distribution);
      const Selection outcome = selected(top);
      EXPECT_TRUE(outcome.is_right);
      for (const std::string& label : outcome.launches)
        EXPECT_EQ(label.rfind("ordo::radix::", 0), 0U) << label;
    }
  }
}

TEST_P(TopK, StridedRowsWithAndWithoutCopies) {
  const detail::DeviceLimits device = limits();
  Top top = drawn(f32, device.threads / 1200 + 9, 1300, 1200, Distribution::extremes);
  top.is_left = true;
  const Selection staged = selected(top);
  EXPECT_TRUE(staged.is_right);
  EXPECT_EQ(staged.plan.launches, device.is_host() ? 1U : 4U);
  top.workspace = 0;
  const Selection direct = selected(top);
  EXPECT_TRUE(direct.is_right);
  EXPECT_EQ(direct.plan.launches, 1U);
}

// Each pass of the sieve sheds only a few of the far keys, and ends in one of its outer bins.
TEST_P(TopK, KeysAtEveryScale) {
  Top top{f32, 1, 17000, 40, Keys(17000, 0x7f7fffff), ascending};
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
      const Selection outcome = selected(top);
      EXPECT_TRUE(outcome.is_right);
      EXPECT_EQ(outcome.plan.algorithm, algorithm);
    }
  }
}

TEST_P(TopKOnGpu, ASmallWorkspaceMeansBatches) {
  for (const int64_t k : {200, 300, 16400}) {
    Top top = drawn(f32, 3, 16500, k);
    const Plan whole = plan_for(top.rows, top.length, k);
    const size_t least = whole.min_workspace_bytes;
    for (const size_t bytes : {least, whole.workspace_bytes - 1}) {
      top.workspace = bytes;
      const Selection outcome = selected(top);
      EXPECT_TRUE(outcome.is_right);
      EXPECT_GT(outcome.plan.launches, whole.launches);
    }
    top.workspace = least - 1;
    EXPECT_THROW(selected(top), Error);
  }
}

TEST_P(TopK, WorkspacesKeepTheirBounds) {
  for (const int64_t k : {1, 50, 2000}) {
    EXPECT_EQ(plan_for(100, 2000, k).workspace_bytes, 0U);
    // Fewer rows leave a GPU so idle that it may sort them, if it is given the memory.
    EXPECT_LT(plan_for(16, 300000, k).workspace_bytes, size_t{16} * 300000);
    EXPECT_LT(plan_for(2, 300000, k).min_workspace_bytes, size_t{2} << 20);
  }
  EXPECT_LE(plan_for(2, 300000, 300000).workspace_bytes, size_t{2} * 300000 * 21 + (1 << 20));
}

TEST_P(TopK, MaskedLogits) {
  constexpr float masked = -std::numeric_limits<float>::infinity();
  const Top top{f32, 1, 5, 4, keys_of({masked, 1.F, masked, masked, 4.F})};
  EXPECT_EQ(selected(top).indices, (Order{4, 1, 0, 2}));
}

}  // namespace
}  // namespace ordo::test
