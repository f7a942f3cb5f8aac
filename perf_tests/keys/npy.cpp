#include "keys/npy.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "keys/read_file.hpp"

namespace ordo_bench {
namespace {

std::uint64_t bytes_left(std::istream& stream) {
  const auto here = stream.tellg();
  const auto end = stream.seekg(0, std::ios::end).tellg();
  if (!stream.seekg(here) || end < here) {
    throw std::runtime_error("its size cannot be found");
  }
  return static_cast<std::uint64_t>(end - here);
}

std::string read_bytes(std::istream& stream, std::uint64_t count, const std::string& part) {
  const std::uint64_t left = bytes_left(stream);
  if (count > left) {
    throw std::runtime_error("it is cut short: " + part + " needs " + std::to_string(count) +
                             " bytes, but " + std::to_string(left) + " are left");
  }
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count))) {
    throw std::runtime_error("reading " + part + " failed");
  }
  return bytes;
}

std::uint64_t decode(const char* bytes, std::size_t count, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < count; ++i) {
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : count - 1 - i]);
  }
  return value;
}

NpyHeader read_header(std::istream& stream) {
  const std::string magic = "\x93NUMPY";
  const auto start = read_bytes(stream, std::min<std::uint64_t>(magic.size(), bytes_left(stream)),
                                "the signature");
  if (start.compare(0, 2, "PK") == 0) {
    throw std::runtime_error("it is a zip archive, such as .npz; extract a .npy file from it");
  }
  if (start != magic) {
    throw std::runtime_error(start.empty() ? "it is empty"
                                           : "it does not start with the .npy signature");
  }
  const std::string version = read_bytes(stream, 2, "the version");
  const int major = static_cast<unsigned char>(version[0]);
  const int minor = static_cast<unsigned char>(version[1]);
  if (major < 1 || major > 3 || minor != 0) {
    throw std::runtime_error("it has format version " + std::to_string(major) + "." +
                             std::to_string(minor) + "; only 1.0, 2.0 and 3.0 can be read");
  }
  const std::string length = read_bytes(stream, major == 1 ? 2 : 4, "the header's length");
  return parse_npy_header(
      read_bytes(stream, decode(length.data(), length.size(), false), "the header"));
}

std::uint64_t data_bytes(const NpyHeader& header) {
  if (std::find(header.shape.begin(), header.shape.end(), 0) != header.shape.end()) {
    return 0;
  }
  std::uint64_t bytes = header.item_bytes;
  for (const std::int64_t extent : header.shape) {
    if (static_cast<std::uint64_t>(extent) > std::numeric_limits<std::uint64_t>::max() / bytes) {
      throw std::runtime_error("its shape claims 2^64 bytes or more");
    }
    bytes *= static_cast<std::uint64_t>(extent);
  }
  return bytes;
}

/// Where Fortran order keeps the item that is at `index` in C order.
std::size_t fortran_index(std::size_t index, const std::vector<std::int64_t>& shape) {
  std::size_t place = 0;
  for (auto axis = shape.rbegin(); axis != shape.rend(); ++axis) {
    const auto extent = static_cast<std::size_t>(*axis);
    place = place * extent + index % extent;
    index /= extent;
  }
  return place;
}

}  // namespace

NpyArray read_npy(std::istream& stream) {
  const NpyHeader header = read_header(stream);
  const std::string data = read_bytes(stream, data_bytes(header), "the data");
  if (const std::uint64_t extra = bytes_left(stream); extra != 0) {
    throw std::runtime_error("it has " + std::to_string(extra) + " bytes after the " +
                             std::to_string(data.size()) + " that its shape accounts for");
  }
  NpyArray array{header.kind, header.item_bytes, header.shape, {}};
  array.items.resize(data.size() / header.item_bytes);
  for (std::size_t i = 0; i < array.items.size(); ++i) {
    const std::size_t place = header.fortran_order ? fortran_index(i, header.shape) : i;
    array.items[i] = decode(&data[place * header.item_bytes], header.item_bytes, header.big_endian);
  }
  return array;
}

NpyArray read_npy(const std::string& path) {
  return read_file(path, [](std::istream& stream) { return read_npy(stream); });
}

}  // namespace ordo_bench
