#include <gtest/gtest.h>

#include <ordo/detail/keys/entry.hpp>
#include <ordo/detail/tile/odd_even_ring.hpp>
#include <random>

#include "support/on_fibers.hpp"

namespace ordo::test {
namespace {

using detail::half_block;
using detail::lane_items;
using Entry = detail::BareEntry<std::uint32_t>;

// Sorts rows of `row_blocks` blocks each.
template <int Lanes>
std::vector<std::uint32_t> sorted_in_ring(const std::vector<std::uint32_t>& input, int row_blocks) {
  using Post = detail::Neighbours<Entry, half_block>;
  const int blocks = static_cast<int>(input.size()) / lane_items;
  const int size = detail::round_up(blocks, Lanes);
  std::vector<std::uint32_t> output(input.size());
  on_fibers<Lanes>({1, size, 2 * sizeof(Post) * size / Lanes}, [&](const auto& team) {
    Entry mine[lane_items];
    for (int j = 0; j < lane_items; ++j)
      mine[j] = Entry::make(input[team.rank() % blocks * lane_items + j], 0);
    const auto window = detail::sort_in_ring(team, mine, blocks, team.rank() % row_blocks == 0,
                                             reinterpret_cast<Post*>(team.scratch()));
    if (team.rank() >= blocks) return;
    for (int j = 0; j < lane_items; ++j)
      output[window.places.starts[j / half_block] + j % half_block] = mine[j].code();
  });
  return output;
}

// Each row has one shuffled stretch, so some warps take many rounds and others sit them out.
TEST(OddEvenRing, SortsRowsWhereverTheirDisorderLies) {
  std::minstd_rand random(1);
  for (int turn = 0; turn < 60; ++turn) {
    const int rows = turn % 2 == 0 ? 1 : 2 + turn % 5;
    const int row_blocks = 1 + static_cast<int>(random() % (200 / rows));
    const int length = row_blocks * lane_items;
    std::vector<std::uint32_t> expected(static_cast<std::size_t>(rows) * length);
    for (std::uint32_t& key : expected) key = random() % 5000;
    std::vector<std::uint32_t> input = expected;
    for (int first = 0; first < rows * length; first += length) {
      std::sort(&expected[first], &expected[first] + length);
      std::copy_n(&expected[first], length, &input[first]);
      const int stretch = 1 + static_cast<int>(random() % std::min(length, 400));
      std::uint32_t* const start = &input[first + random() % (length - stretch + 1)];
      std::shuffle(start, start + stretch, random);
    }
    ASSERT_EQ(sorted_in_ring<32>(input, row_blocks), expected) << "turn " << turn;
    ASSERT_EQ(sorted_in_ring<64>(input, row_blocks), expected) << "turn " << turn;
  }
}

}  // namespace
}  // namespace ordo::test
