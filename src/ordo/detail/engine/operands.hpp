// A sort whose keys are read through an Ordering: one with a zip, a projection or a comparator, or
// with keys that are no plain numbers. It finds the order of the keys, and then moves the arrays.
#pragma once

#include <ordo/detail/engine/numbers.hpp>
#include <ordo/detail/plan/reorder.hpp>

namespace ordo::ORDO_DETAIL {

// The bytes that the arrays in a role have for each key.
inline size_t item_bytes_of(const Description& call, Role role) {
  size_t bytes = 0;
  for (const Array& array : call) bytes += array.role == role ? array.width : 0;
  return bytes;
}

// All that the call writes. The keys come first, if they are written.
inline Reordering outputs_of(const Description& call) {
  Reordering outputs{{}, rows_of(call, Role::indices)};
  const Array* next_keys = call.arrays;
  const Array* next_values = find(call, Role::values);
  for (const Array& array : call) {
    if (array.role == Role::indices || !is_written(array)) continue;
    const bool copies_keys = array.role == Role::top_keys || array.role == Role::out_keys;
    const Array& from = copies_keys                      ? *next_keys++
                        : array.role == Role::out_values ? *next_values++
                                                         : array;
    outputs.moves.push_back({rows_of(from), rows_of(array), array.word_bytes});
  }
  return outputs;
}

// The ordering, reading the call's keys in the call's direction.
template <class Ordering>
Ordering bound_to(const Description& call, Ordering ordering) {
  const Array* keys = call.arrays;
  for (Strided& array : ordering.key_at.arrays) array = rows_of(*keys++);
  ordering.is_descending = call.direction == descending;
  return ordering;
}

template <class Ordering>
struct Operands {
  Problem problem;
  Policy policy;
  int key_bits;
  Ordering ordering;
  Reordering outputs;
  Segmented segmented;
  int64_t kept;

  Operands(const Description& call, const Ordering& unbound, bool has_positions)
      : problem{call.name,
                row_count(call.arrays[0]),
                row_length(call.arrays[0]),
                {larger(item_bytes_of(call, Role::keys), sizeof(typename Ordering::Compared)),
                 has_positions,
                 item_bytes_of(call, Role::values) + item_bytes_of(call, Role::top_keys)},
                item_bytes_of(call, Role::indices)},
        policy(call.policy),
        key_bits(call.key_bits),
        ordering(bound_to(call, unbound)),
        outputs(outputs_of(call)),
        segmented(segments_of(call)),
        kept(kept_keys(call)) {}

  // The ordering for a batch that starts at `row`.
  Ordering ordering_from(int64_t row) const {
    Ordering batch = ordering;
    for (Strided& array : batch.key_at.arrays) array = array.from_row(row);
    return batch;
  }
};

}  // namespace ordo::ORDO_DETAIL
