// The items of a tile that one thread holds: a few in registers on a GPU, all of them on the host.
#pragma once

#include <ordo/backend/arithmetic.hpp>
#include <ordo/layout/strided.hpp>

#ifndef ORDO_X_GROUP
#define ORDO_X_GROUP 4
#endif
namespace ordo::detail {

// Keys for each lane in every kernel but the bitonic one. More would cost occupancy, and fewer
// would leave too few loads in flight.
inline constexpr int lane_items = 16;

// The largest tile on the host, where items live on the stack.
inline constexpr int host_items = 4096;

template <class Team>
inline constexpr bool is_host = Team::lanes == 1;

// The extent of an array with one element for each of a thread's items.
template <class Team, int Items = lane_items>
inline constexpr int item_slots = is_host<Team> ? host_items : Items;

// Calls f(j) for each j < count, and on a GPU perhaps for some of the j in count..Items-1: items go
// in groups with no test between them, so that their latencies overlap.
template <class Team, int Items = lane_items, class F>
ORDO_FUNCTION void for_padded_items(int count, const F& f) {
  if constexpr (is_host<Team>) {
    for (int j = 0; j < count; ++j) f(j);
  } else {
    ORDO_UNROLL
    for (int j = 0; j < Items; ++j) {
      if (j % ORDO_X_GROUP == 0 && j >= count) break;
      f(j);
    }
  }
}

// Calls f(j) for each j < count.
template <class Team, int Items = lane_items, class F>
ORDO_FUNCTION void for_items(int count, const F& f) {
  if constexpr (is_host<Team>) {
    for (int j = 0; j < count; ++j) f(j);
  } else {
    ORDO_UNROLL
    for (int j = 0; j < Items; ++j) {
      if (j < count) f(j);
    }
  }
}

// Calls f(i) for each i < count, where a GPU team has at least `count` threads.
template <class Team, class F>
ORDO_FUNCTION void for_threads(const Team& team, int count, const F& f) {
  if constexpr (is_host<Team>) {
    for (int i = 0; i < count; ++i) f(i);
  } else {
    if (team.rank() < count) f(team.rank());
  }
}

// Calls f(i) for each i < count, shared among the team.
template <class Team, class F>
ORDO_FUNCTION void for_strided(const Team& team, int count, const F& f) {
  ORDO_NO_UNROLL
  for (int i = team.rank(); i < count; i += team.size()) f(i);
}

// Where a thread's items lie in global memory: item j is at
// (row + j * row_step, column + j * column_step).
struct Walk {
  int64_t row;
  int64_t column;
  int row_step;
  int column_step;
  int count;
};

// A walk laid over one array.
class Cursor {
 public:
  ORDO_FUNCTION Cursor(const Strided& array, const Walk& walk)
      : first_(array.at(walk.row, walk.column)),
        step_(walk.row_step * array.row_stride + walk.column_step * array.column_stride) {}

  ORDO_FUNCTION char* operator[](int j) const { return first_ + j * step_; }

 private:
  char* first_;
  int64_t step_;
};

// A thread's share of a tile that lies in one row. Each warp takes one stretch, lane by lane, so
// accesses coalesce, and the warps beyond a short tile have nothing to do.
template <class Team>
struct Stripe {
  int first;
  int count;

  ORDO_FUNCTION Stripe(const Team& team, int length)
      : first(team.warp() * Team::lanes * item_slots<Team> + team.lane()),
        count(clamped((length - first + Team::lanes - 1) / Team::lanes, 0, item_slots<Team>)) {}

  // The place in the tile of item j.
  ORDO_FUNCTION int operator[](int j) const { return first + j * Team::lanes; }

  ORDO_FUNCTION Walk walk(int64_t row, int64_t begin) const {
    return {row, begin + first, 0, Team::lanes, count};
  }
};

// Scratch keeps one spare slot after each lane's worth, so that lanes which each read their own
// block meet no bank conflict.
ORDO_FUNCTION constexpr int padded(int place) {
  return place + static_cast<int>(static_cast<unsigned>(place) / lane_items);
}

// padded(stripe[j]), in a form that compiles to a constant offset for each j.
template <class Team>
ORDO_FUNCTION int padded_slot(const Stripe<Team>& stripe, int j) {
  return padded(stripe.first) + padded(j * Team::lanes);
}

// Reads a thread's items. On a GPU the slots past them repeat the first, so they hold real data.
template <class Team, class Word, class Item, int Slots>
ORDO_FUNCTION void load_items(const Strided& array, const Walk& walk, Item (&items)[Slots]) {
  if (walk.count == 0) return;
  const Cursor cursor(array, walk);
  if constexpr (is_host<Team>) {
    for (int j = 0; j < walk.count; ++j) items[j] = load<Word>(cursor[j]);
  } else {
    ORDO_UNROLL
    for (int j = 0; j < Slots; ++j) items[j] = load<Word>(cursor[j < walk.count ? j : 0]);
  }
}

}  // namespace ordo::detail
