// The bits of keys, and a hash of them.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace ordo_bench {

template <class Key>
using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;

template <class Key>
KOKKOS_INLINE_FUNCTION Bits<Key> to_bits(Key key) {
  Bits<Key> bits = 0;
  memcpy(&bits, &key, sizeof(Key));
  return bits;
}

template <class Key>
KOKKOS_INLINE_FUNCTION Key from_bits(Bits<Key> bits) {
  Key key = 0;
  memcpy(&key, &bits, sizeof(Key));
  return key;
}

/// The output function of SplitMix64, a bijection.
KOKKOS_INLINE_FUNCTION std::uint64_t hash(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15U;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31);
}

KOKKOS_INLINE_FUNCTION std::uint64_t hash(std::uint64_t first, std::uint64_t second) {
  return hash(hash(first) ^ second);
}

}  // namespace ordo_bench
