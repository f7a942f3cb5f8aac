// Turns one of Ordo's public calls and its arguments into a side of a race.
#pragma once

#include "calls/race.hpp"
#include "contenders/ordo/bind.hpp"

namespace ordo_bench::calls {

/// The call gets all the workspace that it can use.
template <class Function, class... Arguments>
void enter_ordo(Race& race, Function function, const Arguments&... arguments) {
  const ExecutionSpace space = race.device().space();
  const ordo::Plan plan = ordo::plan(function, space, arguments..., ordo::Workspace<MemorySpace>());
  const ordo::Workspace<MemorySpace> workspace(space, plan.workspace_bytes);
  Side side;
  side.call = [=] { function(space, arguments..., workspace); };
  side.label = algorithm_name(plan.algorithm);
  side.counters = counters_of(plan);
  race.enter(side);
}

}  // namespace ordo_bench::calls
