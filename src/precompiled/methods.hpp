// Finds the Method of a sort of numbers at run time.
#pragma once

#include <ordo/detail/engine/axis.hpp>
#include <ordo/detail/engine/bins.hpp>
#include <ordo/detail/engine/into.hpp>
#include <ordo/detail/engine/scatter.hpp>
#include <ordo/detail/engine/segments.hpp>
#include <ordo/detail/engine/top_k.hpp>
#include <ordo/detail/engine/top_k_segments.hpp>

namespace ordo::ORDO_DETAIL {

// Calls `run` with the most general Method of its kind, which on rows takes any Axis.
template <class Key, class Payload, bool HasPolicy, class Run>
Plan with_method(Operation operation, const Run& run) {
  if constexpr (std::is_same_v<Payload, Positions>) {
    if (operation == Operation::top_k)
      return run(AlongAxis<InPiecesIfLong<SortNumbers<TopFamily, Key, Positions, HasPolicy>>>{});
    if (operation == Operation::top_k_segments)
      return run(TopOfSegments<SortNumbers<SegmentsFamily, Key, Positions, HasPolicy>>{});
    if constexpr (std::is_integral_v<Key>) {
      if (operation == Operation::scatter) return run(Scatter<Key, HasPolicy>{});
      if (operation == Operation::bins) return run(BinByKey<Key, HasPolicy>{});
    }
  }
  if (operation == Operation::segments)
    return run(MaybeInto<SortNumbers<SegmentsFamily, Key, Payload, HasPolicy>>{});
  return run(MaybeInto<AlongAxis<SortNumbers<RowsFamily, Key, Payload, HasPolicy>>>{});
}

}  // namespace ordo::ORDO_DETAIL
