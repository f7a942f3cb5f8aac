// Device memory that is allocated once and reused, and the operations on it that a run needs.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "device/stream.hpp"

namespace ordo_bench {

enum class Buffer {
  input_keys,
  input_values,
  offsets,
  keys,
  values,
  spare_keys,
  spare_values,
  packed_keys,
  temporary,
  flush
};

/// Every operation is queued on the stream.
class Device {
 public:
  [[nodiscard]] Stream& stream() { return stream_; }
  [[nodiscard]] const ExecutionSpace& space() const { return stream_.space(); }

  /// At least `bytes` of unspecified contents. The address changes only when the buffer grows.
  void* buffer(Buffer name, std::size_t bytes);

  /// Exchanges the memory of two buffers.
  void swap_buffers(Buffer first, Buffer second) { std::swap(buffers_[first], buffers_[second]); }

  void copy(void* to, const void* from, std::size_t bytes) const;

  /// `from` is host memory. Returns once the copy is done.
  void upload(void* to, const void* from, std::size_t bytes) const;

  /// Sets every bit, which makes no valid index. `bytes` is a multiple of 4.
  void poison(void* data, std::size_t bytes) const;

  /// Empties a GPU's caches by overwriting 256 MiB. Does nothing on a host back end.
  void flush_caches();

 private:
  Stream stream_;
  std::map<Buffer, Kokkos::View<char*, MemorySpace>> buffers_;
};

/// One work item for each index below `count`.
inline auto each_of(const Device& device, std::int64_t count) {
  return Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>(device.space(), 0,
                                                                              count);
}

}  // namespace ordo_bench
