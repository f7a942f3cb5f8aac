// How a thread holds and visits its items of a tile. A tile is the keys that one team works on at a
// time. A GPU thread holds a few of them in registers, so every loop over them must unroll to
// constant indices. A host team is one thread that holds the whole tile. The helpers here hide that
// difference, so that one kernel serves both.
#pragma once

#include <new>
#include <ordo/detail/backend/abort.hpp>
#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/backend/host_team.hpp>
#include <ordo/detail/layout/strided.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <type_traits>

namespace ordo::ORDO_DETAIL {

template <class Team>
inline constexpr bool is_host = Team::lanes == 1;

// The extent of an array with one element for each of a thread's items.
template <class Team, int Items = lane_items>
inline constexpr int item_slots = is_host<Team> ? host_items : Items;

// Storage for an array of a thread's items: registers on a GPU, and on the host a piece of the
// team's item stack, which is released at the end of the scope. Use it through ORDO_ITEMS.
template <class Team, class Item, int Slots, bool = is_host<Team>>
struct ItemArray {
  Item items[Slots];

  ORDO_FUNCTION explicit ItemArray(const Team& /*team*/) {}
};

template <class Team, class Item, int Slots>
class ItemArray<Team, Item, Slots, true> {
  struct Room {
    Item items[Slots];
  };

  ItemStack& stack_;

  ORDO_FUNCTION Room& push() {
    if (stack_.room < sizeof(Room)) abort_with("ordo: a kernel has more than host_item_bytes");
    Room* const room = new (stack_.top) Room;
    stack_ = {stack_.top + sizeof(Room), stack_.room - sizeof(Room)};
    return *room;
  }

 public:
  Item (&items)[Slots];

  ORDO_FUNCTION explicit ItemArray(const Team& team)
      : stack_(team.item_stack()), items(push().items) {}
  ItemArray(const ItemArray&) = delete;
  ItemArray& operator=(const ItemArray&) = delete;
  ORDO_FUNCTION ~ItemArray() { stack_ = {stack_.top - sizeof(Room), stack_.room + sizeof(Room)}; }
};

// Declares `Item name[slots]`, uninitialised, in a function that has the type Team.
// NOLINTBEGIN(bugprone-macro-parentheses): two of the arguments are a type and a name
#define ORDO_ITEMS(team, Item, name, ...)                 \
  ItemArray<Team, Item, (__VA_ARGS__)> name##_room(team); \
  Item(&name)[(__VA_ARGS__)] = name##_room.items
// NOLINTEND(bugprone-macro-parentheses)

// Calls f(j) for each j < count, with j a constant on a GPU.
template <class Team, int Items = lane_items, class F>
ORDO_FUNCTION void for_few_items(int count, const F& f) {
  if constexpr (is_host<Team>) {
    for (int j = 0; j < count; ++j) f(j);
  } else {
    ORDO_UNROLL
    for (int j = 0; j < Items; ++j) {
      if (unrolls_early_exits && j >= count) break;
      if (j < count) f(j);
    }
  }
}

// Like for_few_items, but f is compiled a second time for the usual warp that has all its items.
// No test separates the calls there, so their latencies overlap.
template <class Team, int Items = lane_items, class F>
ORDO_FUNCTION void for_items(int count, const F& f) {
  if (!is_host<Team> && for_whole_warp(count == Items)) {
    for_few_items<Team, Items>(Items, f);
  } else {
    for_few_items<Team, Items>(count, f);
  }
}

// Like for_few_items, but a GPU thread goes on to the end of its last group of items.
template <class Team, int Group, int Items = lane_items, class F>
ORDO_FUNCTION void for_items_by_groups(int count, const F& f) {
  if constexpr (is_host<Team>) {
    for_few_items<Team>(count, f);
  } else {
    for_few_items<Team, Items / Group>(divide_up(count, Group), [&](int group) {
      for_few_items<Team, Group>(Group, [&](int j) { f(group * Group + j); });
    });
  }
}

// Calls f(j, j < count) for all of a GPU thread's items. f is compiled a second time for the usual
// thread, which lacks at most the last two.
template <class Team, class F>
ORDO_FUNCTION void for_all_items(int count, const F& f) {
  if (count >= lane_items - 2) {
    for_few_items<Team>(lane_items, [&](int j) { f(j, j < lane_items - 2 || j < count); });
  } else {
    for_few_items<Team>(lane_items, [&](int j) { f(j, j < count); });
  }
}

// Calls f(i) for each i < count, on thread i of a GPU team, which must have that many threads.
template <class Team, class F>
ORDO_FUNCTION void for_threads(const Team& team, int count, const F& f) {
  if constexpr (is_host<Team>) {
    for (int i = 0; i < count; ++i) f(i);
  } else {
    if (team.rank() < count) f(team.rank());
  }
}

// Calls f(i) for each i < count, with the team's threads taking the indices round-robin.
template <class Team, class F>
ORDO_FUNCTION void for_strided(const Team& team, int count, const F& f) {
  ORDO_NO_UNROLL
  for (int i = team.rank(); i < count; i += team.size()) f(i);
}

// Where a thread's items lie in global memory: item j is at
// (row + j * row_step, column + j * column_step).
struct StridedRange {
  int64_t row;
  int64_t column;
  int row_step;
  int column_step;
  int count;

  ORDO_FUNCTION int64_t step_in(const Strided& array) const {
    return row_step * array.row_stride + column_step * array.column_stride;
  }

  // Column 0 of the row of each item.
  ORDO_FUNCTION StridedRange row_starts() const { return {row, 0, row_step, 0, count}; }
};

// Calls f(j, address of item j in `array`) for each item of the range. If f is short, a GPU
// predicates each call and does not branch. It passes over the missing items Group at a time.
template <class Team, int Items = lane_items, int Group = Items, class F>
ORDO_FUNCTION void visit_strided(const Strided& array, const StridedRange& range, const F& f) {
  if (range.count == 0) return;
  char* address = array.at(range.row, range.column);
  const int64_t step = range.step_in(array);
  const auto visit = [&](int j) {
    if (j < range.count) f(j, address);
    address += step;
    forget_origin(address);
  };
  if constexpr (Group == Items) {
    for_few_items<Team, Items>(is_host<Team> ? range.count : Items, visit);
  } else {
    for_items_by_groups<Team, Group, Items>(range.count, visit);
  }
}

// Like visit_strided, but f is compiled a second time for a warp that has all its items,
// DenseStep words apart. Its addresses are then constant offsets.
template <class Team, class Word, int Items, int DenseStep, int Group = Items, class F>
ORDO_FUNCTION void visit_range(const Strided& array, const StridedRange& range, const F& f) {
  constexpr int64_t dense = DenseStep * sizeof(Word);
  if (!is_host<Team> && for_whole_warp(range.count == Items) && range.step_in(array) == dense) {
    char* const first = array.at(range.row, range.column);
    for_few_items<Team, Items>(Items, [&](int j) { f(j, first + j * dense); });
  } else {
    visit_strided<Team, Items, Group>(array, range, f);
  }
}

// A thread's share of a tile that lies in one row. Each warp takes a contiguous range, and its
// lanes take neighbouring items, so accesses coalesce and the warps beyond a short tile are idle.
// With 32 lanes:
//
//   place in the tile  0  1 .. 31 | 32 33 .. 63 | .. 511 | 512 ..
//   thread             0  1 .. 31 |  0  1 .. 31 | ..  31 |  32 ..
//   its item j         0          |  1          | ..  15 |   0
template <class Team>
struct Stripe {
  int first;
  int count;

  ORDO_FUNCTION Stripe(const Team& team, int length)
      : first(team.warp() * Team::lanes * item_slots<Team> + team.lane()),
        count(clamped((length - first + Team::lanes - 1) / Team::lanes, 0, item_slots<Team>)) {}

  // The place in the tile of item j.
  ORDO_FUNCTION int operator[](int j) const { return first + j * Team::lanes; }

  ORDO_FUNCTION StridedRange strided_range(int64_t row, int64_t begin) const {
    return {row, begin + first, 0, Team::lanes, count};
  }
};

// padded(stripe[j]), in a form that compiles to a constant offset for each j.
template <class Team>
ORDO_FUNCTION int padded_slot(const Stripe<Team>& stripe, int j) {
  return padded(stripe.first) + padded(j * Team::lanes);
}

// Zeroes a GPU thread's items. Call it just before setting only some of them: the compiler treats a
// register that is set on only some paths as live from the start of the kernel.
template <class Team, class Item, int Slots>
ORDO_FUNCTION void begin_items([[maybe_unused]] Item (&items)[Slots]) {
  if constexpr (!is_host<Team>) for_few_items<Team, Slots>(Slots, [&](int j) { items[j] = 0; });
}

// Calls f(first, size as an integral_constant) for groups of items that cover 0..count - 1, where f
// sets their `results`. On a GPU the last group may reach past `count`. A group lets f interleave
// several searches, so that their reads overlap; a larger one would spill registers.
template <class Team, int Size = 8, class Item, int Slots, class F>
ORDO_FUNCTION void for_groups(int count, Item (&results)[Slots], const F& f) {
  using Group = std::integral_constant<int, Size>;
  begin_items<Team>(results);
  if constexpr (is_host<Team>) {
    int j = 0;
    for (; j + Group::value <= count; j += Group::value) f(j, Group{});
    for (; j < count; ++j) f(j, std::integral_constant<int, 1>{});
  } else {
    ORDO_UNROLL
    for (int j = 0; j < Slots; j += Group::value) {
      if (j < count) f(j, Group{});
    }
  }
}

// Loads a Word for each item of the range. On a GPU the remaining items become zero.
template <class Team, class Word, int Items = lane_items, int DenseStep = Team::lanes, class Item,
          int Slots>
ORDO_FUNCTION void load_items(const Strided& array, const StridedRange& range,
                              Item (&items)[Slots]) {
  begin_items<Team>(items);
  visit_range<Team, Word, Items, DenseStep>(
      array, range, [&](int j, const char* address) { items[j] = load<Word>(address); });
}

// Replaces each item j by the one at place origin(j) of the tile, through `scratch`. Begins with a
// barrier.
template <class Team, class Item, int Slots, class Origin>
ORDO_FUNCTION void exchange_items(const Team& team, const Stripe<Team>& stripe, char* scratch,
                                  Item (&items)[Slots], const Origin& origin) {
  auto* const shared = reinterpret_cast<Item*>(scratch);
  team.barrier();
  for_items<Team>(stripe.count, [&](int j) { shared[stripe[j]] = items[j]; });
  team.barrier();
  for_items<Team>(stripe.count, [&](int j) { items[j] = shared[origin(j)]; });
}

// A team for one turn of a loop that seldom has more. Its threads' numbers are new to the compiler,
// which would otherwise compute all that follows from them before the loop, and hold it in
// registers.
template <class Team>
struct ForOneTurn : Team {
  int threads = Team::size();

  // On the last turn, which has `length` items, returns true to the warps that have none and may
  // return from the kernel. The others are the team from then on.
  ORDO_FUNCTION bool leaves([[maybe_unused]] int length) {
    if constexpr (Team::warps_may_leave)
      threads =
          static_cast<int>(divide_up<uint32_t>(length, Team::lanes * lane_items)) * Team::lanes;
    return rank() >= threads;
  }

  ORDO_FUNCTION int size() const { return threads; }
  ORDO_FUNCTION int lane() const { return anew(Team::lane()); }
  ORDO_FUNCTION int warp() const { return anew(Team::warp()); }
  ORDO_FUNCTION int rank() const { return warp() * Team::lanes + lane(); }

 private:
  ORDO_FUNCTION static int anew(int number) {
    forget_value(number);
    if (number < 0 || number >= 64) __builtin_unreachable();
    return number;
  }
};

// A team that reports another index(), so that a kernel can run inside another kernel's launch.
template <class Team>
struct Renumbered : Team {
  int64_t number;

  ORDO_FUNCTION int64_t index() const { return number; }
};

}  // namespace ordo::ORDO_DETAIL
