// Writes the integers and the first keys of the runs that start in a team's tile. Neighbouring
// threads take neighbouring runs.
#pragma once

#include <ordo/detail/kernels/runs/heads.hpp>

namespace ordo::ORDO_DETAIL {

// The arguments of one pass over the keys. With no outputs, it only leaves the total on the board.
struct RunPass {
  RunKeys keys;
  RunBoard board;
  int64_t room = INT64_MAX;
  RunNumbers numbers{};
  bool writes_sums = false;
  int count = 0;
  Move moves[most_gathered_arrays] = {};

  // Whether a tile with no heads may have anything to write.
  ORDO_FUNCTION bool needs_every_tile(int64_t begin) const {
    return numbers.new_offsets.exists() ||
           numbers.start_count > keys.length - begin - RunTree::tile;
  }

  // `before` heads precede the tile.
  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const TileHeads<Team>& heads, int64_t before) const {
    const bool has_end = heads.high < RunTree::tile;
    const int runs = heads.count - (has_end ? 1 : 0);
    if (before + runs > room)
      abort_with("ordo: the keys have more runs than an output has room for");
    if (has_end && team.rank() == 0) {
      *board.total() = before + runs;
      if (numbers.count.exists()) store_index(numbers.count, 0, 0, before + runs);
    }
    ORDO_NO_UNROLL
    for (int m = 0; m < count; ++m) {
      with_word(moves[m].word_bytes,
                [&](auto zero) { copy_keys<decltype(zero)>(team, heads, moves[m], before, runs); });
    }
    if (numbers.start_count > 0) write_starts(team, heads, before, runs);
    if (numbers.new_offset_count > 1) {
      heads.for_offsets([&](int64_t i, int place) {
        const auto is_earlier = [&](int head) { return heads[head] < place; };
        store_index(numbers.new_offsets, 0, i,
                    before + partition_point_by_halves(heads.count, is_earlier));
      });
    }
  }

 private:
  template <class Word, class Team>
  ORDO_FUNCTION static void copy_keys(const Team& team, const TileHeads<Team>& heads,
                                      const Move& move, int64_t before, int runs) {
    constexpr int together = sizeof(Word) == 4 ? 8 : 4;
    ORDO_NO_UNROLL
    for (int first = team.rank(); first < runs; first += together * usual_team_size) {
      const int mine = divide_up(runs - first, int{usual_team_size});
      ORDO_NO_UNROLL
      for (int byte = 0; byte < move.from.width; byte += sizeof(Word)) {
        const char* const from = move.from.at(0, heads.begin) + byte;
        Word words[together] = {};
        for_few_items<Team, together>(mine, [&](int j) {
          words[j] =
              load<Word>(from + heads[first + j * usual_team_size] * move.from.column_stride);
        });
        visit_strided<Team, together>(move.to.from_byte(byte),
                                      {0, before + first, 0, usual_team_size, mine},
                                      [&](int j, char* address) { store(address, words[j]); });
      }
    }
  }

  // The entries after the last run's are as many as the keys that are no heads. So each tile fills
  // one for each such key of its own, from the back, and none needs to know the total.
  template <class Team>
  ORDO_FUNCTION void write_starts(const Team& team, const TileHeads<Team>& heads, int64_t before,
                                  int runs) const {
    const Strided& starts = numbers.starts;
    const int64_t end = keys.length + 1 - (heads.begin - before);
    const int64_t first = end - (heads.high - runs);
    const auto filled =
        static_cast<int>(larger<int64_t>(smaller(end, numbers.start_count) - first, 0));
    with_word(starts.width, [&](auto zero) {
      using Word = decltype(zero);
      for_strided(team, heads.count, [&](int head) {
        store(starts.at(0, before + head), from_base<Word>(starts.base, heads.begin + heads[head]));
      });
      for_strided(team, filled, [&](int i) {
        store(starts.at(0, first + i), from_base<Word>(starts.base, keys.length));
      });
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
