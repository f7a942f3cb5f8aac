// Hands a call to the kernels for its types. Those of the default execution space are the
// precompiled library's. Beside a GPU, the C library has the host's as well.
#pragma once

#include <ordo/detail/engine/precompiled.hpp>

namespace ordo::c {

using detail::Description;
using detail::Mode;
using detail::Operation;

// Defined in host_sorts.hpp and host_moves.cpp, and only if there is a GPU. Key and Payload are as
// for run_precompiled.
template <class Key, int Payload>
Plan run_on_host(Operation operation, const Description& call, Mode mode);
template <>
Plan run_on_host<void, 0>(Operation operation, const Description& call, Mode mode);

// A null `space` stands for the host beside a GPU.
Plan run(Operation operation, const Description& call, const Kokkos::DefaultExecutionSpace* space,
         Mode mode);

}  // namespace ordo::c
