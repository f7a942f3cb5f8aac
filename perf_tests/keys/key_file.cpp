#include "keys/key_file.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <limits>
#include <random>
#include <stdexcept>
#include <utility>

#include "cases/text.hpp"

namespace ordo_bench {
namespace {

/// The entries must be in the order of their rows.
std::vector<std::int32_t> row_lengths(const SparsePattern& matrix) {
  const auto& entries = matrix.entries;
  std::vector<std::int32_t> lengths;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i == 0 || entries[i].row != entries[i - 1].row) {
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  if (static_cast<std::size_t>(matrix.rows) - lengths.size() <= entries.size()) {
    lengths.assign(static_cast<std::size_t>(matrix.rows), 0);
    for (const auto& entry : entries) {
      ++lengths[static_cast<std::size_t>(entry.row)];
    }
  }
  return lengths;
}

std::uint64_t widen(std::uint64_t float_bits) {
  const auto narrow_bits = static_cast<std::uint32_t>(float_bits);
  float narrow = 0;
  std::memcpy(&narrow, &narrow_bits, sizeof(narrow));
  const double wide = narrow;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &wide, sizeof(bits));
  return bits;
}

/// The bits of the float that equals a float16.
std::uint64_t from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const std::uint64_t mantissa = bits & 1023;
  const std::uint64_t sign = (bits & 0x8000) << 16;
  if (exponent > 0) {
    return sign | static_cast<std::uint64_t>(exponent == 31 ? 255 : exponent + 112) << 23 |
           mantissa << 13;
  }
  const float subnormal = static_cast<float>(mantissa) * 0x1p-24F;
  std::uint32_t magnitude = 0;
  std::memcpy(&magnitude, &subnormal, sizeof(magnitude));
  return sign | magnitude;
}

}  // namespace

KeyFile make_key_file(const std::string& name, NpyArray array) {
  if (array.kind == NpyKind::floating && array.item_bytes == 2) {
    std::transform(array.items.begin(), array.items.end(), array.items.begin(), from_half);
    array.item_bytes = 4;
  }
  if (array.items.empty()) {
    throw std::runtime_error(name + ": it holds no keys");
  }
  KeyFile file;
  file.name = name;
  file.length = array.shape.empty() ? 1 : array.shape.back();
  file.rows = static_cast<std::int64_t>(array.items.size()) / file.length;
  file.bits = std::move(array.items);
  if (file.length > std::numeric_limits<std::int32_t>::max()) {
    throw std::runtime_error(name + ": its rows of " + std::to_string(file.length) +
                             " keys are too long for 32-bit indices");
  }

  const bool wide = array.item_bytes == 8;
  const std::uint64_t sign = std::uint64_t{1} << (8 * array.item_bytes - 1);
  if (array.kind == NpyKind::floating) {
    const std::uint64_t infinity = wide ? 0x7ff0000000000000U : 0x7f800000U;
    file.key = wide ? KeyType::f64 : KeyType::f32;
    file.has_nan = std::any_of(file.bits.begin(), file.bits.end(),
                               [&](std::uint64_t bits) { return (bits & ~sign) > infinity; });
    return file;
  }
  file.key = wide ? KeyType::u64 : KeyType::u32;
  if (array.kind == NpyKind::signed_integer) {
    for (std::uint64_t& bits : file.bits) {
      bits ^= sign;
    }
  }
  return file;
}

KeyFile make_key_file(const std::string& name, SparsePattern matrix) {
  auto& entries = matrix.entries;
  if (entries.empty()) {
    throw std::runtime_error(name + ": it holds no entries");
  }
  // std::shuffle would differ between standard libraries.
  std::mt19937_64 engine;
  for (std::size_t i = 1; i < entries.size(); ++i) {
    std::swap(entries[i], entries[engine() % (i + 1)]);
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& first, const auto& second) { return first.row < second.row; });

  KeyFile file{name,  KeyType::u32,       1, static_cast<std::int64_t>(entries.size()), {},
               false, row_lengths(matrix)};
  file.bits.reserve(entries.size());
  for (const auto& entry : entries) {
    file.bits.push_back(static_cast<std::uint64_t>(entry.column));
  }
  return file;
}

KeyFile read_key_file(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename().string();
  const std::string lower = lower_case(name);
  const bool is_matrix =
      lower.find(".mtx") != std::string::npos && std::filesystem::path(lower).extension() != ".npy";
  return is_matrix ? make_key_file(name, read_matrix_market(path))
                   : make_key_file(name, read_npy(path));
}

KeyFile convert_floats(KeyFile file, KeyType key, int integer_bits) {
  if (file.key != KeyType::f32) {
    throw std::runtime_error(file.name + ": its keys must be 32-bit floats");
  }
  const bool to_integers = key == KeyType::u32 || key == KeyType::u64;
  const bool wide = size_of(key) == 8;
  for (std::uint64_t& bits : file.bits) {
    bits = wide ? widen(bits) : bits;
    if (to_integers) {
      constexpr std::uint64_t sign = std::uint64_t{1} << 63;
      const std::uint64_t top = wide ? bits : bits << 32;
      bits = ((top & sign) != 0 ? ~top : top | sign) >> (64 - integer_bits);
    }
  }
  file.key = key;
  file.has_nan = file.has_nan && !to_integers;
  return file;
}

}  // namespace ordo_bench
