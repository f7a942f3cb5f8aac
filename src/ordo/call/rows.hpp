// Checks the arguments of the calls on rows, and describes them to the engine.
#pragma once

#include <limits>
#include <ordo/call/checks.hpp>
#include <ordo/call/request.hpp>

namespace ordo::detail {

template <class Key>
inline constexpr bool is_key = (std::is_integral_v<Key> && sizeof(Key) <= 8) ||
                               std::is_same_v<Key, float> || std::is_same_v<Key, double>;

// Older Kokkos gives complex a copy of its own, though it copies only bytes.
template <class Value>
inline constexpr bool is_value = std::is_trivially_copyable_v<Value>;
template <class Real>
inline constexpr bool is_value<Kokkos::complex<Real>> = true;

template <class Device, class View, bool IsWritten>
constexpr void check_rows_view() {
  static_assert(Kokkos::is_view<View>::value,
                "ordo: keys, values and indices must be Kokkos::Views");
  static_assert(static_cast<size_t>(View::rank) == 2,
                "ordo: the calls on rows take Views of rank 2");
  using Layout = typename View::array_layout;
  static_assert(std::is_same_v<Layout, Kokkos::LayoutRight> ||
                    std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                    std::is_same_v<Layout, Kokkos::LayoutStride>,
                "ordo: a View's layout must be LayoutRight, LayoutLeft or LayoutStride");
  static_assert(Kokkos::SpaceAccessibility<typename Device::execution_space,
                                           typename View::memory_space>::accessible,
                "ordo: the execution space cannot reach a View's memory");
  static_assert(!IsWritten || !std::is_const_v<typename View::value_type>,
                "ordo: a View that the call writes must not be const");
}

// `carried` is the values or the indices, as Payload says, or has no array.
template <class Payload, bool WritesKeys, class Device, class Keys, class... Options>
auto rows_request(const char* call, const Device& device, const Keys& view, const Argument& carried,
                  const Options&... options) {
  check_rows_view<Device, Keys, WritesKeys>();
  using Key = typename Keys::non_const_value_type;
  static_assert(is_key<Key>, "ordo: keys must be integers of up to 64 bits, bool, float or double");
  using Codec = CodecOf<Key, Payload::has_positions>;
  const auto settings = settings_from<typename Device::execution_space>(options...);

  const Argument keys = argument("keys", view, WritesKeys);
  check_policy(call, settings.policy);
  check_storage(call, keys);
  if (Payload::has_positions) {
    check_same_extents(call, carried, keys);
    check_storage(call, carried);
    check_apart(call, carried, keys);
  }
  if (settings.workspace != nullptr) {
    const Argument workspace{"workspace",
                             {{settings.workspace->data(), 0, 1, 1},
                              1,
                              static_cast<int64_t>(settings.workspace->bytes())}};
    check_apart(call, workspace, keys);
    check_apart(call, workspace, carried);
  }

  const Strided none;
  const bool restores_keys = WritesKeys && !Codec::is_exact;
  const Strided& key_array = keys.region.array;
  const Strided& indices = Payload::has_values ? none : carried.region.array;
  const Strided& values = Payload::has_values ? carried.region.array : none;
  const ItemSizes sizes{sizeof(Key), Payload::has_positions, static_cast<size_t>(values.width),
                        restores_keys};
  Problem problem{call, keys.region.rows, keys.region.length, sizes,
                  static_cast<size_t>(indices.width)};
  if constexpr (Payload::has_values) problem.value_word_bytes = sizeof(typename Payload::Word);
  problem.writes_keys = WritesKeys;
  problem.keys_are_strided = key_array.runs_across_rows(problem.rows);
  problem.payload_is_strided = carried.region.array.runs_across_rows(problem.rows);
  const Sink sink{WritesKeys ? key_array : none, indices, values, restores_keys ? key_array : none,
                  values};
  using MemorySpace =
      typename WorkspaceSpace<typename Device::execution_space::memory_space, Options...>::type;
  return Request<Device, Codec, Payload, MemorySpace>{
      device, problem, Job{problem.rows, problem.length, {key_array, none}, sink},
      Codec(std::is_signed_v<Key>, settings.direction == descending), settings};
}

struct SortRows {
  template <class Device, class Keys, class... Options>
  static auto request(const Device& device, const Keys& keys, const Options&... options) {
    return rows_request<NoPayload, true>("sort_rows", device, keys, Argument{}, options...);
  }
};

struct SortRowsByKey {
  template <class Device, class Keys, class ValueView, class... Options>
  static auto request(const Device& device, const Keys& keys, const ValueView& values,
                      const Options&... options) {
    check_rows_view<Device, ValueView, true>();
    using Value = typename ValueView::non_const_value_type;
    static_assert(is_value<Value>, "ordo: values must be trivially copyable");
    return rows_request<ValuesOf<Value>, true>("sort_rows_by_key", device, keys,
                                               argument("values", values, true), options...);
  }
};

template <bool WritesKeys>
struct RowIndices {
  template <class Device, class Keys, class Indices, class... Options>
  static auto request(const Device& device, const Keys& keys, const Indices& indices,
                      const Options&... options) {
    check_rows_view<Device, Indices, true>();
    using Index = typename Indices::non_const_value_type;
    static_assert(std::is_integral_v<Index> && !std::is_same_v<Index, bool> && sizeof(Index) <= 8,
                  "ordo: indices must be integers of up to 64 bits");
    const char* const call = WritesKeys ? "sort_rows_with_indices" : "argsort_rows";
    auto checked = rows_request<Positions, WritesKeys>(
        call, device, keys, argument("indices", indices, true), options...);
    check_index_range(call, static_cast<uint64_t>(std::numeric_limits<Index>::max()),
                      checked.problem.length);
    return checked;
  }
};

}  // namespace ordo::detail
