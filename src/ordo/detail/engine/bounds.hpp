// lower_bound and upper_bound of many queries. They take one launch, and no memory.
#pragma once

#include <ordo/detail/engine/sorted.hpp>
#include <ordo/detail/plan/host_kernel.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <ordo/detail/tile/bounds.hpp>

namespace ordo::ORDO_DETAIL {

template <class Search>
struct BoundsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;
  // With two queries for each thread, a search of a large array takes a tenth longer.
  static constexpr int each = 1;

  Search search;
  int64_t queries;

  Launch launch() const {
    return {divide_up<int64_t>(queries, most_threads * each), most_threads, 0};
  }

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t first = team.index() * most_threads * each + team.rank();
    if (first < queries) search.template find<each>({first, most_threads, queries});
  }
};

template <class Search, class Device>
class TeamBounds : public Work {
  using Kernel = BoundsKernel<Search>;

 public:
  TeamBounds(const Kernel& kernel, const Device& device) : kernel_(kernel), device_(device) {}

  Plan plan(size_t /*bytes*/) const override {
    return {Algorithm::merge, 0, 0, 0, 1, Kernel::most_threads, Kernel::each};
  }

  void run(char* /*memory*/, size_t /*bytes*/) const override {
    device_.launch("ordo::bounds", kernel_.launch(), kernel_);
  }

 private:
  Kernel kernel_;
  const Device& device_;
};

template <class Search>
class HostBounds : public HostKernel {
 public:
  static constexpr const char* label = "ordo::host_bounds";

  HostBounds(const Search& search, int64_t queries) : search_(search), queries_(queries) {
    algorithm = Algorithm::merge;
  }

  void run(const HostThreads& threads, char* /*memory*/, size_t /*bytes*/) const {
    // A search costs about as much as moving 16 items.
    const int parts = threads_for(threads.count, 16 * queries_);
    threads.share_range(parts, queries_, [&](int /*part*/, int64_t first, int64_t end) {
      for (; first < end; first += each) search_.template find<each>({first, 1, end});
    });
  }

 private:
  // Enough to hide a cache's latency, and few enough for a processor's registers.
  static constexpr int each = 8;

  Search search_;
  int64_t queries_;
};

struct BoundChecks : BasicMethod {
  static void check(const Description& call) {
    check_lengths(call, Role::keys, Role::keys);
    check_lengths(call, Role::more_keys, Role::more_keys);
    check_lengths(call, Role::indices, Role::more_keys);
    check_holds_length(call, *find(call, Role::indices));
  }
};

template <class Ordering, class QueryReader, bool IsUpper>
struct FindBounds : BoundChecks {
  using Entry = SortedEntryIf<IsUpper ? Operation::upper_bound : Operation::lower_bound,
                              is_library_ordering<Ordering>>;
  static constexpr bool needs_one_thread = Ordering::needs_one_thread;

  Ordering ordering;

  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    using Search = BoundSearch<Ordering, QueryReader, IsUpper>;
    const int64_t queries = find(call, Role::more_keys)->extents[0];
    if (queries == 0) return nullptr;
    const Search search{bound_to(call, ordering), call.arrays[0].extents[0],
                        reader_of<QueryReader>(call, Role::more_keys),
                        rows_of(call, Role::indices)};
    if constexpr (is_host_device<Device>) {
      return host_work<HostBounds<Search>>(device, search, queries);
    } else {
      return WorkPointer(new TeamBounds<Search, Device>({search, queries}, device));
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
