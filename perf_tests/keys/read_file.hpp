// Opens a user's file for one of the readers.
#pragma once

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace ordo_bench {

/// Returns `read(stream)`. The path starts any std::runtime_error.
template <class Read>
auto read_file(const std::string& path, const Read& read) {
  try {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
      throw std::runtime_error(error ? error.message() : "it is not a regular file");
    }
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
      throw std::runtime_error("it cannot be opened for reading");
    }
    return read(stream);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

}  // namespace ordo_bench
