// What Kokkos Tools see while a function runs.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace ordo::test {

struct Allocation {
  std::string label;
  std::uint64_t bytes = 0;
};

struct ToolEvents {
  std::vector<std::string> launches;
  std::vector<Allocation> allocations;
  int copies = 0;
  int fences = 0;  // Kokkos 3 reports none
};

ToolEvents tool_events_of(const std::function<void()>& body);

bool tools_see_fences();

}  // namespace ordo::test
