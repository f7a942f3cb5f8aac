// The context of the C calls, and the step from exceptions to a status.
#pragma once

#include <ordo/ordo.h>

#include <Kokkos_Core.hpp>
#include <ordo/error.hpp>

struct ordo_context {
  Kokkos::DefaultExecutionSpace space;
};

namespace ordo::c {

// Keeps the message for ordo_last_error, and returns the status.
int report(int status, const char* message) noexcept;

template <class Step>
int status_of(const Step& step) noexcept {
  try {
    step();
    return ORDO_SUCCESS;
  } catch (const Error& error) {
    return report(ORDO_REFUSED, error.what());
  } catch (const std::exception& error) {
    return report(ORDO_FAILED, error.what());
  } catch (...) {
    return report(ORDO_FAILED, "ordo: an exception of an unknown type");
  }
}

// Refuses a context that cannot be used.
const Kokkos::DefaultExecutionSpace& space_of(const char* call, const ordo_context* context);

}  // namespace ordo::c
