// The kernel of gather: out(i, ...) = in(indices(i), ...) for one pair of tables.
// columns.hpp has another for tables of one column.
//
// The two tables do not overlap, so one launch does it, with no workspace. Each word of the output
// has one thread. The threads are mapped in the order of the input's memory, because its random
// reads cost more than the writes, which the cache can merge.
#pragma once

#include <ordo/detail/kernels/permute/bands.hpp>

namespace ordo::ORDO_DETAIL {

struct GatherRowsKernel {
  static constexpr int most_threads = BandGrid::team_size;
  static constexpr int least_teams = 4;

  Table in;
  Table out;  // its columns have the same numbers
  int64_t columns;
  BandGrid grid;
  Sources sources;

  GatherRowsKernel(const Table& from, const Table& to, const Sources& rows)
      : in(from),
        out(to),
        columns(from.columns()),
        grid({from, 0, columns}, rows.count),
        sources(rows) {}

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const BandGrid::Place corner = grid.corner(team.index());
    for_threads(team, most_threads, [&](int rank) {
      const BandGrid::Place place = grid.first_place(corner, rank);
      if (place.row >= sources.count || place.column >= columns) return;
      with_word(in.word_bytes(), [&](auto zero) { move<decltype(zero)>(place); });
    });
  }

  template <class Word>
  ORDO_FUNCTION void move(const BandGrid::Place& first) const {
    const int step = grid.row_step();
    const int count = divide_up(
        static_cast<int>(smaller<int64_t>(sources.count - first.row, words_in_flight * step)),
        step);
    const char* const from = in.column_start(first.column);
    char* const to = out.column_start(first.column);
    int64_t rows[words_in_flight] = {};
    sources.read(first.row, step, count, rows);
    move_few_words<Word>(
        count, [&](int j) { return load<Word>(from + rows[j] * in.row_stride()); },
        [&](int j, Word word) { store(to + (first.row + j * step) * out.row_stride(), word); });
  }
};

}  // namespace ordo::ORDO_DETAIL
