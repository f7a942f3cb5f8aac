// Plans or runs a checked call: finds its memory, from the workspace or the cache.
//
// A request has members device, problem and settings, and these:
//   is_empty()                       whether there is nothing to do
//   schedule()                       has least_bytes(), wanted_bytes() and plan(bytes)
//   run_in(schedule, memory, bytes)  queues the launches
#pragma once

#include <ordo/call/cache.hpp>
#include <ordo/policy/choose.hpp>
#include <ordo/policy/plan.hpp>

namespace ordo::detail {

[[noreturn]] inline void refuse_workspace(const char* call, size_t bytes, size_t least) {
  refuse(call, "workspace has " + std::to_string(bytes) + " bytes, but the call needs at least " +
                   std::to_string(least));
}

template <class Request, class Schedule>
size_t bytes_to_use(const Request& request, const Schedule& schedule) {
  const auto* const workspace = request.settings.workspace;
  const size_t least = schedule.least_bytes();
  const size_t wanted = schedule.wanted_bytes();
  if (least == 0 && wanted > 0 && request.device.is_capturing()) {
    // The memory would only be faster, so a capture makes do with what there is.
    return workspace == nullptr ? 0 : smaller(wanted, workspace->bytes());
  }
  if (workspace == nullptr) return least <= cache_bytes ? smaller(wanted, cache_bytes) : least;
  if (!workspace->is_fixed()) return wanted;
  if (workspace->bytes() < least) refuse_workspace(request.problem.call, workspace->bytes(), least);
  return smaller(wanted, workspace->bytes());
}

template <class Request>
Plan plan_request(const Request& request) {
  // Planning usually precedes a capture, so it serves as the warm-up.
  request.device.prepare();
  if (request.is_empty()) {
    const Algorithm forced = request.settings.policy.algorithm;
    return {forced == Algorithm::automatic ? Algorithm::bitonic : forced};
  }
  const auto schedule = request.schedule();
  return schedule.plan(bytes_to_use(request, schedule));
}

// Calls run(memory) with `bytes` of the instance's cache, or of memory of its own if they are too
// many.
template <class Device, class Run>
void with_cache(const Device& device, size_t bytes, const Run& run) {
  using Space = typename Device::execution_space;
  if (bytes > cache_bytes) {
    const Storage<typename Space::memory_space> temporary(bytes);
    run(temporary.data());
    device.fence();
    return;
  }
  const auto buffer = Cache<Space>::buffer_of(device.instance());
  const std::lock_guard<std::mutex> lock(buffer->mutex);
  buffer->storage.grow_to(device, bytes);
  run(buffer->storage.data());
}

template <class Request>
void run_request(const Request& request) {
  const auto& device = request.device;
  const char* const call = request.problem.call;
  const bool is_prepared = device.prepare();
  if (request.is_empty()) return;
  if (!is_prepared) {
    refuse(call,
           "the program's first use of Ordo is inside a graph capture, where Kokkos cannot make a "
           "first launch; "
           "call ordo::plan or any Ordo sort once before the capture begins");
  }
  const auto schedule = request.schedule();
  const size_t bytes = bytes_to_use(request, schedule);
  const auto run = [&](char* memory) { request.run_in(schedule, memory, bytes); };
  auto* const workspace = request.settings.workspace;
  if (bytes == 0) {
    run(nullptr);
  } else if (workspace != nullptr) {
    if (workspace->bytes() < bytes && device.is_capturing()) {
      refuse(call, "workspace has " + std::to_string(workspace->bytes()) +
                       " bytes and cannot grow to " + std::to_string(bytes) +
                       " during a graph capture; size it beforehand");
    }
    workspace->grow_to(device, bytes);
    run(workspace->data());
  } else {
    if (device.is_capturing()) {
      refuse(call, "no workspace was given, but a graph capture needs one of at least " +
                       std::to_string(schedule.least_bytes()) + " bytes");
    }
    with_cache(device, bytes, run);
  }
}

}  // namespace ordo::detail
