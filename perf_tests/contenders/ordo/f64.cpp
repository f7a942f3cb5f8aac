#include "contenders/ordo/calls.hpp"

namespace ordo_bench {

#if ORDO_BENCH_HAS_MPI
template CallAcrossRanks prepare_across_ranks<double>(const Job& job, bool gpu_aware);
#endif
template Call prepare_ordo<double>(const Job& job, const OrdoSettings& settings);

}  // namespace ordo_bench
