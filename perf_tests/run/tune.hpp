// Measures the choices that depend on the device, and writes them for ordo::load_policy.
#pragma once

#include <ostream>
#include <string>

#include "device/device.hpp"

namespace ordo_bench {

/// Prints each candidate's time to `out`. A file at `path` is replaced only once all is measured.
void tune(Device& device, const std::string& path, std::ostream& out);

}  // namespace ordo_bench
