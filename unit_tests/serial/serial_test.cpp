// The calls that one thread makes inside a kernel, against the standard library's.
#include <ordo/serial.hpp>
#include <set>

#include "sorted/cases.hpp"

namespace ordo::test {

template <class Item>
using Spaced = Kokkos::View<Item*, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged>;

// The bodies of kernels. Each is given its options by `call`.
template <class Key>
struct SortAlone {
  Spaced<Key> keys;

  template <class... Options>
  KOKKOS_FUNCTION void call(Options... options) const {
    if (keys.stride(0) != 1) return serial::sort(keys, options...);
    serial::sort(keys.data(), keys.extent(0), options...);
  }
};

template <class Key>
struct SortWithValues {
  Spaced<Key> keys;
  Spaced<int> values;

  template <class... Options>
  KOKKOS_FUNCTION void call(Options... options) const {
    if (keys.stride(0) != 1 || values.stride(0) != 1)
      return serial::sort_by_key(keys, values, options...);
    serial::sort_by_key(keys.data(), values.data(), keys.extent(0), options...);
  }
};

template <class Key>
struct Select {
  Spaced<Key> keys;
  size_t place;

  template <class... Options>
  KOKKOS_FUNCTION void call(Options... options) const {
    if (keys.stride(0) != 1) return serial::nth_element(keys, place, options...);
    serial::nth_element(keys.data(), keys.extent(0), place, options...);
  }
};

template <class Key, class Query>
struct Search {
  Spaced<const Key> keys;
  Query query;
  size_t* found;

  template <class... Options>
  KOKKOS_FUNCTION void call(Options... options) const {
    const bool is_dense = keys.stride(0) == 1;
    found[0] = is_dense ? serial::lower_bound(keys.data(), keys.extent(0), query, options...)
                        : serial::lower_bound(keys, query, options...);
    found[1] = is_dense ? serial::upper_bound(keys.data(), keys.extent(0), query, options...)
                        : serial::upper_bound(keys, query, options...);
  }
};

// Sorts the keys alone, and a copy of them with the values.
template <class Key, size_t Count>
struct SortInRegisters {
  Spaced<Key> keys;
  Spaced<int> values;

  template <class... Options>
  KOKKOS_FUNCTION void call(Options... options) const {
    Kokkos::Array<Key, Count> alone;
    Kokkos::Array<int, Count> carried;
    for (size_t i = 0; i < Count; ++i) {
      alone[i] = keys(i);
      carried[i] = values(i);
    }
    Kokkos::Array<Key, Count> with_values = alone;
    serial::sort(alone, options...);
    serial::sort_by_key(with_values, carried, options...);
    for (size_t i = 0; i < Count; ++i) {
      keys(i) = alone[i];
      values(i) = carried[i];
    }
  }
};

template <class Body, class First, class Second = void>
struct WithOptions {
  Body body;
  First first;
  std::conditional_t<std::is_void_v<Second>, int, Second> second{};

  KOKKOS_FUNCTION void operator()(int /*thread*/) const {
    if constexpr (std::is_void_v<Second>) {
      body.call(first);
    } else {
      body.call(first, second);
    }
  }
};

namespace {

template <class Kind, class Body>
void in_a_kernel(const Kind& kind, const Body& body) {
  kind.with_options([&](auto... options) {
    Kokkos::parallel_for("serial", 1, WithOptions<Body, decltype(options)...>{body, options...});
  });
  Kokkos::fence();
}

template <class Check>
void for_all_kinds(const Check& check) {
  for_kinds<Numbers<float>, Numbers<int64_t>, Records<false>, Records<true>>(
      backend_named("default"), check);
}

template <class Kind>
auto draw_keys(Dice& dice, const Kind& kind, int64_t length) {
  const int how = dice.below(5);
  auto keys = how < 2 ? draw_sorted(dice, kind, length) : draw_runs<Kind>(dice, length);
  if (how == 1) std::reverse(keys.begin(), keys.end());
  if (how > 2) std::shuffle(keys.begin(), keys.end(), std::minstd_rand(dice.below(999) + 1));
  return keys;
}

// Alone, a float's zeros and NaNs go by their signs.
template <class Kind, class Key>
bool less_alone(const Kind& kind, const Key& a, const Key& b) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (!kind.less(a, b) && !kind.less(b, a) && std::signbit(a) != std::signbit(b))
      return std::signbit(a) == (!std::isnan(a) && kind.direction == ascending);
  }
  return kind.less(a, b);
}

template <class Kind, class Key>
std::vector<Key> sorted_alone(const Kind& kind, std::vector<Key> keys) {
  std::stable_sort(keys.begin(), keys.end(),
                   [&](const Key& a, const Key& b) { return less_alone(kind, a, b); });
  return keys;
}

template <class Kind, class Key>
Reference order_of(const Kind& kind, const std::vector<Key>& keys) {
  const auto length = static_cast<int64_t>(keys.size());
  return Reference(length, {0, length},
                   [&](int64_t a, int64_t b) { return kind.less(keys[a], keys[b]); });
}

template <class Item>
std::string as_text(const Item& item) {
  return {reinterpret_cast<const char*>(&item), sizeof(Item)};
}

template <class Item>
std::multiset<std::string> contents_of(const std::vector<Item>& items) {
  std::multiset<std::string> all;
  for (const Item& item : items) all.insert(as_text(item));
  return all;
}

std::vector<int> numbers_below(int64_t count) {
  return random_items(count, [](unsigned, int i) { return i; });
}

TEST(Serial, SortsAreStable) {
  for_all_kinds([](Dice& dice, const auto& kind) {
    using Key = typename std::decay_t<decltype(kind)>::Key;
    const int64_t length = dice.up_to(9000) - 1;
    const auto keys = draw_keys(dice, kind, length);
    const Line alone(dice, keys), with_values(dice, keys);
    const Line values(dice, numbers_below(length));
    in_a_kernel(kind, SortAlone<Key>{alone.view()});
    in_a_kernel(kind, SortWithValues<Key>{with_values.view(), values.view()});
    EXPECT_TRUE(alone.holds(sorted_alone(kind, keys)));
    EXPECT_TRUE(with_values.holds(order_of(kind, keys).sorted(keys)));
    EXPECT_TRUE(values.holds(order_of(kind, keys).indices()));
  });
}

struct Constructed {
  int number = -1;
};
static_assert(!detail::fits_registers<detail::SerialArray<Constructed, true>>);

// Only a GPU's thread takes this method by itself.
TEST(Serial, CountingIsStableAtEachLength) {
  using Row = detail::SerialRow<detail::SerialArray<float, true>, detail::SerialArray<int, true>>;
  for_kinds<Numbers<float>>(backend_named("default"), [](Dice& dice, const auto& kind) {
    for (int length = 1; length <= detail::longest_counted_row; ++length) {
      const std::vector<float> input = draw_keys(dice, kind, length);
      std::vector<float> keys = input;
      std::vector<int> values = numbers_below(length);
      detail::sort_by_serial_counting(detail::serial_order<float, false>(kind.direction),
                                      Row{{keys.data(), length}, {values.data(), length}}, 0,
                                      length);
      EXPECT_EQ(values, order_of(kind, input).indices());
      for (int i = 0; i < length; ++i) EXPECT_EQ(as_text(keys[i]), as_text(input[values[i]]));
    }
  });
}

template <size_t Count, class Kind>
void check_registers(Dice& dice, const Kind& kind) {
  const auto keys = draw_keys(dice, kind, Count);
  const Line line(dice, keys);
  const Line values(dice, numbers_below(Count));
  in_a_kernel(kind, SortInRegisters<typename Kind::Key, Count>{line.view(), values.view()});
  EXPECT_TRUE(line.holds(sorted_alone(kind, keys))) << Count;
  EXPECT_TRUE(values.holds(order_of(kind, keys).indices())) << Count;
}

TEST(Serial, SortsArraysOfAFixedLength) {
  for_kinds<Numbers<float>, Records<true>>(backend_named("default"),
                                           [](Dice& dice, const auto& kind) {
                                             check_registers<1>(dice, kind);
                                             check_registers<3>(dice, kind);
                                             check_registers<6>(dice, kind);
                                             check_registers<19>(dice, kind);
                                           });
}

TEST(Serial, NthElementIsTheStableSortsItem) {
  for_all_kinds([](Dice& dice, const auto& kind) {
    using Key = typename std::decay_t<decltype(kind)>::Key;
    const auto keys = draw_keys(dice, kind, dice.up_to(5000));
    const size_t place = dice.below(keys.size());
    const GuardedArray array(keys);
    in_a_kernel(kind, Select<Key>{array.flat(), place});
    std::vector<Key> got = array.download(keys);
    std::vector<Key> expected = sorted_alone(kind, keys);
    ASSERT_EQ(as_text(got[place]), as_text(expected[place]));
    for (size_t i = 0; i < got.size(); ++i)
      ASSERT_FALSE(i < place ? kind.less(got[place], got[i]) : kind.less(got[i], got[place])) << i;
    EXPECT_EQ(contents_of(got), contents_of(keys));
  });
}

TEST(Serial, SearchesAgreeWithTheStandardLibrary) {
  for_all_kinds([](Dice& dice, const auto& kind) {
    using Kind = std::decay_t<decltype(kind)>;
    using Key = typename Kind::Key;
    const auto keys = draw_sorted(dice, kind, dice.up_to(3000) - 1);
    const Key query =
        keys.empty() || dice.below(3) == 0 ? kind.make(dice.below(99), 1) : dice.one_of(keys);
    const Line line(dice, keys);
    const GuardedArray<size_t> found({99, 99});
    if constexpr (std::is_same_v<Kind, Records<true>>) {
      in_a_kernel(kind, Search<Key, int>{line.view(), query.id, found.data()});
    } else {
      in_a_kernel(kind, Search<Key, Key>{line.view(), query, found.data()});
    }
    const auto [lower, upper] =
        std::equal_range(keys.begin(), keys.end(), query,
                         [&](const Key& a, const Key& b) { return kind.less(a, b); });
    EXPECT_TRUE(found.holds(
        {static_cast<size_t>(lower - keys.begin()), static_cast<size_t>(upper - keys.begin())}));
  });
}

#if !defined(ORDO_TEST_HAS_GPU)
TEST(Serial, ABadComparatorLosesNoKey) {
  for_seeds([](Dice& dice) {
    const std::vector<int> keys = numbers_below(dice.up_to(5000));
    int64_t calls_left = dice.up_to(100000);
    const auto erratic = [&](int /*a*/, int /*b*/) {
      if (--calls_left == 0) throw std::runtime_error("enough");
      return dice.below(2) == 0;
    };
    std::vector<int> mixed = keys;
    std::vector<int> values = keys;
    std::vector<int> selected = keys;
    try {
      serial::nth_element(selected.data(), selected.size(), selected.size() / 3, erratic);
      serial::sort_by_key(mixed.data(), values.data(), mixed.size(), erratic);
    } catch (const std::runtime_error&) {
      EXPECT_EQ(calls_left, 0);
    }
    EXPECT_EQ(mixed, values);
    EXPECT_EQ(contents_of(mixed), contents_of(keys));
    EXPECT_EQ(contents_of(selected), contents_of(keys));
  });
}
#endif

}  // namespace
}  // namespace ordo::test
