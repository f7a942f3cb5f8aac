// The last phase of every sorting kernel: write a thread's sorted items to the outputs.
#pragma once

#include <ordo/keys/payload.hpp>
#include <ordo/layout/job.hpp>
#include <ordo/tile/items.hpp>

namespace ordo::detail {

// Item j goes where `walk` says; code_of(j) and position_of(j) describe it. Every thread of the
// team must call this: an original may be the output itself, so all read it before any writes.
template <class Payload, int Items = lane_items, class Team, class Codec, class CodeOf,
          class PositionOf>
ORDO_FUNCTION void emit(const Team& team, const Sink& sink, const Codec& codec, const Walk& walk,
                        const CodeOf& code_of, [[maybe_unused]] const PositionOf& position_of) {
  using Bits = typename Codec::Bits;
  const auto each = [&](const auto& f) { for_items<Team, Items>(walk.count, f); };
  [[maybe_unused]] const auto original = [&](const Strided& array, int j) {
    return array.at(walk.row, 0) + j * (walk.row_step * array.row_stride) +
           position_of(j) * array.column_stride;
  };

  if constexpr (Payload::has_positions) {
    if (sink.indices.exists()) {
      const Cursor out(sink.indices, walk);
      with_word(sink.indices.width, [&](auto zero) {
        each([&](int j) { store(out[j], static_cast<decltype(zero)>(position_of(j))); });
      });
    }
  }

  if (sink.keys.exists()) {
    const Cursor out(sink.keys, walk);
    bool restores = false;
    if constexpr (!Codec::is_exact) {
      if (sink.original_keys.exists()) {
        each([&](int j) { restores |= codec.is_ambiguous(code_of(j)); });
        restores = team.any(restores);
      }
    }
    if (!restores) {
      each([&](int j) { store(out[j], codec.decode(code_of(j))); });
    } else if constexpr (!Codec::is_exact) {
      Bits keys[item_slots<Team, Items>];
      each([&](int j) {
        keys[j] = codec.is_ambiguous(code_of(j)) ? load<Bits>(original(sink.original_keys, j))
                                                 : codec.decode(code_of(j));
      });
      team.barrier();
      each([&](int j) { store(out[j], keys[j]); });
    }
  }

  if constexpr (Payload::has_values) {
    using Word = typename Payload::Word;
    ORDO_NO_UNROLL
    for (int64_t byte = 0; byte < sink.values.width; byte += sizeof(Word)) {
      const Cursor out(sink.values, walk);
      Word words[item_slots<Team, Items>];
      each([&](int j) { words[j] = load<Word>(original(sink.original_values, j) + byte); });
      team.barrier();
      each([&](int j) { store(out[j] + byte, words[j]); });
    }
  }
}

}  // namespace ordo::detail
