// top_k_segments, against std::stable_sort.
#include <ordo/top_k.hpp>

#include "sorted/cases.hpp"
#include "support/refusal.hpp"

namespace ordo::test {
namespace {

// The argsort's kernels take long to compile, and have their own tests on both widths of fibers.
ORDO_SUITE_EXCEPT(TopOfSegments, "host", "fiber64");

template <int MostLanes, class Kind>
Outcome check_segments(Dice& dice, Backend& backend, const Kind& kind,
                       const std::vector<typename Kind::Key>& keys,
                       const std::vector<int64_t>& offsets, int64_t k, const Way& way) {
  const auto length = static_cast<int64_t>(keys.size());
  const Rows rows{std::max<int64_t>(offsets.size(), 1) - 1, k, dice.below(2) == 0};
  std::vector<typename Kind::Key> top(rows.size(), Kind::make(7, 7));
  std::vector<unsigned> indices(rows.size(), 7);
  const Line in(dice, keys);
  const Line offset_line(dice, offsets);
  const GuardedArray top_array(top, rows);
  const GuardedArray index_array(indices, rows);
  Outcome outcome;
  kind.with_options([&](const auto&... options) {
    outcome = run_request<MostLanes>(
        backend, way,
        detail::describe(top_k_segments, offset_line.view(), in.view(), top_array.rows(),
                         index_array.rows(), options..., Workspace<>()));
  });

  const std::vector<int> order = Reference(length, offsets, [&](int64_t a, int64_t b) {
                                   return kind.less(keys[a], keys[b]);
                                 }).indices();
  for (int64_t i = 0; i < rows.size(); ++i) {
    const int64_t begin = offsets[i / rows.length];
    const bool exists = begin + i % rows.length < offsets[i / rows.length + 1];
    indices[i] = exists ? order[begin + i % rows.length] : -1;
    if (exists) top[i] = keys[begin + indices[i]];
  }
  EXPECT_TRUE(index_array.holds(indices));
  EXPECT_TRUE(top_array.holds(top));
  return outcome;
}

template <int MostLanes, class Kind>
void check_top(Dice& dice, Backend& backend, const Kind& kind) {
  const int64_t length = draw_length(dice, backend) / 3;
  auto keys = draw_runs<Kind>(dice, length);
  if (dice.below(2) == 0) std::shuffle(keys.begin(), keys.end(), std::minstd_rand());
  const std::vector<int64_t> offsets = draw_offsets(dice, length);
  const int64_t bounds = std::max<int64_t>(offsets.size(), 1);
  const int64_t k = dice.up_to(2 + 2 * length / bounds) - dice.below(8) / 7;
  check_segments<MostLanes>(dice, backend, kind, keys, offsets, k, draw_way(dice));
}

TEST_P(TopOfSegments, Floats) {
  for_kinds<Numbers<float>>(
      backend(), [](Dice& dice, const auto& kind) { check_top<32>(dice, backend(), kind); });
}

// Short segments, among which lie two neighbours of `longest` keys and of a third of that.
struct Ragged {
  int64_t shorts;
  int64_t mean;
  int64_t longest;
  int64_t k;
  Labels launches;

  std::vector<int64_t> offsets(Dice& dice) const {
    std::vector<int64_t> all{dice.below(3000)};
    const int64_t place = dice.below(shorts);
    for (int64_t i = 0; i < shorts; ++i) {
      all.push_back(all.back() + (i % 5 == 4 ? dice.below(k) : mean / 2 + dice.below(mean)));
      if (i != place) continue;
      all.push_back(all.back() + longest);
      all.push_back(all.back() + longest / 3);
    }
    return all;
  }
};

// Keys that rise or fall put the best of a segment beside better ones of its neighbour.
TEST_P(TopOfSegments, LongAmongShort) {
  if (!backend().is_simulated() && !has_gpu()) GTEST_SKIP() << "the host has one way for all";
  const Ragged cases[] = {{900, 8, 9000, 9, {"lists", "filter"}},
                          {90, 200, 19000, 20, {"minima", "filter"}},
                          {60, 200, 19000, 150, {"tile", "tile"}},
                          {3, 3000, 40000, 40, {"pyramid", "filter"}},
                          {5, 2000, 60000, 300, {"sample", "screen", "tile"}},
                          {9, 3000, 30000, 300, {"registers", "tile"}},
                          {11, 3000, 210000, 1, {"pyramid", "pyramid", "filter"}}};
  Dice dice(1);
  for (const Ragged& each : cases) {
    for (const int slope : {-1, 0, 1}) {
      const std::vector<int64_t> offsets = each.offsets(dice);
      std::vector<float> keys(offsets.back() + dice.below(3000));
      for (int i = 0; i < static_cast<int>(keys.size()); ++i) {
        keys[i] = slope == 0 ? Numbers<float>::make(dice.below(50000), dice.below(2))
                             : static_cast<float>(slope * (i >> 1));
      }
      Labels launches = check_segments<32>(dice, backend(), Numbers<float>{descending}, keys,
                                           offsets, each.k, Way{})
                            .launches;
      for (std::string& label : launches) label.erase(0, label.rfind(':') + 1);
      if (backend().is_simulated()) {
        EXPECT_EQ(launches, each.launches);
      }
    }
  }
}

// Lanes then write each other's entries, which may belong to other segments.
TEST_P(TopOfSegments, ALargeKOfShortSegments) {
  Dice dice(5);
  for (const int64_t k : {5, 8, 13, 32, 50, 100, 256}) {
    std::vector<int64_t> offsets{3};
    for (int i = 0; i < 70; ++i) offsets.push_back(offsets.back() + dice.below(3 * k / 2));
    std::vector<float> keys(offsets.back() + 2);
    for (int turn = 0; turn < 4; ++turn) {
      for (float& key : keys) key = Numbers<float>::make(dice.below(40), dice.below(2));
      check_segments<32>(dice, backend(), Numbers<float>{descending}, keys, offsets, k, Way{});
    }
  }
}

// The first mean length takes a tile in registers, and the others a sample sort of the survivors.
TEST_P(TopOfSegments, ALargeKOfSegmentsOfAnyLength) {
  Dice dice(3);
  for (const auto& [mean, k] : {std::pair{7000, 4000}, {60000, 6000}, {17000, 12750}}) {
    std::vector<int64_t> offsets{5};
    for (const int length : {0, 1, 17, 70, k - 1, k + 1, mean})
      offsets.push_back(offsets.back() + length);
    offsets.push_back(int64_t{8} * mean - 5);
    for (const int numbers : {3, 50000}) {
      std::vector<float> keys(int64_t{8} * mean);
      for (float& key : keys) key = Numbers<float>::make(dice.below(numbers), dice.below(2));
      const Outcome outcome =
          check_segments<32>(dice, backend(), Numbers<float>{descending}, keys, offsets, k, Way{});
      if (backend().is_simulated()) {
        const Labels& labels = outcome.launches;
        const char* const label = mean == 7000 ? "ordo::top_k::registers" : "ordo::top_k::screen";
        EXPECT_NE(std::find(labels.begin(), labels.end(), label), labels.end()) << label;
      }
    }
  }
}

// Its positions need more bits than those of a row of the mean length.
TEST_P(TopOfSegments, ALargeKOfASegmentFarAboveTheMean) {
  Dice dice(4);
  std::vector<float> keys(1100000);
  for (float& key : keys) key = static_cast<float>(dice.below(50000));
  check_segments<32>(dice, backend(), Numbers<float>{descending}, keys, {0, 9, 1100000}, 6000,
                     Way{});
}

// It is planned as a row of all the keys, but may have few of them.
TEST_P(TopOfSegments, ALoneSegmentOfAnyLength) {
  Dice dice(2);
  std::vector<float> keys(20000);
  for (float& key : keys) key = Numbers<float>::make(dice.below(5000), dice.below(2));
  for (const int64_t length : {0, 1, 299, 300, 450, 700, 3000, 19990}) {
    const Outcome outcome = check_segments<32>(dice, backend(), Numbers<float>{ascending}, keys,
                                               {7, 7 + length}, 300, Way{});
    if (backend().is_simulated()) {
      EXPECT_EQ(outcome.launches.back(), "ordo::top_k::rank");
    }
  }
}

TEST(TopOfSegmentsCalls, OtherKeys) {
  Backend& backend = backend_named("default");
  for_kinds<Numbers<int64_t>, Records<false>>(
      backend, [&](Dice& dice, const auto& kind) { check_top<0>(dice, backend, kind); });
}

TEST(TopOfSegmentsCalls, TheGreatestComeFirstAndPaddingNeedsRoom) {
  const auto rising = random_items(258, [](unsigned, int i) { return static_cast<float>(i); });
  const GuardedArray keys(rising);
  const GuardedArray<float> top({9, 9, 9, 9}, {2, 2});
  const GuardedArray<uint8_t> indices({9, 9, 9, 9}, {2, 2});
  const GuardedArray<int> fitting({0, 255, 256}), too_long({0, 256, 258}), one({0, 5});
  const auto call = [&](const GuardedArray<int>& offsets) {
    return refusal_of(
        [&] { top_k_segments(offsets.flat(), keys.flat(), top.rows(), indices.rows()); });
  };
  EXPECT_TRUE(mentions(call(too_long), {"segment 0 has 256 keys"}));
  EXPECT_TRUE(mentions(call(one), {"top_indices is 2 x 2", "each of the 1 segments"}));
  EXPECT_EQ(call(fitting), "");
  EXPECT_TRUE(top.holds({254, 253, 255, 9}));
  EXPECT_TRUE(indices.holds({254, 253, 0, 255}));
}

}  // namespace
}  // namespace ordo::test
