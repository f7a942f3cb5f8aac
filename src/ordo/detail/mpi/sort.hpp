// The stable sort across MPI ranks. It has four phases:
//
//   sort       each rank sorts its own items
//   split      the ranks find the cuts that give each exactly its share (splitters.hpp)
//   exchange   each range goes to its rank (exchange.hpp)
//   merge      each rank merges the runs that it received (merge.hpp), or sorts them again
//
// Equal keys stay in the order of their ranks, and within a rank in input order, because the local
// sort is stable and the later phases break ties by rank.
#pragma once

#include <climits>
#include <optional>
#include <ordo/detail/mpi/arguments.hpp>
#include <ordo/detail/mpi/exchange.hpp>
#include <ordo/detail/mpi/merge.hpp>
#include <ordo/detail/mpi/splitters.hpp>

namespace ordo::ORDO_DETAIL {

// A projection from a numeric key to its code.
template <class Codec>
struct Encoded {
  Codec codec;

  template <class Key>
  ORDO_FUNCTION typename Codec::Code operator()(const Key& key) const {
    return codec.encode(bit_cast<typename Codec::Bits>(key));
  }
};

// Returns exactly the order that the local sort produces, which the splitter search must use too.
// For floats without values, that order distinguishes -0 from +0, and one NaN from another.
template <bool SortsNumbers, class Keys, class Carried, class LocalSort>
auto ordering_of(const Items<Keys, Carried>& items, const LocalSort& sort) {
  if constexpr (SortsNumbers) {
    using Reader = typename ReaderFor<Keys>::type;
    const auto codec = codec_of<typename Reader::Key, Items<Keys, Carried>::has_values>(
        sort.settings.direction == descending);
    return Ordering<Reader, Encoded<std::decay_t<decltype(codec)>>, Absent, false>{
        {{items.columns().front().array}}, {codec}, {}, false};
  } else {
    return bound_to(sort.description(), sort.method.ordering);
  }
}

// One rank's part in the sort. The constructor checks the arguments and prepare() finds the memory,
// both before any item moves, and call.hpp has the ranks agree on their outcome. run() also agrees
// after the local sort and the merge, where the caller's comparator may throw on one rank alone.
template <class Device, class Keys, class Carried, class... Options>
class GlobalSort {
  using Local = Items<Keys, Carried>;
  using Space = typename Device::execution_space;
  using LocalSort =
      decltype(std::declval<Local>().template local_sort<Space>(std::declval<Options>()...));
  static constexpr bool sorts_numbers =
      SortTraits<LocalCall<SortKeys<1>>, Keys, Options...>::Order::has_plain_keys;
  using Order =
      decltype(ordering_of<sorts_numbers>(std::declval<Local>(), std::declval<LocalSort>()));

 public:
  GlobalSort(const char* call, const Device& device, const Ranks& ranks, const Local& sent,
             const Options&... options)
      : call_(call),
        device_(device),
        ranks_(ranks),
        transport_(MpiOptions::get<mpi::Transport>(mpi::Transport{}, options...)),
        sent_(sent),
        first_sort_(sent.template local_sort<Space>(options...)),
        ordering_(ordering_of<sorts_numbers>(sent, first_sort_)) {
    if (transport_.message_bytes < 1 || transport_.message_bytes > size_t{INT_MAX}) {
      refuse(call, "transport.message_bytes is " + std::to_string(transport_.message_bytes) +
                       ", but must be from 1 to " + std::to_string(INT_MAX));
    }
    first_sort_.run(Mode::check, device.space());
  }

  std::vector<CallTerm> terms(bool balances) const {
    constexpr uint64_t order = MpiOptions::count<AnyProjection, Options...>() +
                               2 * MpiOptions::count<AnyComparator, Options...>();
    return {{"the call", balances},
            {"the type of keys", digest_of_types(sent_.keys)},
            {"the type of values", digest_of_types(sent_.values)},
            {"the projection or comparator", order + 4 * sizeof(typename Order::Compared)},
            {"the direction", first_sort_.settings.direction == descending},
            {"transport.message_bytes", transport_.message_bytes}};
  }

  Storage* workspace() const { return first_sort_.settings.workspace; }

  // Finds the memory for all phases, which use one block in turn. The result will go to `kept`,
  // which may be the Views that are sent.
  void prepare(const Local& kept, const Options&... options) {
    if (device_.is_capturing())
      refuse(call_, "the instance is capturing a graph, but this call waits for it");
    device_.prepare();
    kept_ = kept;
    last_sort_.emplace(kept.template local_sort<Space>(options...));
    Arena for_probes;
    probes_in(for_probes);
    size_t least =
        ranks_.size() > 1 ? larger(buffers_in(Arena()).bytes, for_probes.bytes_needed()) : 0;
    size_t wanted = least;
    for (const LocalSort& sort : {first_sort_, *last_sort_}) {
      const Plan plan = run_in(sort, Mode::plan, {nullptr, 0, false, nullptr});
      least = larger(least, plan.min_workspace_bytes);
      wanted = larger(wanted, plan.workspace_bytes);
    }
    find_memory(least, wanted);

    const bool stages = (... || std::is_same_v<Options, AlwaysStage>) ||
                        (!transport_.gpu_aware && !is_host_device<Device>);
    size_t widest = 0;
    for (const Column& column : sent_.columns())
      widest = larger<size_t>(widest, column.array.width);
    exchange_.emplace(device_, ranks_, transport_.message_bytes, stages && ranks_.size() > 1,
                      sent_.count() * widest, kept.count() * widest);
  }

  void run(const Agreement& agreement, mpi::Report& report, Kokkos::Timer& timer) {
    report = {};
    const auto lap = [&](double& seconds) {
      device_.fence();
      seconds = timer.seconds();
      timer.reset();
    };
    lap(report.setup_seconds);
    ranks_.agree_on([&] {
      sort_here(first_sort_);
      device_.fence();
    });
    lap(report.sort_seconds);
    if (ranks_.size() == 1) return;

    Arena arena(memory_->data());
    auto probes = probes_in(arena);
    const std::vector<int64_t> cuts = SplitterSearch(ranks_, agreement).find(probes, report);
    lap(report.split_seconds);

    const Buffers buffers = buffers_in(Arena(memory_->data()));
    std::vector<int64_t> runs =
        exchange_->run(sent_.columns(), cuts, buffers.received, buffers.packed, report);
    lap(report.exchange_seconds);

    // Drop the empty runs.
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
    ranks_.agree_on([&] {
      merge(buffers, runs);
      device_.fence();
    });
    lap(report.merge_seconds);
  }

 private:
  // The memory of the exchange and the merge.
  struct Buffers {
    ColumnList received;
    char* packed = nullptr;  // a dense copy of one strided column, while it is sent
    Strided order;           // the permutation of a GPU's merge
    size_t bytes = 0;
  };

  // Some MPIs cannot send from a pool, so device memory that MPI sees is allocated for the call.
  void find_memory(size_t least, size_t wanted) {
    if (workspace() != nullptr) {
      memory_.emplace(call_, device_, least,
                      bytes_to_use(call_, device_, least, wanted, workspace()), workspace(),
                      first_sort_.grow);
    } else {
      const bool is_seen_by_mpi = transport_.gpu_aware && !is_host_device<Device>;
      memory_.emplace(call_, device_, least, wanted, is_seen_by_mpi ? &own_memory_ : nullptr,
                      &grow_storage<typename Space::memory_space, Space>);
    }
  }

  Probes<Device, Order> probes_in(Arena& arena) const {
    return {device_, ordering_, sent_.count(), most_probes(ranks_.size()), arena};
  }

  Buffers buffers_in(Arena arena) const {
    Buffers buffers;
    const int64_t count = kept_.count();
    size_t packed_item = 0;
    for (const Column& column : sent_.columns()) {
      buffers.received.push_back(column.dense_at(arena.take(count * column.array.width)));
      if (!column.is_dense()) packed_item = larger<size_t>(packed_item, column.array.width);
    }
    buffers.packed = arena.take(sent_.count() * packed_item);
    if (sorts_numbers && Local::has_values && !is_host_device<Device>)
      buffers.order = arena.rows(1, count, position_bytes(count));
    buffers.bytes = arena.bytes_needed();
    return buffers;
  }

  // Runs or plans a local sort in `workspace`, in place of any that the caller gave.
  Plan run_in(LocalSort sort, Mode mode, Storage workspace) const {
    sort.settings.workspace = &workspace;
    return sort.run(mode, device_.space());
  }

  void sort_here(const LocalSort& sort) const {
    run_in(sort, Mode::queue, {memory_->data(), memory_->bytes(), true, nullptr});
  }

  // Merges a few runs of numbers directly, and otherwise sorts again: the runs lie in rank order,
  // so a stable sort of them is their merge. Unlike a merge, a sort loses no item if the comparator
  // is not a strict weak order, or if a wrong KeyBits option has left a run unsorted.
  void merge(const Buffers& buffers, const std::vector<int64_t>& runs) const {
    const ColumnList kept = kept_.columns();
    if constexpr (sorts_numbers) {
      const auto& settings = first_sort_.settings;
      const bool has_scratch =
          is_host_device<Device> ||
          merge_scratch(sizeof(typename Order::Key)) <=
              budget_for(settings.policy, device_.limits()).device.scratch_bytes;
      if (runs.size() <= most_merged_runs + 1 && has_scratch &&
          settings.key_bits > most_trusted_key_bits)
        return merge_received<Local::has_values>(device_, ordering_.projection.codec,
                                                 buffers.received, kept, runs, buffers.order);
    }
    copy_columns(device_, kept, buffers.received, 0, runs.back());
    if (runs.size() > 2) sort_here(*last_sort_);
  }

  const char* call_;
  Device device_;
  const Ranks& ranks_;
  mpi::Transport transport_;
  Local sent_;  // sorted in place, and then sent
  Local kept_;  // receives the result
  LocalSort first_sort_;
  Order ordering_;
  std::optional<LocalSort> last_sort_;
  std::optional<Exchange<Device>> exchange_;
  Storage own_memory_{nullptr, 0, false, nullptr};
  std::optional<CallMemory<Device>> memory_;
};

}  // namespace ordo::ORDO_DETAIL
