// No member of a Policy changes the result.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Policies);

TEST_P(Policies, LessScratchOnlyChangesThePath) {
  std::vector<Policy> policies;
  for (const size_t limit : {0, 1, 100, 1000, 2500, 5000, 8000, 16384, 30000}) {
    policies.push_back({Algorithm::automatic, limit});
    policies.push_back({Algorithm::merge, limit});
  }
  for (const Signature& signature : distinct_signatures(backend())) {
    for (const int64_t length : {40, 1500, 17000}) {
      if (length > sized(17000, 1500)) continue;
      ASSERT_TRUE(sorts(backend(), make_case(signature, 1, length, Distribution::zipf), policies));
    }
  }
}

void expect_sorts_with_hints(Backend& backend, const std::vector<Policy>& hints) {
  const auto signatures = distinct_signatures(backend);
  size_t turn = 0;
  for (const Algorithm algorithm :
       {Algorithm::automatic, Algorithm::bitonic, Algorithm::merge, Algorithm::radix}) {
    for (const auto& [rows, length] : {std::pair{21, 5}, {9, 100}, {2, 1000}, {1, 16500}}) {
      if (algorithm == Algorithm::bitonic && length > 1024) continue;
      for (Policy policy : hints) {
        policy.algorithm = algorithm;
        const Signature& signature = signatures[++turn % signatures.size()];
        ASSERT_TRUE(sorts(backend, make_case(signature, rows, length), {policy}));
      }
    }
  }
}

TEST_P(Policies, TeamSizeHints) {
  std::vector<Policy> hints;
  for (const int team_size : {1, 32, 64, 96, 100, 192, 512, 1024, INT32_MAX}) {
    hints.push_back({Algorithm::automatic, all_scratch, team_size});
  }
  expect_sorts_with_hints(backend(), hints);
}

TEST_P(Policies, KeysPerLaneHints) {
  std::vector<Policy> hints;
  for (const int keys_per_lane : {1, 8, 9, 12, 16, 1000, INT32_MAX}) {
    hints.push_back({Algorithm::automatic, all_scratch, keys_per_lane % 2 * 128, keys_per_lane});
  }
  expect_sorts_with_hints(backend(), hints);
}

}  // namespace
}  // namespace ordo::test
