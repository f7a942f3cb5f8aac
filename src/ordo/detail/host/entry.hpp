// The one way into the host's vector kernels for numbers.
//
// With the headers alone, a kernel is compiled where it is called, for that file's instruction set.
// The precompiled library has the common ones for several sets, and takes the best that the
// processor runs (src/precompiled/host_kernels.cpp).
#pragma once

#include <ordo/detail/host/sort.hpp>
#include <ordo/detail/host/top_k.hpp>

namespace ordo::detail_shared {

// `word_rows` is the part of `rows` that serves a HostShape which has_word_rows.
enum class HostEntry { rows, word_rows, segments, top_k };

// `key` is a library_key, `payload` a payload_number, and `call` points to a HostCall. That type
// has one layout for all instruction sets, but another name for each.
__attribute__((visibility("default"))) void run_host_entry(HostEntry entry, int key, int payload,
                                                           const void* call);

}  // namespace ordo::detail_shared

namespace ordo::ORDO_DETAIL {

using detail_shared::HostEntry;

// Each entry reads only the members that it needs.
struct HostCall {
  HostThreads threads;
  Job job;
  bool is_signed;
  bool is_descending;
  char* memory;
  HostShape shape{};
  Segmented segmented{};
  HostTopShape top{};
};

// The library's number for the keys of a codec, or -1 if it has no kernels for them.
template <class Codec>
inline constexpr int library_key = sizeof(typename Codec::Bits) < 4 ? -1
                                   : Codec::has_digits
                                       ? static_cast<int>(sizeof(typename Codec::Bits))
                                       : static_cast<int>(sizeof(typename Codec::Bits)) + 1;

template <HostEntry Entry, class Codec, class Payload>
void run_compiled_here(const HostCall& call) {
  const Codec codec(call.is_signed, call.is_descending);
  if constexpr (Entry == HostEntry::rows) {
    host_sort<Payload>(call.threads, call.job, codec, call.shape, Arena(call.memory));
  } else if constexpr (Entry == HostEntry::word_rows) {
    Arena arena(call.memory);
    sort_word_rows(call.threads, call.job, codec, call.shape,
                   HostMemory::of_rows(arena, call.job.rows, call.job.length, call.shape));
  } else if constexpr (Entry == HostEntry::segments) {
    host_sort_segments<Payload>(call.threads, call.segmented, call.job, codec, call.shape,
                                Arena(call.memory));
  } else {
    host_top_k(call.threads, call.job, call.segmented, codec, call.top, call.memory);
  }
}

template <HostEntry Entry, class Codec, class Payload>
void run_on_host(const HostCall& call) {
  if constexpr (ORDO_PRECOMPILED != 0 && library_key<Codec> >= 0 &&
                (!Payload::has_values || value_word_bytes<Payload> >= 4)) {
    detail_shared::run_host_entry(Entry, library_key<Codec>, payload_number<Payload>, &call);
  } else {
    run_compiled_here<Entry, Codec, Payload>(call);
  }
}

}  // namespace ordo::ORDO_DETAIL
