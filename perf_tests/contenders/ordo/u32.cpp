#include <algorithm>
#include <ordo/bins.hpp>
#include <ordo/permute.hpp>
#include <ordo/zip.hpp>

#include "contenders/ordo/calls.hpp"
#include "keys/particles.hpp"

namespace ordo_bench {

#if ORDO_BENCH_HAS_MPI
template CallAcrossRanks prepare_across_ranks<std::uint32_t>(const Job& job, bool gpu_aware);
#endif
template Call prepare_ordo<std::uint32_t>(const Job& job, const OrdoSettings& settings);
template Call prepare_ordo_top_k<std::uint32_t>(const Job& job, const OrdoSettings& settings);

// The rest are in this file to share the kernels of the argsort.

Call prepare_ordo_scatter(const Job& job, const OrdoSettings& settings) {
  const std::int64_t count = job.problem.count();
  return bind_call(job, settings, ordo::scatter,
                   array_of(static_cast<std::uint32_t*>(job.work.keys), count),
                   array_of(job.input.integers(), count), array_of(job.work.integers(), count),
                   make_key_bits(settings));
}

Call prepare_ordo_bins(const Job& job, const OrdoSettings& settings) {
  const std::int64_t count = job.problem.count();
  const Particles particles(job.work.values, count);
  const auto cells = array_of(static_cast<std::int32_t*>(job.work.keys), count);
  const auto order = array_of(particles.order(), count);
  const auto offsets = array_of(particles.offsets(), cell_count + 1);
  void* const moved = settings.gather ? spare_arrays(job).values : job.work.values;
  const Arrays output{job.work.keys, moved, offsets.data(), order.data()};
  const auto spares = Particles(moved, count).visit<MemorySpace>(count, [](const auto&... arrays) {
    return ordo::zip(arrays...);
  });
  const ExecutionSpace space = job.device->space();
  const ordo::Policy policy = make_policy(settings);

  return particles.visit<MemorySpace>(count, [&](const auto&... arrays) {
    const auto all = ordo::zip(arrays...);
    const ordo::Workspace<MemorySpace> growing;
    ordo::Plan plan = ordo::plan(ordo::bin_by_key, space, cells, order, offsets, policy, growing);
    const ordo::Plan moves =
        settings.gather ? ordo::plan(ordo::gather, space, order, all, spares)
                        : ordo::plan(ordo::permute, space, order, arrays..., policy, growing);
    plan.launches += moves.launches;
    plan.scratch_bytes = std::max(plan.scratch_bytes, moves.scratch_bytes);
    plan.workspace_bytes = std::max(plan.workspace_bytes, moves.workspace_bytes);
    const ordo::Workspace<MemorySpace> workspace(
        job.device->buffer(Buffer::temporary, plan.workspace_bytes), plan.workspace_bytes);

    const std::function<void()> permute = [=] {
      ordo::permute(space, order, arrays..., policy, workspace);
    };
    const std::function<void()> gather = [=] { ordo::gather(space, order, all, spares); };
    Call call;
    call.queue = [=, move = settings.gather ? gather : permute] {
      ordo::bin_by_key(space, cells, order, offsets, policy, workspace);
      move();
      return output;
    };
    if (!settings.gather) {
      call.block = [=] {
        ordo::bin_by_key(cells, order, offsets, policy, workspace);
        ordo::permute(order, arrays..., policy, workspace);
        return output;
      };
    }
    call.label = algorithm_name(plan.algorithm);
    call.counters = counters_of(plan);
    return call;
  });
}

}  // namespace ordo_bench
