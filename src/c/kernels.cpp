#include "kernels.hpp"

#include <ordo/detail/plan/problem.hpp>

namespace ordo::c {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

template <class Key, int Payload>
Plan run_with(Operation operation, const Description& call, const Space* space, Mode mode) {
  if constexpr (!detail::is_host_space<Space> && !detail::is_kokkos_half<Key>) {
    if (space == nullptr) return run_on_host<Key, Payload>(operation, call, mode);
  }
  return detail_shared::run_precompiled<Key, Payload>(operation, call, *space, mode, nullptr);
}

template <class Key>
Plan run_on_keys(Operation operation, const Description& call, const Space* space, Mode mode) {
  if (const auto* const values = detail::find(call, detail::Role::values)) {
    return values->word_bytes == 4 ? run_with<Key, 4>(operation, call, space, mode)
                                   : run_with<Key, 8>(operation, call, space, mode);
  }
  return detail::find(call, detail::Role::indices) != nullptr
             ? run_with<Key, -1>(operation, call, space, mode)
             : run_with<Key, 0>(operation, call, space, mode);
}

}  // namespace

Plan run(Operation operation, const Description& call, const Space* space, Mode mode) {
  if (operation == Operation::permute || operation == Operation::gather)
    return run_with<void, 0>(operation, call, space, mode);
  const detail::Array& keys = call.arrays[0];
  const bool is_float = keys.infinity != 0;
  if (keys.width == 4)
    return (is_float ? run_on_keys<float> : run_on_keys<uint32_t>)(operation, call, space, mode);
  if (keys.width == 8)
    return (is_float ? run_on_keys<double> : run_on_keys<uint64_t>)(operation, call, space, mode);
    // Where Kokkos has no 16-bit float, it gives the name to float.
#if defined(KOKKOS_HALF_T_IS_FLOAT) && !KOKKOS_HALF_T_IS_FLOAT
  using Half = Kokkos::Experimental::half_t;
  if (space != nullptr && keys.infinity == detail::infinity_of<Half>)
    return run_on_keys<Half>(operation, call, space, mode);
#endif
#if defined(KOKKOS_BHALF_T_IS_FLOAT) && !KOKKOS_BHALF_T_IS_FLOAT
  using Bhalf = Kokkos::Experimental::bhalf_t;
  if (space != nullptr && keys.infinity == detail::infinity_of<Bhalf>)
    return run_on_keys<Bhalf>(operation, call, space, mode);
#endif
  detail::refuse(
      call.name,
      "keys are floats of 16 bits, which sort only on a GPU for which Kokkos has their type");
}

}  // namespace ordo::c
