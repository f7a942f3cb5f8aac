#include "contenders/ordo/calls.hpp"

namespace ordo_bench {

template Call prepare_ordo<std::uint32_t>(const Job& job, const OrdoSettings& settings);

// It is in this file to share the kernels of the argsort.
Call prepare_ordo_scatter(const Job& job, const OrdoSettings& settings) {
  const std::int64_t count = job.problem.count();
  return bind_call(job, settings, ordo::scatter,
                   array_of(static_cast<std::uint32_t*>(job.work.keys), count),
                   array_of(job.input.integers(), count), array_of(job.work.integers(), count),
                   make_key_bits(settings));
}

}  // namespace ordo_bench
