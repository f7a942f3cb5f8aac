// What the C library must ask of a back end, since its callers bring raw streams and pointers where
// C++ callers bring instances and Views.
#pragma once

#include <ordo/detail/backend/device.hpp>
#include <ordo/error.hpp>

namespace ordo::ORDO_DETAIL {

// Who can use the memory at an address.
struct Reach {
  bool by_host = true;
  bool by_default_space = true;
};

#if ORDO_HAS_GPU

inline int device_count() {
  int count = 0;
  return ORDO_GPU(GetDeviceCount)(&count) == ORDO_GPU(Success) ? count : 0;
}

inline GpuSpace instance_on(void* stream) {
  return GpuSpace(static_cast<ORDO_GPU(Stream_t)>(stream));
}

inline Reach reach_of(const void* address, const GpuSpace& /*space*/) {
#if defined(KOKKOS_ENABLE_CUDA)
  cudaPointerAttributes found{};
  const bool is_known = cudaPointerGetAttributes(&found, address) == cudaSuccess;
  const Reach reach{found.type != cudaMemoryTypeDevice, found.type != cudaMemoryTypeUnregistered};
#else
  // The member that holds the type of memory changes its name between versions.
  hipPointerAttribute_t found{};
  const bool is_known = hipPointerGetAttributes(&found, address) == hipSuccess;
  const bool by_device = found.devicePointer != nullptr;
  const Reach reach{!by_device || found.isManaged != 0 || found.hostPointer != nullptr, by_device};
#endif
  if (is_known) return reach;
  // Before ROCm 6, ordinary memory is an error, which the next launch would report as its own.
  static_cast<void>(ORDO_GPU(GetLastError)());
  return {true, false};
}

#elif defined(KOKKOS_ENABLE_SYCL)

// Without a GPU, Kokkos takes the default device.
inline int device_count() {
  return larger(static_cast<int>(sycl::device::get_devices(sycl::info::device_type::gpu).size()),
                1);
}

inline Kokkos::SYCL instance_on(void* stream) {
  const sycl::queue& queue = *static_cast<sycl::queue*>(stream);
  if (!queue.is_in_order()) throw Error("ordo::context_create: the queue must be in-order");
  return Kokkos::SYCL(queue);
}

inline Reach reach_of(const void* address, const Kokkos::SYCL& space) {
  const sycl::usm::alloc kind = sycl::get_pointer_type(address, space.sycl_queue().get_context());
  return {kind != sycl::usm::alloc::device, kind != sycl::usm::alloc::unknown};
}

#else

inline int device_count() { return 1; }

inline Kokkos::DefaultExecutionSpace instance_on(void* /*stream*/) {
  throw Error(
      "ordo::context_create: stream must be NULL, because this Ordo was built without a GPU");
}

inline Reach reach_of(const void* /*address*/, const Kokkos::DefaultExecutionSpace& /*space*/) {
  return {};
}

#endif

// With -1, Kokkos chooses the device.
inline void start_kokkos(int device) {
#if KOKKOS_VERSION >= 30700
  Kokkos::InitializationSettings settings;
  if (device >= 0) settings.set_device_id(device);
#else
  const Kokkos::InitArguments settings(-1, -1, device);
#endif
  Kokkos::initialize(settings);
}

// Older versions cannot tell.
inline bool has_kokkos_stopped() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

}  // namespace ordo::ORDO_DETAIL
