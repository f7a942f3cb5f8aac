// The plain data that passes between plans and devices: what a plan needs to know of a device, and
// the dimensions of a launch. A plan can therefore be made without the device itself.
#pragma once

#include <ordo/detail/backend/architectures.hpp>
#include <ordo/detail/util/compiler.hpp>

namespace ordo::ORDO_DETAIL {

struct DeviceLimits {
  int lanes;             // of a warp; 1 on the host
  size_t scratch_bytes;  // for one team
  int64_t threads;       // that can run at once
  Tuning tuning = architectures[0].tuning;
  size_t pool_bytes = size_t{64} << 20;  // the largest loan that its pool keeps between calls
  int team_threads = 512;                // the most in one team

  bool is_host() const { return lanes == 1; }

  // Team sizes are multiples of this. A host team is one thread that does the work of that many.
  int team_granule() const { return is_host() ? 32 : lanes; }
};

struct Launch {
  int64_t teams;
  int team_size;
  size_t scratch_bytes;
};

}  // namespace ordo::ORDO_DETAIL
