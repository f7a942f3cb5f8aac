// The last step of the host sort when it has found an order (order.hpp): it writes the keys, values
// or indices of a patch in that order.
#pragma once

#include <ordo/detail/host/patch.hpp>
#include <ordo/detail/keys/codec.hpp>

namespace ordo::ORDO_DETAIL {

// A permutation, read from sorted words: the bits of word i under `mask` are the number of the item
// that goes to place i.
struct WordOrder {
  const int64_t* words;
  uint32_t mask;

  ORDO_HOST_INLINE uint32_t operator[](int64_t place) const {
    return static_cast<uint32_t>(word_at(words, place)) & mask;
  }
};

template <class Item>
ORDO_OUT_OF_LINE void write_in_order(const Patch& patch, const Strided& array, const Item* items,
                                     WordOrder order) {
  walk_patch<Item>(patch, array, [=](int64_t i, char* to) { store(to, word_at(items, order[i])); });
}

// Permutes values of any width, one Word of each at a time. They are first copied to `spare`, so
// the source and the target may be the same array.
template <class Word>
void move_in_order(const Patch& from, const Strided& source, const Patch& to, const Strided& target,
                   WordOrder order, char* spare) {
  Word* const copies = reinterpret_cast<Word*>(spare);
  for (int64_t byte = 0; byte < target.width; byte += sizeof(Word)) {
    read_items(from, source.from_byte(byte), copies);
    write_in_order(to, target.from_byte(byte), copies, order);
  }
}

// Says which index to write for item i of a patch. It is positions[i] if the items carry positions,
// i - origins[i] if the patch holds several sequences, and otherwise i.
struct Numbering {
  const uint32_t* positions = nullptr;
  const uint16_t* origins = nullptr;
};

template <class Index>
ORDO_OUT_OF_LINE void write_indices(const Patch& patch, const Strided& indices, WordOrder order,
                                    Numbering numbering) {
  const auto write = [&](auto index_of) {
    walk_patch<Index>(patch, indices,
                      [=, base = static_cast<Index>(indices.base)](int64_t i, char* to) {
                        store(to, from_base<Index>(base, index_of(i)));
                      });
  };
  if (numbering.positions != nullptr) {
    write([=](int64_t i) { return word_at(numbering.positions, order[i]); });
  } else if (numbering.origins != nullptr) {
    // An item stays within its sequence, so its old and new places have the same origin.
    write([=](int64_t i) { return order[i] - numbering.origins[i]; });
  } else {
    write([=](int64_t i) { return order[i]; });
  }
}

inline void write_any_indices(const Patch& patch, const Strided& indices, WordOrder order,
                              const Numbering& numbering) {
  if (indices.width == 4) return write_indices<uint32_t>(patch, indices, order, numbering);
  if (indices.width == 8) return write_indices<uint64_t>(patch, indices, order, numbering);
  if (indices.width == 2) return write_indices<uint16_t>(patch, indices, order, numbering);
  write_indices<uint8_t>(patch, indices, order, numbering);
}

}  // namespace ordo::ORDO_DETAIL
