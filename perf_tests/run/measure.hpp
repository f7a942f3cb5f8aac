// The method of timing, which docs/benchmark.md describes.
#pragma once

#include <cstddef>
#include <optional>

#include "contenders/call.hpp"
#include "run/result.hpp"

namespace ordo_bench {

/// Finds the memory that a call works in.
Job job_for(Device& device, const Problem& problem, const Arrays& input);

/// Queues a copy of the input to `job.work`.
void restore(const Job& job, bool poison_values);

/// The index of the configuration that is fastest in one run of each.
std::size_t fastest_of(const Job& job, const Calls& calls);

/// Times a call and checks its output. It gets only a few samples if it takes over `slow_us`, or
/// far longer than `time_to_beat`.
Result measure(const Job& job, const Call& call, double slow_us,
               std::optional<double> time_to_beat);

}  // namespace ordo_bench
