// A contender made ready for one problem: memory allocated, nothing left but the call itself.
#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "cases/problem.hpp"
#include "device/device.hpp"
#include "keys/generate.hpp"
#include "run/check.hpp"

namespace ordo_bench {

struct Job {
  Device* device;
  Problem problem;
  Arrays input;  ///< never written
  Arrays work;   ///< restored from the input before each call
};

struct Call {
  /// Queues the sort on the device's stream, and returns where its output will be.
  std::function<Arrays()> queue;
  /// The contender's own blocking form. Without one, that is `queue` and a fence.
  std::function<Arrays()> block;
  Promise promise;
  bool overwrites_values = false;  ///< `work.values` is output only
  bool paced_by_host = false;  ///< it reads back or launches too much for the host to stay ahead
  std::string label;           ///< the algorithm or configuration
  std::map<std::string, double> counters;
};

/// Configurations of one contender, of which the fastest is reported.
using Calls = std::vector<Call>;

/// A contender does not take a problem, for this reason. That is no failure.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The spare buffers, without the output of an earlier contender that would pass the check.
inline Arrays spare_arrays(const Job& job) {
  const auto fresh = [&](Buffer name, std::size_t bytes) {
    void* data = job.device->buffer(name, bytes);
    job.device->poison(data, bytes);
    return data;
  };
  Arrays spare{fresh(Buffer::spare_keys, job.problem.key_bytes()), nullptr};
  if (job.problem.has_values()) {
    spare.values = fresh(Buffer::spare_values, job.problem.value_bytes());
  }
  return spare;
}

}  // namespace ordo_bench
