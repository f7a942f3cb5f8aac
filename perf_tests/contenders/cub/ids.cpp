#include "contenders/cub/ids.hpp"

#include <array>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/tuple>
#include <memory>

#include "contenders/cub/sorts.hpp"
#include "contenders/cub/starts.hpp"
#include "contenders/cub/temporary.hpp"

namespace ordo_bench::calls {
namespace {

struct Triple {
  int x;
  int y;
  int z;
};

struct PartsOfTriple {
  __host__ __device__ cuda::std::tuple<int&, int&, int&> operator()(Triple& key) const {
    return {key.x, key.y, key.z};
  }
};

/// A sort starts from `first`, and ends in either array.
template <class Item>
struct Buffers {
  Array<Item> first;
  Array<Item> spare;
  bool ends_in_spare = false;

  [[nodiscard]] const Array<Item>& result() const { return ends_in_spare ? spare : first; }
};

template <class Item>
std::shared_ptr<Buffers<Item>> make_buffers(const Device& device, int count) {
  return std::make_shared<Buffers<Item>>(
      Buffers<Item>{allocate<Item>(device, count), allocate<Item>(device, count)});
}

void pack(const Device& device, const Ints& x, const Ints& y, const Ints& z,
          const Array<Triple>& keys, const Ints& indices) {
  Kokkos::parallel_for(
      "ordo_bench::pack", each_of(device, x.size()), KOKKOS_LAMBDA(std::int64_t i) {
        keys(i) = {x(i), y(i), z(i)};
        indices(i) = static_cast<int>(i);
      });
}

}  // namespace

Side cub_sort_pairs(const Device& device, const Pairs& in, int bits, const Pairs& out,
                    const Ints& bin_offsets) {
  const int count = in.keys.extent_int(0);
  const auto keys = make_buffers<int>(device, count);
  const auto values = make_buffers<int>(device, count);
  const CubRows rows{KeyType::u32,
                     false,
                     1,
                     count,
                     bits,
                     keys->first.data(),
                     keys->spare.data(),
                     values->first.data(),
                     values->spare.data(),
                     device.space().cuda_stream()};
  const auto sort = with_temporary(device, [=](void* temporary, std::size_t& bytes) {
    const CubOutcome outcome = cub_radix_sort(temporary, bytes, rows);
    keys->ends_in_spare = outcome.keys_in_spare;
    values->ends_in_spare = outcome.values_in_spare;
    return outcome.error;
  });
  Side side;
  side.restore = [=, &device] {
    Kokkos::deep_copy(device.space(), keys->first, in.keys);
    Kokkos::deep_copy(device.space(), values->first, in.values);
  };
  side.call = [=, &device] {
    sort();
    if (bin_offsets.size() > 0) {
      find_starts(device, count, keys->result().data(), bin_offsets.extent_int(0) - 1,
                  bin_offsets.data());
    }
  };
  side.finish = [=, &device] {
    if (out.keys.size() > 0) {
      Kokkos::deep_copy(device.space(), out.keys, keys->result());
    }
    Kokkos::deep_copy(device.space(), out.values, values->result());
  };
  return side;
}

Side cub_argsort_triples(const Device& device, const Ints& x, const Ints& y, const Ints& z,
                         const Ints& indices) {
  const int count = x.extent_int(0);
  const auto keys = make_buffers<Triple>(device, count);
  const auto values = make_buffers<int>(device, count);
  Side side;
  side.restore = [=, &device] { pack(device, x, y, z, keys->first, values->first); };
  side.call = with_temporary(device, [=, &device](void* temporary, std::size_t& bytes) {
    cub::DoubleBuffer<Triple> both_keys(keys->first.data(), keys->spare.data());
    cub::DoubleBuffer<int> both_values(values->first.data(), values->spare.data());
    const cudaError_t error =
        cub::DeviceRadixSort::SortPairs(temporary, bytes, both_keys, both_values, count,
                                        PartsOfTriple(), device.space().cuda_stream());
    values->ends_in_spare = both_values.selector != 0;
    return error;
  });
  side.finish = [=, &device] { Kokkos::deep_copy(device.space(), indices, values->result()); };
  return side;
}

}  // namespace ordo_bench::calls
