// Sorts with no comparator: projections, compound keys, zips, enums and 16-bit floats.
#include <cmath>
#include <limits>

#include "orders/runner.hpp"

namespace ordo::test {

// A 16-bit float, on any Kokkos.
template <std::uint16_t Infinity>
struct Half {
  std::uint16_t bits;
};

}  // namespace ordo::test

namespace ordo::detail {

template <std::uint16_t Infinity>
inline constexpr uint16_t half_infinity<test::Half<Infinity>> = Infinity;

}  // namespace ordo::detail

namespace ordo::test {
namespace {

ORDO_TYPED_SUITE(Projections, "fiber32");
ORDO_TYPED_SUITE(NaturalOrders, );

// -1, 0 or 1, with NaNs last in either direction.
int compare(double a, double b, Direction direction) {
  if (std::isnan(a) || std::isnan(b)) return int{std::isnan(a)} - int{std::isnan(b)};
  return (int{a > b} - int{a < b}) * (direction == ascending ? 1 : -1);
}

float awkward_float(unsigned random, int /*i*/ = 0) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const float special[] = {0.0F, -0.0F, nan, -nan, -std::numeric_limits<float>::infinity()};
  return random % 16 < 5 ? special[random % 16] : static_cast<float>(random % 201) - 100;
}

std::vector<float> awkward_floats(int64_t count) { return random_items(count, awkward_float); }

int index_itself(unsigned /*random*/, int i) { return i; }

Direction direction_for(int64_t number) { return number % 2 == 0 ? ascending : descending; }

const std::vector<Way> every_way{{},
                                 {{}, Memory::third},
                                 {{}, Memory::least},
                                 {{Algorithm::radix}, Memory::third},
                                 {{Algorithm::merge, 0}}};
const std::vector<Rows> every_shape{{0, 5}, {40, 7, true}, {6, 301}, {5, 1000, true}, {2, 9001}};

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
      const Array keys(input, rows);
      const Array indices(std::vector<int>(input.size()), rows);
      run<32>(way, argsort_rows, keys.rows(), indices.rows(), by(Magnitude{}),
              direction_for(rows.count));
      ASSERT_TRUE(keys.holds(input)) << way;
      ASSERT_TRUE(indices.holds(reference.indices())) << way;

      const Array again(std::vector<int>(input.size()), rows);
      run<32>(way, sort_rows_with_indices, keys.rows(), again.rows(), by(Magnitude{}),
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
      const Array keys(input, rows);
      run<0>(way, sort_rows, keys.rows(), by(Magnitude{}), direction_for(rows.count));
      ASSERT_TRUE(
          keys.holds(by_magnitude(input, rows.offsets(), direction_for(rows.count)).sorted(input)))
          << way;
    }
  }
  const Kokkos::View<float*, Kokkos::MemoryUnmanaged> many(reinterpret_cast<float*>(4096),
                                                           10000000);
  EXPECT_EQ(plan(ordo::sort, many, by(Magnitude{})).algorithm, Algorithm::radix);
}

TEST_P(NaturalOrders, ProjectedSegments) {
  const std::vector<int64_t> offsets = ragged_offsets(9001);
  const auto input = awkward_floats(offsets.back() + 9);
  const Reference reference = by_magnitude(input, offsets, descending);
  for (const Way& way : every_way) {
    const Array keys(input);
    const Array indices(std::vector<int>(input.size(), -1));
    run<0>(way, sort_segments_with_indices, Array(offsets).flat(), keys.flat(), indices.flat(),
           by(Magnitude{}), descending);
    ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
    ASSERT_TRUE(indices.holds(reference.indices())) << way;
  }
}

TEST_P(NaturalOrders, ProjectedTopK) {
  for (const Rows& rows : every_shape) {
    const auto input = awkward_floats(rows.size());
    const Reference reference = by_magnitude(input, rows.offsets(), descending);
    const Array keys(input, rows);
    for (const Way& way : every_way) {
      const Rows kept{rows.count, rows.length / 7, !rows.is_left};
      const Array top(std::vector<float>(kept.size()), kept);
      const Array indices(std::vector<int>(kept.size()), kept);
      run<0>(way, top_k_rows, keys.rows(), top.rows(), indices.rows(), by(Magnitude{}));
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
      const Array keys(input, rows);
      const Array last(triples, rows);
      std::vector<Array<int>> values;
      values.reserve(8);
      for (int i = 0; i < 8; ++i)
        values.emplace_back(numbers, Rows{rows.count, rows.length, i % 2 == 0});
      const auto at = [&](int i) { return values[i].rows(); };
      run<32>(way, sort_rows_by_key, keys.rows(),
              zip(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), last.rows()), descending);
      ASSERT_TRUE(keys.holds(reference.sorted(input))) << way;
      ASSERT_TRUE(last.holds(reference.sorted(triples))) << way;
      for (const Array<int>& each : values)
        ASSERT_TRUE(each.holds(reference.sorted(numbers))) << way;
    }
  }
}

TEST_P(NaturalOrders, ZippedKeysOfOneWord) {
  for (const Rows& rows : every_shape) {
    const auto firsts = random_items(rows.size(), [](unsigned random, int /*i*/) {
      return static_cast<std::int8_t>(static_cast<int>(random >> 20) % 5 - 2);
    });
    const auto seconds = awkward_floats(rows.size());
    const Direction direction = direction_for(rows.count);
    const Reference reference(rows.size(), rows.offsets(), [&](int64_t a, int64_t b) {
      return 2 * compare(firsts[a], firsts[b], direction) +
                 compare(seconds[a], seconds[b], direction) <
             0;
    });
    for (const Way& way : every_way) {
      const Array first(firsts, rows);
      const Array second(seconds, rows);
      run<0>(way, sort_rows, zip(first.rows(), second.rows()), direction);
      ASSERT_TRUE(first.holds(reference.sorted(firsts))) << way;
      ASSERT_TRUE(second.holds(reference.sorted(seconds))) << way;
    }
  }
}

using Nested = Kokkos::pair<float, Kokkos::Array<float, 2>>;

TEST_P(NaturalOrders, WideKeysPutNansLastInEachPart) {
  for (const int64_t length : {500, 9001}) {
    const auto input = random_items(length, [](unsigned random, int /*i*/) {
      return Nested(awkward_float(random % 7),
                    {{awkward_float((random >> 8) % 7), awkward_float(random >> 16)}});
    });
    const Direction direction = direction_for(length);
    const Reference reference(length, {0, length}, [&](int64_t a, int64_t b) {
      const auto part = [&](int i) {
        return compare(input[a].second[i], input[b].second[i], direction);
      };
      return 4 * compare(input[a].first, input[b].first, direction) + 2 * part(0) + part(1) < 0;
    });
    const Array keys(input);
    run<0>({}, ordo::sort, keys.flat(), direction);
    EXPECT_TRUE(keys.holds(reference.sorted(input)));
  }
}

TEST(KokkosArrays, AreKeys) {
  const Kokkos::View<Kokkos::Array<int, 3>*, Kokkos::LayoutRight> keys("keys", 3);
  const Kokkos::View<int*, Kokkos::MemoryUnmanaged> parts(reinterpret_cast<int*>(keys.data()), 9);
  const Array copy(std::vector<int>{4, 1, 8, 4, 1, 2, 4, 0, 9});
  Kokkos::deep_copy(parts, copy.flat());
  ordo::sort(keys);
  Kokkos::deep_copy(copy.flat(), parts);
  EXPECT_TRUE(copy.holds({4, 0, 9, 4, 1, 2, 4, 1, 8}));
}

struct BySum {
  KOKKOS_FUNCTION bool operator()(const Tuple<int, int, int>& a,
                                  const Tuple<int, int, int>& b) const {
    const auto [x, y, z] = a;
    return x + y + z < b.get<0>() + b.get<1>() + b.get<2>();
  }
};

TEST(Zips, ATupleComparisonMixesComponents) {
  for (const int copies : {1, 2000}) {
    const auto column = [&](std::vector<int> three) {
      return random_items(3 * copies,
                          [&](unsigned /*random*/, int i) { return three[i / copies]; });
    };
    const Array x(column({4, 4, 4}));
    const Array y(column({1, 1, 0}));
    const Array z(column({8, 2, 9}));
    const auto blocks = [&](std::vector<int> order) {
      return random_items(3 * copies, [&](unsigned /*random*/, int i) {
        return order[i / copies] * copies + i % copies;
      });
    };
    const Array indices(std::vector<int>(3 * copies));
    argsort(zip(x.flat(), y.flat(), z.flat()), indices.flat());
    EXPECT_TRUE(indices.holds(blocks({2, 1, 0})));
    argsort(zip(x.flat(), y.flat(), z.flat()), indices.flat(), BySum{});
    EXPECT_TRUE(indices.holds(blocks({1, 0, 2})));
  }
}

TEST(Zips, RefusalsNameThePart) {
  const Array x(std::vector<int>(9));
  const Array y(std::vector<int>(9));
  const Array shorter(std::vector<int>(8));
  const Array indices(std::vector<int>(9));
  EXPECT_EQ(refusal_of([&] { argsort(zip(x.flat(), y.flat(), shorter.flat()), indices.flat()); }),
            "ordo::argsort: keys[2] is 8 long, but keys[0] is 9 long");
  EXPECT_EQ(refusal_of([&] { argsort(zip(x.flat(), indices.flat(), y.flat()), indices.flat()); }),
            "ordo::argsort: indices shares memory with keys[1], but they must not overlap");
  EXPECT_EQ(
      refusal_of([&] {
        argsort(zip(x.flat(), y.flat(), y.flat()), indices.flat(), Policy{Algorithm::radix});
      }),
      "ordo::argsort: policy.algorithm is radix, which cannot sort keys of more than 64 bits");
}

enum class Level : std::int64_t { below = -3, middle = 0, above = 5 };

TEST_P(NaturalOrders, EnumsSortAsTheirIntegers) {
  const Array keys(std::vector<Level>{Level::above, Level::below, Level::middle, Level::below});
  const Array indices(std::vector<int>(4));
  run<0>({}, argsort, keys.flat(), indices.flat());
  EXPECT_TRUE(indices.holds({1, 3, 2, 0}));
}

// From the definition of the format, whose mantissa has the bits below those of infinity.
double value_of(std::uint16_t bits, int infinity) {
  const int unit = infinity & -infinity;
  const int exponent = (bits & infinity) / unit;
  const int mantissa = bits & (unit - 1);
  const double magnitude = exponent == infinity / unit ? (mantissa == 0 ? HUGE_VAL : NAN)
                           : exponent == 0             ? 2.0 * mantissa
                                                       : std::ldexp(unit + mantissa, exponent);
  return bits >= 0x8000 ? -magnitude : magnitude;
}

template <std::uint16_t Infinity>
void expect_codes_in_order(Direction direction) {
  const auto stable = detail::codec_of<Half<Infinity>, true>(direction == descending);
  const auto exact = detail::codec_of<Half<Infinity>, false>(direction == descending);
  for (unsigned code = 0; code <= 0xffff; ++code) {
    const std::uint16_t bits = exact.decode(code);
    ASSERT_EQ(exact.encode(bits), code);
    ASSERT_TRUE(stable.is_ambiguous(stable.encode(bits)) ||
                stable.decode(stable.encode(bits)) == bits);
    if (code == 0) continue;
    const std::uint16_t before = exact.decode(code - 1);
    const int order = compare(value_of(before, Infinity), value_of(bits, Infinity), direction);
    ASSERT_LE(order, 0) << bits;
    ASSERT_EQ(compare(stable.encode(before), stable.encode(bits), ascending), order) << bits;
  }
  EXPECT_EQ(exact.encode(0x8000) < exact.encode(0), direction == ascending);
}

TEST(Halves, EveryCodeIsInOrder) {
  for (const Direction direction : {ascending, descending}) {
    expect_codes_in_order<0x7c00>(direction);
    expect_codes_in_order<0x7f80>(direction);
  }
}

#if defined(KOKKOS_BHALF_T_IS_FLOAT) && !KOKKOS_BHALF_T_IS_FLOAT
static_assert(detail::half_infinity<Kokkos::Experimental::half_t> == 0x7c00);
using Bfloat = Kokkos::Experimental::bhalf_t;
#else
using Bfloat = Half<0x7f80>;
#endif

TEST_P(NaturalOrders, HalvesKeepTheirBits) {
  const auto halves = [](std::uint16_t* bits, int64_t length) {
    return Kokkos::View<Bfloat*, Kokkos::MemoryUnmanaged>(reinterpret_cast<Bfloat*>(bits), length);
  };
  for (const int64_t length : {100, 3001, 20001, 270000}) {
    const auto input = random_items(length, [](unsigned random, int /*i*/) {
      return static_cast<std::uint16_t>(random % 5 == 0 ? random & 0x8000 : random);
    });
    const Direction direction = direction_for(length);
    std::vector<double> values;
    values.reserve(length);
    for (const std::uint16_t bits : input) values.push_back(value_of(bits, 0x7f80));
    const Reference reference(length, {0, length}, [&](int64_t a, int64_t b) {
      return compare(values[a], values[b], direction) < 0;
    });
    const Array keys(input);
    const Array indices(std::vector<int>(input.size()));
    run<0>({}, sort_with_indices, halves(keys.data(), length), indices.flat(), direction);
    EXPECT_TRUE(keys.holds(reference.sorted(input)));
    EXPECT_TRUE(indices.holds(reference.indices()));
  }
  constexpr int64_t many = 10000000;
  const Kokkos::View<int*, Kokkos::MemoryUnmanaged> indices(
      reinterpret_cast<int*>(int64_t{1} << 40), many);
  const Kokkos::View<float*, Kokkos::MemoryUnmanaged> floats(reinterpret_cast<float*>(4096), many);
  EXPECT_LT(plan(sort_with_indices, halves(reinterpret_cast<std::uint16_t*>(4096), many), indices,
                 Policy{Algorithm::radix})
                .launches,
            plan(sort_with_indices, floats, indices, Policy{Algorithm::radix}).launches);
}

}  // namespace
}  // namespace ordo::test
