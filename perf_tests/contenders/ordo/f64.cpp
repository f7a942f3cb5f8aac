#include "contenders/ordo/calls.hpp"

namespace ordo_bench {

template Call prepare_ordo<double>(const Job& job, const OrdoSettings& settings);

}  // namespace ordo_bench
