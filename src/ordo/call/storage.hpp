// The memory behind a Workspace, and behind the cache that stands in for one.
#pragma once

#include <ordo/backend/compiler.hpp>

namespace ordo::detail {

template <class MemorySpace>
class Storage {
 public:
  Storage() = default;
  Storage(char* memory, size_t bytes) : data_(memory), bytes_(bytes), is_fixed_(true) {}
  explicit Storage(size_t bytes) : is_fixed_(true) { allocate(bytes); }

  char* data() const { return data_; }
  size_t bytes() const { return bytes_; }
  bool is_fixed() const { return is_fixed_; }

  // Queued work may still use the old memory, so the device is fenced before that is freed.
  template <class Device>
  void grow_to(const Device& device, size_t bytes) {
    if (bytes <= bytes_) return;
    if (bytes_ > 0) device.fence();
    allocate(bytes);
  }

 private:
  void allocate(size_t bytes) {
    // Frees first, to need less at once; if allocating then throws, the storage is empty.
    owned_ = {};
    data_ = nullptr;
    bytes_ = 0;
    owned_ =
        decltype(owned_)(Kokkos::view_alloc(Kokkos::WithoutInitializing, "ordo::workspace"), bytes);
    data_ = owned_.data();
    bytes_ = bytes;
  }

  Kokkos::View<char*, MemorySpace> owned_;
  char* data_ = nullptr;
  size_t bytes_ = 0;
  bool is_fixed_ = false;
};

}  // namespace ordo::detail
