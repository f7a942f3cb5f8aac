#include "contenders/ordo/bind.hpp"

namespace ordo_bench {
namespace {

struct Less {
  KOKKOS_FUNCTION bool operator()(float first, float second) const { return first < second; }
};

}  // namespace

Call prepare_ordo_comparator(const Job& job, const OrdoSettings& settings) {
  const auto keys = array_of(static_cast<float*>(job.work.keys), job.problem.count());
  Call call = bind_sort<float>(job, settings, ordo::sort, keys, Less{});
  call.promise.orders_zeros = false;  // To Less they are equal.
  return call;
}

}  // namespace ordo_bench
