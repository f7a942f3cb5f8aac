// The calls that move the rows of Views by indices that the caller gives.
#pragma once

#include <ordo/detail/engine/execute.hpp>
#include <ordo/detail/engine/host_work.hpp>
#include <ordo/detail/engine/precompiled.hpp>
#include <ordo/detail/engine/search.hpp>
#include <ordo/detail/host/permute.hpp>
#include <ordo/detail/kernels/permute/bands.hpp>
#include <ordo/detail/kernels/permute/columns.hpp>
#include <ordo/detail/kernels/permute/gather.hpp>
#include <ordo/detail/kernels/permute/invert.hpp>
#include <ordo/detail/kernels/permute/records.hpp>
#include <ordo/detail/plan/permute.hpp>

namespace ordo::ORDO_DETAIL {

// The call's first array as the sources of rows that are read from the arrays in Role::values.
inline Sources sources_of(const Description& call) {
  Sources sources{integers_of(call.arrays[0]), call.arrays[0].extents[0], INT64_MAX};
  for (const Array& array : call) {
    if (array.role == Role::values) sources.end = smaller(sources.end, array.extents[0]);
  }
  return sources;
}

// Each array that is written needs a row for each index.
inline void check_written_rows(const Description& call) {
  const int64_t count = call.arrays[0].extents[0];
  for (const Array& array : call) {
    if (!is_written(array) || array.extents[0] >= count) continue;
    refuse(call.name, name_of(array) + " has " + std::to_string(array.extents[0]) +
                          " rows, but needs at least the length of indices, " +
                          std::to_string(count));
  }
}

template <class Device>
class PermuteWork : public ScheduledWork<Device, PermuteSchedule> {
 public:
  PermuteWork(const Description& call, const std::vector<Table>& tables, const Device& device)
      : PermuteWork::ScheduledWork(
            device, tables, call.arrays[0].extents[0],
            smaller(device.limits().scratch_bytes, call.policy.scratch_limit)),
        sources_(sources_of(call)) {}

  void run(char* memory, size_t bytes) const override {
    char* const aligned = Arena(memory).take(0);
    this->schedule_.for_batches(
        bytes, [&](const auto& batch) { permute_batch(this->device_, batch, sources_, aligned); });
  }

 private:
  Sources sources_;
};

// The arrays are the indices, and then the Views.
struct Permute {
  using Entry = LibraryEntry<Operation::permute>;

  static void check(const Description& call) { check_written_rows(call); }

  template <class Device>
  static void check_data(const Description& call, const Device& device) {
    check_indices(device.space(), call.name, call.arrays[0], sources_of(call).end,
                  "the length of the shortest View");
  }

  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    const int64_t count = call.arrays[0].extents[0];
    if (count == 0) return nullptr;
    if constexpr (is_host_device<Device>) {
      std::vector<Move> moves;
      moves.reserve(call.count);
      int word_bytes = 0;
      for (const Array& array : call) {
        if (array.role != Role::values || size_of(array) == 0) continue;
        add_moves(array, array, moves);
        word_bytes = larger(word_bytes, array.word_bytes);
      }
      if (moves.empty()) return nullptr;
      return host_work<HostPermute>(device, integers_of(call.arrays[0]), count, std::move(moves),
                                    word_bytes);
    } else {
      std::vector<Table> tables;
      for (const Array& array : call) {
        if (array.role != Role::values || size_of(array) == 0) continue;
        std::vector<Tensor> alone{tensor_of(array, 0)};
        fold_dimensions(alone);
        tables.emplace_back(alone.front());
      }
      if (tables.empty()) return nullptr;
      return WorkPointer(new PermuteWork<Device>(call, tables, device));
    }
  }
};

template <class Device>
class GatherWork : public Work {
 public:
  GatherWork(const Description& call, const Device& device) : device_(device) {
    const int pairs = call.count / 2;
    const Sources sources = sources_of(call);
    for (int i = 1; i <= pairs; ++i) {
      if (size_of(call.arrays[pairs + i]) == 0) continue;
      std::vector<Tensor> pair{tensor_of(call.arrays[i], 0), tensor_of(call.arrays[pairs + i], 0)};
      fold_dimensions(pair);
      const Table in(pair[0]);
      const Table out(pair[1]);
      if (in.columns() > 1) {
        tables_.emplace_back(in, out, sources);
        continue;
      }
      if (columns_.empty() || columns_.back().count == GatherColumnsKernel::most_columns)
        columns_.push_back({sources});
      columns_.back().add(in, out);
    }
  }

  Plan plan(size_t /*bytes*/) const override {
    const size_t launches = tables_.size() + columns_.size();
    return {Algorithm::bitonic, 0, 0, 0, launches, BandGrid::team_size, words_in_flight};
  }

  void run(char* /*memory*/, size_t /*bytes*/) const override {
    for (const GatherRowsKernel& kernel : tables_)
      device_.launch("ordo::gather_rows", {kernel.grid.teams, BandGrid::team_size, 0}, kernel);
    for (const GatherColumnsKernel& kernel : columns_)
      device_.launch("ordo::gather_columns", {kernel.teams(), GatherColumnsKernel::most_threads, 0},
                     kernel);
  }

 private:
  std::vector<GatherRowsKernel> tables_;
  std::vector<GatherColumnsKernel> columns_;
  const Device& device_;
};

// The arrays are the indices, the inputs, and as many outputs.
struct Gather {
  using Entry = LibraryEntry<Operation::gather>;

  static void check(const Description& call) {
    const int pairs = call.count / 2;
    for (int i = 1; i <= pairs; ++i) {
      if (!have_same_extents(call.arrays[pairs + i], call.arrays[i], 0))
        refuse_extents(call.name, call.arrays[pairs + i], call.arrays[i],
                       "; only their first extents may differ");
    }
    check_written_rows(call);
  }

  template <class Device>
  static void check_data(const Description& call, const Device& device) {
    check_indices(device.space(), call.name, call.arrays[0], sources_of(call).end,
                  "the length of the shortest input");
  }

  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    const Sources sources = sources_of(call);
    if (sources.count == 0) return nullptr;
    if constexpr (is_host_device<Device>) {
      const int pairs = call.count / 2;
      std::vector<Move> moves;
      moves.reserve(pairs);
      for (int i = 1; i <= pairs; ++i) {
        if (size_of(call.arrays[pairs + i]) > 0)
          add_moves(call.arrays[i], call.arrays[pairs + i], moves);
      }
      if (moves.empty()) return nullptr;
      return host_work<HostGather>(device, sources.indices, sources.count, std::move(moves));
    } else {
      WorkPointer work(new GatherWork<Device>(call, device));
      return work->plan(0).launches > 0 ? std::move(work) : nullptr;
    }
  }
};

template <class Device>
class InvertWork : public Work {
 public:
  InvertWork(const InvertKernel& kernel, const Device& device) : kernel_(kernel), device_(device) {}

  Plan plan(size_t /*bytes*/) const override {
    return {Algorithm::bitonic, 0, 0, 0, 1, InvertKernel::most_threads, words_in_flight};
  }

  void run(char* /*memory*/, size_t /*bytes*/) const override {
    const auto teams = divide_up<int64_t>(kernel_.indices.count, InvertKernel::per_team);
    device_.launch("ordo::invert_permutation", {teams, InvertKernel::most_threads, 0}, kernel_);
  }

 private:
  InvertKernel kernel_;
  const Device& device_;
};

// The arrays are the indices and their inverse.
struct Invert {
  using Entry = LibraryEntry<Operation::invert>;

  static void check(const Description& call) {
    check_same_extents(call.name, call.arrays[1], call.arrays[0]);
    check_index_range(call);
  }

  template <class Device>
  static void check_data(const Description& call, const Device& device) {
    const int64_t count = call.arrays[0].extents[0];
    if (count == 0) return;
    check_indices(device.space(), call.name, call.arrays[0], count, "the length of indices");
    const CallMemory<Device> marks(call.name, device, count, count);
    const Integers indices = integers_of(call.arrays[0]);
    int64_t missing = 0;
    if constexpr (is_host_device<Device>) {
      device.with_threads([&](const HostThreads& threads) {
        missing = first_missing(threads, indices, count, marks.data());
      });
    } else {
      for (const auto step : {IndexMarks::Step::clear, IndexMarks::Step::mark})
        for_each_index(device.space(), "ordo::check", count,
                       IndexMarks{indices, marks.data(), step});
      missing = first_bad(device.space(), count, IsUnmarked{marks.data()});
    }
    if (missing < count) {
      refuse(call.name, "indices repeats a number and lacks " +
                            std::to_string(missing + call.index_base) +
                            ", but must hold each from " + std::to_string(call.index_base) +
                            " to " + std::to_string(count - 1 + call.index_base) + " once");
    }
  }

  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    const int64_t count = call.arrays[0].extents[0];
    if (count == 0) return nullptr;
    const Integers indices = integers_of(call.arrays[0]);
    if constexpr (is_host_device<Device>) {
      return host_work<HostInvert>(device, indices, count, rows_of(call.arrays[1]));
    } else {
      return WorkPointer(
          new InvertWork<Device>({{indices, count, count}, rows_of(call.arrays[1])}, device));
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
