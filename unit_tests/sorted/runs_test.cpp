// find_runs, unique, reduce_by_key and unique_segments, against plain loops.
#include <ordo/runs.hpp>
#include <ordo/zip.hpp>

#include "sorted/cases.hpp"
#include "support/refusal.hpp"
#include "support/sum_order.hpp"

namespace ordo::test {

// Maps of the form x * scale + shift. To compose them is associative, but does not commute.
template <int Count>
struct Affine {
  unsigned scales[Count];
  unsigned shifts[Count];
};

struct Compose {
  template <int Count>
  KOKKOS_FUNCTION Affine<Count> operator()(Affine<Count> maps, const Affine<Count>& then) const {
    for (int i = 0; i < Count; ++i) {
      maps.scales[i] *= then.scales[i];
      maps.shifts[i] = maps.shifts[i] * then.scales[i] + then.shifts[i];
    }
    return maps;
  }
};

namespace {

using Kokkos::View;

ORDO_SUITE_EXCEPT(Runs, "host");

template <class Integer>
View<Integer, Kokkos::MemoryUnmanaged> count_in(const GuardedArray<Integer>& array) {
  return View<Integer, Kokkos::MemoryUnmanaged>(array.data());
}

template <class Kind, class Key>
std::vector<int64_t> heads_of(const Kind& kind, const std::vector<Key>& keys, int64_t begin,
                              int64_t end) {
  std::vector<int64_t> heads;
  for (int64_t i = begin; i < end; ++i) {
    if (i == begin || kind.less(keys[i - 1], keys[i]) || kind.less(keys[i], keys[i - 1]))
      heads.push_back(i);
  }
  return heads;
}

// `before`, with the keys at the heads written over its start.
template <class Key>
std::vector<Key> with_firsts(std::vector<Key> before, const std::vector<Key>& keys,
                             const std::vector<int64_t>& heads) {
  for (size_t run = 0; run < heads.size(); ++run) before[run] = keys[heads[run]];
  return before;
}

// Just enough, as much as the keys, or more.
size_t draw_room(Dice& dice, size_t runs, size_t keys) {
  return dice.below(2) == 0 ? runs : keys + dice.below(2) * 40;
}

template <class Kind>
void check_float_sums(Dice& dice, Backend& backend, const Kind& kind,
                      const std::vector<typename Kind::Key>& keys, int serial_sum = 0) {
  const auto length = static_cast<int64_t>(keys.size());
  const auto values =
      random_items(length, [](unsigned random, int) { return 1.0F / (1 + random % 999); });
  const std::vector<int64_t> heads = heads_of(kind, keys, 0, length);
  const std::vector<typename Kind::Key> unused(draw_room(dice, heads.size(), length),
                                               Kind::make(7, 7));
  std::vector<float> sums(draw_room(dice, heads.size(), length), -1);
  const Line in(dice, keys), out(dice, unused);
  const Line value_line(dice, values), sum_line(dice, sums);
  const GuardedArray<int> count({-1});
  kind.with_options([&](const auto&... options) {
    auto request = detail::describe(reduce_by_key, in.view(), value_line.view(), out.view(),
                                    sum_line.view(), count_in(count), options..., Workspace<>());
    request.settings.serial_sum = serial_sum;
    run_request<64>(backend, draw_way(dice), request);
  });
  for (size_t run = 0; run < heads.size(); ++run) {
    const int64_t end = run + 1 < heads.size() ? heads[run + 1] : length;
    sums[run] = sum_of_run(&values[heads[run]], end - heads[run], heads[run], serial_sum);
  }
  EXPECT_TRUE(count.holds({static_cast<int>(heads.size())}));
  EXPECT_TRUE(out.holds(with_firsts(unused, keys, heads)));
  EXPECT_TRUE(sum_line.holds(sums));
}

TEST(EveryKernel, ReduceByKey) {
  Dice dice(1);
  std::vector<float> keys(9000, 1);
  std::iota(keys.begin(), keys.begin() + 3000, -5000.0F);
  check_float_sums(dice, backend_named("default"), Numbers<float>{ascending}, keys);
}

TEST_P(Runs, FindRuns) {
  for_kinds<Numbers<float>, Numbers<int64_t>, Numbers<int8_t>, Records<false>>(
      backend(), [](Dice& dice, const auto& kind) {
        const int64_t length = draw_length(dice, backend());
        const auto keys = draw_runs<std::decay_t<decltype(kind)>>(dice, length);
        std::vector<int64_t> offsets = heads_of(kind, keys, 0, length);
        const auto runs = static_cast<unsigned>(offsets.size());
        offsets.resize(draw_room(dice, runs, length) + 1, length);
        const Line in(dice, keys);
        const Line out(dice, std::vector<int64_t>(offsets.size(), -1));
        const GuardedArray<unsigned> count({99});
        kind.with_options([&](const auto&... options) {
          run_somehow(dice, backend(), find_runs, in.view(), out.view(), count_in(count),
                      options...);
        });
        EXPECT_TRUE(count.holds({runs}));
        EXPECT_TRUE(out.holds(offsets));
        EXPECT_TRUE(in.holds(keys));
      });
}

TEST_P(Runs, Unique) {
  for_kinds<Numbers<float>, Numbers<int64_t>, Records<false>>(
      backend(), [](Dice& dice, const auto& kind) {
        const int64_t length = draw_length(dice, backend());
        const auto keys = draw_runs<std::decay_t<decltype(kind)>>(dice, length);
        const std::vector<int64_t> heads = heads_of(kind, keys, 0, length);
        const decltype(keys) unused(draw_room(dice, heads.size(), length), kind.make(7, 7));
        const Line in(dice, keys), out(dice, unused);
        const GuardedArray<int64_t> count({-1}), count_in_place({-1});
        kind.with_options([&](const auto&... options) {
          run_somehow(dice, backend(), unique, in.view(), out.view(), count_in(count), options...);
          run_somehow(dice, backend(), unique, in.view(), count_in(count_in_place), options...);
        });
        EXPECT_TRUE(count.holds({static_cast<int64_t>(heads.size())}));
        EXPECT_TRUE(count_in_place.holds({static_cast<int64_t>(heads.size())}));
        EXPECT_TRUE(out.holds(with_firsts(unused, keys, heads)));
        EXPECT_TRUE(in.holds(with_firsts(keys, keys, heads)));
      });
}

TEST_P(Runs, FloatSumsHaveOneOrderOfAssociation) {
  for_kinds<Numbers<float>, Numbers<int64_t>>(backend(), [](Dice& dice, const auto& kind) {
    check_float_sums(dice, backend(), kind,
                     draw_runs<std::decay_t<decltype(kind)>>(dice, draw_length(dice, backend())));
  });
}

// The order in which a sparse matrix's duplicates are summed.
TEST_P(Runs, SerialSums) {
  Dice dice(1);
  std::vector<float> keys;
  for (int run = 0; run < 60; ++run) {
    const int lengths[] = {1024, 1025, 1026, 1 + static_cast<int>(dice.below(1024)),
                           1 + static_cast<int>(dice.below(9000))};
    keys.insert(keys.end(), lengths[run % 5], static_cast<float>(run));
  }
  check_float_sums(dice, backend(), Numbers<float>{ascending}, keys, 1024);
}

// Runs that start and end at, and beside, the edges of a tile and of a block of 64 tiles.
TEST_P(Runs, SumsOfLargeBlocks) {
  Dice dice(1);
  constexpr int large = 1 << 18;
  const std::vector<int> heads[] = {
      {1500, 2 * large + 4100}, {large, 2 * large}, {4096, large - 1, large + 1, 2 * large + 1}};
  for (const std::vector<int>& starts : heads) {
    std::vector<float> keys(2 * large + 8192);
    for (const int head : starts) std::fill(keys.begin() + head, keys.end(), head);
    check_float_sums(dice, backend(), Numbers<float>{ascending}, keys);
  }
}

template <int Count>
void check_composition(Dice& dice, Backend& backend, const std::vector<float>& keys) {
  const auto length = static_cast<int64_t>(keys.size());
  const auto values = random_items(length, [](unsigned random, int i) {
    Affine<Count> maps{};
    std::fill_n(maps.scales, Count, random | 1);
    std::iota(maps.shifts, maps.shifts + Count, 3U * i);
    return maps;
  });
  std::vector<int64_t> heads = heads_of(Numbers<float>{ascending}, keys, 0, length);
  std::vector<Affine<Count>> sums(heads.size());
  heads.push_back(length);
  for (size_t run = 0; run < sums.size(); ++run) {
    sums[run] = std::accumulate(values.begin() + heads[run] + 1, values.begin() + heads[run + 1],
                                values[heads[run]], Compose{});
  }
  const Line in(dice, keys), out(dice, keys);
  const Line value_line(dice, values), sum_line(dice, std::vector<Affine<Count>>(sums.size()));
  run_somehow(dice, backend, reduce_by_key, in.view(), value_line.view(), out.view(),
              sum_line.view(), View<int>("count"), combine(Compose{}));
  EXPECT_TRUE(sum_line.holds(sums));
}

TEST_P(Runs, AnOperationNeedNotCommute) {
  for_kinds<Numbers<float>>(backend(), [](Dice& dice, const auto& /*kind*/) {
    check_composition<1>(dice, backend(),
                         draw_runs<Numbers<float>>(dice, draw_length(dice, backend())));
  });
}

// The first are too wide for scratch to hold a tile's values, and the second its blocks.
TEST_P(Runs, WideSums) {
  Dice dice(1);
  std::vector<float> keys(13000);
  for (const int head : {5, 6, 300, 4000, 12400}) std::fill(keys.begin() + head, keys.end(), head);
  check_composition<2>(dice, backend(), keys);
  check_composition<33>(dice, backend(), keys);
}

TEST_P(Runs, UniqueInPlaceOfMoreArraysThanOneLaunchMoves) {
  Dice dice(1);
  const std::vector<int> same(5, 7);
  const GuardedArray<int> a({1, 1, 1, 2, 2}), b(same), c(same), d(same), e(same), f(same), g(same),
      h(same), last({3, 3, 4, 5, 5}), count({0});
  run_somehow(dice, backend(), unique,
              zip(a.flat(), b.flat(), c.flat(), d.flat(), e.flat(), f.flat(), g.flat(), h.flat(),
                  last.flat()),
              count_in(count));
  EXPECT_TRUE(count.holds({3}));
  EXPECT_TRUE(a.holds({1, 1, 2, 2, 2}));
  EXPECT_TRUE(h.holds(same));
  EXPECT_TRUE(last.holds({3, 4, 5, 5, 5}));
}

TEST_P(Runs, UniqueSegments) {
  for_kinds<Numbers<float>, Numbers<int64_t>>(backend(), [](Dice& dice, const auto& kind) {
    const int64_t length = draw_length(dice, backend());
    const auto keys = draw_runs<std::decay_t<decltype(kind)>>(dice, length);
    const std::vector<int64_t> offsets = draw_offsets(dice, length);
    std::vector<int64_t> heads;
    std::vector<int> new_offsets(offsets.size());
    for (size_t i = 1; i < offsets.size(); ++i) {
      for (const int64_t head : heads_of(kind, keys, offsets[i - 1], offsets[i]))
        heads.push_back(head);
      new_offsets[i] = static_cast<int>(heads.size());
    }
    const decltype(keys) unused(draw_room(dice, heads.size(), length), kind.make(7, 7));
    const Line in(dice, keys), out(dice, unused);
    const Line offset_line(dice, offsets);
    const Line new_line(dice, std::vector<int>(offsets.size(), -1));
    run_somehow(dice, backend(), unique_segments, offset_line.view(), in.view(), new_line.view(),
                out.view());
    EXPECT_TRUE(new_line.holds(new_offsets));
    EXPECT_TRUE(out.holds(with_firsts(unused, keys, heads)));
  });
}

TEST_P(Runs, ZippedKeysAndWiderSums) {
  Dice dice(1);
  const GuardedArray<int> rows({0, 0, 0, 1, 1}), columns({4, 4, 5, 5, 5});
  const GuardedArray<int> new_rows({9, 9, 9, 9}), new_columns({9, 9, 9, 9}), sums({9, 9, 9, 9});
  const GuardedArray<int8_t> values({100, 100, 1, -100, -100});
  const GuardedArray<uint8_t> count({0});
  run_somehow(dice, backend(), reduce_by_key, zip(rows.flat(), columns.flat()), values.flat(),
              zip(new_rows.flat(), new_columns.flat()), sums.flat(), count_in(count));
  EXPECT_TRUE(count.holds({3}));
  EXPECT_TRUE(new_rows.holds({0, 0, 1, 9}));
  EXPECT_TRUE(new_columns.holds({4, 5, 5, 9}));
  EXPECT_TRUE(sums.holds({200, 1, -200, 9}));
}

TEST(RunCalls, SortedAndThenReduced) {
  const GuardedArray<int> keys({4, 1, 4, 1, 7}), values({1, 2, 3, 4, 5});
  const GuardedArray<int> offsets({0, 0, 0, 0}), firsts({0, 0, 0}), sums({0, 0, 0});
  sort_by_key(keys.flat(), values.flat());
  int runs = 0;
  size_t reduced = 0;
  short kept = 0;
  find_runs(keys.flat(), offsets.flat(), runs);
  reduce_by_key(Kokkos::DefaultExecutionSpace(), keys.flat(), values.flat(), firsts.flat(),
                sums.flat(), reduced);
  EXPECT_GT(plan(unique, keys.flat(), kept).launches, 0U);
  unique(keys.flat(), kept);
  EXPECT_EQ(runs, 3);
  EXPECT_EQ(reduced, 3U);
  EXPECT_EQ(kept, 3);
  EXPECT_TRUE(offsets.holds({0, 2, 4, 5}));
  EXPECT_TRUE(firsts.holds({1, 4, 7}));
  EXPECT_TRUE(sums.holds({6, 4, 5}));
  EXPECT_TRUE(keys.holds({1, 4, 7, 4, 7}));
}

// The message of a blocking call, which must be the same on fibers.
template <class Function, class... Arguments>
std::string refusal_by(const Function& call, const Arguments&... arguments) {
  const auto request = detail::describe(call, arguments...);
  const std::string message = refusal_of([&] { request.run(detail::Mode::block); });
#if !defined(ORDO_TEST_HAS_GPU)
  EXPECT_EQ(refusal_of([&] { request.run_on(FiberDevice<32>(), detail::Mode::block); }), message);
#endif
  return message;
}

TEST(RunCalls, AShortOutputIsRefusedBeforeAnythingIsWritten) {
  const GuardedArray<float> keys({1, 2, 2, 3}), out({0, 0, 0}), two({0, 0});
  const GuardedArray<int> count({-1}), three({0, 0, 0});
  EXPECT_EQ(refusal_by(unique, keys.flat(), two.flat(), count_in(count)),
            "ordo::unique: the keys have 3 runs, but out is 2 long, and so has room for 2");
  EXPECT_EQ(refusal_by(find_runs, keys.flat(), three.flat(), count_in(count)),
            "ordo::find_runs: the keys have 3 runs, but offsets is 3 long, and so has room for 2");
  EXPECT_TRUE(mentions(
      refusal_by(reduce_by_key, keys.flat(), keys.flat(), out.flat(), two.flat(), count_in(count)),
      {"3 runs", "sums is 2 long"}));
  EXPECT_TRUE(count.holds({-1}));
  EXPECT_TRUE(two.holds({0, 0}));
  EXPECT_TRUE(three.holds({0, 0, 0}));
  EXPECT_TRUE(out.holds({0, 0, 0}));
}

TEST(RunCalls, RefusalsNameTheirCause) {
  const auto items = random_items(300, [](unsigned, int i) { return static_cast<float>(i >> 1); });
  const GuardedArray keys(items), out(items);
  const View<int> count("count");
  const int8_t narrow = 0;
  EXPECT_TRUE(mentions(refusal_by(unique, keys.flat(), narrow),
                       {"150 runs", "the type of count holds up to 127"}));
  EXPECT_TRUE(keys.holds(items));
  EXPECT_TRUE(mentions(refusal_by(find_runs, keys.flat(), View<uint8_t*>("offsets", 301), count),
                       {"the type of offsets holds up to 255", "300"}));
  EXPECT_TRUE(mentions(refusal_by(unique, keys.flat(), keys.flat(), count),
                       {"out shares memory with keys"}));
  EXPECT_TRUE(mentions(refusal_by(reduce_by_key, keys.flat(), View<float*>("values", 299),
                                  out.flat(), View<float*>("sums", 300), count),
                       {"values is 299 long, but keys is 300 long"}));
  const GuardedArray<int> falling({0, 200, 100});
  EXPECT_TRUE(mentions(
      refusal_by(unique_segments, falling.flat(), keys.flat(), View<int*>("new", 3), out.flat()),
      {"offsets must not fall"}));
  EXPECT_TRUE(mentions(
      refusal_by(unique_segments, falling.flat(), keys.flat(), View<int*>("new", 2), out.flat()),
      {"new_offsets is 2 long, but offsets is 3 long"}));
}

}  // namespace
}  // namespace ordo::test
