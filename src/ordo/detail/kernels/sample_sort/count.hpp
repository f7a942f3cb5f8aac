// The second step of a plain partition pass (partition.hpp), which finds the size of each bucket.
// Each team classifies its chunk of a segment, builds a histogram in scratch, and adds that to the
// segment's counts with global atomics.
#pragma once

#include <ordo/detail/kernels/sample_sort/partition.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec>
struct CountKernel {
  using Code = typename Codec::Code;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 ? 4 : 3;

  PartitionPass<Codec> pass;
  int classifier_offset;  // in scratch; the counters come first, once the classifier is built

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const PassShare mine = pass.share(team.index());
    const auto columns = pass.columns(mine);
    // A segment's first team goes on even without keys, because it saves the classifier.
    if (pass.cut_if_uniform(team, mine) || (columns.begin == columns.end && mine.chunk > 0)) return;
    pass.prefetch_tile(team, mine.segment.row, columns);
    Classifier<Code> classifier(team.scratch() + classifier_offset, pass.team_size);
    pass.build_and_save(team, mine, team.scratch(), classifier);
    auto* const counters = reinterpret_cast<uint32_t*>(team.scratch());
    clear_counters<1>(team, counters, pass.team_size);
    team.barrier();
    pass.for_tiles(team, mine.segment.row, columns, [&](uint32_t begin, int length) {
      const StridedRange range = Stripe<Team>(team, length).strided_range(mine.segment.row, begin);
      ORDO_ITEMS(team, Code, bits, item_slots<Team>);
      ORDO_ITEMS(team, uint32_t, buckets, item_slots<Team>);
      load_items<Team, typename Codec::Bits>(pass.source.keys, range, bits);
      pass.template classify<Team>(classifier, range, bits, buckets);
      for_items<Team>(range.count, [&](int j) { team.add_scratch(counters + buckets[j], 1); });
    });
    team.barrier();

    for_strided(team, mine.buckets, [&](int bucket) {
      if (counters[bucket] > 0) team.add_global(mine.counts + bucket, counters[bucket]);
    });
  }
};

}  // namespace ordo::ORDO_DETAIL
