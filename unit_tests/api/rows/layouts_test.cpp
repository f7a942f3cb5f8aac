// Strides and starts of every kind. The guards show an item that was written but is no element.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Layouts);

TEST_P(Layouts, EachPairOfLayouts) {
  const auto signatures = distinct_signatures(backend());
  size_t turn = 0;
  for (const Layout keys : every_layout) {
    for (const Layout carried : every_layout) {
      for (const auto& [rows, length] : {std::pair{37, 7}, {19, 61}, {5, 530}, {2, 16500}}) {
        if (backend().is_simulated() && length > 530 && keys != carried) continue;
        const Signature& signature = signatures[++turn % signatures.size()];
        Case sample =
            make_case(signature, rows, length, Distribution::any_bits, direction_for(turn));
        sample.key_placement.layout = keys;
        sample.carried_placement.layout = carried;
        ASSERT_TRUE(sorts_under_every_algorithm(backend(), sample));
      }
      ++turn;
    }
  }
}

TEST_P(Layouts, LeftAtEveryThreshold) {
  const int64_t rows = sized(35, 3);
  for (const int64_t length :
       lengths_at_thresholds(backend(), float_argsort, rows, {}, 9000, Changes::of_shape)) {
    Case sample = make_case(float_argsort, rows, length);
    sample.key_placement.layout = sample.carried_placement.layout = Layout::left;
    ASSERT_TRUE(sorts(backend(), sample, {Policy{}}));
  }
}

TEST_P(Layouts, LeftWithEveryKernel) {
  for (const Signature& signature : distinct_signatures(backend())) {
    for (const auto& [rows, length] : {std::pair{300, 12}, {67, 200}, {33, 1100}, {9, 8300}}) {
      Case sample =
          make_case(signature, sized(rows, rows / 4), length, Distribution::extremes, descending);
      sample.key_placement.layout = sample.carried_placement.layout = Layout::left;
      ASSERT_TRUE(sorts(backend(), sample, {Policy{}}));
    }
  }
}

// With keys enough to fill the device, strided rows go through a transposed copy.
TEST_P(Layouts, LeftInBulk) {
  int turn = 0;
  for (const Signature& signature : distinct_signatures(backend())) {
    const int64_t length = ++turn % 2 == 0 ? 1001 : 8301;
    const int64_t rows = sized(280000, 10000) / length + 1;
    Case sample =
        make_case(signature, rows, length, Distribution::extremes, direction_for(turn / 2));
    sample.key_placement.layout = turn % 5 == 0 ? Layout::right : Layout::padded_left;
    sample.carried_placement.layout = turn % 5 == 2 ? Layout::right : Layout::left;
    ASSERT_TRUE(sorts(backend(), sample, {Policy{}}));
  }
}

TEST_P(Layouts, LeftInBatches) {
  // Its indices do not fit 16 bits.
  Case sample = make_case(float_argsort, sized(21, 2), 66000);
  sample.key_placement.layout = sample.carried_placement.layout = Layout::left;
  const Trial trial(backend(), sample);
  const Plan plan = backend().plan(trial.call());
  for (const size_t bytes :
       {plan.workspace_bytes, std::max(plan.workspace_bytes * 3 / 5, plan.min_workspace_bytes),
        plan.min_workspace_bytes}) {
    trial.upload();
    backend().run(trial.call({}, backend().fixed_workspace(bytes)));
    ASSERT_TRUE(trial.is_sorted()) << bytes << " bytes of workspace";
  }
}

// Long rows whose number splits memory sectors are transposed back in another order.
TEST_P(Layouts, LeftWithSplitSectors) {
  Case sample = make_case(float_argsort, 131, 4099);
  sample.key_placement.layout = sample.carried_placement.layout = Layout::left;
  EXPECT_TRUE(sorts(backend(), sample, {Policy{}}));
}

// Lengths that are multiples of 16 would allow wide loads, but for the start.
TEST_P(Layouts, MisalignedStarts) {
  for (const Signature& signature : distinct_signatures(backend())) {
    for (const int64_t length : {16, 256, 2048, 8320}) {
      if (length > sized(8320, 256)) continue;
      for (const int margin : {1, 2}) {
        Case sample = make_case(signature, 2, length);
        sample.key_placement.margin = margin;
        sample.carried_placement.margin = 3 - margin;
        ASSERT_TRUE(sorts(backend(), sample, {Policy{}, forced_merge}));
      }
    }
  }
}

}  // namespace
}  // namespace ordo::test
