// Merges two sorted arrays, as a round of the merge sort merges two runs.
//
// A team has a tile of the output. It finds the tile's ends in the inputs, and loads what is
// compared into scratch. Each thread merges a few items by merge path. That gives each output's
// source, by which every array is then copied.
#pragma once

#include <ordo/detail/backend/hints.hpp>
#include <ordo/detail/keys/box.hpp>
#include <ordo/detail/plan/reorder.hpp>
#include <ordo/detail/tile/items.hpp>
#include <ordo/detail/tile/sorted_pair.hpp>

namespace ordo::ORDO_DETAIL {

template <class Ordering>
struct MergePairKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  // Plain numbers lie in scratch as they are stored, and are written from there.
  static constexpr bool holds_keys = orders_numbers<Ordering>;
  using Item =
      Box<std::conditional_t<holds_keys, typename Ordering::Key, typename Ordering::Compared>>;
  // Odd, so that threads meet no bank conflict. A longer tile spreads the wait for its searches.
  static constexpr int each = sizeof(Item) <= 4 ? 15 : sizeof(Item) <= 8 ? 11 : 7;
  static constexpr int tile = most_threads * each;
  // Wider items would leave no room for four teams, and are compared where they lie.
  static constexpr bool is_staged = sizeof(Item) <= 16;

  struct Scratch {
    Extent found;
    uint16_t sources[tile];
    alignas(scratch_alignment) char items[is_staged ? tile * sizeof(Item) : 1];
  };

  SortedPair<Ordering> pair;
  // The keys of `a` before each tile and after the last. If null, two warps search for the team's.
  const int64_t* splits = nullptr;
  bool starts_with_keys = false;  // whether the first move is that of the keys
  int count = 0;
  MergeMove moves[most_gathered_arrays] = {};

  Launch launch() const {
    return {divide_up<int64_t>(pair.length, tile), most_threads, sizeof(Scratch)};
  }

  // A tile's items are numbered through its range of `a`, and on through that of `b`.
  struct Tile {
    int64_t first;  // in the output
    int length;
    int64_t a_first;
    int a_count;

    ORDO_FUNCTION int64_t b_shift() const { return first - a_first - a_count; }
  };

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto& scratch = *reinterpret_cast<Scratch*>(team.scratch());
    const Tile mine = find_tile(team, scratch);
    auto* const items = reinterpret_cast<Item*>(&scratch.items);
    if constexpr (is_staged) stage(team, mine, items);
    for (int m = holds_keys && starts_with_keys ? 1 : 0; m < count; ++m) {
      if (team.rank() * each < mine.length) prefetch(source_of(moves[m], mine, team.rank() * each));
    }

    const auto code_at = [&](int i) {
      if constexpr (holds_keys) {
        return pair.ordering.project(items[i].get());
      } else if constexpr (is_staged) {
        return StagedCode{&pair.ordering, items[i]};
      } else {
        return ItemCode<SortedPair<Ordering>, int64_t>{&pair, in_pair(mine, i)};
      }
    };
    const int diagonal = smaller(team.rank() * each, mine.length);
    run_pair(code_at, mine.a_count, mine.length)
        .template merge<Team>(diagonal, smaller(mine.length - diagonal, int{each}),
                              [&](int j, const auto& /*code*/, int source) {
                                scratch.sources[diagonal + j] = static_cast<uint16_t>(source);
                              });
    team.barrier();

    if constexpr (holds_keys) {
      using Key = typename Ordering::Key;
      if (starts_with_keys) {
        visit_range<Team, Key, each, most_threads>(
            moves[0].out, outputs(team, mine), [&](int j, char* address) {
              store(address, items[scratch.sources[place(team, j)]].get());
            });
      }
    }
    ORDO_NO_UNROLL
    for (int m = holds_keys && starts_with_keys ? 1 : 0; m < count; ++m) {
      with_word(moves[m].word_bytes,
                [&](auto zero) { copy<decltype(zero)>(team, moves[m], mine, scratch.sources); });
    }
  }

 private:
  struct StagedCode {
    const Ordering* ordering;
    Item item;

    ORDO_FUNCTION bool operator<(const StagedCode& other) const {
      return ordering->precedes(item.get(), other.item.get());
    }
  };

  template <class Team>
  ORDO_FUNCTION static int place(const Team& team, int j) {
    return j * most_threads + team.rank();
  }

  template <class Team>
  ORDO_FUNCTION static StridedRange outputs(const Team& team, const Tile& mine) {
    return {0, mine.first + team.rank(), 0, most_threads,
            divide_up(mine.length - team.rank(), int{most_threads})};
  }

  ORDO_FUNCTION int64_t in_pair(const Tile& mine, int i) const {
    return i + (i < mine.a_count ? mine.a_first : pair.a_length + mine.b_shift());
  }

  ORDO_FUNCTION static const char* source_of(const MergeMove& move, const Tile& mine, int i) {
    return i < mine.a_count ? move.a.at(0, mine.a_first + i) : move.b.at(0, mine.b_shift() + i);
  }

  // Sets words[j] to the word at `byte` of the tile's item number_of(j).
  template <class Word, class NumberOf>
  ORDO_FUNCTION static void read(const MergeMove& move, const Tile& mine, int64_t byte,
                                 const NumberOf& number_of, Word (&words)[each]) {
    if (move.a.column_stride == sizeof(Word) && move.b.column_stride == sizeof(Word)) {
      const auto* const a = reinterpret_cast<const Word*>(move.a.data) + mine.a_first;
      const auto* const b =
          reinterpret_cast<const Word*>(move.b.data) + (mine.first - mine.a_first);
      ORDO_UNROLL
      for (int j = 0; j < each; ++j) {
        const int i = number_of(j);
        words[j] = load<Word>(
            reinterpret_cast<const char*>(i < mine.a_count ? a + i : b + (i - mine.a_count)));
      }
    } else {
      ORDO_UNROLL
      for (int j = 0; j < each; ++j)
        words[j] = load<Word>(source_of(move, mine, number_of(j)) + byte);
    }
  }

  template <class Team>
  ORDO_FUNCTION Tile find_tile(const Team& team, Scratch& scratch) const {
    const int64_t first = team.index() * tile;
    const auto length = static_cast<int>(smaller<int64_t>(pair.length - first, tile));
    if (splits == nullptr) {
      if (team.warp() < 2) {
        const int64_t split = pair.runs().split_by_warp(team, first + team.warp() * length);
        if (team.lane() == 0) (team.warp() == 0 ? scratch.found.begin : scratch.found.end) = split;
      }
      team.barrier();
    }
    const Extent found =
        splits == nullptr ? scratch.found : Extent{splits[team.index()], splits[team.index() + 1]};
    const Extent of_a = pair.range_of_a(first, first + length, found);
    return {first, length, of_a.begin, static_cast<int>(of_a.length())};
  }

  // Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void stage(const Team& team, const Tile& mine, Item* items) const {
    const auto number_of = [&](int j) { return smaller(place(team, j), mine.length - 1); };
    std::conditional_t<holds_keys, typename Ordering::Key, Item> loaded[each];
    if constexpr (holds_keys) {
      read({pair.ordering.key_at.arrays[0], pair.b_at.arrays[0], {}}, mine, 0, number_of, loaded);
    } else {
      ORDO_UNROLL
      for (int j = 0; j < each; ++j) new (loaded + j) Item(pair[in_pair(mine, number_of(j))]);
    }
    ORDO_UNROLL
    for (int j = 0; j < each; ++j) new (items + place(team, j)) Item(loaded[j]);
    team.barrier();
  }

  template <class Word, class Team>
  ORDO_FUNCTION static void copy(const Team& team, const MergeMove& move, const Tile& mine,
                                 const uint16_t* sources) {
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < move.out.width; byte += sizeof(Word)) {
      Word words[each];
      read(
          move, mine, byte,
          [&](int j) { return sources[smaller(place(team, j), mine.length - 1)]; }, words);
      visit_range<Team, Word, each, most_threads>(
          move.out.from_byte(byte), outputs(team, mine),
          [&](int j, char* address) { store(address, words[j]); });
    }
  }
};

// Stores the splits of all tiles, with a thread for each. On a busy device, a team that searches
// for its own keeps its scratch and most of its threads idle meanwhile.
template <class Ordering>
struct SplitPairKernel {
  static constexpr int most_threads = 64;
  static constexpr int least_teams = 4;
  static constexpr int tile = MergePairKernel<Ordering>::tile;

  SortedPair<Ordering> pair;
  int64_t* splits;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t index = team.index() * most_threads + team.rank();
    if ((index - 1) * tile < pair.length)
      splits[index] = pair.runs().split(smaller(index * tile, pair.length), tile);
  }
};

}  // namespace ordo::ORDO_DETAIL
