// One round of a merge sort by a comparator: find where each stretch of the output begins, then
// merge.
//
// Under a comparator that is no strict weak order, stretches can overlap. The round then fails, the
// later ones do nothing, and a last kernel takes that round's input for the result.
#pragma once

#include <ordo/compare/tile.hpp>

namespace ordo::detail {

// Cuts each pair of runs into stretches.
struct Pairs {
  int64_t rows;
  int64_t length;
  int64_t run;
  int64_t kept;  // only the first so many of any run matter
  int stretch;
  uint32_t in_row;
  uint32_t stretches;  // of a pair

  Pairs(int64_t all_rows, int64_t row_length, int64_t run_length, int64_t first, int stretch_length)
      : rows(all_rows),
        length(row_length),
        run(run_length),
        kept(first),
        stretch(stretch_length),
        in_row(static_cast<uint32_t>(divide_up(row_length, 2 * run_length))),
        stretches(static_cast<uint32_t>(
            divide_up<int64_t>(smaller(2 * run_length, first), stretch_length))) {}

  ORDO_FUNCTION int64_t count() const { return rows * in_row; }
  ORDO_FUNCTION int64_t split_count() const { return count() * (stretches + 1); }

  struct Pair {
    int64_t row;
    int64_t begin;
    int64_t left;  // the lengths of the runs, and of the output
    int64_t right;
    int64_t merged;
  };

  ORDO_FUNCTION Pair operator[](int64_t index) const {
    const int64_t row = index / in_row;
    const int64_t begin = (index - row * in_row) * 2 * run;
    const int64_t most = smaller(run, kept);
    const int64_t left = smaller(length - begin, most);
    const int64_t right = clamped<int64_t>(length - begin - run, 0, most);
    return {row, begin, left, right, smaller(left + right, kept)};
  }
};

template <class Comparison>
struct ComparedRound {
  Comparison comparison;
  Pairs pairs;
  Ragged ragged;
  Source source;
  Source sink;
  // For each pair, the left run's items before each stretch and after the last; -1 once a round has
  // failed. Null if a pair is one thread's.
  int64_t* splits;
  Window<int64_t>* windows;  // of ragged pairs
  uint32_t* failure;         // 0, or the mark of the round that failed
  uint32_t mark;

  // Relative to each run.
  ORDO_FUNCTION Window<int64_t> find_window(const Pairs::Pair& pair) const {
    if (!Comparison::is_ragged || pair.right == 0) return {0, pair.right};
    const Extent segment = ragged.around(pair.begin + pairs.run);
    return {segment.begin - pair.begin, segment.end - pair.begin - pairs.run};
  }

  ORDO_FUNCTION bool goes_first(const Pairs::Pair& pair, const Window<int64_t>& window, int64_t b,
                                int64_t a) const {
    return (!Comparison::is_ragged || (a >= window.begin && b < window.end)) &&
           comparison.precedes(Comparison::item_in(source, pair.row, pair.begin + pairs.run + b),
                               Comparison::item_in(source, pair.row, pair.begin + a));
  }

  // The inputs of a stretch, relative to each run.
  struct Inputs {
    Pairs::Pair pair{};
    Window<int64_t> window{};
    int64_t a = 0;
    int64_t a_end = 0;
    int64_t b = 0;
    int64_t b_end = 0;
    int count = 0;  // of outputs
  };

  ORDO_FUNCTION Inputs inputs_of(int64_t stretch) const {
    const int64_t index = stretch / pairs.stretches;
    if (index >= pairs.count()) return {};
    const Pairs::Pair pair = pairs[index];
    const int64_t diagonal = (stretch - index * pairs.stretches) * pairs.stretch;
    const auto count = static_cast<int>(clamped<int64_t>(pair.merged - diagonal, 0, pairs.stretch));
    if (splits == nullptr) return {pair, find_window(pair), 0, pair.left, 0, pair.right, count};
    const int64_t a = splits[stretch + index];
    const int64_t a_end = splits[stretch + index + 1];
    if (a < 0 || count == 0) return {};
    if (a_end < a || a_end > a + count) {
      *failure = mark;
      return {};
    }
    return {pair,
            Comparison::is_ragged ? windows[index] : Window<int64_t>{},
            a,
            a_end,
            diagonal - a,
            diagonal + count - a_end,
            count};
  }
};

template <class Comparison>
struct PartitionKernel {
  static constexpr int most_threads = 128;
  static constexpr int least_teams = 4;

  ComparedRound<Comparison> round;
  bool by_warps;  // a warp's search is shorter, but reads far more

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    for_threads(team, most_threads, [&](int rank) {
      const int64_t at = (team.index() * most_threads + rank) / (by_warps ? Team::lanes : 1);
      if (at >= round.pairs.split_count()) return;
      const int64_t index = at / (round.pairs.stretches + 1);
      const int64_t stretch = at - index * (round.pairs.stretches + 1);
      const Pairs::Pair pair = round.pairs[index];
      const auto window = round.find_window(pair);
      const auto goes_first = [&](int64_t b, int64_t a) {
        return round.goes_first(pair, window, b - pair.left, a);
      };
      const auto runs = run_pair(
          [&](int64_t i) {
            return Contestant<int64_t, decltype(goes_first)>{goes_first, i};
          },
          pair.left, pair.left + pair.right);
      const int64_t diagonal = smaller(stretch * round.pairs.stretch, pair.merged);
      int64_t split = -1;
      if (*round.failure == 0)
        split = by_warps ? runs.split_by_warp(team, diagonal) : runs.split(diagonal);
      if (by_warps && team.lane() != 0) return;
      round.splits[at] = split;
      if (Comparison::is_ragged && stretch == 0) round.windows[index] = window;
    });
  }
};

template <class Comparison>
struct TiledRoundKernel {
  using Tile = MergeTile<Comparison>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(typename Comparison::Item) > 8 ? 2
                                     : Comparison::has_positions           ? 3
                                                                           : 4;

  ComparedRound<Comparison> round;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const auto in = round.inputs_of(team.index());
    if (in.count == 0) return;
    const int64_t row = in.pair.row;
    const auto middle = static_cast<int>(in.a_end - in.a);
    const int64_t left = in.pair.begin + in.a;
    const int64_t right = in.pair.begin + round.pairs.run + in.b - middle;
    const auto column = [&](int slot) { return (slot < middle ? left : right) + slot; };
    const Tile tile(round.comparison, team.scratch(), team.size());
    tile.fill(team, in.count,
              [&](int slot) { return Comparison::item_in(round.source, row, column(slot)); });

    const auto slot_of = [&](int64_t offset) {
      return static_cast<int>(clamped<int64_t>(offset, 0, in.count));
    };
    const Window<int> window{slot_of(in.window.begin - in.a),
                             slot_of(in.window.end - in.b + middle)};
    if (team.any(!tile.template merge<false>(team, 0, middle, in.count, window))) {
      *round.failure = round.mark;
      return;
    }
    Tile::for_slots(team, in.count, [&](int /*j*/, int slot) {
      Comparison::put(round.sink, row, left + in.b + slot, tile.item(slot),
                      Comparison::position_at(round.source, row, column(tile.place(slot))));
    });
  }
};

// With no scratch, each thread merges a stretch in global memory.
template <class Comparison>
struct DirectRoundKernel {
  static constexpr int most_threads = 64;
  static constexpr int least_teams = 4;

  ComparedRound<Comparison> round;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto in = round.inputs_of(team.index() * team.size() + team.rank());
    const int64_t row = in.pair.row;
    for (int j = 0; j < in.count; ++j) {
      const int64_t to = in.pair.begin + in.a + in.b;
      const bool takes_right =
          in.b < in.b_end && (in.a >= in.a_end || round.goes_first(in.pair, in.window, in.b, in.a));
      const int64_t from = in.pair.begin + (takes_right ? round.pairs.run + in.b++ : in.a++);
      Comparison::put(round.sink, row, to, Comparison::item_in(round.source, row, from),
                      Comparison::position_at(round.source, row, from));
    }
  }
};

// Makes the input of a round that failed the result.
template <class Comparison>
struct RepairKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 2;

  int64_t rows;
  int64_t length;
  int teams;
  const uint32_t* failure;
  Source buffers[2];  // of the rounds with marks 1 and 2
  Source sink;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    if (*failure == 0) return;
    const Source source = *failure == 1 ? buffers[0] : buffers[1];
    for (int64_t i = team.index() * team.size() + team.rank(); i < rows * length;
         i += teams * team.size()) {
      const int64_t row = i / length;
      const int64_t column = i - row * length;
      const auto item = Comparison::item_in(source, row, column);
      Comparison::put(sink, row, column, item, Comparison::position_at(source, row, column));
    }
  }
};

}  // namespace ordo::detail
