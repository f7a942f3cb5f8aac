#include "contenders/ordo/calls.hpp"

namespace ordo_bench {

#if ORDO_BENCH_HAS_MPI
template CallAcrossRanks prepare_across_ranks<float>(const Job& job, bool gpu_aware);
#endif
template Call prepare_ordo<float>(const Job& job, const OrdoSettings& settings);
template Call prepare_ordo_top_k<float>(const Job& job, const OrdoSettings& settings);

}  // namespace ordo_bench
