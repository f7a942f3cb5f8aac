// Ordo's sort across ranks. It shares a file, and so its kernels, with the sorts of its key type.
#pragma once

#include <functional>
#include <ordo/mpi.hpp>

#include "contenders/ordo/bind.hpp"

namespace ordo_bench {

/// Its workspace grows in the first call.
using CallAcrossRanks = std::function<ordo::mpi::Report()>;

template <class Key>
CallAcrossRanks prepare_across_ranks(const Job& job, bool gpu_aware) {
  return [job, transport = ordo::mpi::Transport{gpu_aware},
          workspace = ordo::Workspace<MemorySpace>()] {
    const auto keys = array_of(static_cast<Key*>(job.work.keys), job.problem.count());
    const ordo::Direction direction = job.problem.descending() ? ordo::descending : ordo::ascending;
    ordo::mpi::Report report;
    if (job.problem.has_values()) {
      ordo::mpi::sort_by_key(job.device->space(), MPI_COMM_WORLD, keys,
                             array_of(job.work.integers(), job.problem.count()), direction,
                             transport, workspace, &report);
    } else {
      ordo::mpi::sort(job.device->space(), MPI_COMM_WORLD, keys, direction, transport, workspace,
                      &report);
    }
    return report;
  };
}

extern template CallAcrossRanks prepare_across_ranks<float>(const Job&, bool);
extern template CallAcrossRanks prepare_across_ranks<double>(const Job&, bool);
extern template CallAcrossRanks prepare_across_ranks<std::uint32_t>(const Job&, bool);
extern template CallAcrossRanks prepare_across_ranks<std::uint64_t>(const Job&, bool);

}  // namespace ordo_bench
