// The types of the sorts of rows, which have rank 2, and of arrays, which have rank 1.
#pragma once

#include <ordo/detail/api/sorts.hpp>
#include <ordo/detail/engine/chunked.hpp>
#include <ordo/detail/engine/rows.hpp>

namespace ordo::ORDO_DETAIL {

template <int Rank>
struct SortKeys : std::conditional_t<Rank == 1, SortCall<RowsFamily, Axis, AnyInteger>,
                                     SortCall<RowsFamily, Axis>> {
  static constexpr int rank = Rank;
  static constexpr bool takes_range = Rank == 1;
  static constexpr const char* name = Rank == 1 ? "sort" : "sort_rows";
  static constexpr Parameter parameters[] = {sorted_keys};
  ORDO_CALL_OPERATORS(SortKeys, keys)
};

// The sort of a Kokkos::DynamicView, which is described as that of a View at a made-up address.
template <class Exec = void, class Chunked, class = decltype(&Chunked::chunk_size),
          class... Options>
auto describe(const SortKeys<1>& call, const Chunked& keys, const Options&... options) {
  using Item = typename Chunked::value_type;
  using Device = typename Chunked::device_type;
  const Kokkos::View<Item*, Device, Kokkos::MemoryUnmanaged> stand_in(
      reinterpret_cast<Item*>(chunked_address), keys.extent(0));
  const auto request = describe<Exec>(call, stand_in, options...);
  if constexpr (std::is_same_v<decltype(request), const RefusedRequest>) {
    return request;
  } else if constexpr (SortKeys<1>::Options::count<AnyInto, Options...>() > 0) {
    explain<Mistake::into, Chunked, Options...>();
    return RefusedRequest{};
  } else {
    using Space = std::conditional_t<std::is_void_v<Exec>, typename Device::execution_space, Exec>;
    return Request<Space, ThroughCopy<typename decltype(request)::MethodType, Chunked>, 1>{
        {request.method, keys}, request.settings, request.grow, {request.arrays[0]}};
  }
}

template <int Rank>
struct SortByKey : SortCall<RowsFamily, Axis> {
  static constexpr int rank = Rank;
  static constexpr const char* name = Rank == 1 ? "sort_by_key" : "sort_rows_by_key";
  static constexpr Parameter parameters[] = {sorted_keys, Rank == 1 ? moved_slices : moved_values};
  ORDO_CALL_OPERATORS(SortByKey, keys, values)
};

template <int Rank, bool SortsKeys>
struct SortIndices : SortCall<RowsFamily, Axis> {
  static constexpr int rank = Rank;
  static constexpr const char* name =
      SortsKeys ? (Rank == 1 ? "sort_with_indices" : "sort_rows_with_indices")
                : (Rank == 1 ? "argsort" : "argsort_rows");
  static constexpr Parameter parameters[] = {SortsKeys ? sorted_keys : read_keys, written_indices};
  ORDO_CALL_OPERATORS(SortIndices, keys, indices)
};

}  // namespace ordo::ORDO_DETAIL
