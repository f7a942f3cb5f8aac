// Steps of a call that only the device can tell to be needed. The host queues them all, and each
// kernel of a step that is not needed returns at once.
#pragma once

#include <ordo/detail/backend/limits.hpp>

namespace ordo::ORDO_DETAIL {

// Open if an earlier launch has left a number above `step` in `*steps`.
struct Gate {
  const int* steps;
  int step;
};

template <class Kernel>
struct GatedKernel {
  static constexpr int most_threads = Kernel::most_threads;
  static constexpr int least_teams = Kernel::least_teams;

  Kernel kernel;
  Gate gate;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    if (*gate.steps > gate.step) kernel(team);
  }
};

// Stands for a GPU, and puts all its launches behind a gate.
template <class Device>
struct GatedDevice {
  const Device& device;
  Gate gate;

  DeviceLimits limits() const { return device.limits(); }
  uint32_t seed() const { return device.seed(); }

  template <class Kernel>
  void launch(const char* label, const Launch& launch, const Kernel& kernel) const {
    device.launch(label, launch, GatedKernel<Kernel>{kernel, gate});
  }
};

}  // namespace ordo::ORDO_DETAIL
