// Random calls. Each follows from its seed alone, and ORDO_TEST_SEED=n runs only that one.
#include <cmath>
#include <cstdlib>
#include <random>

#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Property);

class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  int below(size_t bound) { return static_cast<int>(random_() % bound); }

  // Each octave is as likely as the next.
  int64_t up_to(int64_t most) {
    return static_cast<int64_t>(std::pow(static_cast<double>(most), below(10001) / 10000.0));
  }

  template <class List>
  auto one_of(const List& list) {
    return list[below(std::size(list))];
  }

 private:
  std::mt19937_64 random_;
};

Case random_case(Backend& backend, Dice& dice, int64_t most_keys, uint64_t seed) {
  Case sample;
  sample.signature = dice.one_of(backend.signatures());
  sample.length = dice.up_to(most_keys);
  if (sample.signature.has_indices()) {
    sample.length = std::min<uint64_t>(sample.length, greatest(sample.signature.carried));
  }
  sample.rows = dice.up_to(std::min<int64_t>(most_keys / sample.length, most_keys / 100));
  sample.keys = make_keys(sample.signature.key, dice.one_of(every_distribution()), sample.rows,
                          sample.length, seed);
  sample.direction = direction_for(dice.below(2));
  sample.key_placement = {dice.one_of(every_layout), 1 + dice.below(16)};
  sample.carried_placement = {dice.one_of(every_layout), 1 + dice.below(16)};
  sample.memory = static_cast<Memory>(dice.below(4));
  sample.blocks = dice.below(4) == 0;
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

TEST_P(Property, RandomCallsMatchTheReference) {
  const char* const chosen = std::getenv("ORDO_TEST_SEED");
  const char* const count = std::getenv("ORDO_TEST_CASES");
  const uint64_t first = chosen != nullptr ? std::stoull(chosen) : 1;
  const uint64_t cases = count != nullptr    ? std::stoull(count)
                         : chosen != nullptr ? 1
                                             : sized(500, 200);
  for (uint64_t seed = first; seed < first + cases; ++seed) {
    Dice dice(seed);
    const Case sample = random_case(backend(), dice, sized(60000, 20000), seed);
    ASSERT_TRUE(sorts(backend(), sample, {random_policy(backend(), dice, sample)}))
        << "replay: ORDO_TEST_SEED=" << seed << " ordo_tests --gtest_filter='Property.*/"
        << GetParam() << "'";
  }
}

}  // namespace
}  // namespace ordo::test
