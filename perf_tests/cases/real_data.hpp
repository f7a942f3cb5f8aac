// The real inputs of the suites, from the folder that ORDO_DATA_DIR names. Without it there are
// none, and `notes` gains a line that says so.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "keys/key_file.hpp"

namespace ordo_bench {

std::optional<KeyFile> read_logits(std::vector<std::string>& notes);

/// In the order of their names.
std::vector<KeyFile> read_matrices(std::vector<std::string>& notes);

}  // namespace ordo_bench
