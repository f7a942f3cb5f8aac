// The merge of two sorted arrays, with or without values.
#pragma once

#include <ordo/detail/engine/sorted.hpp>
#include <ordo/detail/host/merge_pair.hpp>
#include <ordo/detail/kernels/cells.hpp>
#include <ordo/detail/kernels/merge/pair.hpp>

namespace ordo::ORDO_DETAIL {

inline std::vector<MergeMove> merge_moves_of(const Description& call) {
  std::vector<MergeMove> moves;
  const auto add = [&](Role a, Role b, Role out) {
    for (int i = 0; i < count_of(call, a); ++i) {
      const Array& to = find(call, out)[i];
      moves.push_back(
          {rows_of(find(call, a)[i]), rows_of(find(call, b)[i]), rows_of(to), to.word_bytes});
    }
  };
  add(Role::keys, Role::more_keys, Role::out_keys);
  add(Role::values, Role::more_values, Role::out_values);
  return moves;
}

// A launch copies several arrays. With a workspace, a long merge finds its splits beforehand.
template <class Ordering, class Device>
class TeamMerge : public Work {
  using Kernel = MergePairKernel<Ordering>;

 public:
  TeamMerge(const SortedPair<Ordering>& pair, const std::vector<MergeMove>& moves,
            const Device& device)
      : kernels_{{pair, nullptr, true}}, launch_(kernels_.front().launch()), device_(device) {
    for (const MergeMove& move : moves) {
      if (kernels_.back().count == most_gathered_arrays) kernels_.push_back({pair});
      kernels_.back().moves[kernels_.back().count++] = move;
    }
    if (launch_.teams * launch_.team_size > device.limits().threads)
      wanted_bytes = Arena::bytes_for((launch_.teams + 1) * sizeof(int64_t));
  }

  Plan plan(size_t bytes) const override {
    const size_t launches = kernels_.size() + (stores_splits(bytes) ? 1 : 0);
    return {Algorithm::merge, launch_.scratch_bytes, 0,           0,
            launches,         launch_.team_size,     Kernel::each};
  }

  void run(char* memory, size_t bytes) const override {
    int64_t* splits = nullptr;
    if (stores_splits(bytes)) {
      splits = reinterpret_cast<int64_t*>(Arena(memory).take(0));
      launch_threads(device_, "ordo::merge::split", launch_.teams + 1,
                     SplitPairKernel<Ordering>{kernels_.front().pair, splits});
    }
    for (Kernel kernel : kernels_) {
      kernel.splits = splits;
      device_.launch("ordo::merge", launch_, kernel);
    }
  }

 private:
  bool stores_splits(size_t bytes) const { return wanted_bytes > 0 && bytes >= wanted_bytes; }

  std::vector<Kernel> kernels_;
  Launch launch_;
  const Device& device_;
};

struct MergeChecks : BasicMethod {
  static void check(const Description& call) {
    for (const auto& [keys, values] :
         {std::pair{Role::keys, Role::values}, std::pair{Role::more_keys, Role::more_values},
          std::pair{Role::out_keys, Role::out_values}}) {
      check_lengths(call, keys, keys);
      check_lengths(call, values, keys);
    }
    const Array& out = *find(call, Role::out_keys);
    const int64_t length = call.arrays[0].extents[0] + find(call, Role::more_keys)->extents[0];
    if (out.extents[0] != length)
      refuse(call.name, shape_of(out) + ", but a and b have " + std::to_string(length) + " keys");
  }
};

template <class Ordering>
struct MergeSorted : MergeChecks {
  using Entry = SortedEntryIf<Operation::merge, is_library_ordering<Ordering>>;
  static constexpr bool needs_one_thread = Ordering::needs_one_thread;

  Ordering ordering;

  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    const SortedPair<Ordering> pair{
        bound_to(call, ordering), reader_of<decltype(ordering.key_at)>(call, Role::more_keys),
        call.arrays[0].extents[0], find(call, Role::out_keys)->extents[0]};
    if (pair.length == 0) return nullptr;
    std::vector<MergeMove> moves = merge_moves_of(call);
    if constexpr (is_host_device<Device>) {
      return host_work<HostMergePair<Ordering>>(device, pair, std::move(moves));
    } else {
      return WorkPointer(new TeamMerge<Ordering, Device>(pair, moves, device));
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
