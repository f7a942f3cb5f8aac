// invert_permutation, against a plain loop.
#include <utility>

#include "tensor.hpp"

namespace ordo::test {
namespace {

using Kokkos::View;

ORDO_SUITE_EXCEPT(InvertPermutation, "host");

template <class Inverse>
void check_inverse(Backend& backend, int count) {
  const std::vector<int> indices = shuffled(count);
  std::vector<Inverse> expected(count);
  for (int i = 0; i < count; ++i) expected[indices[i]] = static_cast<Inverse>(i);
  const GuardedArray inverse(std::vector<Inverse>(count, 0));
  run<64>(backend, blocking, invert_permutation, GuardedArray(indices).flat(), inverse.flat());
  EXPECT_TRUE(inverse.holds(expected)) << count;
}

TEST(EveryKernel, InvertPermutation) { check_inverse<int>(backend_named("default"), 70000); }

TEST_P(InvertPermutation, CountsAroundATeam) {
  for (const int count : {0, 1, 9, 257, 2047, 2049, 5000}) check_inverse<int64_t>(backend(), count);
  check_inverse<uint8_t>(backend(), 256);
}

TEST(InvertPermutationCalls, Refusals) {
  const std::vector<int> before(70000, -1);
  const GuardedArray inverse(before);
  const auto refusal = [&](const std::vector<int>& indices) {
    return refusal_of([&] { invert_permutation(GuardedArray(indices).flat(), inverse.flat()); });
  };
  const std::string call = "ordo::invert_permutation: ";
  EXPECT_EQ(refusal({0, 1}), call + "inverse is 70000 long, but indices is 2 long");
  std::vector<int> indices = shuffled(70000);
  const int lost = std::exchange(indices[5], 70000);
  EXPECT_EQ(
      refusal(indices),
      call + "indices(5) is 70000, but must be at least 0 and below the length of indices, 70000");
  indices[5] = indices[60000];
  EXPECT_EQ(refusal(indices), call + "indices repeats a number and lacks " + std::to_string(lost) +
                                  ", but must hold each from 0 to 69999 once");
  EXPECT_TRUE(inverse.holds(before));
  EXPECT_EQ(refusal_of([] {
              invert_permutation(GuardedArray(shuffled(129)).flat(), View<int8_t*>("narrow", 129));
            }),
            call + "the type of indices holds up to 127, but 129 keys need up to 128");
}

}  // namespace
}  // namespace ordo::test
