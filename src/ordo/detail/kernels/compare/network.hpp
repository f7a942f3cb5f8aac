// A bitonic sorting network in scratch, for items of any type. It sorts whole rows that fit a team,
// and the initial runs of a segmented merge sort. Each thread loads a few items into registers, and
// takes them through all the consecutive stages that pair only those items.
//
// Every item carries a tag with its original slot. Tags break ties, which makes the network stable.
// It only exchanges items, so none is lost under any comparator.
#pragma once

#include <ordo/detail/kernels/compare/pieces.hpp>
#include <ordo/detail/team/network.hpp>

namespace ordo::ORDO_DETAIL {

template <class Comparison>
class Network {
  using Item = typename Comparison::Item;

 public:
  static constexpr int block = network_items(sizeof(Item));

  // A tag is (group << 16) | original slot, where a group is a segment. Items of different groups
  // are never exchanged, so each group keeps its slots. Padding is the last group.
  static constexpr uint32_t padding = 0xffff0000U;

  ORDO_FUNCTION Network(const Comparison& comparison, char* scratch, int threads)
      : comparison_(comparison),
        threads_(threads),
        tags_(reinterpret_cast<uint32_t*>(scratch)),
        items_(reinterpret_cast<Item*>(tags_ + threads * (block + 1))) {}

  ORDO_FUNCTION uint32_t& tag(int slot) const { return tags_[spread(slot)]; }
  ORDO_FUNCTION Item& item(int slot) const { return items_[spread(slot)]; }

  // Sorts every aligned range of `width` slots, which is a power of two of at least `block`. Begins
  // and ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void sort(const Team& team, int width) const {
    team.barrier();
    ORDO_NO_UNROLL
    for (int span = block; span <= width; span *= 2) {
      ORDO_NO_UNROLL
      for (int reach = span; reach > 1; reach /= block) {
        for_threads(team, threads_, [&](int thread) { step(thread, span, reach); });
        team.barrier();
      }
    }
  }

  struct Entry {
    Item item;
    uint32_t tag;
  };

  // A stable compare-exchange with one call of the comparator: the item that came later in the
  // input goes first only if it strictly precedes the other. Padding starts in the highest slots
  // and never moves, so only `high` needs the test for it.
  ORDO_FUNCTION void put_in_order(Entry& low, Entry& high) const {
    const Entry first = low;
    const Entry second = high;
    const bool are_peers =
        second.tag < padding && (!Comparison::is_segmented || (first.tag ^ second.tag) >> 16 == 0);
    const bool rises = first.tag < second.tag;
    const Item later = rises ? second.item : first.item;
    const Item earlier = rises ? first.item : second.item;
    if (are_peers && comparison_.precedes(later, earlier) == rises) {
      low = second;
      high = first;
    }
  }

 private:
  // Skips one slot after each block, to avoid bank conflicts between threads' blocks.
  ORDO_FUNCTION static int spread(int slot) {
    return slot + static_cast<int>(static_cast<unsigned>(slot) / block);
  }

  // Runs up to log2(block) stages of the bitonic merge of `span` slots, from distance reach / 2
  // down. A merge's first stage pairs each slot with its mirror image, so every stage puts the
  // lesser item in the lower slot. The first step of a sort also sorts both halves of the block.
  ORDO_FUNCTION void step(int thread, int span, int reach) const {
    const int gap = larger(reach / block, 1);
    const int low = thread & (gap - 1);
    const bool is_first = reach == span;
    // The thread's items lie `gap` apart. In a first stage, its upper half is the mirror image.
    const auto slot = [&](int k) {
      return (thread - low) * block + k * gap + (is_first && k >= block / 2 ? gap - 1 - low : low);
    };
    Entry mine[block];
    ORDO_UNROLL
    for (int k = 0; k < block; ++k) mine[k] = {item(slot(k)), tag(slot(k))};
    if (span == block) sort_group<block / 2>(*this, mine);
    if (is_first) exchange_in_group<block - 1>(*this, mine);
    const int distance = is_first ? block / 4 : reach / 2;  // of the next stage, at most
    if (distance >= 4) exchange_in_group<4>(*this, mine);
    if (distance >= 2) exchange_in_group<2>(*this, mine);
    if (distance >= 1) exchange_in_group<1>(*this, mine);
    ORDO_UNROLL
    for (int k = 0; k < block; ++k) {
      item(slot(k)) = mine[k].item;
      tag(slot(k)) = mine[k].tag;
    }
  }

  const Comparison& comparison_;
  int threads_;
  uint32_t* tags_;
  Item* items_;
};

// Sorts rows that fit a team, several to a team when they are short. The same launch writes the
// indices and permutes the keys and values, which it may do in place because a barrier separates
// the loads of each word from its stores.
template <class Comparison, size_t MostMoves>
struct NetworkRowsKernel {
  using Net = Network<Comparison>;
  static constexpr int most_threads = most_network_threads;
  static constexpr int least_teams = 1;

  Comparison comparison;
  int64_t rows;
  int length;
  int kept;        // the columns that are written
  int width_log2;  // of the slots of a row
  int threads;     // of a GPU team; a host team does the work of as many
  Strided indices;
  int count = 0;  // of moves
  Move moves[MostMoves] = {};

  // The number of rows that a team sorts.
  ORDO_FUNCTION int height() const { return threads * Net::block >> width_log2; }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Net network(comparison, team.scratch(), threads);
    const int each = is_host<Team> ? threads * Net::block : Net::block;
    const int mask = (1 << width_log2) - 1;
    // Calls f(j, slot, row, column) for each of this thread's slots.
    const auto for_slots = [&](const auto& f) {
      for_few_items<Team, Net::block>(each, [&](int j) {
        const int slot = team.rank() + j * team.size();
        f(j, slot, team.index() * height() + (slot >> width_log2), slot & mask);
      });
    };
    for_slots([&](int /*j*/, int slot, int64_t row, int column) {
      const bool is_key = row < rows && column < length;
      if (is_key) network.item(slot) = comparison.input_at(row, column);
      network.tag(slot) = is_key ? slot : Net::padding;
    });
    network.sort(team, 1 << width_log2);

    const auto for_outputs = [&](const auto& f) {
      for_slots([&](int j, int slot, int64_t row, int column) {
        if (row < rows && column < kept) f(j, row, column, network.tag(slot) & mask);
      });
    };
    if (indices.exists()) {
      for_outputs([&](int /*j*/, int64_t row, int column, int origin) {
        store_index(indices, row, column, origin);
      });
    }
    ORDO_NO_UNROLL
    for (int m = 0; m < count; ++m) {
      const Move& move = moves[m];
      with_word(move.word_bytes, [&](auto zero) {
        using Word = decltype(zero);
        ORDO_NO_UNROLL
        for (int64_t byte = 0; byte < move.from.width; byte += sizeof(Word)) {
          ORDO_ITEMS(team, Word, words, item_slots<Team, Net::block>);
          begin_items<Team>(words);
          for_outputs([&](int j, int64_t row, int /*column*/, int origin) {
            words[j] = load<Word>(move.from.at(row, origin) + byte);
          });
          team.barrier();
          for_outputs([&](int j, int64_t row, int column, int /*origin*/) {
            store(move.to.at(row, column) + byte, words[j]);
          });
        }
      });
    }
  }
};

// Sorts the pieces (pieces.hpp) of each initial run of a segmented sort. A piece's group is the
// slot at which it begins.
template <class Comparison>
struct NetworkRunsKernel {
  using Net = Network<Comparison>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 2;

  Comparison comparison;
  RowRuns runs;
  Pieces pieces;
  MergeBuffers buffers;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const Net network(comparison, team.scratch(), runs.run / Net::block);
    const auto run = runs[team.index()];
    for_strided(team, runs.run, [&](int slot) {
      network.tag(slot) = Net::padding;
      if (slot >= run.length) return;
      const int64_t group = pieces.segmented.around(run.begin + slot).begin - run.begin;
      network.item(slot) = comparison.input_at(run.row, run.begin + slot);
      network.tag(slot) = static_cast<uint32_t>(larger<int64_t>(group, 0)) << 16 | slot;
    });
    network.sort(team, runs.run);
    for_strided(team, run.length, [&](int slot) {
      const int rounds = pieces.rounds_of(pieces.segmented.around(run.begin + slot));
      Comparison::put(buffers.before(rounds), run.row, run.begin + slot, network.item(slot),
                      run.begin + (network.tag(slot) & 0xffff));
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
