// Defines the library's function for the sorts of numbers. cmake/OrdoPrecompiled.cmake writes one
// small file for each kind of key and payload, which includes this one and instantiates it. So they
// compile in parallel, and a program takes only what it uses from a static library.
#pragma once

#include "methods.hpp"

namespace ordo::detail_shared {

template <class Key, int Payload>
Plan run_precompiled(Operation operation, const Description& call,
                     const Kokkos::DefaultExecutionSpace& space, Mode mode,
                     Grow<Kokkos::DefaultExecutionSpace> grow) {
  return detail::with_method<Key, detail::PayloadOf<Payload>, true>(
      operation, [&](const auto& method) {
        return detail::execute(method, call, detail::device_of(space), mode, grow);
      });
}

}  // namespace ordo::detail_shared
