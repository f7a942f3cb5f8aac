#include "contenders/rivals.hpp"

#if ORDO_BENCH_HAS_SORT_TEAM

#include <Kokkos_NestedSort.hpp>

#include "contenders/team_sizes.hpp"
#include "keys/grid.hpp"

namespace ordo_bench {
namespace {

using Teams = Kokkos::TeamPolicy<ExecutionSpace>;

template <class Item, class RowLayout>
using Row = Kokkos::View<Item*, RowLayout, MemorySpace, Kokkos::MemoryUnmanaged>;

template <class Key, bool descending>
struct Before {
  KOKKOS_FUNCTION bool operator()(Key first, Key second) const {
    return descending ? second < first : first < second;
  }
};

/// One team for each row. It branches once, outside the sort, to spare a kernel for each variant.
template <class Key>
struct SortRows {
  Grid grid;
  Key* keys;
  std::int32_t* values;
  bool descending;

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const {
    const auto length = static_cast<std::size_t>(grid.length);
    if (grid.contiguous) {
      choose_direction(team, Kokkos::LayoutRight(length));
    } else {
      choose_direction(team, Kokkos::LayoutStride(length, static_cast<std::size_t>(grid.rows)));
    }
  }

  template <class RowLayout>
  KOKKOS_FUNCTION void choose_direction(const Teams::member_type& team,
                                        const RowLayout& layout) const {
    if (descending) {
      sort_row(team, layout, Before<Key, true>());
    } else {
      sort_row(team, layout, Before<Key, false>());
    }
  }

  template <class RowLayout, class Comparator>
  KOKKOS_FUNCTION void sort_row(const Teams::member_type& team, const RowLayout& layout,
                                Comparator before) const {
    const std::int64_t first = grid.offset(team.league_rank(), 0);
    const Row<Key, RowLayout> row_keys(keys + first, layout);
    if (values == nullptr) {
      Kokkos::Experimental::sort_team(team, row_keys, before);
    } else {
      const Row<std::int32_t, RowLayout> row_values(values + first, layout);
      Kokkos::Experimental::sort_by_key_team(team, row_keys, row_values, before);
    }
  }
};

template <class Key>
Calls prepare(const Job& job) {
  const Arrays work = job.work;
  const SortRows<Key> sort_rows{Grid(job.problem, nullptr), static_cast<Key*>(work.keys),
                                work.integers(), job.problem.descending()};
  const auto rows = static_cast<int>(job.problem.shape.rows);
  const int largest =
      Teams(job.device->space(), rows, 1).team_size_max(sort_rows, Kokkos::ParallelForTag());
  Calls calls;
  for (const int team_size : team_sizes(job, largest)) {
    Call call;
    call.promise.stable = false;
    call.label = "team_size=" + std::to_string(team_size);
    call.queue = [sort_rows, work, teams = Teams(job.device->space(), rows, team_size)] {
      Kokkos::parallel_for("ordo_bench::sort_team", teams, sort_rows);
      return work;
    };
    calls.push_back(call);
  }
  return calls;
}

}  // namespace

Calls prepare_sort_team(const Job& job) {
  return visit_key(job.problem.key, [&](auto zero) { return prepare<decltype(zero)>(job); });
}

}  // namespace ordo_bench

#endif
