// The host memory through which a device's items reach MPI. Pinning it takes longer than a
// transfer, so a call leaves it for the next.
#pragma once

#include <mutex>
#include <ordo/call/storage.hpp>
#include <utility>

namespace ordo::detail {

template <class MemorySpace>
class TransferMemory {
 public:
  template <class Device>
  TransferMemory(const Device& device, size_t bytes) : storage_(swap_spare({})) {
    storage_.grow_to(device, bytes);
  }

  TransferMemory(const TransferMemory&) = delete;
  TransferMemory& operator=(const TransferMemory&) = delete;
  ~TransferMemory() { swap_spare(std::move(storage_)); }

  char* data() const { return storage_.data(); }

 private:
  // A second thread's call finds no spare, and allocates its own.
  static Storage<MemorySpace> swap_spare(Storage<MemorySpace> storage) {
    static std::mutex mutex;
    static Storage<MemorySpace> spare;
    static std::once_flag is_hooked;
    std::call_once(is_hooked, [] { Kokkos::push_finalize_hook([] { spare = {}; }); });
    const std::lock_guard<std::mutex> lock(mutex);
    return std::exchange(spare, std::move(storage));
  }

  Storage<MemorySpace> storage_;
};

}  // namespace ordo::detail
