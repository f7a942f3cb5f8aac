// The memory that Ordo keeps on SYCL devices between calls.
//
// SYCL has no allocator that follows a queue's order, so the pool is a list of blocks, each with
// the event that ends its last use. The queue that used a block may have it again at once, and any
// other once that event is complete. So no call waits for memory.
#pragma once

#include <ordo/detail/backend/host_pool.hpp>

#if ORDO_HAS_SYCL

#include <list>
#include <mutex>
#include <sycl/sycl.hpp>

namespace ordo::detail_shared {

struct SyclBlock {
  sycl::queue queue;  // that used it last
  sycl::event last_use;
  char* data;
  std::size_t bytes;
};

// The blocks that no call holds. The list is on the heap, since the SYCL runtime may end before a
// static destructor runs.
ORDO_PROGRAM_WIDE std::list<SyclBlock>* idle_sycl_blocks = nullptr;
ORDO_PROGRAM_WIDE std::mutex sycl_pool_mutex;

}  // namespace ordo::detail_shared

namespace ordo::ORDO_DETAIL {

// Keeping more would spare larger calls an allocation, but leave less memory to the application.
inline size_t kept_sycl_bytes(const sycl::device& device) {
  return device.get_info<sycl::info::device::global_mem_size>() / 32;
}

// Locks the pool for as long as this object lives.
class SyclPool {
 public:
  using Block = detail_shared::SyclBlock;
  using Blocks = std::list<Block>;

  SyclPool() {
    if (detail_shared::idle_sycl_blocks == nullptr) detail_shared::idle_sycl_blocks = new Blocks;
  }
  SyclPool(const SyclPool&) = delete;
  SyclPool& operator=(const SyclPool&) = delete;
  ~SyclPool() {
    if (idle().empty()) delete std::exchange(detail_shared::idle_sycl_blocks, nullptr);
  }

  static void report(const Block& block, size_t from, size_t to) {
    report_resize("SYCLDeviceUSM", "ordo::pool", block.data, from, to);
  }

  // Moves to `taken` the smallest block that `queue` may use and that has `bytes`, or else the
  // largest that it may use, if there is one.
  void take(const sycl::queue& queue, size_t bytes, Blocks& taken) const {
    auto best = idle().end();
    for (auto block = idle().begin(); block != idle().end(); ++block) {
      if (block->queue != queue && !(is_on_device_of(*block, queue) && is_unused(*block))) continue;
      if (best == idle().end() ||
          (best->bytes < bytes ? block->bytes > best->bytes
                               : block->bytes >= bytes && block->bytes < best->bytes))
        best = block;
    }
    if (best != idle().end()) taken.splice(taken.end(), idle(), best);
  }

  void give_back(Blocks& taken) const { idle().splice(idle().end(), taken); }

  // Frees unused blocks on the device of `queue`, oldest first, until the blocks there have at most
  // `most` bytes. Returns whether they do.
  bool shrink(const sycl::queue& queue, size_t most) const {
    size_t kept = 0;
    for (const Block& block : idle()) kept += is_on_device_of(block, queue) ? block.bytes : 0;
    free_if([&](const Block& block) {
      const bool frees = kept > most && is_on_device_of(block, queue) && is_unused(block);
      kept -= frees ? block.bytes : 0;
      return frees;
    });
    return kept <= most;
  }

  // Frees the unused blocks of all devices. If `closes`, it first waits until all are unused.
  void release(bool closes) const {
    free_if([&](Block& block) {
      if (closes) block.last_use.wait();
      return is_unused(block);
    });
  }

  // Frees a block that `queue` may use, once the work that is queued there has ended.
  static void retire(sycl::queue& queue, const Block& block) {
    report(block, block.bytes, 0);
    const auto free = [data = block.data, context = queue.get_context()] {
      sycl::free(data, context);
    };
    if (is_unused(block)) return free();
    queue.submit([&](sycl::handler& handler) {
      handler.depends_on(block.last_use);
      handler.host_task(free);
    });
  }

 private:
  static Blocks& idle() { return *detail_shared::idle_sycl_blocks; }

  static bool is_on_device_of(const Block& block, const sycl::queue& queue) {
    return block.queue.get_device() == queue.get_device() &&
           block.queue.get_context() == queue.get_context();
  }

  static bool is_unused(const Block& block) {
    return block.last_use.get_info<sycl::info::event::command_execution_status>() ==
           sycl::info::event_command_status::complete;
  }

  template <class Test>
  static void free_if(const Test& test) {
    idle().remove_if([&](Block& block) {
      if (!test(block)) return false;
      retire(block.queue, block);
      return true;
    });
  }

  std::lock_guard<std::mutex> lock_{detail_shared::sycl_pool_mutex};
};

// Device memory for the work that is put on a queue while this object lives.
class SyclLoan {
 public:
  // Takes a block, and replaces it if it is too small. It tries with slack, and then without, after
  // freeing the unused blocks. If both fail, data() is null.
  SyclLoan(const sycl::queue& queue, size_t bytes) : queue_(queue) {
    SyclPool().take(queue, bytes, held_);
    const size_t had = held_.empty() ? 0 : held_.front().bytes;
    if (had >= bytes) return;
    if (had > 0) SyclPool::retire(queue_, held_.front());
    held_.clear();
    if (allocate(clamped(kept_sycl_bytes(queue.get_device()), bytes, with_slack(had, bytes))))
      return;
    SyclPool().shrink(queue, 0);
    allocate(bytes);
  }

  SyclLoan(const SyclLoan&) = delete;
  SyclLoan& operator=(const SyclLoan&) = delete;

  // The pool keeps the block if it can make room for it.
  ~SyclLoan() {
    if (held_.empty()) return;
    SyclPool::Block& block = held_.front();
    try {
      block.queue = queue_;
      block.last_use = queue_.ext_oneapi_submit_barrier();
      const size_t most = detail_shared::keeps_memory ? kept_sycl_bytes(queue_.get_device()) : 0;
      if (most == 0) block.last_use.wait();  // the program may be ending
      const SyclPool pool;
      if (block.bytes <= most && pool.shrink(queue_, most - block.bytes)) {
        pool.give_back(held_);
      } else {
        SyclPool::retire(queue_, block);
      }
    } catch (const sycl::exception&) {
      // The queue has failed, as its next fence reports. Work on it may still use the block.
    }
  }

  char* data() const { return held_.empty() ? nullptr : held_.front().data; }

 private:
  bool allocate(size_t bytes) {
    held_.push_back({queue_, {}, sycl::aligned_alloc_device<char>(256, bytes, queue_), bytes});
    if (data() == nullptr) held_.clear();
    if (!held_.empty()) SyclPool::report(held_.front(), 0, bytes);
    return !held_.empty();
  }

  sycl::queue queue_;
  SyclPool::Blocks held_;  // none, or one
};

}  // namespace ordo::ORDO_DETAIL

#endif
