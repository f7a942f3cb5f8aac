// Compiles top-k once for each device and key type.
#include "select/selectors.hpp"

namespace ordo::test {

std::vector<Selector> selectors() {
  using On = OnDefaultSpace;
  std::vector<Selector> all{
      {"default",
       [] { return detail::device_of(Kokkos::DefaultExecutionSpace()).limits(); },
       outcome_of<On, float>,
       {{f64, outcome_of<On, double>},
        {i32, outcome_of<On, int>},
        {u32, outcome_of<On, unsigned>},
        {i8, outcome_of<On, std::int8_t>},
        {boolean, outcome_of<On, bool>}}}};
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
  all[0].others.emplace_back(i64, outcome_of<On, int64_t>);
  all.push_back({"fiber32",
                 FiberDevice<32>::limits,
                 outcome_of<OnFibers<32>, float>,
                 {{f64, outcome_of<OnFibers<32>, double>}, {i32, outcome_of<OnFibers<32>, int>}}});
  all.push_back({"fiber64",
                 FiberDevice<64>::limits,
                 outcome_of<OnFibers<64>, float>,
                 {{u16, outcome_of<OnFibers<64>, std::uint16_t>}}});
#endif
  return all;
}

}  // namespace ordo::test
