// Times the sort across MPI ranks. Defined with ORDO_BENCH_HAS_MPI.
#pragma once

#include <ostream>

#include "cases/case.hpp"
#include "device/device.hpp"

namespace ordo_bench {

/// MPI, from its start to its end.
class MpiSession {
 public:
  MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession();

  [[nodiscard]] static int rank();
};

/// Each case is one array of keys or pairs on every rank. Returns whether all outputs were right.
bool run_across_ranks(Device& device, const Suite& suite, bool gpu_aware, std::ostream& out);

}  // namespace ordo_bench
