#include "keys/key_file.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <stdexcept>
#include <utility>

namespace ordo_bench {

KeyFile make_key_file(const std::string& name, NpyArray array) {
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

KeyFile read_key_file(const std::string& path) {
  return make_key_file(std::filesystem::path(path).filename().string(), read_npy(path));
}

}  // namespace ordo_bench
