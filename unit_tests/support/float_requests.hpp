// Runs checked calls on floats with the kernels of instances/default_f32.cpp. A request's type does
// not depend on those of its Views, so a test can try many Views and compile no kernel.
#pragma once

#include <ordo/ordo.hpp>

namespace ordo::test {

template <class Family, class... Items>
using RequestOf = decltype(detail::Call<Family>::request(Kokkos::View<Items**>()...));

void run(const RequestOf<detail::SortKeys<2>, float>& request);
void run(const RequestOf<detail::SortIndices<2, false>, float, int>& request);
void run(const RequestOf<detail::SortByKey<2>, float, double>& request);

// Calls sort(keys) after `using ordo::sort`, where Kokkos::sort is declared too.
void sort_unqualified(const Kokkos::View<float*>& keys);

}  // namespace ordo::test
