// The shape that all calls share: f([exec,] views..., options...).
#pragma once

#include <ordo/backend/device.hpp>
#include <ordo/policy/plan.hpp>
#include <tuple>

namespace ordo::detail {

// Family::request(device, views..., options...) checks the arguments and returns a request. Its
// check_data() checks what only the device can read, so an asynchronous device call goes without.
// The View at Family::keys_at gives the execution space if the caller gives none.
template <class Family>
struct Call {
  template <class First, class... Rest>
  void operator()(const First& first, const Rest&... rest) const {
    const auto checked = request(first, rest...);
    if constexpr (Kokkos::is_execution_space<First>::value) {
      if constexpr (is_host_device<decltype(checked.device)>) checked.check_data();
      checked.run();
    } else {
      Kokkos::fence();
      checked.check_data();
      checked.run();
      checked.device.fence();
    }
  }

  template <class First, class... Rest>
  static auto request(const First& first, const Rest&... rest) {
    if constexpr (Kokkos::is_execution_space<First>::value) {
      return Family::request(device_of(first), rest...);
    } else {
      using Keys = std::tuple_element_t<Family::keys_at, std::tuple<First, Rest..., void>>;
      static_assert(
          Kokkos::is_view<Keys>::value,
          "ordo: the first argument must be an execution space instance or a Kokkos::View of keys");
      return Family::request(device_of(typename Keys::execution_space()), first, rest...);
    }
  }
};

struct PlanCall {
  template <class Family, class... Arguments>
  Plan operator()(const Call<Family>& /*call*/, const Arguments&... arguments) const {
    return Call<Family>::request(arguments...).plan();
  }
};

}  // namespace ordo::detail
