#pragma once

#include <memory>
#include <ordo/call/storage.hpp>
#include <ordo/error.hpp>
#include <string>

namespace ordo {

namespace detail {
struct WorkspaceAccess;
}

/// Temporary memory for calls, passed as an option. Copies share their storage, as Views do, and
/// like Views they must be gone before Kokkos::finalize. A workspace serves one execution space
/// instance at a time, and must outlive the work, and any graph, that uses it.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Workspace {
  using Storage = detail::Storage<typename MemorySpace::memory_space>;

 public:
  using memory_space = typename MemorySpace::memory_space;

  /// Grows on demand. Growing may fence, and invalidates graphs captured with this workspace.
  Workspace() : storage_(std::make_shared<Storage>()) {}

  /// Allocates `bytes` now and never grows. ordo::plan tells how many a call needs.
  explicit Workspace(std::size_t bytes) : storage_(std::make_shared<Storage>(bytes)) {}

  /// Uses the caller's memory, of any alignment, and never grows.
  Workspace(void* memory, std::size_t bytes)
      : storage_(std::make_shared<Storage>(static_cast<char*>(memory), bytes)) {
    if (memory == nullptr && bytes > 0) {
      throw Error("ordo::Workspace: the pointer is null, but the size is " + std::to_string(bytes) +
                  " bytes");
    }
  }

  // No move operations: a workspace that was moved from stays usable.
  Workspace(const Workspace&) = default;
  Workspace& operator=(const Workspace&) = default;
  ~Workspace() = default;

  /// Its present size in bytes.
  std::size_t size() const { return storage_->bytes(); }

 private:
  friend detail::WorkspaceAccess;
  std::shared_ptr<Storage> storage_;
};

namespace detail {
struct WorkspaceAccess {
  template <class MemorySpace>
  static auto* storage(const Workspace<MemorySpace>& workspace) {
    return workspace.storage_.get();
  }
};
}  // namespace detail

}  // namespace ordo
