#include "run/measure.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace ordo_bench {
namespace {

constexpr double hopeless_factor = 2;
constexpr std::int64_t small_case_keys = std::int64_t{1} << 22;

// A flush keeps a GPU busy for about as long as twenty launches keep the host.
constexpr int head_start_flushes = 3;
constexpr int slow_host_flushes = 4;

struct Samples {
  std::vector<double> microseconds;
  int exposed = 0;
};

void flush_caches(Device& device, int times) {
  for (int i = 0; i < times; ++i) {
    device.flush_caches();
  }
}

/// Queues all of `count` runs before it waits for any.
void add_samples(Device& device, const Trial& trial, int count, int flushes, Samples& samples) {
  Stream& stream = device.stream();
  const auto slots = 2 * static_cast<std::size_t>(count);
  flush_caches(device, head_start_flushes);
  for (std::size_t slot = 0; slot < slots; slot += 2) {
    trial.restore();
    flush_caches(device, flushes);
    stream.mark(slot);
    trial.call();
    stream.mark(slot + 1);
    samples.exposed += !on_host && stream.reached(slot) ? 1 : 0;
  }
  stream.space().fence();
  for (std::size_t slot = 0; slot < slots; slot += 2) {
    samples.microseconds.push_back(stream.microseconds_between(slot, slot + 1));
  }
}

/// The first run of a kernel also loads it.
void warm_up(const Device& device, const Trial& trial) {
  trial.restore();
  trial.call();
  device.space().fence();
}

/// Each call sets `output`.
Trial trial_of(const Job& job, const Call& call, Arrays& output) {
  return {[&] { restore(job, call.overwrites_values); }, [&] { output = call.queue(); },
          call.paced_by_host};
}

/// The median by the host's clock.
double time_blocking(const Job& job, const Call& call, int count, Arrays& output) {
  std::vector<double> microseconds;
  for (int i = 0; i < count; ++i) {
    restore(job, call.overwrites_values);
    job.device->flush_caches();
    job.device->space().fence();
    const auto start = std::chrono::steady_clock::now();
    if (call.block) {
      output = call.block();
    } else {
      output = call.queue();
      job.device->space().fence();
    }
    const std::chrono::duration<double, std::micro> elapsed =
        std::chrono::steady_clock::now() - start;
    microseconds.push_back(elapsed.count());
  }
  return median(microseconds);
}

void require_right(const Job& job, const Call& call, Arrays output, const std::string& what) {
  const std::string fault = check_output(*job.device, job.problem, job.input, output, call.promise);
  if (!fault.empty()) {
    throw std::runtime_error(what + ": " + fault);
  }
}

}  // namespace

Result time_trial(Device& device, const Trial& trial, double slow_us,
                  std::optional<double> time_to_beat) {
  warm_up(device, trial);
  int flushes = 1;
  Samples samples;
  add_samples(device, trial, few_samples, flushes, samples);
  if (!on_host && samples.exposed > 0 && !trial.paced_by_host) {
    flushes = slow_host_flushes;
    samples = {};
    add_samples(device, trial, few_samples, flushes, samples);
  }
  const double estimate = median(samples.microseconds);
  if (estimate <= slow_us && (!time_to_beat || estimate <= hopeless_factor * *time_to_beat)) {
    add_samples(device, trial, full_samples - few_samples, flushes, samples);
  }
  Result result;
  result.microseconds = median(samples.microseconds);
  result.samples = static_cast<int>(samples.microseconds.size());
  result.exposed_samples = samples.exposed;
  return result;
}

Job job_for(Device& device, const Problem& problem, const Arrays& input) {
  Arrays work{device.buffer(Buffer::keys, problem.key_bytes()), nullptr};
  if (problem.has_values()) {
    work.values = device.buffer(Buffer::values, problem.value_bytes());
  }
  return {&device, problem, input, work};
}

void restore(const Job& job, bool poison_values) {
  job.device->copy(job.work.keys, job.input.keys, job.problem.key_bytes());
  if (poison_values) {
    job.device->poison(job.work.values, job.problem.value_bytes());
  } else if (job.input.values != nullptr) {
    job.device->copy(job.work.values, job.input.values, job.problem.value_bytes());
  }
}

std::size_t fastest_of(const Job& job, const Calls& calls) {
  if (calls.size() == 1) {
    return 0;
  }
  Arrays output;
  warm_up(*job.device, trial_of(job, calls.front(), output));
  Samples samples;
  for (const Call& call : calls) {
    add_samples(*job.device, trial_of(job, call, output), 1, 1, samples);
  }
  const auto& times = samples.microseconds;
  return static_cast<std::size_t>(std::min_element(times.begin(), times.end()) - times.begin());
}

Result measure(const Job& job, const Call& call, double slow_us,
               std::optional<double> time_to_beat) {
  Arrays output;
  Result result = time_trial(*job.device, trial_of(job, call, output), slow_us, time_to_beat);
  require_right(job, call, output, "wrong output");
  result.text = call.label;
  result.counters = call.counters;
  if (!on_host && job.problem.count() <= small_case_keys) {
    result.wall_microseconds = time_blocking(job, call, result.samples, output);
    require_right(job, call, output, "wrong output of the blocking call");
  }
  return result;
}

}  // namespace ordo_bench
