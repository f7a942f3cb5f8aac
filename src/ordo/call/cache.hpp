// The memory that calls without a Workspace use: one buffer for each recent instance.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <ordo/call/storage.hpp>

namespace ordo::detail {

// The most that is kept for one instance. Batches of this size still fill a large GPU.
inline constexpr size_t cache_bytes = size_t{64} << 20;
inline constexpr size_t cached_instances = 8;

template <class ExecutionSpace>
class Cache {
 public:
  struct Buffer {
    uint64_t instance = 0;
    std::mutex mutex;  // held while a call is queued, so that two threads' launches do not mix
    Storage<typename ExecutionSpace::memory_space> storage;
  };

  static std::shared_ptr<Buffer> buffer_of(uint64_t instance) {
    static Cache cache;
    return cache.find(instance);
  }

 private:
  std::shared_ptr<Buffer> find(uint64_t instance) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (buffers_.empty()) Kokkos::push_finalize_hook([this] { buffers_.clear(); });
    const auto found = std::find_if(buffers_.begin(), buffers_.end(), [&](const auto& buffer) {
      return buffer->instance == instance;
    });
    if (found != buffers_.end()) {
      buffers_.splice(buffers_.begin(), buffers_, found);
      return buffers_.front();
    }
    if (buffers_.size() >= cached_instances) drop_oldest();
    buffers_.push_front(std::make_shared<Buffer>());
    buffers_.front()->instance = instance;
    return buffers_.front();
  }

  // Its instance may be gone or may still be working, so all are fenced. A buffer that a call holds
  // stays.
  void drop_oldest() {
    if (buffers_.back().use_count() > 1) return;
    Kokkos::fence();
    buffers_.pop_back();
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<Buffer>> buffers_;  // most recently used first
};

}  // namespace ordo::detail
