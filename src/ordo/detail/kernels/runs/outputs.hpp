// Writes the outputs of a call on runs, once the heads are known. Threads take keys and not runs,
// so no length of run unbalances the work. If an output is too short, nothing is written.
#pragma once

#include <ordo/detail/plan/runs.hpp>
#include <ordo/detail/tile/items.hpp>
#include <ordo/detail/tile/offsets.hpp>

namespace ordo::ORDO_DETAIL {

// Which of a thread's keys are heads, and their numbers. A team has Items keys for each thread,
// from `begin` on, within one of the tiles of Heads. They are shared out as in a Stripe.
template <int Items>
struct HeadsOfThread {
  int first;             // in the team's keys
  int64_t first_number;  // of the tile of Heads
  uint32_t are_heads = 0;
  uint32_t numbers[Items];  // counted from first_number

  template <class Team>
  ORDO_FUNCTION HeadsOfThread(const Heads& heads, const Team& team, int64_t begin)
      : first(team.warp() * Team::lanes * Items + team.lane()),
        first_number(heads.tiles[smaller(begin, heads.length) / Heads::tile_keys]) {
    constexpr int step = Team::lanes / Heads::word_keys;
    const int64_t word = (begin + first) / Heads::word_keys;
    const auto words =
        static_cast<int>(clamped<int64_t>(heads.word_count() - word, 0, Items * step));
    const uint32_t bit = 1U << team.lane() % Heads::word_keys;
    ORDO_UNROLL
    for (int j = 0; j < Items; ++j) {
      const Heads::Word own = j * step < words ? heads.words[word + j * step] : Heads::Word{};
      are_heads |= (own.bits & bit) != 0 ? 1U << j : 0;
      numbers[j] = own.before + count_ones(own.bits & (bit - 1));
    }
  }

  ORDO_FUNCTION bool has(int j) const { return (are_heads >> j & 1) != 0; }
};

// Writes the integers and the first key of each run. Keys that are made unique in place go to the
// workspace, and a launch with `is_copy_back` returns them.
struct WriteRunsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  static constexpr int each = 8;
  static constexpr int tile = each * most_threads;

  int64_t items;  // as many as the keys, or the longest output, have
  Heads heads;
  RunNumbers numbers;
  int64_t room;
  bool is_copy_back = false;
  int count = 0;
  Move moves[most_gathered_arrays] = {};

  Launch launch() const { return {divide_up<int64_t>(items, tile), most_threads, 0}; }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t begin = team.index() * tile;
    const int64_t total = heads.total();
    HeadsOfThread<each> mine(heads, team, begin);
    if (total > room) return;
    const int64_t first = begin + mine.first;
    if (is_copy_back) {
      const auto left = static_cast<int>(clamped<int64_t>(total - first, 0, each * Team::lanes));
      mine.are_heads = (1U << divide_up(left, int{Team::lanes})) - 1;
      mine.first_number = first;
      for_few_items<Team, each>(each, [&](int j) { mine.numbers[j] = j * Team::lanes; });
    } else {
      write_numbers(team, begin, total, mine);
    }
    ORDO_NO_UNROLL
    for (int m = 0; m < count && mine.are_heads != 0; ++m)
      with_word(moves[m].word_bytes,
                [&](auto zero) { copy<Team, decltype(zero)>(moves[m], first, mine); });
  }

  template <class Team>
  ORDO_FUNCTION void write_numbers(const Team& team, int64_t begin, int64_t total,
                                   const HeadsOfThread<each>& mine) const {
    const auto left_of = [&](int64_t length) {
      return static_cast<int>(clamped<int64_t>(length - begin, 0, tile));
    };
    for_strided(team, left_of(numbers.new_offset_count), [&](int place) {
      const int64_t i = begin + place;
      if (i > 0 && !heads.segmented.allows(heads.segmented[i - 1])) abort_on_offsets();
      store_index(numbers.new_offsets, 0, i, heads.before(heads.offset(i)));
    });
    const Strided& starts = numbers.starts;
    if (!starts.exists()) return;
    with_word(starts.width, [&](auto zero) {
      using Word = decltype(zero);
      char* const to = starts.at(0, mine.first_number);
      const auto first = static_cast<Word>(begin + mine.first + starts.base);
      for_few_items<Team, each>(each, [&](int j) {
        if (mine.has(j))
          store(to + mine.numbers[j] * starts.column_stride,
                static_cast<Word>(first + j * Team::lanes));
      });
      const int end = left_of(numbers.start_count);
      for (int place = left_of(total) + team.rank(); place < end; place += most_threads)
        store(starts.at(0, begin + place), static_cast<Word>(heads.length + starts.base));
    });
  }

  template <class Team, class Word>
  ORDO_FUNCTION static void copy(const Move& move, int64_t first, const HeadsOfThread<each>& mine) {
    ORDO_NO_UNROLL
    for (int byte = 0; byte < move.from.width; byte += sizeof(Word)) {
      Word words[each] = {};
      visit_range<Team, Word, each, Team::lanes>(move.from.from_byte(byte),
                                                 {0, first, 0, Team::lanes, each},
                                                 [&](int j, const char* address) {
                                                   if (mine.has(j)) words[j] = load<Word>(address);
                                                 });
      char* const to = move.to.at(0, mine.first_number) + byte;
      for_few_items<Team, each>(each, [&](int j) {
        if (mine.has(j)) store(to + mine.numbers[j] * move.to.column_stride, words[j]);
      });
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
