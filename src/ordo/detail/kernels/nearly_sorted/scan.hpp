// The third kernel of the sort of nearly sorted ids (sort.hpp). Its one team finds where each
// bucket starts, and decides whether the attempt goes on: it does if no bucket or inbox has
// overflowed.
#pragma once

#include <ordo/detail/kernels/nearly_sorted/ids.hpp>

namespace ordo::ORDO_DETAIL {

struct ScanBucketsKernel {
  static constexpr int most_threads = id_bucket_blocks;
  static constexpr int least_teams = 2;
  // The buckets that a thread takes at a time, with all their reads in flight.
  static constexpr int batch = 8;

  struct Scratch {
    uint32_t partials[most_warps];
    uint32_t total;
  };

  NearlySortedMemory memory;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(team.scratch());
    uint32_t total = 0;
    bool overflows = false;
    for (uint32_t done = 0; done < memory.tiles && !overflows; done += most_threads * batch) {
      const uint32_t first = done + team.rank() * batch;
      uint32_t sizes[batch];
      uint32_t sum = 0;
      for_few_items<Team, batch>(batch, [&](int k) {
        const BucketSize& size = memory.sizes[smaller(first + k, memory.tiles - 1)];
        sizes[k] = size.natives + size.strays;
        overflows |= size.strays > most_strays;
        overflows |= sizes[k] > id_bucket_capacity;
        sum += sizes[k];
      });
      uint32_t start = total + sum_of_earlier(team, sum, scratch.partials);
      for_few_items<Team, batch>(batch, [&](int k) {
        if (first + k < memory.tiles) memory.starts[first + k] = start;
        start += sizes[k];
      });
      if (team.rank() == most_threads - 1) scratch.total = start;
      overflows = team.any(overflows);
      total = scratch.total;
    }
    if (team.rank() == 0) *memory.unsorted = overflows ? memory.length : 0;
  }
};

}  // namespace ordo::ORDO_DETAIL
