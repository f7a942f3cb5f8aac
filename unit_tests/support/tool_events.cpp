#include "support/tool_events.hpp"

#include <Kokkos_Core.hpp>
#include <mutex>
#include <string_view>

namespace ordo::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using Kokkos::Tools::SpaceHandle;

ToolEvents events;

void on_launch(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  events.launches.emplace_back(label);
}

// Kokkos adds a fence of its own to each launch that a tool watches.
void on_fence(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  if (std::string_view(label).find("Kokkos::Tools") == std::string_view::npos) ++events.fences;
}

void on_allocation(SpaceHandle /*space*/, const char* label, const void* /*data*/,
                   std::uint64_t bytes) {
  // Kokkos 4.7 reports 0 bytes of level-1 scratch for each CUDA team launch, and allocates nothing.
  if (bytes == 0) return;
  // OpenMP's threads all grow their scratch at once.
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  events.allocations.push_back({label, bytes});
}

void on_copy(SpaceHandle /*to_space*/, const char* /*to_label*/, const void* /*to*/,
             SpaceHandle /*from_space*/, const char* /*from_label*/, const void* /*from*/,
             std::uint64_t /*bytes*/) {
  ++events.copies;
}

class Hooks {
 public:
  Hooks() : previous_(tools::get_callbacks()) {
    tools::set_begin_parallel_for_callback(on_launch);
    tools::set_begin_parallel_reduce_callback(on_launch);
    tools::set_begin_parallel_scan_callback(on_launch);
    tools::set_begin_fence_callback(on_fence);
    tools::set_allocate_data_callback(on_allocation);
    tools::set_begin_deep_copy_callback(on_copy);
  }
  ~Hooks() { tools::set_callbacks(previous_); }

 private:
  tools::EventSet previous_;
};

}  // namespace

ToolEvents tool_events_of(const std::function<void()>& body) {
  events = {};
  const Hooks hooks;
  body();
  return events;
}

bool tools_see_fences() {
  return tool_events_of([] { Kokkos::DefaultExecutionSpace().fence(); }).fences > 0;
}

}  // namespace ordo::test
