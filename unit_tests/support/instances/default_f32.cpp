#include <Kokkos_Sort.hpp>

#include "support/float_requests.hpp"
#include "support/instances/instances.hpp"

namespace ordo::test {
namespace {

void add() {
  Instances<DefaultBackend, Form::top>::with_indices<float, int32_t>();
  OnDefault::sort<float>();
  OnDefault::indexed<float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                     uint64_t>();
  OnDefault::by_key<float, double, Kokkos::complex<double>, Record<double, 8>>();
  ArraysOnDefault::indexed<float, int32_t>();
  ArraysOnDefault::by_key<float, Record<double, 8>>();
}

const AtStart added(add);

}  // namespace

void run(const RequestOf<detail::SortKeys<2>, float>& request) { request.run(); }
void run(const RequestOf<detail::SortIndices<2, false>, float, int>& request) { request.run(); }
void run(const RequestOf<detail::SortByKey<2>, float, double>& request) { request.run(); }

void sort_unqualified(const Kokkos::View<float*>& keys) {
  using ordo::sort;
  sort(keys);
}

}  // namespace ordo::test
