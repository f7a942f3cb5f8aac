// The host's vector kernels for the instruction set ORDO_INSTRUCTION_SET.
//
// This file includes no Kokkos. So the plain host compiler builds it even for a GPU, and it defines
// no inline function outside its own namespace (util/isa.hpp) that the linker could hand to code
// for a lesser processor.
#include "host_kernels.hpp"

namespace ordo::ORDO_DETAIL {
namespace {

template <class Key, class Payload>
void run_with_payload(HostEntry entry, const HostCall& call) {
  using Codec = CodecOf<Key, Payload::has_positions>;
  if constexpr (std::is_same_v<Payload, Positions>) {
    if (entry == HostEntry::top_k) return run_compiled_here<HostEntry::top_k, Codec, Payload>(call);
  }
  if (entry == HostEntry::segments)
    return run_compiled_here<HostEntry::segments, Codec, Payload>(call);
  run_compiled_here<HostEntry::rows, Codec, Payload>(call);
}

template <class Key>
void run_with_key(HostEntry entry, int payload, const HostCall& call) {
  if (payload == 0) return run_with_payload<Key, PayloadOf<0>>(entry, call);
  if (payload == 4) return run_with_payload<Key, PayloadOf<4>>(entry, call);
  if (payload == 8) return run_with_payload<Key, PayloadOf<8>>(entry, call);
  run_with_payload<Key, Positions>(entry, call);
}

}  // namespace
}  // namespace ordo::ORDO_DETAIL

namespace ordo::detail_shared {

template <InstructionSet Set>
void run_host_entry_with(HostEntry entry, int key, int payload, const void* call) {
  using detail::CodecOf;
  using detail::library_key;
  using detail::run_with_key;
  detail::HostCall own{};
  memcpy(&own, call, sizeof(own));
  if (key == library_key<CodecOf<float, true>>) return run_with_key<float>(entry, payload, own);
  if (key == library_key<CodecOf<double, true>>) return run_with_key<double>(entry, payload, own);
  if (key == library_key<CodecOf<uint32_t, true>>)
    return run_with_key<uint32_t>(entry, payload, own);
  run_with_key<uint64_t>(entry, payload, own);
}

template void run_host_entry_with<InstructionSet::ORDO_INSTRUCTION_SET>(HostEntry, int, int,
                                                                        const void*);

}  // namespace ordo::detail_shared
