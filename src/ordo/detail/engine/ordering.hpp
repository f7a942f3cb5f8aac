// The Method of a sort or top-k that the kernels for plain numbers cannot take as it is.
#pragma once

#include <ordo/detail/engine/compared.hpp>
#include <ordo/detail/engine/projected.hpp>
#include <ordo/detail/engine/rows.hpp>
#include <ordo/detail/engine/words.hpp>
#include <ordo/detail/host/compared.hpp>
#include <ordo/detail/host/packed.hpp>

namespace ordo::ORDO_DETAIL {

// Its members are also the Traits of its Work. `Moves` counts the arrays that follow the keys'
// order, the keys included if they are written.
template <class FamilyType, class OrderingType, size_t Moves, bool MovesOneKeyArray,
          bool HasIndices, bool HasPolicy>
struct SortByOrdering : FamilyType {
  using Family = FamilyType;
  using Ordering = OrderingType;
  static constexpr size_t moves = Moves;
  static constexpr bool moves_one_key_array = MovesOneKeyArray;
  static constexpr bool is_keys_alone = MovesOneKeyArray && Moves == 1 && !HasIndices;
  static constexpr bool is_segmented = Family::operation == Operation::segments;
  static constexpr bool has_policy = HasPolicy;
  static constexpr bool needs_one_thread = Ordering::needs_one_thread;

  Ordering ordering;  // it has the projection and the comparator, but no arrays yet

  // An array of keys that is sorted as such, and not gathered by their order, is sorted in place.
  template <class Device>
  static constexpr bool reads_apart() {
    return !MovesOneKeyArray;
  }

  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    if (is_empty_sort(call)) return nullptr;
    if constexpr (may_run_teams<Device, HasPolicy>) {
      constexpr bool fits_a_number = Ordering::has_codes && Parts::bits <= 64;
      using Sort = std::conditional_t<fits_a_number, ProjectedSort<SortByOrdering, Device>,
                                      ComparedSort<SortByOrdering, Device>>;
      if constexpr (!is_host_device<Device> && may_sort_words) {
        return WordSort<Ordering, Device>::instead_of(WorkPointer(new Sort(call, ordering, device)),
                                                      call, ordering, device);
      } else if (!is_host_device<Device> || is_forced(call.policy)) {
        return WorkPointer(new Sort(call, ordering, device));
      }
    }
    if constexpr (is_host_device<Device>) return plan_on_host(call, device);
    return nullptr;
  }

  using Parts = PartsOf<typename Ordering::Compared>;

  // Only an array is sorted by words. With a Policy, its Family does not tell it from rows.
  static constexpr bool may_sort_words =
      Ordering::has_codes && suits_words(Parts::bits, Parts::numbers) &&
      (std::is_same_v<Family, OfPlainArray<RowsFamily>::Family> ||
       (HasPolicy && std::is_same_v<Family, RowsFamily>));

  // The host's words take 16 bytes for each key, which wide keys that are alone must be able to
  // spare. Their packing is unrolled for each number, and cannot leave out keys as a top-k's filter
  // does.
  static constexpr bool packs_words =
      Ordering::has_codes && Parts::numbers <= 16 && Family::operation != Operation::top_k &&
      (Parts::bits <= 64 || !is_keys_alone || sizeof(typename Ordering::Key) >= 16);

  template <class Device>
  WorkPointer plan_on_host(const Description& call, const Device& device) const {
    Operands<Ordering> all(call, ordering, !is_keys_alone || (packs_words && Parts::bits <= 64));
    const auto work_of = [&](const auto& finder) {
      return host_work<HostOrderedSort<std::decay_t<decltype(finder)>>>(
          device, finder, all.problem, std::move(all.outputs), all.segmented, all.kept,
          device.threads());
    };
    if constexpr (packs_words) {
      return work_of(PackedOrder<Ordering>(all.ordering));
    } else if constexpr (is_keys_alone) {
      return work_of(MergedKeys<Ordering>(all.ordering));
    } else if (position_bytes(all.problem.length) == 4) {
      return work_of(MergedOrder<Ordering, uint32_t>(all.ordering, all.kept));
    } else {
      return work_of(MergedOrder<Ordering, uint64_t>(all.ordering, all.kept));
    }
  }
};

}  // namespace ordo::ORDO_DETAIL
