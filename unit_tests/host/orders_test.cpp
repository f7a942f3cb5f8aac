// Random host sorts of numbers, by comparators and of tuples, and top-k, against std::stable_sort.
#include <stdexcept>

#include "host/random_calls.hpp"
#include "support/stable_order.hpp"

namespace ordo::test {
namespace {

ORDO_SUITE_EXCEPT(HostOrders, "fiber32", "fiber64", "graph", "host");

// Keys in rows, or in segments of one row.
struct Sample {
  int64_t rows = 1;
  int64_t size = 0;
  std::vector<int64_t> offsets{0};
  Direction direction;
  std::vector<int> keys;

  Sample(Dice& dice, int64_t most, bool is_ragged = false)
      : direction(direction_for(dice.below(2))) {
    const int64_t length = size_up_to(dice, most);
    if (!is_ragged) rows = dice.up_to(most / length);
    size = rows * length;
    if (is_ragged) offsets[0] = dice.up_to(size) / 4;
    while (offsets.back() < size)
      offsets.push_back(std::min(
          size, offsets.back() + (is_ragged ? dice.up_to(size + 1) - dice.below(2) : length)));
    keys = ids_below(dice, size, dice.up_to(1 << 30));
  }

  template <class KeyAt>
  Reference order_by(const KeyAt& key_at) const {
    return {size, offsets, [&](int64_t a, int64_t b) {
              return direction == ascending ? key_at(a) < key_at(b) : key_at(b) < key_at(a);
            }};
  }
  Reference order_by_tens() const {
    return order_by([&](int64_t i) { return keys[i] / 10; });
  }
};

// Compares tens, but lies about one pair in `honesty` if that is not 0.
struct ByTens {
  unsigned honesty = 0;
  bool throws = false;  // in place of a lie

  bool operator()(int a, int b) const {
    const unsigned hash = (a * 0x9e3779b1U ^ b * 0x85ebca6bU) >> 8;
    const bool lies = honesty != 0 && hash % honesty == 0;
    if (lies && throws) throw std::domain_error("no order");
    return (a / 10 < b / 10) != lies;
  }
};

TEST_P(HostOrders, ComparatorOfKeysAlone) {
  for_seeds([](Dice& dice) {
    const Sample sample(dice, 150000);
    Spread keys(dice, sample.keys, sample.rows);
    call_in_any_memory(dice, sort_rows, keys.rows(), ByTens{}, sample.direction);
    EXPECT_TRUE(keys.holds(sample.order_by_tens().sorted(sample.keys)));

    const ByTens liar{static_cast<unsigned>(dice.up_to(1000))};
    call_in_any_memory(dice, sort_rows, keys.rows(), liar, direction_for(dice.below(2)));
    Spread thrown(dice, sample.keys, sample.rows);
    try {
      const ByTens thrower{static_cast<unsigned>(dice.up_to(sample.size)), true};
      call_in_any_memory(dice, sort_rows, thrown.rows(), thrower, sample.direction);
    } catch (const std::domain_error& error) {
      EXPECT_STREQ(error.what(), "no order");
    }
    const auto in_order = [&](const std::vector<int>& items) {
      return sample.order_by([&](int64_t i) { return items[i]; }).sorted(items);
    };
    const std::vector<int> expected = in_order(sample.keys);
    EXPECT_TRUE(in_order(keys.items()) == expected && in_order(thrown.items()) == expected);
  });
}

// The floats are neighbours, or lie far apart around a zero, which is gathered and not decoded.
TEST_P(HostOrders, Numbers) {
  for_seeds([](Dice& dice) {
    const Sample sample(dice, 120000);
    const float origin = dice.below(2) == 0 ? 1 << 23 : -9;
    const auto input = made<float>(
        sample.size, [&](int64_t i) { return origin + static_cast<float>(sample.keys[i]); });
    const Reference reference = sample.order_by([&](int64_t i) { return input[i]; });
    Spread alone(dice, input, sample.rows), keys(dice, input, sample.rows);
    Spread indices(dice, sample.keys, sample.rows);
    call_in_any_memory(dice, sort_rows, alone.rows(), sample.direction);
    call_in_any_memory(dice, sort_rows_with_indices, keys.rows(), indices.rows(), sample.direction);
    const std::vector<float> sorted = reference.sorted(input);
    EXPECT_TRUE(alone.holds(sorted) && keys.holds(sorted) && indices.holds(reference.indices()));
  });
}

TEST_P(HostOrders, ComparatorOfSegmentsWithValues) {
  using Value = std::array<int, 5>;
  for_seeds([](Dice& dice) {
    const Sample sample(dice, 100000, true);
    const auto numbers = made<Value>(sample.size, [](int64_t i) {
      return Value{1, static_cast<int>(i), 3, 4, static_cast<int>(-i)};
    });
    Spread offsets(dice, sample.offsets);
    Spread keys(dice, sample.keys);
    Spread values(dice, numbers);
    call_in_any_memory(dice, sort_segments_by_key, offsets.flat(), keys.flat(), values.flat(),
                       ByTens{}, sample.direction);
    const Reference reference = sample.order_by_tens();
    EXPECT_TRUE(keys.holds(reference.sorted(sample.keys)) &&
                values.holds(reference.sorted(numbers)));
  });
}

// The parts have few values or many, and narrow ranges or wide ones, so that ties run long or short
// and words hold more or fewer of them.
TEST_P(HostOrders, Tuples) {
  for_seeds([](Dice& dice) {
    const Sample sample(dice, 100000);
    const auto part = [&] {
      const std::vector<int> ids = ids_below(dice, sample.size, dice.up_to(sample.size));
      const uint64_t scale = dice.one_of(std::array<uint64_t, 3>{1, 77777, 0x9e3779b97f4a7c15U});
      return made<int64_t>(sample.size, [&](int64_t i) { return (ids[i] - 9) * scale; });
    };
    const std::vector<int64_t> first = part(), second = part();
    const auto third = made<float>(sample.size, [&](int64_t i) { return sample.keys[i] % 99 - 9; });
    Spread a(dice, first, sample.rows), b(dice, second, sample.rows);
    Spread c(dice, third, sample.rows);
    Spread indices(dice, sample.keys, sample.rows);
    call_in_any_memory(dice, sort_rows_with_indices, zip(a.rows(), b.rows(), c.rows()),
                       indices.rows(), sample.direction);
    const Reference reference =
        sample.order_by([&](int64_t i) { return std::tie(first[i], second[i], third[i]); });
    EXPECT_TRUE(indices.holds(reference.indices()));
    EXPECT_TRUE(a.holds(reference.sorted(first)) && b.holds(reference.sorted(second)) &&
                c.holds(reference.sorted(third)));
  });
}

template <class Key, class... Options>
void expect_top(Dice& dice, const Sample& sample, int64_t k, const Reference& reference,
                const std::vector<Key>& input, const Options&... options) {
  Spread keys(dice, input, sample.rows);
  Spread top(dice, std::vector<Key>(sample.rows * k), sample.rows);
  Spread indices(dice, std::vector<int>(sample.rows * k), sample.rows);
  call_in_any_memory(dice, top_k_rows, keys.rows(), top.rows(), indices.rows(), sample.direction,
                     options...);
  EXPECT_TRUE(top.holds(reference.first(k, reference.sorted(input)))) << k;
  EXPECT_TRUE(indices.holds(reference.first(k, reference.indices()))) << k;
}

TEST_P(HostOrders, TopK) {
  for_seeds([](Dice& dice) {
    const Sample sample(dice, 300000);
    const int64_t k = dice.up_to(sample.size / sample.rows);
    const Reference reference = sample.order_by_tens();
    const auto tens = [&](int64_t i) { return sample.keys[i] / 10; };
    expect_top(dice, sample, k, reference, sample.keys, ByTens{});
    // Unsigned zeros are the least words, or the greatest.
    expect_top(dice, sample, k, reference, made<uint32_t>(sample.size, tens));
    expect_top(
        dice, sample, k, reference,
        made<double>(sample.size, [&, middle = tens(0)](int64_t i) { return tens(i) - middle; }));
  });
}

TEST_P(HostOrders, TopKBeyondAFilter) {
  Dice dice(1);
  Sample sample(dice, 10);
  sample.rows = 2;
  sample.size = 1200000;
  sample.offsets = {0, sample.size / 2, sample.size};
  const auto input = made<uint32_t>(sample.size, [](int64_t i) { return i * 7919 % 100003; });
  const Reference reference = sample.order_by([&](int64_t i) { return input[i]; });
  expect_top(dice, sample, detail::HostTopShape::most_kept + 1, reference, input);
}

}  // namespace
}  // namespace ordo::test
