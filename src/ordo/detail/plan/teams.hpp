// The sizes of teams and tiles, the pieces from which kernels lay out their scratch, and the budget
// within which a shape is chosen. Every kernel states launch bounds: the most threads in a team,
// and the least teams of that size that must fit a multiprocessor. Together they cap its registers,
// and a plan never exceeds them.
#pragma once

#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/keys/payload.hpp>
#include <ordo/detail/util/arithmetic.hpp>

namespace ordo::ORDO_DETAIL {

// The keys that a GPU thread holds in most kernels. More would cost occupancy, and fewer would
// leave too few loads in flight.
inline constexpr int lane_items = 16;

// The largest tile on the host.
inline constexpr int host_items = 4096;

// The scratch slot of a tile's item. One spare slot follows every lane_items items, so that lanes
// which each read their own block meet no bank conflict.
ORDO_FUNCTION constexpr int padded(int place) {
  return place + static_cast<int>(static_cast<unsigned>(place) / lane_items);
}

// Reductions and scans keep one partial result for each warp of a team.
inline constexpr int most_warps = 32;

// The least and greatest of some words. It starts empty.
template <class Word>
struct Range {
  Word low = all_ones<Word>;
  Word high = 0;

  ORDO_FUNCTION void include(Word word) {
    low = smaller(low, word);
    high = larger(high, word);
  }
};

// Four counters that a thread reads or writes with one instruction.
struct alignas(16) CounterBlock {
  uint32_t counts[4];
};

// The largest team that sorts a tile in scratch. Two such teams fill a multiprocessor's registers,
// at 64 for each thread, or at 96 for the widest entries.
constexpr int most_threads_for(size_t entry_bytes) { return entry_bytes <= 8 ? 512 : 320; }
inline constexpr int least_teams_at_most_threads = 2;

// Large enough to spread a tile's fixed costs, and small enough that four teams share a
// multiprocessor and hide each other's barriers.
inline constexpr int usual_team_size = 256;

// The device's limits and the caller's hints, which together constrain the choice of a shape.
struct Budget {
  DeviceLimits device;  // with the scratch already limited
  int team_size = 0;    // hints; 0 for none
  int keys_per_lane = 0;
  bool is_automatic = false;  // no algorithm is forced, so a sample sort may merge by ranking

  int most_threads(size_t entry_bytes) const {
    return device.is_host() ? host_items / lane_items : most_threads_for(entry_bytes);
  }

  int preferred_team_size(int usual = usual_team_size) const {
    return team_size > 0 ? team_size : usual;
  }

  // A merge round's team is a power of two, so that no merge partition spans two pairs of runs.
  int merge_team_size() const {
    return 1 << highest_bit(clamped(preferred_team_size(), device.team_granule(), usual_team_size));
  }

  // The largest team of whole warps, up to `most` threads, for which scratch(team size) fits, or 0
  // if there is none. One warp is tried even if `most` is smaller.
  template <class Scratch>
  int largest_team(int most, const Scratch& scratch) const {
    const int granule = device.team_granule();
    int size = larger(most / granule, 1) * granule;
    while (size > 0 && scratch(size) > device.scratch_bytes) size -= granule;
    return size;
  }
};

}  // namespace ordo::ORDO_DETAIL
