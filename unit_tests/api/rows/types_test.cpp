// Every type of key, index and value.
#include "support/fixture.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE(Types);

// A short row, one that fills several warps, and one that needs global memory.
void expect_sorts_each_signature(Backend& backend, Distribution distribution, Direction direction) {
  for (const Signature& signature : backend.signatures()) {
    for (const int64_t length : {23, 600, 16500}) {
      if (signature.has_indices() && greatest(signature.carried) < uint64_t(length)) continue;
      if (backend.is_simulated() && length > 600) continue;
      const int64_t rows = length > 600 ? 1 : 2;
      ASSERT_TRUE(sorts_under_every_algorithm(
          backend, make_case(signature, rows, length, distribution, direction)));
    }
  }
}

TEST_P(Types, AnyBitsAscending) {
  expect_sorts_each_signature(backend(), Distribution::any_bits, ascending);
}

TEST_P(Types, AnyBitsDescending) {
  expect_sorts_each_signature(backend(), Distribution::any_bits, descending);
}

TEST_P(Types, ExtremesAscending) {
  expect_sorts_each_signature(backend(), Distribution::extremes, ascending);
}

TEST_P(Types, ExtremesDescending) {
  expect_sorts_each_signature(backend(), Distribution::extremes, descending);
}

TEST_P(Types, NarrowIndicesReachTheirGreatestValue) {
  for (const Signature& signature : backend().signatures()) {
    if (!signature.has_indices()) continue;
    const uint64_t last = greatest(signature.carried);
    const int64_t length = last < 70000 ? last + 1 : 300;
    ASSERT_TRUE(sorts(backend(), make_case(signature, 1, length), {Policy{}, forced_merge}));
  }
}

TEST(FastMath, ChangesNoResult) {
  const Signature compiled_with_fast_math{Operation::by_key, f32, u16};
  for (const Distribution distribution : every_distribution()) {
    for (const int64_t length : {50, 3000, 20000}) {
      const Direction direction = direction_for(static_cast<int>(distribution) + length / 1000);
      ASSERT_TRUE(sorts_under_every_algorithm(
          backend_named("default"),
          make_case(compiled_with_fast_math, 1, length, distribution, direction)))
          << distribution;
    }
  }
}

}  // namespace
}  // namespace ordo::test
