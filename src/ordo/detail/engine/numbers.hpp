// The Method of a sort or top-k whose keys are plain numbers, which the kernels take as they are.
//
// A Family is RowsFamily, SegmentsFamily or TopFamily. Besides a Method's checks, it has
//   plan_numbers<Codec, Payload, HasPolicy>(sort, device)   the Work of a NumberSort
//   Whole<Method>                                           the Method, with the steps around it
#pragma once

#include <ordo/detail/engine/execute.hpp>
#include <ordo/detail/engine/host_work.hpp>
#include <ordo/detail/engine/precompiled.hpp>
#include <ordo/detail/host/entry.hpp>

namespace ordo::ORDO_DETAIL {

// The type that stands for all keys that share their kernels. Sign is run-time data.
template <class Key>
using KeyClass = std::conditional_t<is_integer_key<Key>, Unsigned<sizeof(Key)>, Key>;

// The Family that serves a call whose keys have rank 1, and that has no Policy.
template <class General>
struct OfPlainArray {
  using Family = General;
};

// The segments of a call that has offsets. Without offsets there are none.
inline Segmented segments_of(const Description& call) {
  const Array* const offsets = find(call, Role::offsets);
  if (offsets == nullptr) return {};
  const Array* const indices = find(call, Role::indices);
  // The indices of a top-k have rank 2, and keep the value with all bits set for their padding.
  const int64_t longest =
      indices == nullptr
          ? INT64_MAX
          : most_counted(*indices) - (indices->rank == 2 && !indices->is_signed ? 1 : 0);
  return {integers_of(*offsets), larger<int64_t>(offsets->extents[0] - 1, 0),
          call.arrays[0].extents[0], longest};
}

// How many keys of each row are written: k for a top-k, and else all.
inline int64_t kept_keys(const Description& call) {
  const Array* const top = find(call, Role::top_keys);
  return (top == nullptr ? call.arrays[0] : *top).extents[call.axis];
}

inline bool is_empty_sort(const Description& call) {
  const Array* const offsets = find(call, Role::offsets);
  return size_of(call.arrays[0]) == 0 || kept_keys(call) == 0 ||
         (offsets != nullptr && offsets->extents[0] < 2);
}

// A sort of numbers, as the planning and the kernels see it. It is not empty.
struct NumberSort {
  Problem problem;
  Job job;
  Policy policy;
  bool is_signed;
  bool is_descending;
  Segmented segmented;
  int64_t kept;

  template <class Codec>
  Codec codec() const {
    return Codec(is_signed, is_descending);
  }

  HostCall host_call(const HostThreads& threads, char* memory) const {
    return {threads, job, is_signed, is_descending, memory, {}, segmented};
  }
};

template <class Codec, class Payload>
NumberSort number_sort_of(const Description& call) {
  const Array& key_array = call.arrays[0];
  Strided keys = rows_of(key_array);
  keys.base = 0;  // ids are sorted as they are stored
  const Strided indices = rows_of(call, Role::indices);
  const Strided values = rows_of(call, Role::values);
  const Strided out_keys = rows_of(call, Role::out_keys);
  const Strided sorted_keys = is_written(key_array) ? keys : out_keys;
  const bool restores_keys = sorted_keys.exists() && !Codec::is_exact;
  const Sink sink{sorted_keys.exists() ? sorted_keys : rows_of(call, Role::top_keys), indices,
                  out_keys.exists() ? rows_of(call, Role::out_values) : values,
                  restores_keys ? keys : Strided{}, values};

  Problem problem{call.name,
                  row_count(key_array),
                  row_length(key_array),
                  {sizeof(typename Codec::Bits), Payload::has_positions,
                   static_cast<size_t>(values.width), restores_keys},
                  static_cast<size_t>(indices.width),
                  value_word_bytes<Payload>};
  problem.key_bits = digit_bits<Codec, Payload>(8 * sizeof(typename Codec::Bits), call.key_bits);
  problem.writes_keys = sink.keys.width > 0;
  problem.is_in_place = is_written(key_array);
  problem.keys_are_strided =
      keys.runs_across_rows(problem.rows) || out_keys.runs_across_rows(problem.rows);
  problem.keys_are_dense = keys.column_stride == keys.width;
  problem.payload_is_strided =
      values.runs_across_rows(problem.rows) ||
      (Payload::has_values ? sink.values : indices).runs_across_rows(problem.rows);
  return {problem,
          {problem.rows, problem.length, {keys, {}}, sink},
          call.policy,
          key_array.is_signed,
          call.direction == descending,
          segments_of(call),
          kept_keys(call)};
}

// The argsort of a call's first array, whose integers are below `end`. Few bits take fewer passes.
template <class Key>
NumberSort argsort_below(const Description& call, int64_t end) {
  NumberSort sort = number_sort_of<IntegerCodec<Key>, Positions>(call);
  end += call.arrays[0].base;
  if (end <= 1 << 30)
    sort.problem.key_bits = smaller(sort.problem.key_bits, log2_up(static_cast<int>(end)));
  return sort;
}

// Key is a KeyClass. Unless HasPolicy, kernels that only a Policy can ask for are left out.
template <class Family, class Key, class Payload, bool HasPolicy>
struct SortNumbers : Family {
  using Codec = CodecOf<Key, Payload::has_positions>;
  using Entry = LibraryEntry<Family::operation, Key, Payload>;

  template <class Device>
  static constexpr bool reads_apart() {
    return Family::operation == Operation::rows && !is_host_device<Device>;
  }

  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    if (is_empty_sort(call)) return nullptr;
    return Family::template plan_numbers<Codec, Payload, HasPolicy>(
        number_sort_of<Codec, Payload>(call), device);
  }
};

}  // namespace ordo::ORDO_DETAIL
