// Sums the values of each run in one fixed order of association, which depends on the run's length
// alone, so that every back end rounds alike.
//
// A run is summed as a tree. A node of level 1 is the sum, from left to right, of 1024 values,
// counted from the run's head. A node of level 2 is that of 1024 nodes of level 1, and so on. So a
// run of up to 1024 is summed as by a serial loop, and a longer one is shared among threads.
//
// Only runs longer than a level's span store their nodes of that level. Cut the values into
// windows of that span: in each, at most one such run has its first node, and at most one has a
// later node. So a level needs two slots for each window, an odd one for the first node and an even
// one for the later, and no list of the long runs.
#pragma once

#include <new>
#include <ordo/detail/layout/heads.hpp>

namespace ordo::ORDO_DETAIL {

template <class Sum, class = void>
inline constexpr bool adds_in_place = false;
template <class Sum>
inline constexpr bool
    adds_in_place<Sum, std::void_t<decltype(std::declval<Sum&>() += std::declval<const Sum&>())>> =
        true;

// The operation if the caller gives none. A type needs only one of += and +.
struct Plus {
  template <class Sum, std::enable_if_t<adds_in_place<Sum>, int> = 0>
  ORDO_FUNCTION Sum operator()(Sum sum, const Sum& later) const {
    sum += later;
    return sum;
  }

  template <class Sum, std::enable_if_t<!adds_in_place<Sum>, int> = 0>
  ORDO_FUNCTION auto operator()(const Sum& sum, const Sum& later) const -> decltype(sum + later) {
    return sum + later;
  }
};

// Where the nodes of each level lie, for an array of `length` keys.
struct SumTree {
  // A wider node needs less memory and fewer launches, but one thread must sum it serially.
  static constexpr int fan_in_log2 = 10;
  static constexpr int fan_in = 1 << fan_in_log2;

  int64_t length = 0;

  // The number of values that a node of this level covers.
  ORDO_FUNCTION static int64_t span_of(int level) { return int64_t{1} << (fan_in_log2 * level); }

  // The number of slots of a level, which is 0 if no run can be longer than the level's span.
  ORDO_FUNCTION int64_t slots_of(int level) const {
    return length > span_of(level) ? 2 * divide_up(length, span_of(level)) : 0;
  }

  ORDO_FUNCTION int64_t slots_below(int level) const {
    int64_t slots = 0;
    for (int lower = 1; lower < level; ++lower) slots += slots_of(lower);
    return slots;
  }

  // How many levels are stored.
  int levels() const {
    int count = 0;
    while (slots_of(count + 1) > 0) ++count;
    return count;
  }

  int64_t all_slots() const { return slots_below(levels() + 1); }
};

// What a node sums: `count` values from number `first` on, or the stored nodes of a level that
// cover the values from there on.
struct Terms {
  int level = 0;  // 0 for values
  int64_t first = 0;
  int count = 0;
  bool starts_run = false;
};

// Each Value is converted to Sum, and operation(earlier, later) makes one Sum of two.
template <class Value, class SumType, class Operation>
struct RunSums {
  using Sum = SumType;

  Operation operation;
  Strided values{};
  Strided sums{};
  SumTree tree{};
  Sum* nodes = nullptr;  // the slots of level 1, then those of level 2, and so on

  // The terms of a slot's node. There are none if no run has a node there.
  ORDO_FUNCTION static Terms terms_of_slot(const Heads& heads, int level, int64_t slot) {
    const int64_t span = SumTree::span_of(level);
    const int64_t window = slot / 2 * span;
    // An odd slot is for a long run that starts in the window, and so holds the window's last
    // value. An even slot is for one that started earlier, and so holds the window's first value.
    const bool starts = slot % 2 == 1;
    const int64_t held = starts ? window + span - 1 : window;
    // Heads close by on both sides rule out a long run, and spare the searches.
    if (heads.has_any(held - span / 2, held) && heads.has_any(held + 1, held + span / 2)) return {};
    const Extent run = heads.run_around(held);
    if (run.length() <= span || starts != (run.begin >= window)) return {};
    const int64_t first = starts ? run.begin : run.begin + round_up(window - run.begin, span);
    return first < run.end ? terms_of_node(level, run, first) : Terms{};
  }

  // The terms of a whole run. Nodes among them must have been stored, by levels in rising order.
  ORDO_FUNCTION static Terms terms_of_run(const Extent& run) {
    int level = 1;
    while (SumTree::span_of(level) < run.length()) ++level;
    return terms_of_node(level, run, run.begin);
  }

  ORDO_FUNCTION Sum term(const Terms& terms, int i) const {
    if (terms.level == 0) return value_at(terms.first + i);
    const int64_t window = (terms.first >> (SumTree::fan_in_log2 * terms.level)) + i;
    return nodes[tree.slots_below(terms.level) + 2 * window + (terms.starts_run && i == 0 ? 1 : 0)];
  }

  template <class TermAt>
  ORDO_FUNCTION Sum add_up(int count, const TermAt& term_at) const {
    Sum sum = term_at(0);
    for (int i = 1; i < count; ++i) sum = static_cast<Sum>(operation(sum, term_at(i)));
    return sum;
  }

  ORDO_FUNCTION Sum sum_of(const Terms& terms) const {
    if (terms.level == 0) return sum_of_values(terms.first, terms.first + terms.count);
    return add_up(terms.count, [&](int i) { return term(terms, i); });
  }

  ORDO_FUNCTION void store_node(int level, int64_t slot, const Sum& sum) const {
    new (nodes + tree.slots_below(level) + slot) Sum(sum);
  }

  // Writes the sum of a whole run.
  ORDO_FUNCTION void write(int64_t place, const Extent& run) const {
    if (run.length() <= SumTree::fan_in) return put(place, sum_of_values(run.begin, run.end));
    put(place, sum_of(terms_of_run(run)));
  }

  ORDO_FUNCTION Sum value_at(int64_t i) const {
    return static_cast<Sum>(*reinterpret_cast<const Value*>(values.at(0, i)));
  }

  ORDO_FUNCTION Sum sum_of_values(int64_t first, int64_t end) const {
    Sum sum = value_at(first);
    for (int64_t i = first + 1; i < end; ++i) sum = static_cast<Sum>(operation(sum, value_at(i)));
    return sum;
  }

  ORDO_FUNCTION void put(int64_t place, const Sum& sum) const { new (sums.at(0, place)) Sum(sum); }

 private:
  ORDO_FUNCTION static Terms terms_of_node(int level, const Extent& run, int64_t first) {
    const int64_t covered = smaller(SumTree::span_of(level), run.end - first);
    return {level - 1, first,
            static_cast<int>((covered - 1) >> (SumTree::fan_in_log2 * (level - 1))) + 1,
            first == run.begin};
  }
};

}  // namespace ordo::ORDO_DETAIL
