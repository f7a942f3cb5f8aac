// CUB's convention of calling a function twice: for the size of its memory, and then to run.
#pragma once

#include <algorithm>
#include <functional>

#include "calls/race.hpp"

namespace ordo_bench::calls {

/// Allocates the memory of `call(temporary, bytes)` now. The result queues the call.
template <class CubCall>
std::function<void()> with_temporary(const Device& device, const CubCall& call) {
  std::size_t needed = 0;
  check_cuda(call(nullptr, needed), "CUB's size query");
  return [call, temporary = allocate<char>(device, std::max<std::size_t>(needed, 1))] {
    std::size_t bytes = temporary.size();
    check_cuda(call(temporary.data(), bytes), "CUB's call");
  };
}

}  // namespace ordo_bench::calls
