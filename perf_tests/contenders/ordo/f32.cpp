#include "contenders/ordo/calls.hpp"

namespace ordo_bench {

template Call prepare_ordo<float>(const Job& job, const OrdoSettings& settings);
template Call prepare_ordo_top_k<float>(const Job& job, const OrdoSettings& settings);

}  // namespace ordo_bench
