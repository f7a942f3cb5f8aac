// The team of SYCL: a work-group whose warps are sub-groups. host_team.hpp lists what a team type
// offers.
#pragma once

#include <ordo/detail/util/arithmetic.hpp>

#if ORDO_HAS_SYCL

#include <sycl/sycl.hpp>

namespace ordo::ORDO_DETAIL {

// The launch must ask for sub-groups of `lanes`.
class SyclTeam {
 public:
  // The kernels need at least 32, which Intel's GPUs offer.
  static constexpr int lanes = 32;
  static constexpr bool fences_for_team = false;
  static constexpr bool warps_may_leave = false;
  static constexpr bool compiles_at_launch = true;

  ORDO_FUNCTION SyclTeam(const sycl::nd_item<1>& item, int64_t index, char* scratch)
      : item_(item), index_(index), scratch_(scratch) {}

  ORDO_FUNCTION int64_t index() const { return index_; }
  // SYCL does not say which work-items make a sub-group, so the rank follows the sub-groups.
  ORDO_FUNCTION int rank() const { return warp() * lanes + lane(); }
  ORDO_FUNCTION int size() const { return size_; }
  ORDO_FUNCTION int lane() const { return lane_; }
  ORDO_FUNCTION int warp() const { return warp_; }
  ORDO_FUNCTION char* scratch() const { return scratch_; }

  ORDO_FUNCTION void barrier() const { sycl::group_barrier(item_.get_group()); }

  // A group algorithm makes its threads meet, but orders no memory.
  ORDO_FUNCTION bool any(bool flag) const {
    barrier();
    return sycl::any_of_group(item_.get_group(), flag);
  }

  ORDO_FUNCTION static void fence() {
    sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::device);
  }

  ORDO_FUNCTION uint64_t ballot(bool flag) const {
    uint32_t bits = 0;
    sycl::ext::oneapi::group_ballot(own_warp(), flag).extract_bits(bits);
    return bits;
  }

  ORDO_FUNCTION uint32_t shuffle_xor(uint32_t value, int mask) const {
    return sycl::permute_group_by_xor(own_warp(), value, mask);
  }

  // shift_group_right would leave the result of the lanes below `distance` unspecified.
  ORDO_FUNCTION uint32_t shuffle_up(uint32_t value, int distance) const {
    return sycl::select_from_group(own_warp(), value, lane() - (lane() < distance ? 0 : distance));
  }

  ORDO_FUNCTION uint32_t shuffle_next(uint32_t value) const {
    return sycl::select_from_group(own_warp(), value, smaller(lane() + 1, lanes - 1));
  }

  ORDO_FUNCTION uint32_t warp_min(uint32_t value) const {
    return sycl::reduce_over_group(own_warp(), value, sycl::minimum<uint32_t>());
  }

  ORDO_FUNCTION uint32_t warp_sum(uint32_t value) const {
    return sycl::reduce_over_group(own_warp(), value, sycl::plus<uint32_t>());
  }

  ORDO_FUNCTION static uint32_t add_scratch(uint32_t* counter, uint32_t amount) {
    return ScratchAtomic(*counter).fetch_add(amount);
  }

  ORDO_FUNCTION static uint32_t add_global(uint32_t* counter, uint32_t amount) {
    return GlobalAtomic<uint32_t>(*counter).fetch_add(amount);
  }

  ORDO_FUNCTION static void publish(uint64_t* word, uint64_t value) {
    GlobalAtomic<uint64_t>(*word).store(value);
  }

  ORDO_FUNCTION static uint64_t peek(uint64_t* word) {
    return GlobalAtomic<uint64_t>(*word).load();
  }

 private:
  using AddressSpace = sycl::access::address_space;
  using ScratchAtomic = sycl::atomic_ref<uint32_t, sycl::memory_order::relaxed,
                                         sycl::memory_scope::work_group, AddressSpace::local_space>;
  template <class Word>
  using GlobalAtomic = sycl::atomic_ref<Word, sycl::memory_order::relaxed,
                                        sycl::memory_scope::device, AddressSpace::global_space>;

  ORDO_FUNCTION sycl::sub_group own_warp() const { return item_.get_sub_group(); }

  sycl::nd_item<1> item_;
  int64_t index_;
  char* scratch_;
  // These are read at once. Under a condition, a compiler may select between the address of such a
  // built-in variable and another, which crashes Intel's reader of SPIR-V.
  int size_ = static_cast<int>(item_.get_local_range(0));
  int lane_ = static_cast<int>(own_warp().get_local_linear_id());
  int warp_ = static_cast<int>(own_warp().get_group_linear_id());
};

}  // namespace ordo::ORDO_DETAIL

#endif
