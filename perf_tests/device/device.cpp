#include "device/device.hpp"

namespace ordo_bench {
namespace {

template <class Byte, class Space>
using Bytes = Kokkos::View<Byte*, Space, Kokkos::MemoryUnmanaged>;

// The widest store of a lane, so that the flush runs at the speed of memory.
struct alignas(16) Words {
  std::uint64_t low;
  std::uint64_t high;
};

template <class Item>
void fill(const Device& device, void* data, std::size_t bytes, Item value) {
  auto* items = static_cast<Item*>(data);
  Kokkos::parallel_for(
      "ordo_bench::fill", each_of(device, static_cast<std::int64_t>(bytes / sizeof(Item))),
      KOKKOS_LAMBDA(std::int64_t i) { items[i] = value; });
}

}  // namespace

void* Device::buffer(Buffer name, std::size_t bytes) {
  auto& view = buffers_[name];
  if (view.extent(0) < bytes) {
    space().fence();
    view = {};
    // The margin saves growing again for the next, slightly larger shape.
    view = Kokkos::View<char*, MemorySpace>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "ordo_bench::buffer"), bytes + bytes / 16);
    Kokkos::fence();
  }
  return view.data();
}

void Device::copy(void* to, const void* from, std::size_t bytes) const {
  Kokkos::deep_copy(space(), Bytes<char, MemorySpace>(static_cast<char*>(to), bytes),
                    Bytes<const char, MemorySpace>(static_cast<const char*>(from), bytes));
}

void Device::upload(void* to, const void* from, std::size_t bytes) const {
  Kokkos::deep_copy(space(), Bytes<char, MemorySpace>(static_cast<char*>(to), bytes),
                    Bytes<const char, Kokkos::HostSpace>(static_cast<const char*>(from), bytes));
  space().fence();
}

void Device::poison(void* data, std::size_t bytes) const {
  fill(*this, data, bytes, ~std::uint32_t{0});
}

void Device::flush_caches() {
  if (!on_host) {
    constexpr std::size_t bytes = std::size_t{256} << 20;
    fill(*this, buffer(Buffer::flush, bytes), bytes, Words{1, 2});
  }
}

}  // namespace ordo_bench
