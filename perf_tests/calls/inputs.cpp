#include "calls/inputs.hpp"

#include <cmath>

#include "contenders/cub/sorts.hpp"
#include "contenders/cub/temporary.hpp"
#include "keys/bits.hpp"

namespace ordo_bench::calls {
namespace {

// Smaller seeds are the callers'.
constexpr int for_steps = 100;
constexpr int for_runs = 101;
constexpr int for_floats = 102;

template <class Item, class Make>
Array<Item> tabulate(const Device& device, int count, const Make& make) {
  const Array<Item> items = allocate<Item>(device, count);
  Kokkos::parallel_for(
      "ordo_bench::tabulate", each_of(device, count),
      KOKKOS_LAMBDA(std::int64_t i) { items(i) = static_cast<Item>(make(i)); });
  return items;
}

Ints sorted(const Device& device, const Ints& ids) {
  const Ints spare = allocate<int>(device, ids.size());
  const CubRows rows{KeyType::u32, false,   1,       ids.extent_int(0),           32, ids.data(),
                     spare.data(), nullptr, nullptr, device.space().cuda_stream()};
  CubOutcome outcome{};
  const auto sort = with_temporary(device, [&](void* temporary, std::size_t& bytes) {
    outcome = cub_radix_sort(temporary, bytes, rows);
    return outcome.error;
  });
  sort();
  device.space().fence();
  return outcome.keys_in_spare ? spare : ids;
}

void step_to_neighbours(const Device& device, const Ints& ids, int bound) {
  Kokkos::parallel_for(
      "ordo_bench::step", each_of(device, ids.size()), KOKKOS_LAMBDA(std::int64_t i) {
        // Three axes, two directions, and one id in ten.
        const auto draw = static_cast<int>(hash(for_steps, i) % 60);
        const int moved = ids(i) + (draw % 2 == 0 ? 1 : -1) * (1 << 7 * (draw % 3));
        if (draw < 6 && moved >= 0 && moved < bound) {
          ids(i) = moved;
        }
      });
}

}  // namespace

Ints make_ids(const Device& device, int count, int bound, Order order, int seed) {
  Ints ids = tabulate<int>(
      device, count, KOKKOS_LAMBDA(std::int64_t i) { return hash(seed, i) % bound; });
  if (order != Order::random) {
    ids = sorted(device, ids);
  }
  if (order == Order::nearly_sorted) {
    step_to_neighbours(device, ids, bound);
  }
  return ids;
}

Runs make_runs(const Device& device, int count, int mean) {
  // Each key is the number of runs that end before it.
  const Ints keys = tabulate<int>(
      device, count,
      KOKKOS_LAMBDA(std::int64_t i) { return mean > 0 && hash(for_runs, i) % mean == 0; });
  exclusive_scan(device, keys);
  int last = 0;
  Kokkos::deep_copy(last, Kokkos::subview(keys, count - 1));
  return {keys, last + 1};
}

Ints make_multiples(const Device& device, int count, int step) {
  return tabulate<int>(
      device, count, KOKKOS_LAMBDA(std::int64_t i) { return i * step; });
}

Floats make_normals(const Device& device, int count) {
  return tabulate<float>(
      device, count, KOKKOS_LAMBDA(std::int64_t i) {
        // The Box-Muller transform.
        const std::uint64_t bits = hash(for_floats, i);
        const double radius = sqrt(-2 * log(((bits >> 32) + 1) * 0x1p-32));
        return radius * cos(2 * M_PI * static_cast<std::uint32_t>(bits) * 0x1p-32);
      });
}

Floats make_terms(const Device& device, int count) {
  return tabulate<float>(
      device, count,
      KOKKOS_LAMBDA(std::int64_t i) { return static_cast<int>(hash(for_floats, i) % 3) - 1; });
}

void exclusive_scan(const Device& device, const Ints& items) {
  Kokkos::parallel_scan(
      "ordo_bench::scan", each_of(device, items.size()),
      KOKKOS_LAMBDA(std::int64_t i, int& sum, bool is_final) {
        const int item = items(i);
        if (is_final) {
          items(i) = sum;
        }
        sum += item;
      });
}

}  // namespace ordo_bench::calls
