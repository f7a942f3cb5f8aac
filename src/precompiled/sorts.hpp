// Defines the library's function for the sorts of numbers. cmake/OrdoPrecompiled.cmake writes one
// small file for each kind of key and payload, which includes this one and instantiates it. So they
// compile in parallel, and a program takes only what it uses from a static library.
#pragma once

#include <ordo/detail/engine/axis.hpp>
#include <ordo/detail/engine/bins.hpp>
#include <ordo/detail/engine/into.hpp>
#include <ordo/detail/engine/scatter.hpp>
#include <ordo/detail/engine/segments.hpp>
#include <ordo/detail/engine/top_k.hpp>
#include <ordo/detail/engine/top_k_segments.hpp>

namespace ordo::ORDO_DETAIL {

// Each Method is the most general of its kind: it takes any Policy and, on rows, any Axis.
template <class Key, class Payload, class Run>
Plan with_method(Operation operation, const Run& run) {
  if constexpr (std::is_same_v<Payload, Positions>) {
    if (operation == Operation::top_k)
      return run(AlongAxis<InPiecesIfLong<SortNumbers<TopFamily, Key, Positions, true>>>{});
    if (operation == Operation::top_k_segments)
      return run(TopOfSegments<SortNumbers<SegmentsFamily, Key, Positions, true>>{});
    if constexpr (std::is_integral_v<Key>) {
      if (operation == Operation::scatter) return run(Scatter<Key, true>{});
      if (operation == Operation::bins) return run(BinByKey<Key, true>{});
    }
  }
  if (operation == Operation::segments)
    return run(MaybeInto<SortNumbers<SegmentsFamily, Key, Payload, true>>{});
  return run(MaybeInto<AlongAxis<SortNumbers<RowsFamily, Key, Payload, true>>>{});
}

}  // namespace ordo::ORDO_DETAIL

namespace ordo::detail_shared {

template <class Key, int Payload>
Plan run_precompiled(Operation operation, const Description& call,
                     const Kokkos::DefaultExecutionSpace& space, Mode mode,
                     Grow<Kokkos::DefaultExecutionSpace> grow) {
  return detail::with_method<Key, detail::PayloadOf<Payload>>(operation, [&](const auto& method) {
    return detail::execute(method, call, detail::device_of(space), mode, grow);
  });
}

}  // namespace ordo::detail_shared
