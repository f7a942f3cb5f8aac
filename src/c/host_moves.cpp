// The host's permute and gather, for a build with a GPU.
#include <ordo/detail/engine/permute.hpp>

#include "kernels.hpp"

namespace ordo::c {

template <>
Plan run_on_host<void, 0>(Operation operation, const Description& call, Mode mode) {
  const auto device = detail::device_of(Kokkos::DefaultHostExecutionSpace());
  return operation == Operation::gather ? execute(detail::Gather{}, call, device, mode, nullptr)
                                        : execute(detail::Permute{}, call, device, mode, nullptr);
}

}  // namespace ordo::c
