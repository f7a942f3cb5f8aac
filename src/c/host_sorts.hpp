// Defines the host's sorts for a build with a GPU. cmake/OrdoBindings.cmake writes one small file
// for each kind of key, which instantiates them.
#pragma once

#include "kernels.hpp"
#include "methods.hpp"

namespace ordo::c {

template <class Key, int Payload>
Plan run_on_host(Operation operation, const Description& call, Mode mode) {
  const auto device = detail::device_of(Kokkos::DefaultHostExecutionSpace());
  return detail::with_method<Key, detail::PayloadOf<Payload>, false>(
      operation,
      [&](const auto& method) { return detail::execute(method, call, device, mode, nullptr); });
}

}  // namespace ordo::c
