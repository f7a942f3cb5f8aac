// Sorts one patch on one thread of the host sort: it turns the keys into words, sorts each
// sequence, and writes the outputs.
//
// Keys alone are encoded, sorted and decoded. With a payload, the thread finds the stable order
// (order.hpp) and then writes each array in that order (emit.hpp). Every array is copied to a
// buffer before it is permuted, so the output may be the input.
#pragma once

#include <ordo/detail/host/order.hpp>

namespace ordo::ORDO_DETAIL {

// Encodes keys that have no payload as words. `words` may be the keys' own memory.
template <class Codec, class Word>
ORDO_OUT_OF_LINE void read_words(const Patch& patch, const Strided& keys, Codec codec,
                                 Word* words) {
  using Bits = typename Codec::Bits;
  walk_patch<Bits>(patch, keys, [=](int64_t i, const char* from) {
    put_word(words, i, signed_word(codec.encode(load<Bits>(from))));
  });
}

// The inverse of read_words.
template <class Codec, class Word>
ORDO_OUT_OF_LINE void write_words(const Patch& patch, const Strided& keys, Codec codec,
                                  const Word* words) {
  walk_patch<typename Codec::Bits>(patch, keys, [=](int64_t i, char* to) {
    store(to, codec.decode(unsigned_code(word_at(words, i))));
  });
}

// Writes narrow keys by decoding the sorted words, which is faster than to gather them. It returns
// false instead if they are wide, or a code is ambiguous.
template <class Codec>
ORDO_OUT_OF_LINE bool decode_keys([[maybe_unused]] const Patch& patch,
                                  [[maybe_unused]] const Strided& array,
                                  [[maybe_unused]] Codec codec, [[maybe_unused]] WordOrder order) {
  if constexpr (sizeof(typename Codec::Code) == 8) {
    return false;
  } else {
    const auto code_at = [=](int64_t i) ORDO_LAMBDA_INLINE {
      return static_cast<uint32_t>(static_cast<uint64_t>(word_at(order.words, i)) >>
                                   narrow_number_bits);
    };
    uint32_t ambiguous = 0;
    if constexpr (!Codec::is_exact) {
      for (int64_t i = 0; i < patch.ranges * patch.length; ++i)
        ambiguous |= codec.is_ambiguous(code_at(i)) ? 1 : 0;
    }
    if (ambiguous != 0) return false;
    walk_patch<typename Codec::Bits>(
        patch, array, [=](int64_t i, char* to) { store(to, codec.decode(code_at(i))); });
    return true;
  }
}

// The items that lie in `patch` of `arrays`. As an input, arrays.indices holds 32-bit positions if
// it exists.
struct PlacedItems {
  Patch patch;
  Sink arrays;
};

// Writes the values or the indices in the given order. This overwrites the worker's spare buffer.
template <class Payload>
void move_payload(Worker& worker, const PlacedItems& from, const PlacedItems& to, WordOrder order) {
  if constexpr (Payload::has_values) {
    move_in_order<typename Payload::Word>(from.patch, from.arrays.values, to.patch,
                                          to.arrays.values, order, worker.spare);
  } else if constexpr (Payload::has_positions) {
    Numbering numbering{nullptr, worker.sequences.origins()};
    if (from.arrays.indices.exists()) {
      auto* const positions = reinterpret_cast<uint32_t*>(worker.spare);
      read_items(from.patch, from.arrays.indices, positions);
      numbering.positions = positions;
    }
    write_any_indices(to.patch, to.arrays.indices, order, numbering);
  }
}

// Sorts the worker's sequences from one place to another, which may be the same.
template <class Payload, class Codec>
ORDO_OUT_OF_LINE void sort_patch(Worker& worker, const Codec& codec, const PlacedItems& from,
                                 const PlacedItems& to) {
  // Only a bucket, which is gathered from the workspace, must be copied even if it is sorted
  // already.
  const bool stays = from.patch.cuts == nullptr;
  if constexpr (Payload::has_positions) {
    auto* const keys = reinterpret_cast<typename Codec::Bits*>(worker.spare);
    read_items(from.patch, from.arrays.keys, keys);
    const auto [order, moves_any, has_lost_keys] = find_order(worker, codec, keys, true);
    const bool is_done = stays && !moves_any;
    if (to.arrays.keys.exists() && !is_done &&
        !decode_keys(to.patch, to.arrays.keys, codec, order)) {
      if (has_lost_keys) read_items(from.patch, from.arrays.keys, keys);
      write_in_order(to.patch, to.arrays.keys, keys, order);
    }
    if (!Payload::has_values || !is_done) move_payload<Payload>(worker, from, to, order);
  } else {
    using Word = std::make_signed_t<typename Codec::Code>;
    auto* const words = reinterpret_cast<Word*>(worker.words);
    read_words(from.patch, from.arrays.keys, codec, words);
    const bool is_own_buffer = worker.words != to.arrays.keys.at(to.patch.row, to.patch.column);
    if (worker.sort(words) || !stays || !is_own_buffer)
      write_words(to.patch, to.arrays.keys, codec, words);
  }
}

}  // namespace ordo::ORDO_DETAIL
