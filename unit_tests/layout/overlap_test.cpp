#include <gtest/gtest.h>

#include <bitset>
#include <ordo/detail/layout/overlap.hpp>
#include <random>

namespace ordo::test {
namespace {

using detail::Array;
using detail::Strided;
using Bytes = std::bitset<1024>;

char memory[Bytes().size()];

Array array_of(const Strided& strided, std::int64_t rows, std::int64_t length) {
  Array array{};
  detail::redirect(array, strided, rows, length);
  return array;
}

// Of rank 1 to 3.
Array random_array(std::minstd_rand& random) {
  const auto below = [&](int bound) { return static_cast<std::int64_t>(random() % bound); };
  const std::int64_t widths[] = {1, 2, 3, 4, 8};
  const std::int64_t width = widths[below(5)];
  Array array =
      array_of({memory + below(64), width * below(14), width * below(9), static_cast<int>(width)},
               below(6), below(6));
  array.rank = 1 + static_cast<int>(below(3));
  array.extents[2] = below(4);
  array.strides[2] = width * below(5);
  return array;
}

Bytes bytes_of(const Array& array) {
  Bytes bytes;
  for (std::int64_t item = 0; item < detail::size_of(array); ++item) {
    std::int64_t offset = array.data - memory;
    std::int64_t rest = item;
    for (int d = 0; d < array.rank; rest /= array.extents[d++])
      offset += rest % array.extents[d] * array.strides[d];
    for (int byte = 0; byte < array.width; ++byte) bytes.set(offset + byte);
  }
  return bytes;
}

TEST(Overlap, SharingAByteAgreesWithBruteForce) {
  std::minstd_rand random(1);
  for (int trial = 0; trial < 100000; ++trial) {
    const Array a = random_array(random);
    const Array b = random_array(random);
    ASSERT_EQ(detail::share_a_byte(a, b), (bytes_of(a) & bytes_of(b)).any()) << "trial " << trial;
  }
}

TEST(Overlap, RepeatingAnItemAgreesWithBruteForce) {
  std::minstd_rand random(2);
  for (int trial = 0; trial < 100000; ++trial) {
    const Array array = random_array(random);
    const auto bytes = static_cast<std::size_t>(detail::size_of(array) * array.width);
    ASSERT_EQ(detail::repeats_an_item(array), bytes_of(array).count() < bytes) << "trial " << trial;
  }
}

// A search that visited each row would not end.
TEST(Overlap, InterleavedColumnsOfAHugeArrayAreApart) {
  const std::int64_t rows = std::int64_t{1} << 40;
  const Array even = array_of({memory, 8000, 8, 4}, rows, 1000);
  EXPECT_FALSE(detail::share_a_byte(even, array_of({memory + 4, 8000, 8, 4}, rows, 1000)));
  EXPECT_TRUE(detail::share_a_byte(even, array_of({memory + 8, 8000, 8, 4}, rows, 1000)));
}

}  // namespace
}  // namespace ordo::test
