// Keys that are 16-bit floats.
#include "keys/natural_orders.hpp"

namespace ordo::test {

// A 16-bit float, on any Kokkos.
template <std::uint16_t Infinity>
struct Half {
  std::uint16_t bits;
};

}  // namespace ordo::test

namespace ordo::ORDO_DETAIL {

template <std::uint16_t Infinity>
inline constexpr uint16_t half_infinity<test::Half<Infinity>> = Infinity;

}  // namespace ordo::ORDO_DETAIL

namespace ordo::test {
namespace {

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
    const GuardedArray keys(input);
    const GuardedArray indices(std::vector<int>(input.size()));
    run(backend(), {}, sort_with_indices, halves(keys.data(), length), indices.flat(), direction);
    EXPECT_TRUE(keys.holds(reference.sorted(input)));
    EXPECT_TRUE(indices.holds(reference.indices()));
  }
  if (!has_gpu()) return;  // the host has no passes by digits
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
