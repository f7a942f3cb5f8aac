// The device memory that Ordo keeps between calls: a private stream-ordered pool for each device.
//
// A call allocates and frees in the order of its own stream. So nothing is fenced, and the runtime
// hands a block to another stream only once the work that used it has ended. Where no pool can be
// used, a call allocates directly, and waits for its stream before it frees.
#pragma once

#include <ordo/detail/backend/host_pool.hpp>

#if ORDO_HAS_GPU

#include <mutex>

namespace ordo::detail_shared {

struct GpuPool {
  std::mutex mutex;
  ORDO_GPU(MemPool_t) handle = nullptr;
  std::size_t reported = 0;  // the size that Kokkos Tools were last told
};

// The pools are indexed by device number.
inline constexpr int most_gpu_pools = 128;
ORDO_PROGRAM_WIDE GpuPool gpu_pools[most_gpu_pools];

}  // namespace ordo::detail_shared

namespace ordo::ORDO_DETAIL {

// The runtime frees what a pool holds beyond this at the next fence. Keeping more would spare
// larger calls an allocation, but leave less memory to the application.
inline size_t kept_gpu_bytes(const GpuSpace& space) { return memory_of(space) / 32; }

class GpuPool {
 public:
  explicit GpuPool(int device) : pool_(detail_shared::gpu_pools[device]) {}

  // Returns the device's pool, creating it on first use. Returns null if the device does not
  // support pools, as some virtual ones do not.
  ORDO_GPU(MemPool_t) open(const GpuSpace& space) const {
    const std::lock_guard<std::mutex> lock(pool_.mutex);
    if (pool_.handle != nullptr) return pool_.handle;
    ORDO_GPU(MemPoolProps) properties{};
    properties.allocType = ORDO_GPU(MemAllocationTypePinned);
    properties.location.type = ORDO_GPU(MemLocationTypeDevice);
    properties.location.id = number_of(space);
    ORDO_GPU(MemPool_t) handle = nullptr;
    if (!succeeds(ORDO_GPU(MemPoolCreate)(&handle, &properties))) return nullptr;
    uint64_t kept = kept_gpu_bytes(space);
    succeeds(ORDO_GPU(MemPoolSetAttribute)(handle, ORDO_GPU(MemPoolAttrReleaseThreshold), &kept));
    // Forbid the runtime to make one stream wait for another in order to reuse its memory.
    int may_wait = 0;
    succeeds(ORDO_GPU(MemPoolSetAttribute)(handle, ORDO_GPU(MemPoolReuseAllowInternalDependencies),
                                           &may_wait));
    return pool_.handle = handle;
  }

  // Tells Kokkos Tools if the pool has grown or shrunk.
  void report() const {
    const std::lock_guard<std::mutex> lock(pool_.mutex);
    uint64_t bytes = 0;
    if (pool_.handle != nullptr) {
      succeeds(ORDO_GPU(MemPoolGetAttribute)(pool_.handle, ORDO_GPU(MemPoolAttrReservedMemCurrent),
                                             &bytes));
    }
    report_resize(GpuSpace::memory_space::name(), "ordo::pool", &pool_,
                  std::exchange(pool_.reported, bytes), bytes);
  }

  // Frees the memory of the calls that have been waited for. If `closes`, it destroys the pool, and
  // the runtime frees the rest once the work that uses it ends.
  void release(bool closes) const {
    {
      const std::lock_guard<std::mutex> lock(pool_.mutex);
      if (pool_.handle == nullptr) return;
      succeeds(closes ? ORDO_GPU(MemPoolDestroy)(std::exchange(pool_.handle, nullptr))
                      : ORDO_GPU(MemPoolTrimTo)(pool_.handle, 0));
    }
    report();
  }

 private:
  detail_shared::GpuPool& pool_;
};

// Lets this thread allocate while another stream is being captured, without spoiling that capture.
class BesideCaptures {
 public:
  BesideCaptures() { exchange_modes(); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures() { exchange_modes(); }

 private:
  void exchange_modes() { succeeds(ORDO_GPU(ThreadExchangeStreamCaptureMode)(&mode_)); }

  ORDO_GPU(StreamCaptureMode) mode_ = ORDO_GPU(StreamCaptureModeRelaxed);
};

// Device memory for the work that is queued on an instance while this object lives.
class GpuLoan {
 public:
  // If the allocation fails, data() is null.
  GpuLoan(const GpuSpace& space, size_t bytes) : stream_(stream_of(space)) {
    const BesideCaptures beside;
    const int device = number_of(space);
    succeeds(ORDO_GPU(SetDevice)(device));
    const bool may_pool = detail_shared::keeps_memory && device < detail_shared::most_gpu_pools;
    const auto pool = may_pool ? GpuPool(device).open(space) : nullptr;
    is_pooled_ = pool != nullptr;
    if (!succeeds(is_pooled_ ? ORDO_GPU(MallocFromPoolAsync)(&data_, bytes, pool, stream_)
                             : ORDO_GPU(Malloc)(&data_, bytes))) {
      data_ = nullptr;
    }
    if (is_pooled_) GpuPool(device).report();
  }

  GpuLoan(const GpuLoan&) = delete;
  GpuLoan& operator=(const GpuLoan&) = delete;

  ~GpuLoan() {
    if (data_ == nullptr) return;
    const BesideCaptures beside;
    if (!is_pooled_) succeeds(ORDO_GPU(StreamSynchronize)(stream_));
    succeeds(is_pooled_ ? ORDO_GPU(FreeAsync)(data_, stream_) : ORDO_GPU(Free)(data_));
  }

  char* data() const { return static_cast<char*>(data_); }

 private:
  ORDO_GPU(Stream_t) stream_;
  void* data_ = nullptr;
  bool is_pooled_ = false;
};

}  // namespace ordo::ORDO_DETAIL

#endif
