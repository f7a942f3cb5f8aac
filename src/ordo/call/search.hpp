// Finds the first bad item of an array that only the device can read. It waits for the instance.
#pragma once

#include <ordo/backend/workers.hpp>
#include <ordo/layout/integers.hpp>
#include <ordo/policy/problem.hpp>
#include <string>

namespace ordo::detail {

template <class IsBad>
struct FirstBad {
  IsBad is_bad;

  ORDO_FUNCTION void operator()(int64_t i, int64_t& first) const {
    if (i < first && is_bad(i)) first = i;
  }
};

// The least i < count with is_bad(i), or `count`.
template <class Space, class IsBad>
int64_t first_bad(const Space& space, int64_t count, const IsBad& is_bad) {
  int64_t first = count;
  if constexpr (Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible) {
    // So few are not worth waking threads for.
    if (count <= 4096) {
      finish_queued_work(space);
      for (first = 0; first < count && !is_bad(first);) ++first;
      return first;
    }
  }
  Kokkos::parallel_reduce("ordo::check",
                          Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space, 0, count),
                          FirstBad<IsBad>{is_bad}, Kokkos::Min<int64_t>(first));
  return first < count ? first : count;
}

struct ReadInteger {
  Integers integers;

  ORDO_FUNCTION void operator()(int64_t i, int64_t& sum) const { sum += integers[i]; }
};

// For a message.
template <class Space>
int64_t read_integer(const Space& space, const Integers& integers, int64_t i) {
  int64_t value = 0;
  Kokkos::parallel_reduce("ordo::check",
                          Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space, i, i + 1),
                          ReadInteger{integers}, value);
  return value;
}

struct IsBadIndex {
  Integers indices;
  int64_t end;

  ORDO_FUNCTION bool operator()(int64_t i) const { return indices[i] < 0 || indices[i] >= end; }
};

// Refuses the first bad one of `count` indices. `end` says what they must be below.
template <class Space>
void check_indices(const Space& space, const char* call, const std::string& name, int64_t count,
                   const IsBadIndex& is_bad, const char* end) {
  const int64_t bad = first_bad(space, count, is_bad);
  if (bad == count) return;
  refuse(call, name + "(" + std::to_string(bad) + ") is " +
                   std::to_string(read_integer(space, is_bad.indices, bad)) +
                   ", but must be at least 0 and below " + end + ", " + std::to_string(is_bad.end));
}

}  // namespace ordo::detail
