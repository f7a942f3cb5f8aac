// A call whose arguments have been checked: it can be planned, or given memory and run.
#pragma once

#include <ordo/call/cache.hpp>
#include <ordo/call/settings.hpp>
#include <ordo/merge/sort.hpp>
#include <ordo/policy/schedule.hpp>
#include <ordo/radix/sort.hpp>

namespace ordo::detail {

template <class Device, class Codec, class Payload, class MemorySpace>
struct Request {
  Device device;
  Problem problem;
  Job job;
  Codec codec;
  Settings<MemorySpace> settings;

  Plan plan() const {
    // Planning usually precedes a capture, so it serves as the warm-up.
    device.prepare();
    if (is_empty()) {
      const Algorithm forced = settings.policy.algorithm;
      return {forced == Algorithm::automatic ? Algorithm::bitonic : forced};
    }
    const Schedule schedule(problem, settings.policy, device.limits());
    return schedule.plan(bytes_to_use(schedule));
  }

  void run() const {
    const bool is_prepared = device.prepare();
    if (is_empty()) return;
    if (!is_prepared) {
      refuse(problem.call,
             "the program's first use of Ordo is inside a graph capture, where Kokkos cannot make "
             "a first "
             "launch; call ordo::plan or any Ordo sort once before the capture begins");
    }
    const Schedule schedule(problem, settings.policy, device.limits());
    const size_t bytes = bytes_to_use(schedule);
    if (bytes == 0) {
      run_in(schedule, nullptr, 0);
    } else if (settings.workspace != nullptr) {
      grow(*settings.workspace, bytes);
      run_in(schedule, settings.workspace->data(), bytes);
    } else {
      run_without_workspace(schedule, bytes);
    }
  }

 private:
  bool is_empty() const { return problem.rows == 0 || problem.length == 0; }

  size_t bytes_to_use(const Schedule& schedule) const {
    const size_t least = schedule.least_bytes();
    const size_t wanted = schedule.wanted_bytes();
    if (least == 0 && wanted > 0 && device.is_capturing()) {
      // The memory would only be faster, so a capture makes do with what there is.
      return settings.workspace == nullptr ? 0 : smaller(wanted, settings.workspace->bytes());
    }
    if (settings.workspace == nullptr)
      return least <= cache_bytes ? smaller(wanted, cache_bytes) : least;
    if (!settings.workspace->is_fixed()) return wanted;
    if (settings.workspace->bytes() < least) {
      refuse(problem.call, "workspace has " + std::to_string(settings.workspace->bytes()) +
                               " bytes, but rows of " + std::to_string(problem.length) +
                               " need at least " + std::to_string(least));
    }
    return smaller(wanted, settings.workspace->bytes());
  }

  void grow(Storage<MemorySpace>& workspace, size_t bytes) const {
    if (workspace.bytes() < bytes && device.is_capturing()) {
      refuse(problem.call, "workspace has " + std::to_string(workspace.bytes()) +
                               " bytes and cannot grow to " + std::to_string(bytes) +
                               " during a graph capture; size it beforehand");
    }
    workspace.grow_to(device, bytes);
  }

  void run_without_workspace(const Schedule& schedule, size_t bytes) const {
    using Space = typename Device::execution_space;
    if (device.is_capturing()) {
      refuse(problem.call, "no workspace was given, but a graph capture needs one of at least " +
                               std::to_string(schedule.least_bytes()) + " bytes");
    }
    if (bytes > cache_bytes) {
      const Storage<typename Space::memory_space> temporary(bytes);
      run_in(schedule, temporary.data(), bytes);
      device.fence();
      return;
    }
    const auto buffer = Cache<Space>::buffer_of(device.instance());
    const std::lock_guard<std::mutex> lock(buffer->mutex);
    buffer->storage.grow_to(device, bytes);
    run_in(schedule, buffer->storage.data(), bytes);
  }

  void run_in(const Schedule& schedule, char* memory, size_t bytes) const {
    const auto sort = [&](const Job& batch, const Arena& arena) {
      if (const auto* bitonic = std::get_if<BitonicShape>(&schedule.shape())) {
        bitonic_sort<Payload>(device, batch, codec, *bitonic, CompiledKeysPerLane{});
      } else if (const auto* merge = std::get_if<MergeShape>(&schedule.shape())) {
        merge_sort<Payload>(device, batch, codec, problem.sizes, *merge, arena);
      } else {
        radix_sort<Payload>(device, batch, codec, std::get<RadixShape>(schedule.shape()), arena);
      }
    };
    const Batches batches = schedule.batches(bytes);
    for (int64_t first = 0; first < job.rows; first += batches.rows) {
      sort_staged(device, job.batch(first, smaller(batches.rows, job.rows - first)),
                  batches.staging, Arena(memory), sort);
    }
  }
};

}  // namespace ordo::detail
