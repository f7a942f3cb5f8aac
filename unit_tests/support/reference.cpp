#include "support/reference.hpp"

#include <algorithm>
#include <cmath>

namespace ordo::test {
namespace {

template <class Value>
struct Item {
  Value value;
  int64_t column;
};

// Nothing but their bits tells bare NaNs apart. Their fixed order is by rising payload for the
// positive ones, and then by falling payload for the negative ones.
template <class Float>
bool bare_nan_precedes(const Item<Float>& a, const Item<Float>& b) {
  if (std::signbit(a.value) != std::signbit(b.value)) return std::signbit(b.value);
  return std::signbit(a.value) ? bits_of(b.value) < bits_of(a.value)
                               : bits_of(a.value) < bits_of(b.value);
}

template <class Value>
void sort_row(std::vector<Item<Value>>& row, Direction direction, [[maybe_unused]] bool is_bare) {
  auto numbers_end = row.end();
  if constexpr (std::is_floating_point_v<Value>) {
    numbers_end = std::stable_partition(row.begin(), row.end(),
                                        [](const auto& item) { return !std::isnan(item.value); });
    if (is_bare) {
      std::sort(numbers_end, row.end(), bare_nan_precedes<Value>);
      // The stable sort then keeps the zeros in this order.
      std::partition(row.begin(), numbers_end, [&](const auto& item) {
        return std::signbit(item.value) == (direction == ascending);
      });
    }
  }
  if (direction == ascending) {
    std::stable_sort(row.begin(), numbers_end,
                     [](const auto& a, const auto& b) { return a.value < b.value; });
  } else {
    std::stable_sort(row.begin(), numbers_end,
                     [](const auto& a, const auto& b) { return a.value > b.value; });
  }
}

template <class Value>
Order order_as(const Signature& signature, const Keys& keys, int64_t length, Direction direction) {
  // Integers move to the top of 64 bits, where their sign bit is the sign bit.
  const int shift = std::is_integral_v<Value> ? 64 - 8 * signature.key.bytes : 0;
  Order order(keys.size());
  std::vector<Item<Value>> row(length);
  for (size_t first = 0; first < keys.size(); first += length) {
    for (int64_t j = 0; j < length; ++j) row[j] = {from_bits<Value>(keys[first + j] << shift), j};
    sort_row(row, direction, signature.operation == Operation::sort);
    for (int64_t j = 0; j < length; ++j) order[first + j] = row[j].column;
  }
  return order;
}

}  // namespace

Order reference_order(const Signature& signature, const Keys& keys, int64_t length,
                      Direction direction) {
  auto* order = &order_as<uint64_t>;
  if (signature.key.kind == Kind::signed_integer) order = &order_as<int64_t>;
  if (signature.key.kind == Kind::floating) {
    order = signature.key.bytes == 4 ? &order_as<float> : &order_as<double>;
  }
  return order(signature, keys, length, direction);
}

}  // namespace ordo::test
