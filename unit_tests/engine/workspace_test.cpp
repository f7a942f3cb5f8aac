#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Workspaces);

const std::vector<Policy> in_global_memory{Policy{}, forced_merge, forced_radix};

TEST_P(Workspaces, TheLeastSortsInBatches) {
  for (const Signature& signature : distinct_signatures(backend())) {
    Case sample = make_case(signature, sized(3, 2), 16500, Distribution::extremes);
    sample.memory = Memory::least;
    ASSERT_TRUE(sorts(backend(), sample, in_global_memory));
  }
}

TEST_P(Workspaces, ALargerOneMeansFewerBatches) {
  const Trial trial(backend(), make_case(float_argsort, 7, 17000));
  const Plan whole = backend().plan(trial.call(forced_radix));
  ASSERT_LT(whole.min_workspace_bytes, whole.workspace_bytes);
  size_t launches = SIZE_MAX;
  for (const size_t bytes :
       {whole.min_workspace_bytes, 3 * whole.min_workspace_bytes, whole.workspace_bytes}) {
    const Call call = trial.call(forced_radix, backend().fixed_workspace(bytes));
    EXPECT_LT(backend().plan(call).launches, launches);
    launches = backend().plan(call).launches;
    trial.upload();
    backend().run(call);
    EXPECT_TRUE(trial.is_sorted()) << bytes;
    EXPECT_EQ(backend().size_of(call.workspace), bytes);
  }
}

TEST_P(Workspaces, TheCallersMemoryMayBeUnalignedAndIsNotOverrun) {
  const Trial trial(backend(), make_case(float_argsort, 2, 17000));
  constexpr size_t guard = 4096;
  for (const Policy& policy : {forced_merge, merge_without_scratch, forced_radix}) {
    const Plan plan = backend().plan(trial.call(policy));
    for (const auto& [bytes, start] :
         {std::pair{plan.min_workspace_bytes, guard + 1}, {plan.workspace_bytes, guard + 63}}) {
      std::vector<char> expected(start + bytes + guard, 'g');
      const auto memory = backend().allocate(expected.size());
      backend().upload(memory.get(), expected);
      trial.upload();
      backend().run(trial.call(policy, backend().workspace_at(memory.get() + start, bytes)));
      EXPECT_TRUE(trial.is_sorted()) << describe(policy);

      const std::vector<char> found = backend().download(memory.get(), expected.size());
      EXPECT_TRUE(found != expected) << "the workspace was not used";
      std::copy_n(&found[start], bytes, &expected[start]);
      EXPECT_TRUE(found == expected) << "a guard changed under " << describe(policy);
    }
  }
}

TEST_P(Workspaces, OneGrowsOnDemandAndItsCopiesShareThat) {
  const AnyWorkspace workspace = backend().growing_workspace();
  const AnyWorkspace copy = backend().copy_of(workspace);
  size_t most = 0;
  for (const int64_t length : {100, 17000, 30000, 17000}) {
    const Trial trial(backend(), make_case(float_argsort, 2, length));
    const Call call = trial.call({}, copy);
    const size_t wanted = backend().plan(call).workspace_bytes;
    EXPECT_EQ(backend().size_of(workspace), most) << "planning made it grow";
    backend().run(call);
    EXPECT_TRUE(trial.is_sorted());
    if (wanted > most) most = std::max(wanted, most + most / 4);
    EXPECT_EQ(backend().size_of(workspace), most);
  }
  EXPECT_GT(most, 0U);
}

TEST_P(Workspaces, ACopyOutlivesItsOriginal) {
  const Trial trial(backend(), make_case(float_argsort, 2, 17000));
  const size_t bytes = backend().plan(trial.call()).workspace_bytes;
  const AnyWorkspace copy = backend().copy_of(backend().fixed_workspace(bytes));
  backend().run(trial.call({}, copy));
  EXPECT_TRUE(trial.is_sorted());
}

TEST_P(Workspaces, AnEmptyOneServesOnlyRowsThatFitATeam) {
  const AnyWorkspace empty = backend().workspace_at(nullptr, 0);
  const Trial fitting(backend(), make_case(float_argsort, 2, 1000));
  backend().run(fitting.call({}, empty));
  EXPECT_TRUE(fitting.is_sorted());

  const Trial long_rows(backend(), make_case(float_argsort, 2, 30000));
  EXPECT_TRUE(mentions(refusal_of([&] { backend().run(long_rows.call({}, empty)); }),
                       {"argsort_rows: workspace has 0 bytes"}));
  EXPECT_TRUE(long_rows.is_untouched());
}

}  // namespace
}  // namespace ordo::test
