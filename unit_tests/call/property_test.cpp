// Random calls. Each follows from its seed alone, and ORDO_TEST_SEED=n runs only that one.
#include <cstdlib>

#include "support/dice.hpp"
#include "support/fixture.hpp"
#include "support/ragged.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Property);
ORDO_SUITE_EXCEPT(PropertyOfSegments, "host");

void choose_options(Case& sample, Dice& dice) {
  sample.direction = direction_for(dice.below(2));
  sample.key_placement = {dice.one_of(every_layout), 1 + dice.below(16)};
  sample.carried_placement = {dice.one_of(every_layout), 1 + dice.below(16)};
  sample.memory = static_cast<Memory>(dice.below(4));
  sample.blocks = dice.below(4) == 0;
}

Case random_rows(Backend& backend, Dice& dice, int64_t most_keys, uint64_t seed) {
  Case sample;
  sample.signature = dice.one_of(backend.signatures());
  sample.length = dice.up_to(most_keys);
  if (sample.signature.has_indices()) {
    sample.length = std::min<uint64_t>(sample.length, greatest(sample.signature.carried));
  }
  sample.rows = dice.up_to(std::min<int64_t>(most_keys / sample.length, most_keys / 100));
  sample.keys = make_keys(sample.signature.key, dice.one_of(every_distribution()), sample.rows,
                          sample.length, seed);
  choose_options(sample, dice);
  return sample;
}

Case random_segments(Backend& backend, Dice& dice, int64_t most_keys, uint64_t seed) {
  const Signature signature = dice.one_of(backend.signatures(Form::segments));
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

Policy random_policy(Backend& backend, Dice& dice, const Case& sample) {
  Policy policy{static_cast<Algorithm>(dice.below(4))};
  if (dice.below(2) == 0) policy.scratch_limit = dice.up_to(64) * dice.below(1500);
  if (dice.below(2) == 0) policy.team_size = static_cast<int>(dice.up_to(2000));
  if (dice.below(2) == 0) policy.keys_per_lane = dice.below(20);
  if (!accepts(backend, call_without_data(sample.signature, sample.rows, sample.length, policy))) {
    policy.algorithm = Algorithm::automatic;
  }
  return policy;
}

void check_seeds(Backend& backend, decltype(&random_rows) random_case) {
  const char* const chosen = std::getenv("ORDO_TEST_SEED");
  const char* const count = std::getenv("ORDO_TEST_CASES");
  const uint64_t first = chosen != nullptr ? std::stoull(chosen) : 1;
  const uint64_t usual = backend.is_simulated() ? 200 : 500;
  const uint64_t cases = count != nullptr ? std::stoull(count) : chosen != nullptr ? 1 : usual;
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  for (uint64_t seed = first; seed < first + cases; ++seed) {
    Dice dice(seed);
    const Case sample = random_case(backend, dice, backend.is_simulated() ? 20000 : 60000, seed);
    ASSERT_TRUE(sorts(backend, sample, {random_policy(backend, dice, sample)}))
        << "replay: ORDO_TEST_SEED=" << seed
        << " ordo_tests --gtest_filter=" << test.test_suite_name() << '.' << test.name();
  }
}

TEST_P(Property, RandomCallsMatchTheReference) { check_seeds(backend(), random_rows); }

TEST_P(PropertyOfSegments, RandomCallsMatchTheReference) {
  check_seeds(backend(), random_segments);
}

}  // namespace
}  // namespace ordo::test
