// Finds the first bad item of an array that only the device can read. It waits for the instance.
#pragma once

#include <ordo/detail/backend/loops.hpp>
#include <ordo/detail/engine/checks.hpp>
#include <ordo/detail/host/integers.hpp>
#include <string>

namespace ordo::ORDO_DETAIL {

template <class IsBad>
struct FirstBad {
  IsBad is_bad;

  ORDO_FUNCTION void operator()(int64_t i, int64_t& first) const {
    if (i < first && is_bad(i)) first = i;
  }
};

// The least i < count with is_bad(i), or `count`. The host skips the ranges that
// is_bad.may_hold_in(first, end) rules out.
template <class Space, class IsBad>
int64_t first_bad(const Space& space, int64_t count, const IsBad& is_bad) {
  if constexpr (is_host_space<Space>) {
    std::atomic<int64_t> first{count};
    const auto search = [&](int64_t /*part*/, int64_t i, int64_t end) {
      if (!is_bad.may_hold_in(i, end)) return;
      while (i < end && !is_bad(i)) ++i;
      int64_t known = count;
      while (i < smaller(end, known) && !first.compare_exchange_weak(known, i)) {
      }
    };
    if (count <= 4096) {
      // So few are not worth a launch.
      finish_queued_work(space);
      search(0, 0, count);
    } else {
      share_range(space, "ordo::check", threads_for_loop(space, count / 8), count, search);
    }
    return first;
  } else {
    int64_t first = count;
    Kokkos::parallel_reduce("ordo::check", each_of(space, count), FirstBad<IsBad>{is_bad},
                            Kokkos::Min<int64_t>(first));
    return smaller(first, count);
  }
}

struct ReadInteger {
  Integers integers;

  ORDO_FUNCTION void operator()(int64_t i, int64_t& sum) const { sum += integers[i]; }
};

// Reads one integer back, for a message.
template <class Space>
int64_t read_integer([[maybe_unused]] const Space& space, const Integers& integers, int64_t i) {
  if constexpr (is_host_space<Space>) {
    return integers[i];
  } else {
    int64_t value = 0;
    Kokkos::parallel_reduce("ordo::check",
                            Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space, i, i + 1),
                            ReadInteger{integers}, value);
    return value;
  }
}

struct IsBadIndex {
  Integers indices;
  int64_t end;

  ORDO_FUNCTION bool operator()(int64_t i) const { return indices[i] < 0 || indices[i] >= end; }

  bool may_hold_in(int64_t first, int64_t last) const {
    return may_have_bad_index(indices, first, last, end);
  }
};

// Refuses the first of the integers that is negative or not below `end`, which `meaning` explains.
template <class Space>
void check_indices(const Space& space, const char* call, const Array& array, int64_t end,
                   const char* meaning) {
  const Integers indices = integers_of(array);
  const int64_t bad = first_bad(space, array.extents[0], IsBadIndex{indices, end});
  if (bad == array.extents[0]) return;
  refuse(call, name_of(array) + "(" + std::to_string(bad) + ") is " +
                   std::to_string(read_integer(space, indices, bad) + array.base) +
                   ", but must be at least " + std::to_string(array.base) +
                   (array.base == 0 ? " and below " : " and at most ") + meaning + ", " +
                   std::to_string(end));
}

}  // namespace ordo::ORDO_DETAIL
