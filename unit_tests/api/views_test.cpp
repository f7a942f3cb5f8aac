// Kokkos Views of every kind, as the other suites pass only unmanaged ones with LayoutStride.
#include <gtest/gtest.h>

#include <Kokkos_Sort.hpp>
#include <algorithm>
#include <ordo/ordo.hpp>

#include "support/reference.hpp"
#include "support/tool_events.hpp"

namespace ordo::test {
namespace {

using Kokkos::ALL;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;
using Kokkos::View;
using Range = std::pair<int, int>;

constexpr int rows = 5;
constexpr int lengths[] = {0, 37, 17001};

// Copies all of the View's span, so that no kernel is needed.
template <class Whole, class Fill>
void write(const Whole& view, const Fill& fill) {
  const auto mirror = Kokkos::create_mirror_view(view);
  for (size_t i = 0; i < mirror.span(); ++i) mirror.data()[i] = fill(i);
  Kokkos::deep_copy(view, mirror);
}

template <class Whole>
auto read(const Whole& view) {
  Kokkos::fence();
  auto mirror = Kokkos::create_mirror(view);
  Kokkos::deep_copy(mirror, view);
  return mirror;
}

template <class Whole>
void write_keys(const Whole& view) {
  const Keys keys = make_keys(f32, Distribution::bfloat16, 1, view.span(), 1);
  write(view, [&](size_t i) { return from_bits<float>(keys[i]); });
}

// Row after row.
template <class HostView>
Keys items_of(const HostView& view) {
  Keys items;
  for (size_t i = 0; i < view.extent(0); ++i) {
    for (size_t j = 0; j < view.extent(1); ++j) items.push_back(bits_of(view(i, j)));
  }
  return items;
}

template <class HostView>
Keys order_of(const HostView& keys, Direction direction = ascending) {
  const Order order = reference_order(float_argsort, items_of(keys), keys.extent(1), direction);
  return {order.begin(), order.end()};
}

template <class HostView>
Keys permuted(const HostView& view, const Keys& order) {
  Keys items = order;
  for (size_t i = 0; i < items.size(); ++i) items[i] = bits_of(view(i / view.extent(1), order[i]));
  return items;
}

TEST(Views, DefaultLayoutAndNoOptions) {
  for (const int length : lengths) {
    const View<float**> keys("keys", rows, length);
    write_keys(keys);
    const auto before = read(keys);
    sort_rows(keys);
    EXPECT_EQ(items_of(read(keys)), permuted(before, order_of(before)));
  }
}

TEST(Views, ConstUnmanagedKeysOnTheLeftAndIndicesOnTheRight) {
  for (const int length : lengths) {
    const View<float**, LayoutLeft> keys("keys", rows, length);
    const View<int**, LayoutRight> indices("indices", rows, length);
    write_keys(keys);
    const auto before = read(keys);
    const View<const float**, LayoutLeft, Kokkos::MemoryUnmanaged> borrowed = keys;
    argsort_rows(borrowed, indices, reversed(ascending));
    EXPECT_EQ(items_of(read(indices)), order_of(before, descending));
    EXPECT_EQ(items_of(read(keys)), items_of(before));
  }
}

TEST(Views, StaticExtentAndValuesInAnotherLayout) {
  const View<float* [20], LayoutRight> keys("keys", rows);
  const View<double**, LayoutLeft> values("values", rows, 20);
  write_keys(keys);
  write(values, [](size_t i) { return static_cast<double>(i); });
  const auto keys_before = read(keys);
  const auto values_before = read(values);
  sort_rows_by_key(Kokkos::DefaultExecutionSpace(), keys, values);
  Kokkos::fence();
  EXPECT_EQ(items_of(read(keys)), permuted(keys_before, order_of(keys_before)));
  EXPECT_EQ(items_of(read(values)), permuted(values_before, order_of(keys_before)));
}

TEST(Views, SubviewOfRowsAndColumns) {
  for (const int length : {37, 9001}) {
    const View<float**, LayoutLeft> whole("whole", rows + 3, length + 4);
    const auto part = [&](const auto& view) {
      return Kokkos::subview(view, Range(1, rows + 1), Range(3, length + 3));
    };
    write_keys(whole);
    const auto expected = read(whole);
    const Keys sorted = permuted(part(expected), order_of(part(expected)));
    for (size_t i = 0; i < sorted.size(); ++i) {
      part(expected)(i / length, i % length) = from_bits<float>(sorted[i]);
    }
    sort_rows(part(whole));
    EXPECT_EQ(items_of(read(whole)), items_of(expected));
  }
}

TEST(Views, KeysAndIndicesInterleavedInOneView) {
  for (const int length : {37, 9001}) {
    const View<float***, LayoutRight> whole("whole", rows, length, 2);
    write_keys(whole);
    const auto before = Kokkos::subview(read(whole), ALL, ALL, 0);
    const auto second = Kokkos::subview(whole, ALL, ALL, 1);
    const View<int**, Kokkos::LayoutStride> indices(reinterpret_cast<int*>(second.data()),
                                                    second.layout());
    argsort_rows(Kokkos::subview(whole, ALL, ALL, 0), indices);
    const auto after = read(whole);
    EXPECT_EQ(items_of(Kokkos::subview(after, ALL, ALL, 0)), items_of(before));
    EXPECT_EQ(items_of(Kokkos::subview(after, ALL, ALL, 1)), order_of(before));
  }
}

TEST(Views, ConstKeysMayRepeatOneRow) {
  const View<float**> row("row", 1, 100);
  const View<int**> indices("indices", rows, 100);
  write_keys(row);
  const View<const float**, Kokkos::LayoutStride> keys(row.data(),
                                                       Kokkos::LayoutStride(rows, 0, 100, 1));
  argsort_rows(keys, indices);
  EXPECT_EQ(items_of(read(indices)), repeated(order_of(read(row)), rows * 100));
}

TEST(Views, OptionsComeInAnyOrder) {
  const View<float**> keys("keys", rows, 9001);
  const View<int**> indices("indices", rows, 9001);
  write_keys(keys);
  const Policy merge{Algorithm::merge};
  const Workspace<> workspace;
  EXPECT_EQ(plan(argsort_rows, keys, indices, merge, descending).algorithm, Algorithm::merge);
  argsort_rows(keys, indices, workspace, descending, merge);
  EXPECT_EQ(items_of(read(indices)), order_of(read(keys), descending));
  EXPECT_EQ(workspace.size(), plan(argsort_rows, keys, indices, merge).workspace_bytes);
}

// The only row of a LayoutRight View, as a View of rank 1.
template <class Item>
View<Item*> array_of(const View<Item**, LayoutRight>& row) {
  return View<Item*>(row.data(), row.extent(1));
}

TEST(Views, ArraysOfTheDefaultLayout) {
  for (const int length : lengths) {
    const View<float**, LayoutRight> keys("keys", 1, length);
    const View<int**, LayoutRight> indices("indices", 1, length);
    const View<double**, LayoutRight> values("values", 1, length);
    write_keys(keys);
    write(values, [](size_t i) { return static_cast<double>(i); });
    const auto before = read(keys);
    const auto values_before = read(values);

    argsort(View<const float*>(array_of(keys)), array_of(indices), descending);
    EXPECT_EQ(items_of(read(indices)), order_of(before, descending));
    EXPECT_EQ(items_of(read(keys)), items_of(before));

    sort_with_indices(array_of(keys), array_of(indices));
    EXPECT_EQ(items_of(read(indices)), order_of(before));
    EXPECT_EQ(items_of(read(keys)), permuted(before, order_of(before)));

    write_keys(keys);
    sort_by_key(Kokkos::DefaultExecutionSpace(), array_of(keys), array_of(values));
    EXPECT_EQ(items_of(read(keys)), permuted(before, order_of(before)));
    EXPECT_EQ(items_of(read(values)), permuted(values_before, order_of(before)));
  }
}

TEST(Views, TwoColumnsOfOneViewAsArrays) {
  const View<float**, LayoutRight> whole("whole", 9001, 3);
  write_keys(whole);
  const auto expected = read(whole);
  for (const int column : {0, 2}) {
    std::vector<float> keys(expected.extent(0));
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = expected(i, column);
    std::stable_sort(keys.begin(), keys.end());
    for (size_t i = 0; i < keys.size(); ++i) expected(i, column) = keys[i];
    ordo::sort(Kokkos::subview(whole, ALL, column));
  }
  EXPECT_EQ(items_of(read(whole)), items_of(expected));
}

TEST(Calls, UnqualifiedSortIsNotThatOfKokkos) {
  const View<float**, LayoutRight> keys("keys", 1, 9001);
  write_keys(keys);
  const auto before = read(keys);
  const Plan planned = plan(ordo::sort, array_of(keys));
  using ordo::sort;
  const auto launches = tool_events_of([&] { sort(array_of(keys)); }).launches;
  EXPECT_EQ(launches.size(), planned.launches);
  for (const std::string& label : launches) EXPECT_EQ(label.rfind("ordo::", 0), 0U) << label;
  EXPECT_EQ(items_of(read(keys)), permuted(before, order_of(before)));
}

namespace user {
struct Value {};
// What argument-dependent lookup would prefer to a function of Ordo's.
template <class Values>
int sort_rows_by_key(const View<float**>& keys, const Values& values);
}  // namespace user

TEST(Calls, AreFunctionObjectsThatHideFunctionsOfTheirName) {
  EXPECT_TRUE(std::is_class_v<decltype(ordo::sort_rows)>);
  EXPECT_TRUE(std::is_class_v<decltype(ordo::argsort_rows)>);
  EXPECT_TRUE(std::is_class_v<decltype(ordo::sort_rows_with_indices)>);
  EXPECT_TRUE(std::is_class_v<decltype(ordo::plan)>);
  using ordo::sort_rows_by_key;
  using Result = decltype(sort_rows_by_key(View<float**>(), View<user::Value**>()));
  EXPECT_TRUE(std::is_void_v<Result>);
}

}  // namespace
}  // namespace ordo::test
