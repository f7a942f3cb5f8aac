// Merges two sorted arrays in one launch, as a round of the merge sort merges two runs.
//
// A team has a tile of the output. Two warps search for the tile's ends in the inputs, the team
// loads what is compared into scratch, and each thread merges a few items by merge path. That gives
// each output's source, by which every array is then copied.
#pragma once

#include <ordo/detail/keys/box.hpp>
#include <ordo/detail/plan/reorder.hpp>
#include <ordo/detail/tile/flat.hpp>
#include <ordo/detail/tile/sorted_pair.hpp>

namespace ordo::ORDO_DETAIL {

template <class Ordering>
struct MergePairKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  using Item = Box<typename Ordering::Compared>;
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
  int count = 0;
  MergeMove moves[most_gathered_arrays] = {};

  Launch launch() const {
    return {divide_up<int64_t>(pair.length, tile), most_threads, sizeof(Scratch)};
  }

  // A tile's items are numbered through its range of `a`, and on through that of `b`.
  struct Tile {
    const SortedPair<Ordering>& pair;
    Item* items;
    int64_t a_first;
    int64_t b_first;
    int a_count;

    ORDO_FUNCTION int64_t in_pair(int i) const {
      return i < a_count ? a_first + i : pair.a_length + b_first + (i - a_count);
    }

    ORDO_FUNCTION bool precedes(int i, int j) const {
      if constexpr (is_staged) {
        return pair.ordering.precedes(items[i].get(), items[j].get());
      } else {
        return pair.precedes(in_pair(i), in_pair(j));
      }
    }
  };

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    auto& scratch = *reinterpret_cast<Scratch*>(team.scratch());
    const int64_t first = team.index() * tile;
    const auto length = static_cast<int>(smaller<int64_t>(pair.length - first, tile));
    if (team.warp() < 2) {
      const int64_t split = pair.runs().split_by_warp(team, first + team.warp() * length);
      if (team.lane() == 0) (team.warp() == 0 ? scratch.found.begin : scratch.found.end) = split;
    }
    team.barrier();
    const Extent of_a = pair.range_of_a(first, first + length, scratch.found);
    char* const staged = scratch.items;
    const Tile mine{pair, reinterpret_cast<Item*>(staged), of_a.begin, first - of_a.begin,
                    static_cast<int>(of_a.length())};
    if constexpr (is_staged) {
      Item items[each];
      ORDO_UNROLL
      for (int j = 0; j < each; ++j)
        new (items + j)
            Item(pair[mine.in_pair(smaller(j * most_threads + team.rank(), length - 1))]);
      ORDO_UNROLL
      for (int j = 0; j < each; ++j)
        new (mine.items + j * most_threads + team.rank()) Item(items[j]);
      team.barrier();
    }

    const int diagonal = smaller(team.rank() * each, length);
    run_pair(ItemCodes<Tile>{&mine}, mine.a_count, length)
        .template merge<Team>(diagonal, smaller(length - diagonal, int{each}),
                              [&](int j, const auto& /*code*/, int source) {
                                scratch.sources[diagonal + j] = static_cast<uint16_t>(source);
                              });
    team.barrier();

    ORDO_NO_UNROLL
    for (int start = team.rank(); start < length; start += most_threads * FlatItems::each) {
      const auto place = [&](int j) { return start + j * most_threads; };
      ORDO_NO_UNROLL
      for (int m = 0; m < count; ++m) {
        const MergeMove& move = moves[m];
        FlatItems::copy(
            move.out.width, move.word_bytes,
            [&](int j) {
              const int i = scratch.sources[smaller(place(j), length - 1)];
              return i < mine.a_count ? move.a.at(0, mine.a_first + i)
                                      : move.b.at(0, mine.b_first + (i - mine.a_count));
            },
            [&](int j) { return place(j) < length ? move.out.at(0, first + place(j)) : nullptr; });
      }
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
