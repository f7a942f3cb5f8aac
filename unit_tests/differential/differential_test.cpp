// Random calls against the reference, with guards round every array and the workspace. Each call
// follows from its seed alone, and ORDO_TEST_SEED=n runs only that one.
#include <cstdlib>
#include <sstream>

#include "support/dice.hpp"
#include "support/fixture.hpp"
#include "support/ragged.hpp"
#include "support/scatter.hpp"
#include "support/top.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Differential);

void choose_options(Case& sample, Dice& dice) {
  sample.direction = direction_for(dice.below(2));
  sample.key_placement = {dice.one_of(every_layout), 1 + dice.below(16)};
  sample.carried_placement = {dice.one_of(every_layout), 1 + dice.below(16)};
  sample.blocks = dice.below(4) == 0;
  if (sample.signature.can_go_into() && dice.below(2) == 0)
    sample.into = Placement{dice.one_of(every_layout), 1 + dice.below(16)};
  const bool has_room = sample.offsets.empty() || static_cast<uint64_t>(sample.offsets.back()) <
                                                      greatest(sample.signature.offsets);
  sample.index_base = has_room && dice.below(3) == 0 ? 1 : 0;
}

Case random_rows(const Signature& signature, Dice& dice, int64_t most_keys, uint64_t seed) {
  Case sample;
  sample.signature = signature;
  sample.length = dice.up_to(most_keys);
  if (signature.has_indices())
    sample.length = std::min<uint64_t>(sample.length, greatest(signature.carried));
  sample.rows = dice.up_to(std::min<int64_t>(most_keys / sample.length, most_keys / 100));
  if (signature.form == Form::array) sample.rows = 1;
  sample.keys =
      make_keys(signature.key, dice.one_of(every_distribution()), sample.rows, sample.length, seed);
  choose_options(sample, dice);
  return sample;
}

Case random_segments(const Signature& signature, Dice& dice, int64_t most_keys, uint64_t seed) {
  const int64_t keys = dice.up_to(std::min<uint64_t>(most_keys, greatest(signature.offsets)));
  int64_t longest = dice.up_to(keys);
  if (dice.below(2) == 0) longest = keys;
  if (signature.has_indices()) longest = std::min<uint64_t>(longest, greatest(signature.carried));

  const Outside outside{dice.up_to(keys) / 4, dice.below(40)};
  Lengths lengths;
  for (int64_t left = keys - outside.before; left > 0; left -= lengths.back()) {
    const int64_t most = dice.below(2) == 0 ? longest : std::min<int64_t>(longest, 40);
    lengths.push_back(dice.below(8) == 0 ? 0 : std::min(dice.up_to(most), left));
  }
  Case sample = make_segments(signature, lengths, Distribution::equal, ascending, outside);
  sample.keys = make_keys(signature.key, dice.one_of(every_distribution()), 1, sample.length, seed);
  sample.offset_placement = {dice.one_of(every_layout), 1 + dice.below(16)};
  choose_options(sample, dice);
  return sample;
}

ScatterCase random_scatter(const Signature& signature, Dice& dice, int64_t most_keys) {
  const int64_t out_length = dice.up_to(std::min<uint64_t>(most_keys, greatest(signature.key)));
  return {signature,
          random_indices(dice.up_to(most_keys), out_length),
          out_length,
          {dice.one_of(every_layout), 1 + dice.below(16)}};
}

Policy random_policy(Dice& dice) {
  Policy policy{static_cast<Algorithm>(dice.below(5) % 4)};
  if (dice.below(2) == 0) policy.scratch_limit = dice.up_to(64) * dice.below(1500);
  if (dice.below(2) == 0) policy.team_size = static_cast<int>(dice.up_to(2000));
  if (dice.below(2) == 0) policy.keys_per_lane = dice.below(20);
  for (const detail::TuningField& field : detail::tuning_fields) {
    if (dice.below(3) == 0)
      policy.tuning.*field.member =
          field.least * static_cast<int>(dice.up_to(field.most / field.least));
  }
  return policy;
}

// Makes the trial's call with a random policy and workspace, and then asks `is_right`.
template <class AnyTrial, class IsRight>
testing::AssertionResult runs(Backend& backend, Dice& dice, const AnyTrial& trial,
                              const IsRight& is_right) {
  Call call = trial.call(random_policy(dice));
  if (!accepts(backend, call)) call.policy.algorithm = Algorithm::automatic;
  const Plan plan = backend.plan(call);
  const size_t spare = plan.workspace_bytes - plan.min_workspace_bytes;
  const size_t bytes =
      plan.min_workspace_bytes + spare * dice.one_of(std::array{0, 1, 3, 7, 10, 11}) / 10;
  const size_t start = 256 + dice.below(128);
  std::vector<char> expected(start + bytes + 256, 'g');
  const auto memory = backend.allocate(expected.size());
  backend.upload(memory.get(), expected);
  const int kind = dice.below(6);
  if (kind > 0) call.workspace = backend.growing_workspace();
  if (kind > 1 || backend.replays())
    call.workspace = backend.workspace_at(memory.get() + start, bytes);

  auto result = testing::AssertionFailure();
  try {
    call.blocks = call.blocks && !backend.replays();
    const auto run = [&] { backend.run(call); };
    backend.replays() ? backend.capture(run)() : run();
    result = is_right();
  } catch (const std::exception& error) {
    result << "it throws: " << error.what();
  }
  const std::vector<char> found = backend.download(memory.get(), expected.size());
  std::copy_n(&found[start], bytes, &expected[start]);
  if (result && found != expected)
    result = testing::AssertionFailure() << "a guard of the workspace changed";
  return result << "\n  policy: " << describe(call.policy) << "\n  plan: " << plan
                << "\n  workspace: kind " << kind << ", " << bytes << " B";
}

testing::AssertionResult holds_for_seed(Backend& backend, uint64_t seed) {
  Dice dice(seed);
  std::vector<Signature> signatures;
  while (signatures.empty()) {
    signatures = backend.signatures(dice.one_of(
        std::array{Form::rows, Form::rows, Form::rows, Form::array, Form::segments, Form::segments,
                   Form::scatter, Form::top, Form::compared, Form::projected}));
  }
  const Signature signature = dice.one_of(signatures);
  const int64_t most_keys = backend.is_simulated() ? 20000 : 100000;
  if (signature.form == Form::scatter) {
    const ScatterTrial trial(backend, random_scatter(signature, dice, most_keys));
    return runs(backend, dice, trial, [&] { return trial.is_scattered(); })
           << "\n  case: " << signature;
  }
  const Case sample = (signature.form == Form::segments ? random_segments : random_rows)(
      signature, dice, most_keys, seed);
  if (signature.form == Form::top) {
    const int64_t k = dice.up_to(sample.length + 1) - 1;
    const TopTrial trial(backend, sample, k);
    return runs(backend, dice, trial, [&] { return trial.is_selected(); })
           << "\n  case: " << sample << "; k " << k;
  }
  const Trial trial(backend, sample);
  return runs(backend, dice, trial, [&] { return trial.is_sorted(); }) << "\n  case: " << sample;
}

TEST_P(Differential, RandomCallsMatchTheReference) {
  if (backend().signatures().empty())
    GTEST_SKIP() << "this program has no kernels for " << GetParam();
  const char* const chosen = std::getenv("ORDO_TEST_SEED");
  const char* const count = std::getenv("ORDO_TEST_CASES");
  const uint64_t first = chosen != nullptr ? std::stoull(chosen) : 1;
  const uint64_t usual = backend().is_simulated() ? 400 : 1000;
  const uint64_t cases = count != nullptr ? std::stoull(count) : chosen != nullptr ? 1 : usual;
  for (uint64_t seed = first; seed < first + cases; ++seed) {
    // A crash leaves no message, so ORDO_TEST_TRACE names each seed first.
    if (std::getenv("ORDO_TEST_TRACE") != nullptr) std::cerr << "seed " << seed << '\n';
    ASSERT_TRUE(holds_for_seed(backend(), seed))
        << "replay: ORDO_TEST_SEED=" << seed << " with --gtest_filter=Differential.*/"
        << GetParam();
  }
}

}  // namespace
}  // namespace ordo::test
