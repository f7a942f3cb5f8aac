// What Kokkos Tools see of a call: its labels, allocations, copies and fences.
#include "support/fixture.hpp"
#include "support/ragged.hpp"
#include "support/scatter.hpp"
#include "support/tool_events.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Conventions);
ORDO_SUITE_EXCEPT(ConventionsOfOtherCalls, "host");
ORDO_SUITE_EXCEPT(Fences, "fiber32", "fiber64");

bool is_ordos(const std::string& label) { return label.rfind("ordo::", 0) == 0; }

void expect_launches_as_planned(Backend& backend, const Call& call) {
  const Plan plan = backend.plan(call);
  const auto launches = backend.launches_of([&] { backend.run(call); });
  // A call on the host also checks its offsets or indices, which is no part of the plan.
  const auto checks = std::count_if(launches.begin(), launches.end(), [](const auto& launch) {
    return launch.label == "ordo::check";
  });
  EXPECT_EQ(launches.size() - checks, plan.launches);
  size_t scratch_bytes = 0;
  for (const LaunchRecord& launch : launches) {
    EXPECT_TRUE(is_ordos(launch.label)) << launch.label;
    scratch_bytes = std::max(scratch_bytes, launch.scratch_bytes);
  }
  if (backend.is_simulated()) {
    EXPECT_EQ(scratch_bytes, plan.scratch_bytes);
  }
}

TEST_P(Conventions, LaunchesAreLabelledAndAsPlanned) {
  for (const Signature& signature : distinct_signatures(backend())) {
    for (const int64_t length : {10, 1000, 16500}) {
      Case sample = make_case(signature, 2, length);
      if (signature.operation == Operation::argsort) sample.key_placement.layout = Layout::left;
      const Trial trial(backend(), sample);
      for (const Policy& policy : every_algorithm()) {
        if (!accepts(backend(), trial.call(policy))) continue;
        SCOPED_TRACE(testing::Message() << sample << "; " << describe(policy));
        Call call = trial.call(policy);
        if (policy.algorithm == Algorithm::automatic) {
          call.workspace = backend().fixed_workspace(backend().plan(call).min_workspace_bytes);
        }
        expect_launches_as_planned(backend(), call);
        ASSERT_TRUE(trial.is_sorted());
        trial.upload();
      }
    }
  }
}

TEST_P(ConventionsOfOtherCalls, LaunchesOfSegmentsAreLabelledAndAsPlanned) {
  for (const Signature& signature : distinct_signatures(backend(), Form::segments)) {
    for (const int64_t length : {1, 40, 600, 3000, 9000, 17000}) {
      const Trial trial(backend(), make_segments(signature, {2, length}));
      for (const Policy& policy : every_algorithm()) {
        SCOPED_TRACE(testing::Message()
                     << signature << " on " << length << "; " << describe(policy));
        expect_launches_as_planned(backend(), trial.call(policy));
        ASSERT_TRUE(trial.is_sorted());
        trial.upload();
      }
    }
  }
}

TEST_P(ConventionsOfOtherCalls, LaunchesOfAScatterAreLabelledAndAsPlanned) {
  for (const int64_t count : {10, 20000}) {
    const ScatterTrial trial(backend(), {int_scatter, random_indices(count, 100), 100});
    expect_launches_as_planned(backend(), trial.call());
    EXPECT_TRUE(trial.is_scattered());
  }
}

TEST_P(ConventionsOfOtherCalls, RepeatedCallsOnSegmentsNeitherAllocateNorCopy) {
  const Trial trial(backend(), make_segments(ragged_by_key, {5, 300, 9000}));
  for (const AnyWorkspace& workspace : {AnyWorkspace(), backend().growing_workspace()}) {
    const Call call = trial.call({}, workspace);
    backend().run(call);
    const ToolEvents events = tool_events_of([&] { backend().run(call); });
    EXPECT_EQ(events.allocations.size(), 0U);
    EXPECT_EQ(events.copies, 0);
    EXPECT_TRUE(trial.is_sorted());
  }
}

TEST_P(Conventions, OneLongRowIsSharedAmongTeams) {
  // A lone host thread would sort a shorter row whole.
  const Trial trial(backend(), make_case(float_argsort, 1, sized(1100000, 70000)));
  for (const Policy& policy : {Policy{}, forced_merge, merge_without_scratch}) {
    const auto launches = backend().launches_of([&] { backend().run(trial.call(policy)); });
    ASSERT_GT(launches.size(), 1U);
    if (!backend().is_simulated()) continue;
    EXPECT_GE(launches.back().teams, 8) << describe(policy);
  }
  EXPECT_TRUE(trial.is_sorted());
}

TEST_P(Conventions, AWorkspaceIsLabelled) {
  const ToolEvents events = tool_events_of([] { backend().fixed_workspace(1000); });
  ASSERT_EQ(events.allocations.size(), 1U);
  EXPECT_TRUE(is_ordos(events.allocations[0].label)) << events.allocations[0].label;
}

// The first call may grow the pool or the workspace.
TEST_P(Conventions, RepeatedCallsNeitherAllocateNorCopyNorFence) {
  for (const int64_t length : {100, 20000}) {
    const Trial trial(backend(), make_case(float_argsort, 2, length));
    for (const AnyWorkspace& workspace : {AnyWorkspace(), backend().growing_workspace()}) {
      const Call call = trial.call({}, workspace);
      backend().run(call);
      const ToolEvents events = tool_events_of([&] {
        backend().run(call);
        backend().run(call);
      });
      EXPECT_EQ(events.allocations.size(), 0U);
      EXPECT_EQ(events.copies, 0);
      EXPECT_EQ(events.fences, 0);
      EXPECT_TRUE(trial.is_sorted());
    }
  }
}

TEST_P(Fences, ACallWithoutAnInstanceFencesBeforeAndAfter) {
  const Trial trial(backend(), make_case(float_argsort, 50, 20000));
  Call call = trial.call();
  call.blocks = true;
  backend().run(call);
  // On the backend named graph, this reads on another stream than the call used.
  EXPECT_TRUE(trial.is_sorted());
  if (has_gpu() && GetParam() != "host" && tools_see_fences()) {
    EXPECT_GE(tool_events_of([&] { backend().run(call); }).fences, 2);
  }
}

}  // namespace
}  // namespace ordo::test
