// The method of timing, which docs/benchmark.md describes.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "contenders/call.hpp"
#include "run/result.hpp"

namespace ordo_bench {

/// The two parts of a sample. Both queue their work on the device's stream.
struct Trial {
  std::function<void()> restore;
  std::function<void()> call;
  bool paced_by_host = false;  ///< as a Call may be
};

/// time_trial makes no more calls: one to warm up, a few that prove exposed, and the samples.
inline constexpr int most_calls_of_a_trial = 1 + few_samples + full_samples;

/// The median and the counts of samples. There are only a few if the call takes over `slow_us`, or
/// far longer than `time_to_beat`.
Result time_trial(Device& device, const Trial& trial, double slow_us,
                  std::optional<double> time_to_beat);

/// Finds the memory that a call works in.
Job job_for(Device& device, const Problem& problem, const Arrays& input);

/// Queues a copy of the input to `job.work`.
void restore(const Job& job, bool poison_values);

/// The index of the configuration that is fastest in one run of each.
std::size_t fastest_of(const Job& job, const Calls& calls);

/// Times a call as time_trial does, and checks its output.
Result measure(const Job& job, const Call& call, double slow_us,
               std::optional<double> time_to_beat);

}  // namespace ordo_bench
