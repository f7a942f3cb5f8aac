// Runs a piece of a kernel on fibers.
#pragma once

#include "support/fiber_device.hpp"

namespace ordo::test {

template <class Body>
struct KernelOf {
  static constexpr int most_threads = 1024;
  static constexpr int least_teams = 1;

  const Body& body;

  template <class Team>
  void operator()(const Team& team) const {
    body(team);
  }
};

template <int Lanes, class Body>
void on_fibers(const detail::Launch& launch, const Body& body, std::uint32_t seed = 1) {
  FiberDevice<Lanes>(seed).launch("test", launch, KernelOf<Body>{body});
}

}  // namespace ordo::test
