// The calls on runs of equal keys. All find the heads of the runs, and then write whichever outputs
// the call has. Only two steps depend on types: marking the heads, and summing the values.
#pragma once

#include <ordo/detail/engine/segments.hpp>
#include <ordo/detail/engine/sorted.hpp>
#include <ordo/detail/host/runs.hpp>
#include <ordo/detail/kernels/runs/heads.hpp>
#include <ordo/detail/kernels/runs/sums.hpp>

namespace ordo::ORDO_DETAIL {

inline RunJob run_job_of(const Description& call) {
  const Array& keys = call.arrays[0];
  RunJob job{call.name,
             {keys.extents[0], find(call, Role::offsets) != nullptr, segments_of(call)},
             {},
             {},
             keys.extents[0],
             {},
             rows_of(call, Role::returned_count)};
  const auto limit_by_length = [&](const Array& array, int64_t room) {
    if (room >= job.room) return;
    job.room = room;
    job.shortest = shape_of(array) + ", and so has room for " + std::to_string(room);
  };
  const auto limit_by_type = [&](const Array& array) {
    if (greatest_item(array) - array.base >= static_cast<uint64_t>(job.room)) return;
    job.room = static_cast<int64_t>(greatest_item(array)) - array.base;
    job.shortest =
        "the type of " + name_of(array) + " holds up to " + std::to_string(greatest_item(array));
  };
  const Array* next_keys = call.arrays;
  for (const Array& array : call) {
    const Role role = array.role;
    if (role == Role::out_keys || (role == Role::keys && is_written(array)))
      job.moves.push_back({rows_of(*next_keys++), rows_of(array), array.word_bytes});
    if (role == Role::out_keys || role == Role::out_values)
      limit_by_length(array, array.extents[0]);
    if (role == Role::count || role == Role::returned_count || role == Role::out_offsets)
      limit_by_type(array);
    if (role == Role::indices) {
      job.numbers.start_count = array.extents[0];
      limit_by_length(array, larger<int64_t>(array.extents[0] - 1, 0));
    }
    if (role == Role::out_offsets) job.numbers.new_offset_count = array.extents[0];
  }
  job.numbers.starts = rows_of(call, Role::indices);
  job.numbers.new_offsets = rows_of(call, Role::out_offsets);
  job.numbers.count = rows_of(call, Role::count);
  return job;
}

// The launches whose types depend on the call's.
struct TeamRunSteps {
  std::function<void(const Heads&)> mark;
  std::function<void(const Heads&, int64_t room, char* nodes)> sum;
  size_t sum_bytes = 0;
  size_t scratch_bytes = sizeof(MarkScratch);
};

template <class Device>
class TeamRuns : public Work {
 public:
  TeamRuns(RunJob job, TeamRunSteps steps, bool waits, const Device& device)
      : job_(std::move(job)), steps_(std::move(steps)), waits_(waits), device_(device) {
    least_bytes = wanted_bytes = lay_out(Arena()).bytes;
  }

  Plan plan(size_t /*bytes*/) const override {
    size_t launches = 2;
    for_writes(lay_out(Arena::nowhere()), [&](const WriteRunsKernel& /*kernel*/) { ++launches; });
    if (sums()) launches += SumTree{job_.heads.length}.levels() + 1;
    return {Algorithm::merge,  steps_.scratch_bytes, 0, 0, launches,
            Heads::tile_words, Heads::word_keys};
  }

  void run(char* memory, size_t /*bytes*/) const override {
    const Memory parts = lay_out(Arena(memory));
    const Heads& heads = parts.heads;
    steps_.mark(heads);
    device_.launch("ordo::runs::count", CountHeadsKernel::launch(),
                   CountHeadsKernel{heads, job_.numbers.count, job_.room, waits_});
    for_writes(parts, [&](const WriteRunsKernel& kernel) {
      device_.launch("ordo::runs::write", kernel.launch(), kernel);
    });
    if (sums()) steps_.sum(heads, job_.room, parts.nodes);

    if (!waits_ || !(job_.may_overflow() || job_.returned_count.exists())) return;
    const Integers tiles{{reinterpret_cast<char*>(heads.tiles), 0, 8, 8}};
    const int64_t total = read_integer(device_.space(), tiles, heads.tile_count());
    job_.check_room(total);
    if (job_.returned_count.exists()) store_index(job_.returned_count, 0, 0, total);
  }

 private:
  struct Memory {
    Heads heads;
    char* nodes;
    std::vector<Strided> waiting;  // for keys that are made unique in place
    size_t bytes;
  };

  bool sums() const { return steps_.sum && job_.heads.length > 0; }

  Memory lay_out(Arena arena) const {
    Memory memory{job_.heads, nullptr, {}, 0};
    memory.heads.take_memory(arena);
    memory.nodes = arena.take(SumTree{job_.heads.length}.all_slots() * steps_.sum_bytes);
    memory.waiting = Reordering{job_.moves, {}}.buffers(arena, 1, job_.heads.length);
    memory.bytes = arena.bytes_needed();
    return memory;
  }

  // Calls f for each launch that writes. The first has the integers.
  template <class F>
  void for_writes(const Memory& memory, const F& f) const {
    const RunNumbers& numbers = job_.numbers;
    const int64_t items =
        larger(job_.heads.length, larger(numbers.start_count, numbers.new_offset_count));
    if (items == 0) return;
    for (size_t first = 0; first < larger<size_t>(job_.moves.size(), 1);
         first += most_gathered_arrays) {
      WriteRunsKernel write{items, memory.heads, first == 0 ? numbers : RunNumbers{}, job_.room};
      write.count =
          static_cast<int>(smaller<size_t>(job_.moves.size() - first, most_gathered_arrays));
      WriteRunsKernel copy_back = write;
      copy_back.is_copy_back = true;
      for (int m = 0; m < write.count; ++m) {
        write.moves[m] = copy_back.moves[m] = job_.moves[first + m];
        if (job_.is_in_place())
          write.moves[m].to = copy_back.moves[m].from = memory.waiting[first + m];
      }
      f(write);
      if (job_.is_in_place()) f(copy_back);
    }
  }

  RunJob job_;
  TeamRunSteps steps_;
  bool waits_;
  const Device& device_;
};

// Collects the typed steps of a call, and makes its Work.
template <class Device>
class RunPlanner {
 public:
  RunPlanner(const Description& call, const Device& device) : call_(call), device_(device) {
    if (find(call, Role::returned_count) != nullptr && device.is_capturing()) {
      refuse(
          call.name,
          "count is a plain integer, which a graph capture cannot wait for; give a View of rank 0");
    }
  }

  template <class Ordering>
  void mark_by(const Ordering& unbound) {
    const Ordering ordering = bound_to(call_, unbound);
    if constexpr (is_host_device<Device>) {
      steps_.mark = [ordering](const Heads& heads, int64_t tile) {
        mark_changes(ordering, heads, tile);
      };
      steps_.mark_may_throw = Ordering::has_projection || !Ordering::has_codes;
    } else {
      steps_.mark = [ordering, &device = device_](const Heads& heads) {
        const MarkHeadsKernel<Ordering> kernel{ordering, heads};
        device.launch("ordo::runs::mark", kernel.launch(), kernel);
      };
    }
  }

  template <class Sums>
  void sum_by(const Sums& unbound) {
    using Sum = typename Sums::Sum;
    const auto with_nodes = [unbound, values = rows_of(call_, Role::values),
                             out = rows_of(call_, Role::out_values)](const Heads& heads,
                                                                     char* nodes) {
      return Sums{unbound.operation, values, out, {heads.length}, reinterpret_cast<Sum*>(nodes)};
    };
    steps_.sum_bytes = sizeof(Sum);
    if constexpr (is_host_device<Device>) {
      steps_.sum = [with_nodes](const HostThreads& threads, const Heads& heads, char* nodes) {
        sum_runs_on_host(threads, heads, with_nodes(heads, nodes));
      };
    } else {
      steps_.scratch_bytes =
          larger(steps_.scratch_bytes, larger(sizeof(typename StoreNodesKernel<Sums>::Scratch),
                                              sizeof(typename SumRunsKernel<Sums>::Scratch)));
      steps_.sum = [with_nodes, &device = device_](const Heads& heads, int64_t room, char* nodes) {
        for (int level = 1; level <= SumTree{heads.length}.levels(); ++level) {
          const StoreNodesKernel<Sums> kernel{with_nodes(heads, nodes), heads, level};
          device.launch("ordo::runs::nodes", kernel.launch(), kernel);
        }
        const SumRunsKernel<Sums> kernel{with_nodes(heads, nodes), heads, room};
        device.launch("ordo::runs::sum", kernel.launch(), kernel);
      };
    }
  }

  WorkPointer work() {
    if constexpr (is_host_device<Device>) {
      return host_work<HostRuns>(device_, run_job_of(call_), std::move(steps_));
    } else {
      return WorkPointer(
          new TeamRuns<Device>(run_job_of(call_), std::move(steps_), call_.waits, device_));
    }
  }

 private:
  const Description& call_;
  const Device& device_;
  std::conditional_t<is_host_device<Device>, HostRunSteps, TeamRunSteps> steps_;
};

struct RunChecks {
  static void check(const Description& call) {
    check_lengths(call, Role::keys, Role::keys);
    check_lengths(call, Role::values, Role::keys);
    check_lengths(call, Role::out_keys, Role::out_keys);
    check_lengths(call, Role::out_offsets, Role::offsets);
    if (const Array* const starts = find(call, Role::indices)) check_holds_length(call, *starts);
  }

  template <class Device>
  static void check_data(const Description& call, const Device& device) {
    if (find(call, Role::offsets) != nullptr) SegmentsFamily::check_data(call, device);
  }
};

// The precompiled library adds numbers of 32 and 64 bits.
template <class Sums>
inline constexpr bool is_library_sum = std::is_same_v<Sums, Absent>;
template <class Sum>
inline constexpr bool is_library_sum<RunSums<Sum, Sum, Plus>> =
    std::is_same_v<Sum, uint32_t> || std::is_same_v<Sum, uint64_t> || std::is_same_v<Sum, float> ||
    std::is_same_v<Sum, double>;

// Sums is a RunSums, or Absent.
template <class Ordering, class Sums>
struct FindRuns : RunChecks {
  using Entry =
      SortedEntryIf<Operation::runs, is_library_ordering<Ordering> && is_library_sum<Sums>>;
  static constexpr bool needs_one_thread = Ordering::needs_one_thread;

  Ordering ordering;
  Sums sums;

  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    RunPlanner<Device> planner(call, device);
    planner.mark_by(ordering);
    if constexpr (!std::is_same_v<Sums, Absent>) planner.sum_by(sums);
    return planner.work();
  }
};

}  // namespace ordo::ORDO_DETAIL
