// Permutes a band, which is a range of one table's columns, in place and with no scratch. One
// launch copies the band to the workspace, and a second gathers from the copy into the table, so no
// thread reads a row that another writes. plan/permute.hpp chooses between bands and records.
#pragma once

#include <ordo/detail/kernels/permute/sources.hpp>
#include <ordo/detail/kernels/permute/words.hpp>
#include <ordo/detail/plan/permute_shape.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// The thread mapping. A thread takes a few rows of one column. Neighbouring threads, and
// neighbouring teams, take neighbouring words of the table, so accesses in row order coalesce.
struct BandGrid {
  static constexpr int team_size = usual_team_size;

  struct Place {
    int64_t row;
    int64_t column;
  };

  bool is_across;
  int inner_log2;  // of the threads that lie side by side in memory
  int64_t inner_teams;
  int64_t teams;

  BandGrid(const Band& band, int64_t rows)
      : is_across(band.table.runs_across_rows() || band.columns == 1) {
    const int64_t row_threads = divide_up<int64_t>(rows, words_in_flight);
    const int64_t inner = is_across ? row_threads : band.columns;
    const int64_t outer = is_across ? band.columns : row_threads;
    inner_log2 = log2_up(static_cast<int>(smaller<int64_t>(inner, team_size)));
    inner_teams = divide_up<int64_t>(inner, 1 << inner_log2);
    teams = inner_teams * divide_up<int64_t>(outer, team_size >> inner_log2);
  }

  // The distance between a thread's rows.
  ORDO_FUNCTION int row_step() const {
    return is_across ? 1 << inner_log2 : team_size >> inner_log2;
  }

  // A team's first row and column.
  ORDO_FUNCTION Place corner(int64_t team) const {
    const int64_t outer = team / inner_teams * (team_size >> inner_log2);
    const int64_t inner = team % inner_teams << inner_log2;
    return is_across ? Place{inner * words_in_flight, outer}
                     : Place{outer * words_in_flight, inner};
  }

  ORDO_FUNCTION Place first_place(const Place& start, int rank) const {
    const int outer = rank >> inner_log2;
    const int inner = rank - (outer << inner_log2);
    return {start.row + (is_across ? inner : outer), start.column + (is_across ? outer : inner)};
  }
};

template <bool Gathers>
struct BandKernel {
  static constexpr int most_threads = BandGrid::team_size;
  static constexpr int least_teams = 4;

  Band band;
  BandGrid grid;
  Sources sources;
  Strided copy;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const BandGrid::Place corner = grid.corner(team.index());
    for_threads(team, most_threads, [&](int rank) {
      const BandGrid::Place place = grid.first_place(corner, rank);
      if (place.row >= sources.count || place.column >= band.columns) return;
      with_word(band.table.word_bytes(), [&](auto zero) { move<decltype(zero)>(place); });
    });
  }

 private:
  template <class Word>
  ORDO_FUNCTION void move(const BandGrid::Place& first) const {
    const int step = grid.row_step();
    const int count = divide_up(
        static_cast<int>(smaller<int64_t>(sources.count - first.row, words_in_flight * step)),
        step);
    char* const column = band.table.column_start(band.first_column + first.column);
    const auto in_table = [&](int64_t row) { return column + row * band.table.row_stride(); };
    const auto in_copy = [&](int64_t row) { return copy.at(row, first.column); };
    if constexpr (Gathers) {
      int64_t from[words_in_flight] = {};
      sources.read(first.row, step, count, from);
      move_few_words<Word>(
          count,
          [&](int j) {
            return load<Word>(from[j] < sources.count ? in_copy(from[j]) : in_table(from[j]));
          },
          [&](int j, Word word) { store(in_table(first.row + j * step), word); });
    } else {
      move_few_words<Word>(
          count, [&](int j) { return load<Word>(in_table(first.row + j * step)); },
          [&](int j, Word word) { store(in_copy(first.row + j * step), word); });
    }
  }
};

// `memory` has room for sources.count rows of the band.
template <class Device>
void permute_batch(const Device& device, const Band& band, const Sources& sources, char* memory) {
  const BandGrid grid(band, sources.count);
  const int64_t word = band.table.word_bytes();
  const Strided copy{memory, grid.is_across ? word : band.columns * word,
                     grid.is_across ? sources.count * word : word, static_cast<int>(word)};
  const Launch launch{grid.teams, BandGrid::team_size, 0};
  device.launch("ordo::permute::copy", launch, BandKernel<false>{band, grid, sources, copy});
  device.launch("ordo::permute::gather", launch, BandKernel<true>{band, grid, sources, copy});
}

}  // namespace ordo::ORDO_DETAIL
