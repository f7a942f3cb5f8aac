// The keys and values of a team sort, as pointers and strides taken from rank-1 Views. They may lie
// in global memory or in scratch.
#pragma once

#include <ordo/detail/keys/payload.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

// Items are moved as plain words, so no copy constructor runs and every bit is preserved.
template <class Item>
class TeamArray {
 public:
  template <class View>
  ORDO_FUNCTION explicit TeamArray(const View& view)
      : data_(reinterpret_cast<char*>(view.data())),
        stride_(static_cast<int64_t>(view.stride(0) * sizeof(Item))) {}

  ORDO_FUNCTION char* at(int64_t i) const { return data_ + i * stride_; }
  ORDO_FUNCTION const Item& operator[](int64_t i) const {
    return *reinterpret_cast<const Item*>(at(i));
  }

  ORDO_FUNCTION void skip(int64_t count) { data_ = at(count); }

  ORDO_FUNCTION void swap(int64_t i, int64_t j) const {
    using Word = typename ValuesOf<Item>::Word;
    for (size_t byte = 0; byte < sizeof(Item); byte += sizeof(Word)) {
      const auto word = load<Word>(at(i) + byte);
      store(at(i) + byte, load<Word>(at(j) + byte));
      store(at(j) + byte, word);
    }
  }

 private:
  char* data_;
  int64_t stride_;
};

struct NoValues {
  ORDO_FUNCTION static void skip(int64_t /*count*/) {}
  ORDO_FUNCTION static void swap(int64_t /*i*/, int64_t /*j*/) {}
};

template <class Key, class ValueArray>
struct TeamRow {
  static constexpr bool has_values = !std::is_same_v<ValueArray, NoValues>;

  TeamArray<Key> keys;
  ValueArray values;

  ORDO_FUNCTION TeamRow from(int64_t first) const {
    TeamRow rest = *this;
    rest.keys.skip(first);
    rest.values.skip(first);
    return rest;
  }

  ORDO_FUNCTION void swap(int64_t i, int64_t j) const {
    keys.swap(i, j);
    values.swap(i, j);
  }
};

// Sets entries[j] to the entry of the key at position_of(j), or to padding if the tile has only
// `count` keys, which must not be 0. No read depends on a test, so all are in flight together.
template <class Order, class Row, int Items, class PositionOf>
ORDO_FUNCTION void read_entries(const Order& order, const Row& tile, int count,
                                typename Order::Entry (&entries)[Items],
                                const PositionOf& position_of) {
  ORDO_UNROLL
  for (int j = 0; j < Items; ++j) {
    const int position = position_of(j);
    entries[j] = Order::pick(position < count, Order::padding(),
                             order.entry(tile.keys[smaller(position, count - 1)], position));
  }
}

// Writes a tile's keys and values back in the order of its sorted entries. Items that the entries
// do not hold are permuted in place, a word of at most MostWordBytes at a time. `sorted` offers:
//
//   for_each(f)                  calls f(place, entry) for this thread's entries
//   gather<Word>(read, address)  stores read(entry) at address(place), once all threads have read
template <size_t MostWordBytes, class Order, class Row, class Sorted>
ORDO_FUNCTION void write_back(const Order& order, const Row& tile, const Sorted& sorted) {
  using Entry = typename Order::Entry;
  if constexpr (Order::entries_hold_keys) {
    sorted.for_each(
        [&](int place, const Entry& entry) { order.write_key(tile.keys.at(place), entry); });
  } else {
    sorted.template gather<typename Order::Bits>(
        [&](const Entry& entry) { return order.key_bits(tile.keys, entry); },
        [&](int place) { return tile.keys.at(place); });
  }
  if constexpr (Row::has_values) {
    using Value = std::decay_t<decltype(tile.values[0])>;
    using Word = Unsigned<(alignof(Value) < MostWordBytes ? alignof(Value) : MostWordBytes)>;
    ORDO_NO_UNROLL
    for (size_t byte = 0; byte < sizeof(Value); byte += sizeof(Word)) {
      sorted.template gather<Word>(
          [&](const Entry& entry) { return load<Word>(tile.values.at(entry.position()) + byte); },
          [&](int place) { return tile.values.at(place) + byte; });
    }
  }
}

}  // namespace ordo::ORDO_DETAIL
