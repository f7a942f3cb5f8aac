// A top-k goes through a long row in pieces, so that its memory follows k.
#include "kernels/select/cases.hpp"
#include "support/typed.hpp"

namespace ordo::test {
namespace {

template <class Key>
auto nowhere(int number, size_t length) {
  return Kokkos::View<Key*, Kokkos::MemoryUnmanaged>(
      reinterpret_cast<Key*>(static_cast<uintptr_t>(number) << 44), length);
}

struct ByLastDigit {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

struct LastDigit {
  KOKKOS_FUNCTION float operator()(const Tuple<int, char>& key) const {
    return static_cast<float>(key.get<0>() % 10);
  }
};

TEST(Pieces, TheLeastWorkspaceFollowsKAndTheFastestIsBounded) {
  const size_t bound = std::max(limits_of(backend_named("default")).pool_bytes, size_t{40} << 20);
  for (const size_t length :
       {size_t{20000000}, size_t{1} << 31, (size_t{1} << 31) + 1, size_t{5} << 32}) {
    for (const size_t k : {1, 10, 1000, 10000, 100000}) {
      const auto indices = nowhere<int64_t>(3, k);
      for (const Plan& planned :
           {plan(top_k, nowhere<float>(1, length), nowhere<float>(2, k), indices),
            plan(top_k, nowhere<int>(1, length), nowhere<int>(2, k), indices, ByLastDigit{})}) {
        EXPECT_LE(planned.min_workspace_bytes, (1 << 20) + 384 * k) << length << ", " << k;
        EXPECT_LE(planned.workspace_bytes, bound) << length << ", " << k;
      }
    }
  }
}

TEST(Pieces, GiveTheFirstKOfTheStableOrder) {
  for (const std::string& name : backends_except({"graph", "fiber64", "host"})) {
    Backend& backend = backend_named(name);
    for (const Distribution distribution : {Distribution::distinct16, Distribution::extremes}) {
      const bool is_left = distribution == Distribution::extremes;
      Top top = drawn(f32, 2, 300003, 100, distribution);
      top.is_left = is_left;
      if (has_gpu() && is_left) top = drawn(f32, 1, 2000003, 9000, distribution);
      top.policy.algorithm = Algorithm::radix;
      const Plan whole = plan_of(backend, top);
      ASSERT_LT(2 * whole.min_workspace_bytes, whole.workspace_bytes) << name;
      top.workspace = whole.min_workspace_bytes;
      const Selection outcome = selection_of(backend, top);
      EXPECT_TRUE(outcome.is_right) << name;
      EXPECT_EQ(outcome.launches.back(), "ordo::top_k::renumber") << name;
    }
  }
}

// The last digit of key i is that of 7 i, so the greatest are at 7, 17, 27 and so on.
TEST(Pieces, ByAComparatorAndByAProjectionOfAZip) {
  constexpr int length = 1000003;
  constexpr int k = 70;
  // Most of them lie in the last piece.
  std::vector<int> input(length);
  for (int i = 0; i < length; ++i) input[i] = i < 100 || i > 900000 ? 7 * i : 10 * i;
  const GuardedArray keys(input);
  const GuardedArray tags(std::vector<char>(length, 't'));
  std::vector<int> expected;
  for (int i = 7; expected.size() < k; i += 10) {
    if (input[i] % 10 == 9) expected.push_back(i);
  }

  for (const bool projects : {false, true}) {
    const GuardedArray top(std::vector<int>(k, 0));
    const GuardedArray top_tags(std::vector<char>(k, 0));
    const GuardedArray indices(std::vector<int>(k, 0));
    const auto run_in_least = [&](const auto&... arguments) {
      const size_t least = plan(top_k, arguments...).min_workspace_bytes;
      EXPECT_LT(least, 2U << 20);
      top_k(arguments..., Workspace<>(least));
    };
    if (projects) {
      run_in_least(zip(keys.flat(), tags.flat()), zip(top.flat(), top_tags.flat()), indices.flat(),
                   by(LastDigit{}));
      EXPECT_TRUE(top_tags.holds(std::vector<char>(k, 't')));
    } else {
      run_in_least(keys.flat(), top.flat(), indices.flat(), ByLastDigit{});
    }
    EXPECT_TRUE(indices.holds(expected));
    std::vector<int> expected_keys = expected;
    for (int& key : expected_keys) key *= 7;
    EXPECT_TRUE(top.holds(expected_keys));
  }
}

}  // namespace
}  // namespace ordo::test
