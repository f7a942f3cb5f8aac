// Keys to sort, each as its bits, row after row.
#pragma once

#include <cstring>
#include <vector>

#include "support/signature.hpp"

namespace ordo::test {

using Keys = std::vector<uint64_t>;

enum class Distribution {
  random,    // standard normal floats, uniform integers
  masked,    // nine in ten are -inf, or the least integer
  bfloat16,  // only the top 16 bits are set
  softmax,   // probabilities, most of them tiny
  equal,
  distinct16,
  zipf,
  sorted,
  reversed,
  outlier,   // a tight cluster, and one huge key
  morton,    // codes of clustered points
  any_bits,  // NaNs and subnormals too
  extremes,  // both zeros, infinities, NaNs, the ends of the range, and their neighbours
};

std::vector<Distribution> every_distribution();
std::ostream& operator<<(std::ostream& out, Distribution distribution);

Keys make_keys(Type type, Distribution distribution, int64_t rows, int64_t length, uint64_t seed);

// `pattern`, over and over.
Keys repeated(const Keys& pattern, int64_t count);

// Assumes a little-endian machine, as all of the support code does.
template <class T>
uint64_t bits_of(T item) {
  uint64_t bits = 0;
  std::memcpy(&bits, &item, sizeof(T));
  return bits;
}

template <class T>
T from_bits(uint64_t bits) {
  T item;
  std::memcpy(&item, &bits, sizeof(T));
  return item;
}

template <class T>
Keys keys_of(std::initializer_list<T> items) {
  Keys keys;
  for (const T item : items) keys.push_back(bits_of(item));
  return keys;
}

}  // namespace ordo::test
