// Starts and stops Kokkos for programs that do not use it themselves, and makes contexts.
#include "context.hpp"

#include <cstdio>
#include <memory>
#include <mutex>
#include <ordo/detail/backend/foreign.hpp>
#include <ordo/detail/plan/problem.hpp>

namespace ordo::c {
namespace {

using detail::refuse;

thread_local char last_error[1024] = "";

struct Lifetime {
  std::mutex mutex;
  int users = 0;  // calls of ordo_initialize that await their ordo_finalize
  int contexts = 0;
  bool started_kokkos = false;
} lifetime;

void require_kokkos(const char* call) {
  if (!Kokkos::is_initialized())
    refuse(call, "Kokkos is not running; call this between ordo_initialize and ordo_finalize");
}

void initialize(int device) {
  const std::lock_guard<std::mutex> lock(lifetime.mutex);
  if (!Kokkos::is_initialized()) {
    if (lifetime.started_kokkos || detail::has_kokkos_stopped())
      refuse("initialize", "Kokkos has stopped, and cannot start again");
    // Kokkos would abort on either.
    const int count = detail::device_count();
    if (count == 0)
      throw std::runtime_error("ordo::initialize: this Ordo was built for a GPU, and finds none");
    if (device < -1 || device >= count) {
      refuse("initialize", "device is " + std::to_string(device) + ", but must be from -1 to " +
                               std::to_string(count - 1));
    }
    detail::start_kokkos(device);
    lifetime.started_kokkos = true;
  }
  ++lifetime.users;
}

void finalize() {
  const std::lock_guard<std::mutex> lock(lifetime.mutex);
  if (lifetime.users == 0) refuse("finalize", "no call of ordo_initialize awaits it");
  if (lifetime.users == 1 && lifetime.started_kokkos && Kokkos::is_initialized()) {
    if (lifetime.contexts > 0)
      refuse("finalize",
             "destroy all contexts first; there are " + std::to_string(lifetime.contexts));
    Kokkos::finalize();
  }
  --lifetime.users;
}

void create(void* stream, ordo_context** context) {
  if (context == nullptr) refuse("context_create", "the place for the context is NULL");
  *context = nullptr;
  const std::lock_guard<std::mutex> lock(lifetime.mutex);
  require_kokkos("context_create");
  auto made = std::make_unique<ordo_context>(ordo_context{
      stream == nullptr ? Kokkos::DefaultExecutionSpace() : detail::instance_on(stream)});
  // So that the context's first call may be captured.
  if (!detail::device_of(made->space).prepare())
    refuse("context_create", "the stream is capturing a graph; create the context before that");
  ++lifetime.contexts;
  *context = made.release();
}

void wait(const char* call, const ordo_context* context) {
  const auto device = detail::device_of(space_of(call, context));
  if (device.is_capturing()) refuse(call, "the stream is capturing a graph, but this call waits");
  device.fence();
}

void destroy(ordo_context* context) {
  if (context == nullptr) return;
  wait("context_destroy", context);
  const std::lock_guard<std::mutex> lock(lifetime.mutex);
  delete context;
  --lifetime.contexts;
}

}  // namespace

int report(int status, const char* message) noexcept {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

const Kokkos::DefaultExecutionSpace& space_of(const char* call, const ordo_context* context) {
  if (context == nullptr) refuse(call, "context is NULL");
  require_kokkos(call);
  return context->space;
}

}  // namespace ordo::c

using ordo::c::status_of;

const char* ordo_last_error() { return ordo::c::last_error; }

int ordo_initialize(int device) {
  return status_of([&] { ordo::c::initialize(device); });
}

int ordo_finalize() { return status_of(ordo::c::finalize); }

int ordo_context_create(void* stream, ordo_context** context) {
  return status_of([&] { ordo::c::create(stream, context); });
}

int ordo_context_destroy(ordo_context* context) {
  return status_of([&] { ordo::c::destroy(context); });
}

int ordo_context_wait(ordo_context* context) {
  return status_of([&] { ordo::c::wait("context_wait", context); });
}
