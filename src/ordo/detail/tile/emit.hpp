// The last phase of a kernel that sorts codes: each thread writes its sorted items to the outputs.
//
// Indices come from the positions, and keys are decoded from their codes. Values, and keys whose
// codes are ambiguous (zeros and NaNs), are fetched from the original arrays. An original may be
// the output itself, so a barrier separates those reads from the writes.
#pragma once

#include <ordo/detail/layout/job.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// Fetches the values from their original columns and writes them, one Word of each at a time.
template <class Word, class Team, int Items = lane_items, int DenseStep = Team::lanes,
          class OriginOf>
ORDO_FUNCTION void emit_values(const Team& team, const Sink& sink, const StridedRange& range,
                               const OriginOf& origin_of) {
  const StridedRange row_starts = range.row_starts();
  ORDO_NO_UNROLL
  for (int64_t byte = 0; byte < sink.values.width; byte += sizeof(Word)) {
    ORDO_ITEMS(team, Word, words, item_slots<Team, Items>);
    begin_items<Team>(words);
    visit_strided<Team, Items>(
        sink.original_values.from_byte(byte), row_starts, [&](int j, const char* row) {
          words[j] = load<Word>(row + origin_of(j) * sink.original_values.column_stride);
        });
    team.barrier();
    visit_range<Team, Word, Items, DenseStep>(
        sink.values.from_byte(byte), range,
        [&](int j, char* address) { store(address, words[j]); });
  }
}

// Writes position_of(j) as the index of each item j of the range, if there are indices.
template <class Team, int Items = lane_items, int DenseStep = Team::lanes, int Group = Items,
          class PositionOf>
ORDO_FUNCTION void emit_indices(const Strided& indices, const StridedRange& range,
                                const PositionOf& position_of) {
  if (!indices.exists()) return;
  with_word(indices.width, [&](auto zero) {
    using Index = decltype(zero);
    const auto write = [&](int j, char* address) {
      store(address, from_base<Index>(indices.base, position_of(j)));
    };
    if constexpr (sizeof(Index) > 1) {
      visit_range<Team, Index, Items, DenseStep, Group>(indices, range, write);
    } else {
      visit_strided<Team, Items>(indices, range, write);
    }
  });
}

// Writes this thread's items to the places that `range` gives. Item j has the code code_of(j) and
// the index position_of(j), and came from column origin_of(j) of its row. Items that lie DenseStep
// apart take a fast path (visit_range), and missing ones are skipped Group at a time. Every thread
// of the team must call this, since it may contain barriers.
template <class Payload, class Team, int Items = lane_items, int DenseStep = Team::lanes,
          int Group = Items, class Codec, class CodeOf, class PositionOf, class OriginOf>
ORDO_FUNCTION void emit([[maybe_unused]] const Team& team, const Sink& sink, const Codec& codec,
                        const StridedRange& range, const CodeOf& code_of,
                        [[maybe_unused]] const PositionOf& position_of,
                        [[maybe_unused]] const OriginOf& origin_of) {
  using Bits = typename Codec::Bits;
  if constexpr (Payload::has_positions)
    emit_indices<Team, Items, DenseStep, Group>(sink.indices, range, position_of);

  if (sink.keys.exists()) {
    bool restores = false;  // whether any key of the team must be fetched
    if constexpr (!Codec::is_exact) {
      if (sink.original_keys.exists()) {
        for_items<Team, Items>(range.count,
                               [&](int j) { restores |= codec.is_ambiguous(code_of(j)); });
        restores = team.any(restores);
      }
    }
    if (!restores) {
      visit_range<Team, Bits, Items, DenseStep, Group>(sink.keys, range, [&](int j, char* address) {
        store(address, codec.decode(code_of(j)));
      });
    } else if constexpr (!Codec::is_exact) {
      ORDO_ITEMS(team, Bits, keys, item_slots<Team, Items>);
      begin_items<Team>(keys);
      visit_strided<Team, Items>(
          sink.original_keys, range.row_starts(), [&](int j, const char* row) {
            keys[j] = codec.is_ambiguous(code_of(j))
                          ? load<Bits>(row + origin_of(j) * sink.original_keys.column_stride)
                          : codec.decode(code_of(j));
          });
      team.barrier();
      visit_strided<Team, Items>(sink.keys, range,
                                 [&](int j, char* address) { store(address, keys[j]); });
    }
  }

  if constexpr (Payload::has_values) {
    emit_values<typename Payload::Word, Team, Items, DenseStep>(team, sink, range, origin_of);
  }
}

// The usual case, in which an item's index is also the column that it came from.
template <class Payload, class Team, int Items = lane_items, int DenseStep = Team::lanes,
          int Group = Items, class Codec, class CodeOf, class PositionOf>
ORDO_FUNCTION void emit(const Team& team, const Sink& sink, const Codec& codec,
                        const StridedRange& range, const CodeOf& code_of,
                        const PositionOf& position_of) {
  emit<Payload, Team, Items, DenseStep, Group>(team, sink, codec, range, code_of, position_of,
                                               position_of);
}

}  // namespace ordo::ORDO_DETAIL
