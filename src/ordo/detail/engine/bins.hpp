// bin_by_key: a sort of as many bits as the bins need, which writes the indices and leaves the
// sorted keys in the workspace, and a search of those for the start of each bin. The host has a
// counting sort instead, unless the outputs are strided or narrower than 32 bits.
#pragma once

#include <ordo/detail/engine/rows.hpp>
#include <ordo/detail/engine/search.hpp>
#include <ordo/detail/kernels/bins/offsets.hpp>

namespace ordo::ORDO_DETAIL {

template <class Key, bool HasPolicy, class Device>
class BinWork : public Work {
 public:
  // Without keys there is no sort, but the offsets are still written.
  BinWork(const Description& call, int64_t bins, const Device& device)
      : sort_(argsort_below<Key>(call, bins)),
        offsets_{integers_of(call.arrays[0]), call.arrays[0].extents[0], rows_of(call.arrays[2]),
                 bins},
        device_(device),
        key_bytes_(Arena::bytes_for(offsets_.count * sizeof(Key))) {
    if (offsets_.count == 0) return;
    const WorkPointer sort = sort_to(Arena::nowhere());
    least_bytes = key_bytes_ + sort->least_bytes;
    wanted_bytes = key_bytes_ + sort->wanted_bytes;
  }

  Plan plan(size_t bytes) const override {
    Plan plan = offsets_.count > 0 ? sort_to(Arena::nowhere())->plan(bytes - key_bytes_) : Plan{};
    ++plan.launches;
    return plan;
  }

  void run(char* memory, size_t bytes) const override {
    BinOffsetsKernel offsets = offsets_;
    if (offsets.count > 0) {
      if constexpr (is_host_device<Device>)
        copy_rows<Key>(device_, sort_.job, sort_.job.source.keys, sorted_keys(Arena(memory)));
      sort_to(Arena(memory))->run(memory + key_bytes_, bytes - key_bytes_);
      offsets.keys.array = sorted_keys(Arena(memory));
      offsets.keys.array.base = offsets_.keys.array.base;
    }
    device_.launch(
        "ordo::bin_offsets",
        {offsets.teams(), BinOffsetsKernel::most_threads, BinOffsetsKernel::scratch_bytes},
        offsets);
  }

 private:
  Strided sorted_keys(Arena arena) const { return arena.rows(1, offsets_.count, sizeof(Key)); }

  WorkPointer sort_to(const Arena& arena) const {
    NumberSort sort = sort_;
    sort.job.sink.keys = sorted_keys(arena);
    if (is_host_device<Device>) sort.job.source.keys = sort.job.sink.keys;
    return WorkPointer(new RowSort<IntegerCodec<Key>, Positions, HasPolicy, Device>(sort, device_));
  }

  NumberSort sort_;
  BinOffsetsKernel offsets_;
  const Device& device_;
  size_t key_bytes_;
};

// The arrays are the keys, the indices and the bins' offsets.
struct BinChecks {
  static int64_t bins_of(const Description& call) { return call.arrays[2].extents[0] - 1; }

  static void check(const Description& call) {
    const int64_t count = call.arrays[0].extents[0];
    const Array& offsets = call.arrays[2];
    if (call.arrays[1].extents[0] != count)
      refuse_extents(call.name, call.arrays[1], call.arrays[0]);
    check_index_range(call);
    if (count > 0 && bins_of(call) < 1) {
      refuse(call.name, shape_of(offsets) + ", but " + std::to_string(count) +
                            " keys need at least one bin, and so 2 offsets");
    }
    if (static_cast<uint64_t>(count) + offsets.base > greatest_item(offsets)) {
      refuse(call.name, "the type of bin_offsets holds up to " +
                            std::to_string(greatest_item(offsets)) + ", but the last offset is " +
                            std::to_string(count + offsets.base));
    }
  }
};

template <class Key, bool HasPolicy>
struct BinByKey : BinChecks {
  using Entry = LibraryEntry<Operation::bins, Key, Positions>;

  template <class Device>
  static void check_data(const Description& call, const Device& device) {
    check_indices(device.space(), call.name, call.arrays[0], bins_of(call), "the number of bins");
  }

  template <class Device>
  static WorkPointer plan(const Description& call, const Device& device) {
    const int64_t bins = bins_of(call);
    if (bins < 0) return nullptr;
    if constexpr (is_host_device<Device>) {
      const Strided indices = rows_of(call.arrays[1]);
      const Strided offsets = rows_of(call.arrays[2]);
      if (!is_forced(call.policy) && has_dense_words(indices) && has_dense_words(offsets)) {
        const BinnedKeys keys{integers_of(call.arrays[0]), call.arrays[0].extents[0], bins};
        const int threads = device.threads();
        return offsets.width == 4
                   ? host_work<HostBins<uint32_t>>(device, keys, indices, offsets, threads)
                   : host_work<HostBins<uint64_t>>(device, keys, indices, offsets, threads);
      }
    }
    return WorkPointer(new BinWork<Key, HasPolicy, Device>(call, bins, device));
  }
};

}  // namespace ordo::ORDO_DETAIL
