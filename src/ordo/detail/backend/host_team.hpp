// The team of a host back end: one thread, which holds a whole tile.
//
// Every kernel is a template over a team type with these members:
//   lanes                   the width of a warp; 1 on the host
//   index()                 which team of the launch this is
//   rank(), size()          this thread and the thread count; size() is a multiple of `lanes`
//   lane(), warp()          rank() % lanes and rank() / lanes
//   scratch()               the team's scratch, aligned to 16 bytes
//   barrier(), any(flag)    all threads must call them; any() is a barrier that ORs the flags
//   ballot, warp_min, warp_sum, shuffle_xor, shuffle_up, shuffle_next
//                           all lanes of a warp must call them
//   add_scratch, add_global relaxed atomics that return the old value
//   publish, peek           a relaxed atomic store and load of 64 bits in global memory
//   fence()                 orders this thread's accesses to global memory, as all teams see them
//   fences_for_team         whether that covers the accesses of the team's other threads too, where
//                           a barrier lies between theirs and the fence
//   warps_may_leave         whether the last warps may return while the others go on to barriers
//   compiles_at_launch      whether a kernel is usually compiled while its first launch waits
// A team of one lane has no shuffles, publish or peek. Its item_stack() stands in for registers.
//
// All threads that must call one of these must also call any lambda that contains it, even if the
// lambda then skips it. Without optimisation, SYCL's CPU device drops the call otherwise.
#pragma once

#include <atomic>
#include <ordo/detail/util/compiler.hpp>

namespace ordo::ORDO_DETAIL {

// The most that the item arrays of one kernel take at a time.
inline constexpr size_t host_item_bytes = size_t{128} << 10;

// Where a host team keeps the arrays that a GPU's threads keep in registers. They hold a whole
// tile, which is too much for the stack of a caller's thread.
struct ItemStack {
  char* top;
  size_t room;
};

class HostTeam {
 public:
  static constexpr int lanes = 1;
  static constexpr bool fences_for_team = true;
  static constexpr bool warps_may_leave = false;
  static constexpr bool compiles_at_launch = false;

  ORDO_FUNCTION HostTeam(int64_t index, char* scratch, ItemStack* items = nullptr)
      : index_(index), scratch_(scratch), items_(items) {}

  ORDO_FUNCTION int64_t index() const { return index_; }
  ORDO_FUNCTION static int rank() { return 0; }
  ORDO_FUNCTION static int size() { return 1; }
  ORDO_FUNCTION static int lane() { return 0; }
  ORDO_FUNCTION static int warp() { return 0; }
  ORDO_FUNCTION char* scratch() const { return scratch_; }
  ORDO_FUNCTION ItemStack& item_stack() const { return *items_; }

  // Phases reuse scratch under other types, so the compiler must not move accesses across this.
  ORDO_FUNCTION static void barrier() {
#if !ORDO_ON_GPU
    std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
  }

  ORDO_FUNCTION static bool any(bool flag) {
    barrier();
    return flag;
  }

  ORDO_FUNCTION static void fence() { Kokkos::memory_fence(); }

  ORDO_FUNCTION static uint64_t ballot(bool flag) { return flag ? 1 : 0; }
  ORDO_FUNCTION static uint32_t warp_min(uint32_t value) { return value; }
  ORDO_FUNCTION static uint32_t warp_sum(uint32_t value) { return value; }

  ORDO_FUNCTION static uint32_t add_scratch(uint32_t* counter, uint32_t amount) {
    const uint32_t old = *counter;
    *counter = old + amount;
    return old;
  }

  ORDO_FUNCTION static uint32_t add_global(uint32_t* counter, uint32_t amount) {
    return Kokkos::atomic_fetch_add(counter, amount);
  }

 private:
  int64_t index_;
  char* scratch_;
  ItemStack* items_;
};

}  // namespace ordo::ORDO_DETAIL
