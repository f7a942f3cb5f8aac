// The calls on runs of equal keys. All find the heads of the runs, and then write whichever outputs
// the call has. Only two steps depend on types: marking the heads, and summing the values.
#pragma once

#include <ordo/detail/engine/segments.hpp>
#include <ordo/detail/engine/sorted.hpp>
#include <ordo/detail/host/run_sums.hpp>
#include <ordo/detail/host/runs.hpp>
#include <ordo/detail/kernels/runs/around.hpp>
#include <ordo/detail/kernels/runs/runs.hpp>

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

// The kernel, whose type depends on the call's.
struct TeamRunKernel {
  std::function<void(const RunPass&)> launch;
  size_t sum_bytes;
  size_t scratch_bytes;
};

// One pass writes the integers, the sums and several arrays of keys. A wider zip takes more.
template <class Device>
class TeamRuns : public Work {
 public:
  TeamRuns(RunJob job, TeamRunKernel kernel, bool waits, const Device& device)
      : job_(std::move(job)), kernel_(std::move(kernel)), waits_(waits), device_(device) {
    if (job_.keys.length > RunTree::most_keys) {
      refuse(job_.call, "keys is " + std::to_string(job_.keys.length) +
                            " long, but a GPU takes at most " + std::to_string(RunTree::most_keys));
    }
    Arena arena;
    passes_in(arena);
    least_bytes = wanted_bytes = arena.bytes_needed();
  }

  Plan plan(size_t /*bytes*/) const override {
    Arena arena = Arena::nowhere();
    const size_t launches =
        passes_in(arena).size() * (copies_back() ? 3 : 2) + (counts_first() ? 2 : 0);
    return {Algorithm::merge, kernel_.scratch_bytes, 0, 0, launches, usual_team_size, lane_items};
  }

  void run(char* memory, size_t /*bytes*/) const override {
    Arena arena(memory);
    const std::vector<RunPass> passes = passes_in(arena);
    const RunBoard& board = passes.front().board;
    if (counts_first()) {
      launch({job_.keys, board});
      job_.check_room(read_total(board));
    }
    for (const RunPass& pass : passes) launch(pass);
    for (size_t i = 0; copies_back() && i < passes.size(); ++i) {
      device_.launch("ordo::runs::copy_back", FlatItems{1, job_.keys.length, false}.launch(),
                     CopyBackKernel{passes[i]});
    }
    if (waits_ && job_.returned_count.exists())
      store_index(job_.returned_count, 0, 0, read_total(board));
  }

 private:
  // A call that can throw for a short output must do so before it writes.
  bool counts_first() const { return waits_ && job_.may_overflow(); }

  // Keys that are made unique in place wait in the workspace until all have been read.
  bool copies_back() const { return job_.is_in_place() && job_.keys.length > 0; }

  std::vector<RunPass> passes_in(Arena& arena) const {
    const RunBoard board(arena, job_.keys.length, kernel_.sum_bytes);
    const auto waiting = Reordering{job_.moves, {}}.buffers(arena, 1, job_.keys.length);
    std::vector<RunPass> passes{{job_.keys, board, job_.room, job_.numbers, true}};
    for (size_t m = 0; m < job_.moves.size(); ++m) {
      if (passes.back().count == most_gathered_arrays)
        passes.push_back({job_.keys, board, job_.room});
      Move& move = passes.back().moves[passes.back().count++] = job_.moves[m];
      if (copies_back()) move.to = waiting[m];
    }
    return passes;
  }

  void launch(const RunPass& pass) const {
    const StartRunsKernel start{pass.keys, pass.board, pass.numbers};
    launch_threads(device_, "ordo::runs::start", start.threads(), start);
    kernel_.launch(pass);
  }

  int64_t read_total(const RunBoard& board) const {
    return read_integer(device_.space(), {{reinterpret_cast<char*>(board.total()), 0, 8, 8}}, 0);
  }

  RunJob job_;
  TeamRunKernel kernel_;
  bool waits_;
  const Device& device_;
};

inline Absent bound_to(const Description& /*call*/, Absent /*no sums*/) { return {}; }

template <class Value, class Sum, class Operation>
RunSums<Value, Sum, Operation> bound_to(const Description& call,
                                        const RunSums<Value, Sum, Operation>& sums) {
  return {sums.operation, rows_of(call, Role::values), rows_of(call, Role::out_values),
          call.serial_sum};
}

template <class Equality>
HostRunSteps host_run_steps(const Equality& equality) {
  return {[equality](const Heads& heads, int64_t tile, int64_t end) {
            mark_changes(equality, heads, tile, end);
          },
          Equality::may_throw, nullptr, 0};
}

template <class Equality, class Sums, class Device>
TeamRunKernel team_run_kernel(const Equality& equality, const Sums& sums, const Device& device) {
  using Kernel = RunsKernel<Equality, Sums>;
  constexpr size_t scratch_bytes = sizeof(typename Kernel::Scratch);
  return {[equality, sums, &device](const RunPass& pass) {
            device.launch(
                "ordo::runs", {pass.board.tiles, Kernel::most_threads, scratch_bytes},
                Kernel{pass, equality, sums, lookback_pause_ns(pass.keys.length, device.limits())});
          },
          sum_bytes<Sums>, scratch_bytes};
}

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
    if (find(call, Role::returned_count) != nullptr && device.is_capturing()) {
      refuse(
          call.name,
          "count is a plain integer, which a graph capture cannot wait for; give a View of rank 0");
    }
    const auto equality = equality_of(bound_to(call, ordering), call.arrays[0].infinity);
    if constexpr (is_host_device<Device>) {
      HostRunSteps steps = host_run_steps(equality);
      if constexpr (has_sums<Sums>) steps.sum = SumRuns<Sums>{bound_to(call, sums)};
      steps.sum_bytes = sum_bytes<Sums>;
      return host_work<HostRuns>(device, run_job_of(call), std::move(steps));
    } else {
      return WorkPointer(new TeamRuns<Device>(
          run_job_of(call), team_run_kernel(equality, bound_to(call, sums), device), call.waits,
          device));
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
