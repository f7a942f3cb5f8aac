// Tells a team what lies before its tile, within the one launch: how many heads, and the sum of the
// run that is still open.
//
// Each team publishes its tile as a node of the RunTree, and the team of a node's last tile also
// publishes that node. All that precedes a tile is then at most 63 nodes of each level, and each
// has a thread to wait for it. With 4 children in place of 64, tile 9 reads the nodes in brackets:
//
//   level 1  [  0 .. 3  ] [  4 .. 7  ]
//   level 0   0  1  2  3   4  5  6  7  [8] 9
//
// Teams take their tiles in the order in which they start, so one waits only for teams that are
// already running. A node is published before anything of its own level is awaited, so no chain of
// waits is longer than the tree is high. Every word carries its own flag, so no fence is needed.
#pragma once

#include <ordo/detail/tile/items.hpp>
#include <ordo/detail/tile/run_sums.hpp>

namespace ordo::ORDO_DETAIL {

// A node's sum is that of its last run, from the run's head or the node's start to the node's end.
// It passes as 32-bit words.
template <class Sums>
struct RunNode {
  static constexpr int sum_words = divide_up<int>(sum_bytes<Sums>, 4);

  uint64_t heads = 0;
  uint32_t words[larger(sum_words, 1)] = {};

  template <class Sum>
  ORDO_FUNCTION void set_sum(const Sum& sum) {
    memcpy(words, static_cast<const void*>(&sum), sizeof(Sum));
  }
};

// Thread r reads a node of the level that is r / 64 from the top. So the threads, and their slots
// here, are in the order of their nodes' keys.
template <class Sums>
struct LookbackScratch {
  static constexpr int slots = RunTree::levels * RunTree::fan_in;
  // Wider sums would not fit, and are read again when they are added.
  static constexpr int kept_words = sum_bytes<Sums> <= 64 ? RunNode<Sums>::sum_words : 0;

  uint64_t heads[slots / 32];  // of each warp's nodes
  int last_cut[slots / 32];    // the last slot of each warp whose node has a head, or -1
  uint32_t sums[larger(slots * kept_words, 1)];
};

template <class Team, class Sums>
class Lookback {
  using Node = RunNode<Sums>;
  using Sum = SumOf<Sums>;
  using Scratch = LookbackScratch<Sums>;
  static constexpr int fan_in = RunTree::fan_in;
  static constexpr int levels = RunTree::levels;
  static constexpr uint64_t is_published = top_bit<uint64_t>;

 public:
  ORDO_FUNCTION Lookback(const Team& team, const RunBoard& board, const Sums& sums,
                         Scratch& scratch, uint32_t tile)
      : team_(team), board_(board), sums_(sums), scratch_(scratch), tile_(tile) {}

  // Publishes the tile, which thread 0 gives, and each node that ends with it. Unless `is_in_run`,
  // their sums are never used. All threads must call it.
  ORDO_FUNCTION void publish(Node node, [[maybe_unused]] bool is_in_run) {
    ORDO_NO_UNROLL
    for (;; ++known_) {
      if (team_.rank() == 0) store(board_.node(known_, index_at(known_)), node);
      if (known_ == levels - 1 || elders_at(known_) < fan_in - 1) return;
      wait_for(known_, known_ + 1);
      if (team_.rank() != 0) continue;
      if constexpr (has_sums<Sums>) {
        if (node.heads == 0 && is_in_run)
          node.set_sum(sums_.add(open_sum(known_, known_ + 1), sum_of(node.words)));
      }
      node.heads += heads_of(known_, known_ + 1);
    }
  }

  // Returns the number of heads before the tile. All threads must call it, after publish().
  ORDO_FUNCTION int64_t heads_before() const {
    wait_for(known_, levels);
    return static_cast<int64_t>(heads_of(0, levels));
  }

  // The sum of the last run in the awaited nodes of the levels from `low` to before `high`.
  ORDO_FUNCTION Sum open_sum(int low = 0, int high = levels) const {
    int start = first_slot(high - 1);
    for_warps(low, high, [&](int warp) { start = larger(start, scratch_.last_cut[warp]); });
    Sum sum = term(start);
    ORDO_NO_UNROLL
    for (int level = level_of(start); level >= low; --level) {
      const int first = first_slot(level);
      sum = sums_.add_each(sum, larger(first, start + 1), first + elders_at(level),
                           [&](int slot) { return term(slot); });
    }
    return sum;
  }

 private:
  ORDO_FUNCTION static int first_slot(int level) { return (levels - 1 - level) * fan_in; }
  ORDO_FUNCTION static int level_of(int slot) { return levels - 1 - slot / fan_in; }

  // The number of the tile's own node of a level, and how many siblings precede that.
  ORDO_FUNCTION uint32_t index_at(int level) const { return tile_ >> level * RunTree::fan_in_log2; }
  ORDO_FUNCTION int elders_at(int level) const {
    return static_cast<int>(index_at(level) % fan_in);
  }

  template <class F>
  ORDO_FUNCTION static void for_warps(int low, int high, const F& f) {
    for (int warp = first_slot(high - 1) / Team::lanes; warp < first_slot(low - 1) / Team::lanes;
         ++warp)
      f(warp);
  }

  ORDO_FUNCTION uint64_t heads_of(int low, int high) const {
    uint64_t heads = 0;
    for_warps(low, high, [&](int warp) { heads += scratch_.heads[warp]; });
    return heads;
  }

  // Reads the elder siblings of the levels from `low` to before `high`. Ends with a barrier.
  ORDO_FUNCTION void wait_for(int low, int high) const {
    const int slot = team_.rank();
    const int level = level_of(slot);
    const bool is_read = level >= low && level < high;
    const Node node = is_read && slot % fan_in < elders_at(level) ? await(slot) : Node{};
    // A node has at most 2^30 heads, so the halves of a warp's counts add up in 32 bits.
    const uint64_t heads =
        team_.warp_sum(static_cast<uint32_t>(node.heads & 0xffff)) +
        (uint64_t{team_.warp_sum(static_cast<uint32_t>(node.heads >> 16))} << 16);
    if (is_read && team_.lane() == 0) scratch_.heads[team_.warp()] = heads;
    if constexpr (has_sums<Sums>) {
      const uint32_t not_last = team_.warp_min(node.heads > 0 ? ~(slot + 1) : ~0);
      if (is_read && team_.lane() == 0)
        scratch_.last_cut[team_.warp()] = static_cast<int>(~not_last) - 1;
      for (int i = 0; is_read && i < Scratch::kept_words; ++i)
        scratch_.sums[slot * Scratch::kept_words + i] = node.words[i];
    }
    team_.barrier();
  }

  ORDO_FUNCTION void store(uint64_t* words, const Node& node) const {
    team_.publish(words, is_published | node.heads);
    for (int i = 0; i < Node::sum_words; ++i)
      team_.publish(words + 1 + i, is_published | node.words[i]);
  }

  ORDO_FUNCTION Node await(int slot) const {
    const int level = level_of(slot);
    uint64_t* const words = board_.node(level, index_at(level) - elders_at(level) + slot % fan_in);
    Node node;
    for (uint64_t flags = 0; flags < is_published;) {
      flags = team_.peek(words);
      node.heads = flags - is_published;
      for (int i = 0; i < Node::sum_words; ++i) {
        const uint64_t word = team_.peek(words + 1 + i);
        node.words[i] = static_cast<uint32_t>(word);
        flags &= word;
      }
    }
    return node;
  }

  ORDO_FUNCTION static Sum sum_of(const uint32_t* words) {
    alignas(Sum) char bytes[sizeof(Sum)];
    memcpy(bytes, words, sizeof(Sum));
    const char* const start = bytes;
    return Sum(*reinterpret_cast<const Sum*>(start));
  }

  ORDO_FUNCTION Sum term(int slot) const {
    if constexpr (Scratch::kept_words > 0) {
      return sum_of(scratch_.sums + slot * Scratch::kept_words);
    } else {
      return sum_of(await(slot).words);
    }
  }

  const Team& team_;
  const RunBoard& board_;
  const Sums& sums_;
  Scratch& scratch_;
  uint32_t tile_;
  int known_ = 0;  // the levels below this have been awaited
};

}  // namespace ordo::ORDO_DETAIL
