// One device-wide radix sort of (row, key) words, over only the bits that they use.
#include <algorithm>

#include "contenders/cub/sorts.hpp"
#include "contenders/rivals.hpp"

namespace ordo_bench {
namespace {

/// Maps 32-bit keys to unsigned integers that ascend in the wanted order, and back.
struct Code {
  bool is_float;
  std::uint32_t reversal;

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t encode(std::uint32_t bits) const {
    return bits ^ float_mask(bits >> 31 != 0) ^ reversal;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t decode(std::uint32_t code) const {
    code ^= reversal;
    return code ^ float_mask(code >> 31 == 0);
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t float_mask(bool negative) const {
    if (!is_float) {
      return 0;
    }
    return negative ? 0xffffffffU : 0x80000000U;
  }
};

// Four keys for each lane, a warp apart, keep enough loads in flight to run at the speed of memory.
constexpr std::uint32_t keys_per_lane = 4;
constexpr std::uint32_t warp_size = 32;

template <class Item, class Store>
void transform(const char* label, const Device& device, std::uint32_t count, Item* from,
               Store store) {
  constexpr std::uint32_t tile = keys_per_lane * warp_size;
  const std::int64_t lanes = (std::int64_t{count} + tile - 1) / tile * warp_size;
  Kokkos::parallel_for(
      label, each_of(device, lanes), KOKKOS_LAMBDA(std::int64_t index) {
        const auto lane = static_cast<std::uint32_t>(index);
        const std::uint32_t first = lane / warp_size * tile + lane % warp_size;
        Item items[keys_per_lane] = {};
        for (std::uint32_t i = 0; i < keys_per_lane; ++i) {
          if (first + i * warp_size < count) {
            items[i] = from[first + i * warp_size];
          }
        }
        for (std::uint32_t i = 0; i < keys_per_lane; ++i) {
          if (first + i * warp_size < count) {
            store(first + i * warp_size, items[i]);
          }
        }
      });
}

struct Pack {
  Code code;
  std::uint32_t length;
  std::uint64_t* words;
  KOKKOS_FUNCTION void operator()(std::uint32_t at, std::uint32_t key) const {
    words[at] = std::uint64_t{at / length} << 32 | code.encode(key);
  }
};

struct Unpack {
  Code code;
  std::uint32_t* keys;
  KOKKOS_FUNCTION void operator()(std::uint32_t at, std::uint64_t word) const {
    keys[at] = code.decode(static_cast<std::uint32_t>(word));
  }
};

int bits_to_count(std::int64_t rows) {
  int bits = 0;
  while ((std::int64_t{1} << bits) < rows) {
    ++bits;
  }
  return bits;
}

}  // namespace

Call prepare_cub_packed_radix(const Job& job) {
  const Problem& problem = job.problem;
  Device* device = job.device;
  const auto count = static_cast<std::uint32_t>(problem.count());
  const auto length = static_cast<std::uint32_t>(problem.shape.length);
  const Arrays work = job.work;
  const Arrays spare = spare_arrays(job);

  // Both halves start on a cache line.
  const std::size_t half = (std::size_t{count} + 15) / 16 * 16;
  auto* words = static_cast<std::uint64_t*>(
      device->buffer(Buffer::packed_keys, 2 * half * sizeof(std::uint64_t)));
  const CubRows rows{KeyType::u64,
                     false,
                     1,
                     static_cast<int>(count),
                     32 + bits_to_count(problem.shape.rows),
                     words,
                     words + half,
                     work.integers(),
                     spare.integers(),
                     device->space().cuda_stream()};
  std::size_t bytes = 0;
  check_cuda(cub_radix_sort(nullptr, bytes, rows).error, "CUB's size query");
  void* temporary = device->buffer(Buffer::temporary, std::max<std::size_t>(bytes, 1));

  const Code code{problem.key == KeyType::f32, problem.descending() ? 0xffffffffU : 0U};
  const bool wants_keys = problem.operation != Operation::argsort;
  Call call;
  call.promise.orders_zeros = true;
  call.queue = [=] {
    auto* keys = static_cast<std::uint32_t*>(work.keys);
    transform("ordo_bench::pack", *device, count, keys, Pack{code, length, words});
    std::size_t available = bytes;
    const CubOutcome outcome = cub_radix_sort(temporary, available, rows);
    check_cuda(outcome.error, "CUB's sort");
    if (wants_keys) {
      transform("ordo_bench::unpack", *device, count, outcome.keys_in_spare ? words + half : words,
                Unpack{code, keys});
    }
    return Arrays{wants_keys ? keys : nullptr,
                  outcome.values_in_spare ? spare.values : work.values};
  };
  return call;
}

}  // namespace ordo_bench
