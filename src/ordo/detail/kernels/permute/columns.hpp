// The kernel of gather for Views that are single columns of words: one launch moves several. A team
// takes some rows of one column.
//
// The best order of the teams depends on the indices, so each team looks at the same few of them.
// If those are near each other, neighbouring teams take the same rows of different columns, and the
// indices are read from memory once. Otherwise they take one column after another, so that the
// cache holds as much as it can of the column that is read at random.
#pragma once

#include <ordo/detail/kernels/permute/sources.hpp>
#include <ordo/detail/kernels/permute/words.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

struct GatherColumnsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  static constexpr int team_rows = most_threads * words_in_flight;
  // As many as keep the kernel's arguments small enough to be captured.
  static constexpr int most_columns = 10;

  struct Column {
    Record::Column in;
    Record::Column out;
  };

  Sources sources;
  uint32_t count = 0;
  uint8_t word_bytes[most_columns] = {};
  Column columns[most_columns] = {};

  void add(const Table& in, const Table& out) {
    word_bytes[count] = static_cast<uint8_t>(in.word_bytes());
    columns[count++] = {{in.column_start(0), in.row_stride()},
                        {out.column_start(0), out.row_stride()}};
  }

  ORDO_FUNCTION uint32_t teams_per_column() const {
    return static_cast<uint32_t>(divide_up<int64_t>(sources.count, team_rows));
  }
  int64_t teams() const { return int64_t{teams_per_column()} * count; }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const bool is_by_rows = count > 1 && are_sources_near();
    const uint32_t period = is_by_rows ? count : teams_per_column();
    const uint32_t slow = static_cast<uint32_t>(team.index()) / period;
    const uint32_t fast = static_cast<uint32_t>(team.index()) - slow * period;
    const uint32_t column = is_by_rows ? fast : slow;
    const int64_t first = int64_t{is_by_rows ? slow : fast} * team_rows;
    const auto rows = static_cast<int>(smaller<int64_t>(sources.count - first, team_rows));
    for_threads(team, smaller(rows, int{most_threads}), [&](int rank) {
      with_word(word_bytes[column], [&](auto zero) {
        move<decltype(zero)>(columns[column], first + rank,
                             divide_up(rows - rank, int{most_threads}));
      });
    });
  }

 private:
  // Whether any of a few neighbouring rows in the middle have sources within a team's rows.
  ORDO_FUNCTION bool are_sources_near() const {
    constexpr int probes = 4;
    if (sources.count < 2 * probes) return true;
    int64_t rows[probes] = {};
    sources.read(sources.count / 2, 1, probes, rows);
    bool is_near = false;
    ORDO_UNROLL
    for (int j = 1; j < probes; ++j)
      is_near |= static_cast<uint64_t>(rows[j] - rows[j - 1] + team_rows) < 2 * team_rows;
    return is_near;
  }

  template <class Word>
  ORDO_FUNCTION void move(Column column, int64_t first, int number) const {
    int64_t rows[words_in_flight] = {};
    sources.read(first, most_threads, number, rows);
    move_few_words<Word>(
        number, [&](int j) { return load<Word>(column.in.at(rows[j])); },
        [&](int j, Word word) { store(column.out.at(first + j * most_threads), word); });
  }
};

}  // namespace ordo::ORDO_DETAIL
