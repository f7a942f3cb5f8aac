// What the seeded tests of the calls that follow a sort share: kinds of key, each with its options
// and an independent order, and arrays with guards.
#pragma once

#include <cmath>
#include <limits>

#include "support/seeds.hpp"
#include "support/typed.hpp"

namespace ordo::test {

// A kind has a Key, and make(a small number, a random one), which gives equal keys for equal small
// numbers. less(a, b) is its order, and with_options(f) calls f with the options that ask for that.
template <class Number>
struct Numbers {
  using Key = Number;

  Direction direction;

  static Key make(int64_t number, unsigned random) {
    if constexpr (std::is_floating_point_v<Key>) {
      const Key sign = random % 2 == 0 ? 1 : -1;
      if (number % 16 == 1) return sign * 0;
      if (number % 16 == 2) return std::copysign(std::numeric_limits<Key>::quiet_NaN(), sign);
    }
    return static_cast<Key>(number % 2 == 0 ? number : -number);
  }

  bool less(Key a, Key b) const {
    if constexpr (std::is_floating_point_v<Key>) {
      if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
    }
    return direction == ascending ? a < b : b < a;
  }

  template <class F>
  void with_options(const F& f) const {
    f(direction);
  }
};

// Too wide for a merge's scratch.
struct Record {
  int id;
  unsigned noise[4];
};

struct ById {
  KOKKOS_FUNCTION bool operator()(const Record& a, const Record& b) const { return a.id < b.id; }
};

struct IdOf {
  KOKKOS_FUNCTION int operator()(const Record& record) const { return record.id; }
};

template <bool IsProjected>
struct Records {
  using Key = Record;

  Direction direction;

  static Key make(int64_t number, unsigned random) {
    return {static_cast<int>(number), {random, 1, 2, ~random}};
  }

  bool less(const Key& a, const Key& b) const {
    return direction == ascending ? a.id < b.id : b.id < a.id;
  }

  template <class F>
  void with_options(const F& f) const {
    if constexpr (IsProjected) {
      f(by(IdOf{}), direction);
    } else {
      f(direction, ById{});
    }
  }
};

// Calls check(dice, kind) for each seed, with the kinds in turn.
template <class... Kinds, class Check>
void for_kinds(Backend& backend, const Check& check) {
  for_seeds(
      [&](Dice& dice) {
        int left = dice.below(sizeof...(Kinds));
        ((left-- == 0 ? check(dice, Kinds{direction_for(dice.below(2))}) : void()), ...);
      },
      backend.is_simulated() ? 40 : 60);
}

// One in four is at or beside a multiple of a word, a block or a tile.
inline int64_t draw_length(Dice& dice, Backend& backend) {
  const int64_t most = backend.is_simulated() ? 20000 : 150000;
  if (dice.below(4) > 0)
    return dice.below(3) == 0 ? most - dice.below(most / 2) : dice.up_to(most) - 1;
  constexpr int64_t units[] = {64, 512, 1024, 3840, 4096};
  return dice.one_of(units) * (1 + dice.below(2)) + dice.below(3) - 1;
}

// Runs of mixed lengths. A key may come back after others.
template <class Kind>
std::vector<typename Kind::Key> draw_runs(Dice& dice, int64_t length) {
  const int64_t longest = dice.below(4) == 0 ? 1 : dice.up_to(2 * length + 1);
  const int64_t numbers = dice.up_to(1 << 20);
  std::vector<typename Kind::Key> keys;
  keys.reserve(length);
  for (int64_t left = 0, number = 0; static_cast<int64_t>(keys.size()) < length; --left) {
    if (left == 0) {
      left = dice.up_to(longest);
      number = dice.below(numbers);
    }
    keys.push_back(Kind::make(number, dice.below(1 << 30)));
  }
  return keys;
}

template <class Kind>
std::vector<typename Kind::Key> draw_sorted(Dice& dice, const Kind& kind, int64_t length) {
  auto keys = draw_runs<Kind>(dice, length);
  std::stable_sort(keys.begin(), keys.end(),
                   [&](const auto& a, const auto& b) { return kind.less(a, b); });
  return keys;
}

// Segments of mixed lengths, empty ones too, which may leave out keys at either end.
inline std::vector<int64_t> draw_offsets(Dice& dice, int64_t length) {
  if (dice.below(20) == 0) return {};
  std::vector<int64_t> offsets{dice.below(2) == 0 ? 0 : dice.up_to(length + 1) - 1};
  const int64_t end =
      dice.below(2) == 0 ? length : length - dice.below(length - offsets[0] + 1) / 2;
  const int64_t longest = dice.up_to(length + 1) + 2;
  while (offsets.back() < end || dice.below(2) == 0)
    offsets.push_back(std::min(end, offsets.back() + dice.up_to(longest) - 1));
  return offsets;
}

// Items that may lie apart, with gaps that must stay untouched.
template <class Item>
class Line {
 public:
  Line(Dice& dice, const std::vector<Item>& items)
      : length_(items.size()), stride_(dice.below(4) == 0 ? 2 : 1), array_(spread(items)) {}

  auto view() const {
    return Kokkos::View<Item*, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged>(
        array_.data(), Kokkos::LayoutStride(length_, stride_));
  }

  testing::AssertionResult holds(const std::vector<Item>& items) const {
    return array_.holds(spread(items));
  }

 private:
  std::vector<Item> spread(const std::vector<Item>& items) const {
    std::vector<Item> all(items.size() * stride_);
    for (size_t i = 0; i < items.size(); ++i) all[i * stride_] = items[i];
    return all;
  }

  size_t length_;
  size_t stride_;
  GuardedArray<Item> array_;
};

// Only a call with a workspace of its own is watched for allocations.
inline Way draw_way(Dice& dice) { return dice.below(4) == 0 ? blocking : Way{}; }

// Makes a call that takes no Policy.
template <class Function, class... Arguments>
void run_somehow(Dice& dice, Backend& backend, const Function& call,
                 const Arguments&... arguments) {
  run_request<64>(backend, draw_way(dice), detail::describe(call, arguments..., Workspace<>()));
}

}  // namespace ordo::test
