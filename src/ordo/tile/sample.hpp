// Stratified random samples, and a search tree over the splitters taken from one.
#pragma once

#include <ordo/keys/codec.hpp>
#include <ordo/tile/items.hpp>

namespace ordo::detail {

// Chris Wellons's lowbias32 integer hash.
ORDO_FUNCTION uint32_t mix_bits(uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
  return bits ^ (bits >> 16);
}

// A random place in the i-th of `samples` equal parts of 0..length-1.
ORDO_FUNCTION uint32_t sample_place(uint32_t i, uint32_t samples, uint32_t length, uint32_t seed) {
  const uint32_t part = all_ones<uint32_t> / samples;
  return scaled(length, i * part + scaled(part, mix_bits(mix_bits(seed) + i)));
}

// 2^depth - 1 splitters, stored level by level from node 1, so that the lanes of a search read
// neighbouring words.
template <class Splitter>
struct SplitterTree {
  Splitter* nodes;
  int depth;

  // Sets the splitter that has `rank` - 1 others before it.
  ORDO_FUNCTION void set(int rank, Splitter splitter) const {
    const int height = highest_bit(static_cast<uint32_t>(rank & -rank));
    nodes[((1 << depth) + rank) >> (height + 1)] = splitter;
  }

  // found[j] becomes the number of splitters less than item(j). Items descend together, so that
  // their reads overlap; item(j) must be valid for every slot if count > 0.
  template <class Team, class Item, int Slots>
  ORDO_FUNCTION void search(int count, const Item& item, uint32_t (&found)[Slots]) const {
    if (count == 0) return;
    const int slots = is_host<Team> ? count : Slots;
    for_items<Team>(slots, [&](int j) { found[j] = 1; });
    ORDO_NO_UNROLL
    for (int level = 0; level < depth; ++level) {
      for_items<Team>(
          slots, [&](int j) { found[j] = 2 * found[j] + (nodes[found[j]] < item(j) ? 1 : 0); });
    }
    for_items<Team>(slots, [&](int j) { found[j] -= 1U << depth; });
  }
};

}  // namespace ordo::detail
