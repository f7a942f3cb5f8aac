// Makes later launches safe to capture into a GPU graph.
//
// Kokkos's first launch from each translation unit copies to device symbols, which invalidates a
// capture in progress, and the linker decides which unit a shared kernel is launched from. So each
// unit that includes Ordo registers an empty launch when it is loaded, and GpuDevice::prepare makes
// all those that are pending.
#pragma once

#include <ordo/detail/backend/gpu_runtime.hpp>
#include <ordo/detail/backend/lifetime.hpp>

#if ORDO_HAS_GPU

#include <mutex>

namespace ordo::detail_shared {

struct FirstLaunch {
  void (*make)(const detail::GpuSpace&);
  FirstLaunch* next;
};

// A linked list whose nodes are statics of the units, so it needs no constructor or destructor.
ORDO_PROGRAM_WIDE FirstLaunch* pending_first_launches = nullptr;
ORDO_PROGRAM_WIDE std::mutex first_launch_mutex;

}  // namespace ordo::detail_shared

namespace ordo::ORDO_DETAIL {

// Makes the pending launches. Returns false if there are some, but `space` is already capturing.
inline bool make_first_launches(const GpuSpace& space) {
  const std::lock_guard<std::mutex> lock(detail_shared::first_launch_mutex);
  auto*& pending = detail_shared::pending_first_launches;
  if (pending != nullptr && stream_is_capturing(space)) return false;
  for (; pending != nullptr; pending = pending->next) pending->make(space);
  return true;
}

namespace {
struct EmptyKernel {
  ORDO_FUNCTION void operator()(int /*index*/) const {}
};
}  // namespace

// These are static, since nvcc gives the members of an unnamed namespace global names. A unit that
// is linked twice into one binary would then have one entry, and link it to itself.
static void make_first_launch(const GpuSpace& space) {
  Kokkos::parallel_for("ordo::first_launch", Kokkos::RangePolicy<GpuSpace>(space, 0, 1),
                       EmptyKernel{});
}

ORDO_OUT_OF_LINE static bool enlist_first_launch() {
  static detail_shared::FirstLaunch entry{&make_first_launch, nullptr};
  stay_loaded();
  const std::lock_guard<std::mutex> lock(detail_shared::first_launch_mutex);
  entry.next = std::exchange(detail_shared::pending_first_launches, &entry);
  return true;
}

[[maybe_unused]] static const bool is_enlisted =
    processor_runs_this_file() && enlist_first_launch();

}  // namespace ordo::ORDO_DETAIL

#endif
