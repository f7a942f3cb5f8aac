// Sorts by a projection, and with a zip of values.
#include <array>

#include "keys/natural_orders.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(Projections, "fiber64", "host");

int index_itself(unsigned /*random*/, int i) { return i; }

struct Magnitude {
  KOKKOS_FUNCTION float operator()(float key) const { return key < 0 ? -key : key; }
};

Reference by_magnitude(const std::vector<float>& keys, const std::vector<int64_t>& offsets,
                       Direction direction) {
  return {static_cast<int64_t>(keys.size()), offsets, [&](int64_t a, int64_t b) {
            return compare(std::fabs(keys[a]), std::fabs(keys[b]), direction) < 0;
          }};
}

TEST_P(Projections, WithIndices) {
  for (const Rows& rows : every_shape) {
    const auto input = awkward_floats(rows.size());
    const Reference reference = by_magnitude(input, rows.offsets(), direction_for(rows.count));
    for (const Way& way : every_way) {
      const GuardedArray keys(input, rows);
      const GuardedArray indices(std::vector<int>(input.size()), rows);
      run<32>(backend(), way, argsort_rows, keys.rows(), indices.rows(), by(Magnitude{}),
              direction_for(rows.count));
      ASSERT_TRUE(keys.holds(input)) << way;
      ASSERT_TRUE(indices.holds(reference.indices())) << way;

      const GuardedArray again(std::vector<int>(input.size()), rows);
      run<32>(backend(), way, sort_rows_with_indices, keys.rows(), again.rows(), by(Magnitude{}),
              direction_for(rows.count));
      ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
      ASSERT_TRUE(again.holds(reference.indices())) << way;
    }
  }
}

TEST_P(NaturalOrders, ProjectedKeysAlone) {
  for (const Rows& rows : every_shape) {
    const auto input = awkward_floats(rows.size());
    for (const Way& way : every_way) {
      const GuardedArray keys(input, rows);
      run(backend(), way, sort_rows, keys.rows(), by(Magnitude{}), direction_for(rows.count));
      ASSERT_TRUE(
          keys.holds(by_magnitude(input, rows.offsets(), direction_for(rows.count)).sorted(input)))
          << way;
    }
  }
  const Kokkos::View<float*, Kokkos::MemoryUnmanaged> many(reinterpret_cast<float*>(4096),
                                                           10000000);
  EXPECT_EQ(plan(ordo::sort, many, by(Magnitude{})).algorithm, Algorithm::radix);
}

void check_segments(Backend& backend, int64_t longest, const std::vector<Way>& ways) {
  const std::vector<int64_t> offsets = ragged_offsets(longest);
  const auto input = awkward_floats(offsets.back() + 9);
  const Reference reference = by_magnitude(input, offsets, descending);
  for (const Way& way : ways) {
    const GuardedArray keys(input);
    const GuardedArray indices(std::vector<int>(input.size(), -1));
    const Outcome outcome =
        run(backend, way, sort_segments_with_indices, GuardedArray(offsets).flat(), keys.flat(),
            indices.flat(), by(Magnitude{}), descending);
    EXPECT_LE(outcome.plan.workspace_bytes, promised_bytes(offsets.back() + 9, 4, 4)) << way;
    ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
    ASSERT_TRUE(indices.holds(reference.indices())) << way;
  }
}

TEST_P(NaturalOrders, ProjectedSegments) { check_segments(backend(), 9001, every_way); }

// So many keys that their numbers lie in the second buffer of their sort.
TEST_P(NaturalOrders, ProjectedSegmentsShareTheirSortsMemory) {
  check_segments(backend(), 280000, {{{Algorithm::radix}}});
}

TEST_P(NaturalOrders, ProjectedTopK) {
  for (const Rows& rows : every_shape) {
    const auto input = awkward_floats(rows.size());
    const Reference reference = by_magnitude(input, rows.offsets(), descending);
    const GuardedArray keys(input, rows);
    for (const Way& way : every_way) {
      const Rows kept{rows.count, rows.length / 7, !rows.is_left};
      const GuardedArray top(std::vector<float>(kept.size()), kept);
      const GuardedArray indices(std::vector<int>(kept.size()), kept);
      run(backend(), way, top_k_rows, keys.rows(), top.rows(), indices.rows(), by(Magnitude{}));
      ASSERT_TRUE(top.holds(reference.first(kept.length, reference.sorted(input)))) << way;
      ASSERT_TRUE(indices.holds(reference.first(kept.length, reference.indices()))) << way;
    }
  }
}

// More Views than one launch moves.
TEST_P(Projections, ZippedValues) {
  for (const Rows& rows : every_shape) {
    const auto input = awkward_floats(rows.size());
    const auto numbers = random_items(rows.size(), index_itself);
    const auto triples = random_items(rows.size(), [](unsigned random, int i) {
      return std::array<char, 3>{{static_cast<char>(random), static_cast<char>(i), 'c'}};
    });
    const Reference reference(rows.size(), rows.offsets(), [&](int64_t a, int64_t b) {
      return compare(input[a], input[b], descending) < 0;
    });
    for (const Way& way : every_way) {
      const GuardedArray keys(input, rows);
      const GuardedArray last(triples, rows);
      std::vector<GuardedArray<int>> values;
      values.reserve(8);
      for (int i = 0; i < 8; ++i)
        values.emplace_back(numbers, Rows{rows.count, rows.length, i % 2 == 0});
      const auto at = [&](int i) { return values[i].rows(); };
      run<32>(backend(), way, sort_rows_by_key, keys.rows(),
              zip(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), last.rows()), descending);
      ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
      ASSERT_TRUE(last.holds(reference.sorted(triples))) << way;
      for (const GuardedArray<int>& each : values)
        ASSERT_TRUE(each.holds(reference.sorted(numbers))) << way;
    }
  }
}

#if !defined(ORDO_TEST_HAS_GPU)
// A large GPU that can only plan, and so costs no kernels to compile.
struct PlanningGpu : FiberDevice<32> {
  static detail::DeviceLimits limits() {
    detail::DeviceLimits limits = FiberDevice<32>::limits();
    limits.threads = 132 * 2048;
    return limits;
  }

  template <class Kernel>
  void launch(const char* /*label*/, const detail::Launch& /*launch*/,
              const Kernel& /*kernel*/) const {}
};

// The array of that number among several that are never read.
template <class T>
auto unread(std::uintptr_t number, int64_t length) {
  return Kokkos::View<T*, Kokkos::MemoryUnmanaged>(reinterpret_cast<T*>(number << 40), length);
}

template <class... Arguments>
Plan plan_on_gpu(const Arguments&... arguments) {
  return detail::describe(arguments...).run_on(PlanningGpu(), detail::Mode::plan);
}

struct Square {
  KOKKOS_FUNCTION double operator()(float key) const { return double{key} * key; }
};

TEST(ProjectedPlans, KeepTheBoundOnMemory) {
  for (int64_t n = 1000; n < int64_t{1} << 31; n += n / 3) {
    const auto floats = unread<float>(1, n);
    const auto pairs = zip(unread<int>(2, n), unread<int>(3, n));
    const auto triples = zip(unread<int>(2, n), unread<int>(3, n), unread<int>(4, n));
    const auto bytes = zip(unread<char>(5, n), unread<char>(6, n));
    const auto indices = unread<int>(7, n);
    const auto offsets = unread<int>(8, n / 100);
    const auto check = [&](const Plan& plan, size_t key, size_t payload) {
      EXPECT_LE(plan.workspace_bytes, promised_bytes(n, key, payload))
          << n << " keys of " << key << " bytes with " << payload;
    };
    check(plan_on_gpu(ordo::sort, floats, by(Magnitude{})), 4, 4);
    check(plan_on_gpu(ordo::sort, floats, by(Square{})), 8, 4);
    check(plan_on_gpu(sort_with_indices, floats, indices, by(Magnitude{})), 4, 4);
    check(plan_on_gpu(sort_by_key, floats, bytes), 4, 2);
    check(plan_on_gpu(ordo::sort, pairs), 8, 0);
    check(plan_on_gpu(argsort, pairs, indices), 8, 4);
    check(plan_on_gpu(sort_by_key, indices, bytes, KeyBits{24}), 4, 2);
    check(plan_on_gpu(sort_segments_by_key, offsets, pairs, bytes), 8, 2);
    check(plan_on_gpu(argsort, triples, indices), 12, 4);
  }
}

TEST(WideTuplePlans, MergeIfTheWorkspaceIsSmall) {
  constexpr int64_t n = 10000000;
  const auto keys = unread<Kokkos::pair<double, double>>(1, n);
  const Plan fastest = plan_on_gpu(ordo::sort, keys, Workspace<>());
  EXPECT_EQ(fastest.algorithm, Algorithm::radix);
  EXPECT_LE(fastest.workspace_bytes, promised_bytes(n, 16, 0));
  EXPECT_LE(fastest.min_workspace_bytes, n * 17);
  const Workspace<> small(unread<char>(2, 0).data(), fastest.workspace_bytes - 1);
  EXPECT_EQ(plan_on_gpu(ordo::sort, keys, small).algorithm, Algorithm::merge);
}
#endif

}  // namespace
}  // namespace ordo::test
