#include "support/keys.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "support/reference.hpp"

namespace ordo::test {
namespace {

constexpr const char* distribution_names[] = {
    "random", "masked",   "bfloat16", "softmax", "equal",    "distinct16", "zipf",
    "sorted", "reversed", "outlier",  "morton",  "any_bits", "extremes"};

class KeySource {
 public:
  KeySource(Type type, uint64_t seed) : type_(type), random_(seed) {
    for (uint64_t& key : few_) key = usual();
  }

  uint64_t draw(Distribution distribution) {
    const uint64_t bits = unmasked(distribution);
    return bits & (type_.kind == Kind::boolean ? 1 : all_bits(type_));
  }

  uint64_t huge() const {
    return is_float() ? number(1e30) : type_.kind == Kind::boolean ? 1 : greatest(type_);
  }

  uint64_t below(uint64_t bound) { return random_() % bound; }

 private:
  uint64_t unmasked(Distribution distribution) {
    switch (distribution) {
      case Distribution::masked:
        if (below(10) == 0) return usual();
        return is_float() ? number(-HUGE_VAL) : ~greatest(type_);
      case Distribution::bfloat16:
        return type_.bytes <= 2 ? usual() : usual() & ~(all_bits(type_) >> 16);
      case Distribution::softmax:
        return number(std::exp(3 * normal()) * (is_float() ? 1e-7 : 100));
      case Distribution::equal:
        return few_[0];
      case Distribution::distinct16:
        return few_[below(16)];
      case Distribution::zipf:
        return number(std::floor(std::pow(1 - uniform() * (15.0 / 16), -5.0)));
      case Distribution::outlier:
        return is_float() ? number(1 + normal() / 1024) : below(type_.bytes == 1 ? 16 : 1000);
      case Distribution::morton:
        return number(static_cast<double>(morton_code()));
      case Distribution::any_bits:
        return random_();
      case Distribution::extremes:
        return extreme();
      default:
        return usual();
    }
  }

  bool is_float() const { return type_.kind == Kind::floating; }
  double normal() { return normal_(random_); }
  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  uint64_t usual() { return is_float() ? number(normal()) : random_(); }

  uint64_t number(double value) const {
    if (!is_float()) return static_cast<uint64_t>(value);
    return type_.bytes == 4 ? bits_of(static_cast<float>(value)) : bits_of(value);
  }

  uint64_t extreme() {
    const uint64_t centre = is_float() && below(2) == 0 ? number(HUGE_VAL) : 0;
    return (centre + below(5) - 2) ^ (below(2) == 0 ? sign_bit(type_) : 0);
  }

  uint64_t morton_code() {
    const int bits = 8 * type_.bytes / 3;
    const uint64_t cluster = few_[below(16)];
    uint64_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double centre = 0.1 + static_cast<double>(cluster >> (8 * axis) & 255) / 320;
      const auto place = static_cast<uint64_t>(std::ldexp(centre + 0.01 * normal(), bits));
      for (int bit = 0; bit < bits; ++bit) code |= (place >> bit & 1) << (3 * bit + axis);
    }
    return code;
  }

  Type type_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  uint64_t few_[16] = {};
};

}  // namespace

std::vector<Distribution> every_distribution() {
  std::vector<Distribution> all(std::size(distribution_names));
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Distribution>(i);
  return all;
}

std::ostream& operator<<(std::ostream& out, Distribution distribution) {
  return out << distribution_names[static_cast<int>(distribution)];
}

Keys make_keys(Type type, Distribution distribution, int64_t rows, int64_t length, uint64_t seed) {
  KeySource source(type, seed);
  Keys keys(rows * length);
  for (uint64_t& key : keys) key = source.draw(distribution);
  if (distribution == Distribution::outlier && length > 0) {
    for (int64_t row = 0; row < rows; ++row) {
      keys[row * length + source.below(length)] = source.huge();
    }
  }
  if (distribution != Distribution::sorted && distribution != Distribution::reversed) return keys;

  const auto order = reference_order({Operation::sort, type}, keys, length,
                                     distribution == Distribution::sorted ? ascending : descending);
  Keys ordered(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) ordered[i] = keys[i - i % length + order[i]];
  return ordered;
}

Keys repeated(const Keys& pattern, int64_t count) {
  Keys keys(count);
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = pattern[i % pattern.size()];
  return keys;
}

}  // namespace ordo::test
