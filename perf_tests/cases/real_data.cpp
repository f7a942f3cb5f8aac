#include "cases/real_data.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>
#include <stdexcept>

namespace ordo_bench {
namespace {

std::optional<std::string> data_folder(const std::string& what, std::vector<std::string>& notes) {
  const char* folder = std::getenv("ORDO_DATA_DIR");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr || *folder == '\0') {
    notes.push_back("skipped the real " + what + ": ORDO_DATA_DIR is not set");
    return std::nullopt;
  }
  return folder;
}

}  // namespace

std::optional<KeyFile> read_logits(std::vector<std::string>& notes) {
  const auto folder = data_folder("logits", notes);
  if (!folder) {
    return std::nullopt;
  }
  KeyFile logits = read_key_file(*folder + "/model/stories42M_logits_2x32000_f32.npy");
  logits.name = "logits";
  return logits;
}

std::vector<KeyFile> read_matrices(std::vector<std::string>& notes) {
  const auto folder = data_folder("matrices", notes);
  if (!folder) {
    return {};
  }
  std::set<std::string> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(*folder + "/mtx", error)) {
    if (entry.path().extension() == ".mtx") {
      paths.insert(entry.path().string());
    }
  }
  if (paths.empty()) {
    throw std::runtime_error(*folder +
                             "/mtx: " + (error ? error.message() : "it has no .mtx file"));
  }
  std::vector<KeyFile> matrices;
  matrices.reserve(paths.size());
  for (const auto& path : paths) {
    matrices.push_back(read_key_file(path));
  }
  return matrices;
}

}  // namespace ordo_bench
