// What the kernels of the sort of nearly sorted ids (sort.hpp) share. They run only on a GPU.
#pragma once

#include <ordo/detail/plan/nearly_sorted.hpp>
#include <ordo/detail/tile/collectives.hpp>
#include <ordo/detail/tile/register_network.hpp>

namespace ordo::ORDO_DETAIL {

// Gives integers of 32 or 64 bits codes of 32. That is exact for the keys that it holds(), among
// which are all below 2^32.
template <class Codec>
struct IdCodec {
  using Bits = typename Codec::Bits;
  static constexpr bool is_exact = true;

  Codec codec;

  ORDO_FUNCTION static bool holds(Bits bits) { return uint64_t{bits} >> 32 == 0; }
  ORDO_FUNCTION uint32_t encode(Bits bits) const {
    return static_cast<uint32_t>(codec.encode(bits));
  }
  ORDO_FUNCTION Bits decode(uint32_t code) const {
    return static_cast<uint32_t>(codec.decode(code));
  }
};

// The median of code_at(i), for i from -Reach to Reach.
template <int Reach, class CodeAt>
ORDO_FUNCTION uint32_t median_around(const CodeAt& code_at) {
  BareEntry<uint32_t> codes[2 * Reach + 1];
  ORDO_UNROLL
  for (int i = -Reach; i <= Reach; ++i) codes[Reach + i] = {code_at(i)};
  sort_registers<2 * Reach + 1>(codes);
  return codes[Reach].word;
}

}  // namespace ordo::ORDO_DETAIL
